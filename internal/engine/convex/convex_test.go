package convex

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/parallel"
)

var tight = Stop{Tolerance: 1e-10, Iterations: 100_000}

// problem has correlated, uncentered columns of different scales, a constant
// one, and a copy of the first.
func problem(n, p int) (columns [][]float64, signal []float64) {
	random := rand.New(rand.NewPCG(1, uint64(p)))
	columns, signal = make([][]float64, p), make([]float64, n)
	for i := range n {
		common := random.NormFloat64()
		for k := range columns {
			columns[k] = append(columns[k], 1+(common+random.NormFloat64())*float64(1+k%3)/2)
		}
		columns[p-1][i], columns[p-2][i] = 3, columns[0][i]
		signal[i] = columns[0][i] - columns[1][i] + random.NormFloat64()
	}
	return columns, signal
}

func design(columns [][]float64) *Design { return weightedDesign(columns, nil) }

func weightedDesign(columns [][]float64, weights []float64) *Design {
	copies := make([][]float64, len(columns))
	for k, c := range columns {
		copies[k] = slices.Clone(c)
	}
	return NewDesign(len(columns[0]), copies, weights)
}

func scores(columns [][]float64, w []float64, b float64) []float64 {
	s := slices.Repeat([]float64{b}, len(columns[0]))
	for k, c := range columns {
		floats.AddScaled(s, w[k], c)
	}
	return s
}

// checkOptimal holds the Karush-Kuhn-Tucker conditions, from the raw columns.
func checkOptimal(t *testing.T, columns [][]float64, residual, w []float64, p Penalty) {
	t.Helper()
	const tolerance = 1e-7
	n := float64(len(residual))
	if mean := floats.Sum(residual) / n; math.Abs(mean) > tolerance {
		t.Errorf("the residuals have mean %g", mean)
	}
	for k, c := range columns {
		slope := floats.Dot(c, residual)/n - p.Ridge*w[k]
		if w[k] == 0 && math.Abs(slope) > p.Lasso+tolerance || w[k] != 0 && !(math.Abs(slope-math.Copysign(p.Lasso, w[k])) <= tolerance) {
			t.Errorf("weight %d is %g with slope %g, at λ = %g", k, w[k], slope, p.Lasso)
		}
	}
}

func TestLassoMeetsItsOptimalityConditions(t *testing.T) {
	for _, size := range [][2]int{{200, 8}, {30, 80}} {
		columns, y := problem(size[0], size[1])
		d, w := design(columns), make([]float64, len(columns))
		for _, p := range []Penalty{{Lasso: 10}, {Lasso: 0.2}, {Lasso: 0.02}, {Lasso: 0.02, Ridge: 0.1}, {Ridge: 0.1}, {}} {
			t.Run(fmt.Sprint(size, p), func(t *testing.T) {
				b, converged, err := d.Lasso(t.Context(), y, w, p, tight)
				if err != nil || !converged {
					t.Fatalf("converged = %v, err = %v", converged, err)
				}
				checkOptimal(t, columns, floats.SubTo(make([]float64, len(y)), y, scores(columns, w, b)), w, p)
			})
		}
	}
}

func TestLassoSoftThresholdsAnOrthogonalDesign(t *testing.T) {
	w := make([]float64, 2)
	b, _, err := design([][]float64{{1, 1, -1, -1}, {1, -1, 1, -1}}).Lasso(t.Context(), []float64{7.5, 6.5, 3.5, 2.5}, w, Penalty{Lasso: 0.75}, tight)
	if err != nil || b != 5 || !slices.Equal(w, []float64{1.25, 0}) {
		t.Errorf("b = %v, w = %v, err = %v; want 5 and [1.25 0]", b, w, err)
	}
}

func TestLogisticMeetsItsOptimalityConditions(t *testing.T) {
	checkLogistic(t, 200, 7)
	checkLogistic(t, 90, 130) // wide enough for steps without the Hessian
}

func checkLogistic(t *testing.T, n, inputs int) {
	columns, signal := problem(n, inputs)
	for _, cuts := range [][]float64{{0}, {math.Inf(-1), -1, 1}} {
		y := make([][]float64, len(cuts))
		for c := range y {
			for _, s := range signal {
				in := s > cuts[c] && (c == len(cuts)-1 || s <= cuts[c+1])
				y[c] = append(y[c], map[bool]float64{true: 1}[in])
			}
		}
		for _, p := range []Penalty{{Lasso: 0.02}, {Ridge: 0.01}} {
			w, b := make([]float64, len(y)*len(columns)), make([]float64, len(y))
			if converged, err := design(columns).Logistic(t.Context(), y, w, b, p, Stop{Tolerance: 1e-10, Iterations: 40}); err != nil || !converged {
				t.Fatalf("converged = %v, err = %v", converged, err)
			}
			rows, odds, total := slices.Collect(slices.Chunk(w, len(columns))), [][]float64{}, make([]float64, len(signal))
			for c := range y {
				odds = append(odds, scores(columns, rows[c], b[c]))
				for i, s := range odds[c] {
					odds[c][i] = math.Exp(s)
				}
				floats.Add(total, odds[c])
			}
			if len(y) == 1 {
				floats.AddConst(1, total)
			}
			for c := range y {
				floats.Div(odds[c], total)
				checkOptimal(t, columns, floats.SubTo(odds[c], y[c], odds[c]), rows[c], p)
			}
		}
	}
}

