package rival

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/linalg"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

func TestDSEIsLeastSquaresOnTheConfounders(t *testing.T) {
	s, _ := confounded(500, 8, false, 1)
	design := mat.NewDense(500, 4, nil)
	for i, a := range s.treatment() {
		design.SetRow(i, []float64{a, 1, s.X.At(i, 0), s.X.At(i, 1)})
	}
	var coefficients mat.VecDense
	if err := coefficients.SolveVec(design, mat.NewVecDense(500, s.Y)); err != nil {
		t.Fatal(err)
	}
	near(t, "estimate", must(must(DSE(t.Context(), s, plain)).Estimate(t.Context(), s)).Estimate, coefficients.AtVec(0), 1e-7)
}

func TestLassoReturnsToTheGivenUnits(t *testing.T) {
	s, _ := confounded(2000, 4, false, 1)
	s.X.Apply(func(_, _ int, v float64) float64 { return 100 + 10*v }, s.X)
	x := []float64{110, 100, 100, 100}
	near(t, "mean if treated", must(s.outcome(plain, s.arms()[1]).elasticNet(t.Context(), 1))(x), 3, 0.07)
	near(t, "propensity", must(s.propensity(plain).elasticNet(t.Context(), 1))(x), logistic(0.8), 0.04)
}

func TestBalancingWeightsAreOptimal(t *testing.T) {
	// With one column and no bound in force, w = 1/n − x̄(x − x̄)/(1 + Σ(x − x̄)²).
	x := []float64{-1, -0.5, 0, 0, 0.5, 0.5, 1, 1.5}
	for i, w := range must(balance(t.Context(), mat.NewDense(8, 1, slices.Clone(x)), []float64{0})) {
		near(t, "weight", w, 0.125-0.25*(x[i]-0.25)/5.5, 1e-3)
	}

	// With many, no shift of weight between two rows may gain.
	s, _ := confounded(120, 10, false, 1)
	treated := s.outcome(plain, s.arms()[1]).x
	w := must(balance(t.Context(), mat.DenseCopyOf(treated), make([]float64, 10)))
	objective := func(w []float64) float64 {
		return floats.Dot(w, w) + math.Pow(floats.Norm(linalg.MulVec(treated.T(), w), math.Inf(1)), 2)
	}
	most := math.Pow(float64(len(w)), -2.0/3)
	if math.Abs(floats.Sum(w)-1) > 1e-9 || floats.Min(w) < 0 || floats.Max(w) > most {
		t.Fatalf("the weights %v are not allowed", w)
	}
	for from := range w {
		for to := range w {
			shifted, shift := slices.Clone(w), min(w[from], most-w[to], 0.002)
			shifted[from] -= shift
			shifted[to] += shift
			if objective(shifted) < (1-1e-4)*objective(w) {
				t.Fatalf("moving weight from row %d to row %d gains", from, to)
			}
		}
	}
}

func TestBlendWeighsByPrecision(t *testing.T) {
	// The first two err independently, with variances 1 and 4. The third errs with both.
	got := blend([][]float64{{1, 0}, {0, 2}, {3, 3}})
	near(t, "distance from (0.8, 0.2, 0)", floats.Distance(got, []float64{0.8, 0.2, 0}, 2), 0, 1e-9)
}

func TestTreesLearnWhatLinesCannot(t *testing.T) {
	t.Parallel()
	train, _ := confounded(500, 30, false, 1)
	test, _ := confounded(300, 30, false, 2)
	for _, s := range []Sample{train, test} {
		for i := range s.Y {
			s.Y[i] = math.Abs(s.X.At(i, 28)) + math.Abs(s.X.At(i, 29))
		}
	}
	r := train.outcome(plain, data.Indices(500))
	ensemble := must(r.superLearn(t.Context(), []learner{lassoLearner, boostedLearner(2, 0.2)}, nil))
	for name, predicted := range map[string][]float64{
		"forest":        must(predictor(must(r.tunedForest(t.Context())).predict).all(t.Context(), test.X, 1)),
		"super learner": must(ensemble.predict(t.Context(), test.X, false, 1)),
	} {
		near(t, name+": R²", stat.RSquaredFrom(predicted, test.Y, nil), 1, 0.15)
	}
}

func TestDragonLossHasItsSlope(t *testing.T) {
	for _, d := range []dragonLoss{{false}, {true}} {
		responses := vec.Matrix{Rows: 2, Cols: 2, Stride: 2, Data: []float32{1, 0, 0, 1}}
		out := vec.Matrix{Rows: outputs, Cols: 2, Stride: 2, Data: []float32{0.75, -1, 0.25, 2, -0.5, 1.5, 0.125, 0.125}}
		for k := range out.Data {
			const h = 1.0 / 1024
			_, slope := d.at(out, responses, k%2)
			out.Data[k] += h
			above, _ := d.at(out, responses, k%2)
			out.Data[k] -= 2 * h
			below, _ := d.at(out, responses, k%2)
			out.Data[k] += h
			near(t, "slope", slope[k/2], (above-below)/(2*h), 1e-5)
		}
	}
}

func TestDragonnetKeepsItsHeadsApart(t *testing.T) {
	s, _ := confounded(100, 2, false, 1)
	rows, fresh := s.engineRows(standardScale(s.Y)), newDragon(2, 4, 3, 1)
	net := must(trainDragon(t.Context(), fresh, rows, rows, plain, nil))
	for layer, want := range map[int]int{4: 1 + 9 + 9, 5: 1 + 3 + 3} {
		if got := floats.Count(func(w float64) bool { return w != 0 }, net.Layers[layer].W); got != want || slices.Equal(net.Layers[layer].W, fresh.Layers[layer].W) {
			t.Errorf("layer %d has %d weights, want %d that have been trained", layer+1, got, want)
		}
	}
}