// Coordinate descent alone needs millions of sweeps here.
func TestLassoIsExactOnNearlyCollinearInputs(t *testing.T) {
	for _, size := range [][2]int{{100, 12}, {40, 150}} {
		columns, y := problem(size[0], size[1])
		for _, c := range columns[1 : size[1]-2] {
			floats.AddScaledTo(c, columns[0], 0.003, c)
		}
		w, p := make([]float64, len(columns)), Penalty{Lasso: 1e-4}
		b, converged, err := design(columns).Lasso(t.Context(), y, w, p, Stop{Tolerance: 1e-10, Iterations: 1000})
		if err != nil || !converged {
			t.Fatalf("%v: converged = %v, err = %v", size, converged, err)
		}
		checkOptimal(t, columns, floats.SubTo(make([]float64, len(y)), y, scores(columns, w, b)), w, p)
	}
}

func TestDenseLassoNeedsFewSweeps(t *testing.T) {
	columns, y := problem(300, 22)
	columns = columns[:20] // without the copy, so that there is an inverse
	d, w := design(columns), make([]float64, len(columns))
	for _, p := range []Penalty{{Lasso: 0.001}, {Lasso: 0.02}, {Lasso: 0.01, Ridge: 0.1}} {
		b, converged, err := d.Lasso(t.Context(), y, w, p, Stop{Tolerance: 1e-9, Iterations: 9})
		if err != nil || !converged {
			t.Fatalf("%v: converged = %v, err = %v", p, converged, err)
		}
		checkOptimal(t, columns, floats.SubTo(make([]float64, len(y)), y, scores(columns, w, b)), w, p)
	}
}

func TestCovariancesDoNotDependOnTheOrderOfAsking(t *testing.T) {
	columns, _ := problem(30, 55)
	for _, weights := range [][]float64{nil, slices.Repeat([]float64{0.3, 1.7}, 15)} {
		rising, falling := weightedDesign(columns, weights), weightedDesign(columns, weights)
		for k := range slices.Backward(columns) {
			falling.Covariance(k)
		}
		lower, _ := rising.Triangle(t.Context())
		for k := range columns {
			want := stat.Covariance(columns[k], columns[k/2], weights) * 29 / 30
			got := []float64{rising.Covariance(k)[k/2], lower[k*(k+1)/2+k/2]}
			if !slices.Equal(rising.Covariance(k), falling.Covariance(k)) || !floats.EqualApprox(got, []float64{want, want}, 1e-12) {
				t.Fatalf("input %d has the covariances %v, want %v in either order", k, got, want)
			}
		}
	}
}

// The regressions differ in their supports, and so in what they ask the Design to share.
func TestWorkersThatShareADesignGetTheSameFits(t *testing.T) {
	columns, y := problem(80, 32)
	penalties := []Penalty{{Lasso: 0.3}, {Lasso: 0.002}, {}, {Lasso: 0.05}, {Lasso: 0.002, Ridge: 0.1}, {Ridge: 0.1}, {Lasso: 0.001}}
	for _, weights := range [][]float64{nil, slices.Repeat([]float64{0.3, 1.7}, 40)} {
		d, fits := weightedDesign(columns[:30], weights), newMatrix(len(penalties), 30)
		err := parallel.For(t.Context(), len(fits), len(fits), func(ctx context.Context, _, i int) error {
			_, _, err := d.Lasso(ctx, y, fits[i], penalties[i], tight)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		for i, p := range penalties {
			alone := make([]float64, 30)
			if _, _, err := weightedDesign(columns[:30], weights).Lasso(t.Context(), y, alone, p, tight); err != nil || !slices.Equal(fits[i], alone) {
				t.Errorf("%v: the fit differs from that on a Design of its own; err = %v", p, err)
			}
		}
	}
}

func TestLogisticReportsSeparation(t *testing.T) {
	x, y := [][]float64{{-2, -1, 1, 2}}, [][]float64{{0, 0, 1, 1}}
	for _, p := range []Penalty{{}, {Lasso: 1e-4}} {
		w := []float64{-300} // where the curvature is zero
		converged, err := design(x).Logistic(t.Context(), y, w, []float64{0}, p, tight)
		if err != nil || converged != (p.Lasso > 0) || !(w[0] > 5) {
			t.Errorf("%v: w = %v, converged = %v, err = %v", p, w, converged, err)
		}
	}
}

func TestLogisticWeightsCountAsRepeatedRows(t *testing.T) {
	fit := func(x, y, weights []float64) []float64 {
		w := make([]float64, 2)
		if ok, err := weightedDesign([][]float64{x}, weights).Logistic(t.Context(), [][]float64{y}, w[:1], w[1:], Penalty{Lasso: 0.01}, tight); !ok {
			t.Fatal("no convergence:", err)
		}
		return w
	}
	weighted := fit([]float64{1, 2, 3, 4, 9}, []float64{0, 1, 0, 1, 0}, []float64{2, 1, 1, 1, 0})
	if repeated := fit([]float64{1, 1, 2, 3, 4}, []float64{0, 0, 1, 0, 1}, nil); !floats.EqualApprox(weighted, repeated, 1e-8) {
		t.Errorf("weights give %v and repeated rows %v", weighted, repeated)
	}
}
