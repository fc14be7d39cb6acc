package engine

import (
	"fmt"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/convex"
)

// draws imputes many copies of one row, and returns the first hidden layer with a row for each.
func draws(t *testing.T, n *Network, one *Rows, s Sampler, variances noise, count int) *mat.Dense {
	t.Helper()
	latent, err := impute(t.Context(), &Job{Rows: one.Subset(make([]int, count)), Sampler: s, Seed: 3, Workers: 2}, n, variances, 0)
	if err != nil {
		t.Fatal(err)
	}
	m := mat.NewDense(count, len(latent[0].y), nil)
	for unit, y := range latent[0].y {
		m.SetCol(unit, y)
	}
	return m
}

// With ψ the identity, Y₁ given x and y is Gaussian with precision I/s₁ + W₂ᵀW₂/s₂.
func TestSamplersMatchTheGaussianPosterior(t *testing.T) {
	sgld := DefaultSampler()
	sgld.Friction = 1
	for _, c := range []struct {
		name    string
		sampler Sampler
		outputs int
		s1, s2  float64
	}{
		{"Fit's sampler at Fit's noise", DefaultSampler(), 1, 0.0025, 0.25},
		{"Fit's sampler at a cold start's noise", DefaultSampler(), 1, 0.3, 1},
		{"Fit's sampler when the response dominates", DefaultSampler(), 1, 1, 0.1},
		{"two responses", DefaultSampler(), 2, 0.1, 1},
		{"SGLD", sgld, 1, 0.3, 1},
		{"literal, with short steps", Sampler{Literal: true, Sweeps: 400, Friction: 0.2, Step: 0.02}, 2, 0.3, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			const units, count = 3, 40_000
			n, row := randomNetwork(2, []int{units}, c.outputs, Identity), randomRows(1, 2, c.outputs, false, 4)
			floats.Scale(3, n.Layers[1].W)

			w, prior := mat.NewDense(c.outputs, units, n.Layers[1].W), make([]float64, units)
			n.Layers[0].apply(prior, row64(row.X, 0))
			var precision, covariance mat.Dense
			precision.Mul(w.T(), w)
			precision.Scale(1/c.s2, &precision)
			precision.Add(&precision, mat.NewDiagDense(units, []float64{1 / c.s1, 1 / c.s1, 1 / c.s1}))
			if err := covariance.Inverse(&precision); err != nil {
				t.Fatal(err)
			}
			var pull, mean mat.VecDense
			pull.MulVec(w.T(), mat.NewVecDense(c.outputs, floats.SubTo(make([]float64, c.outputs), row64(row.Y, 0), n.Layers[1].B)))
			pull.ScaleVec(1/c.s2, &pull)
			pull.AddScaledVec(&pull, 1/c.s1, mat.NewVecDense(units, prior))
			mean.MulVec(&covariance, &pull)

			sample := draws(t, n, row, c.sampler, newNoise([]float64{c.s1, c.s2}), count)
			// Each unit, and the direction that the response informs.
			for _, v := range [][]float64{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, n.Layers[1].Row(0)} {
				direction := mat.NewVecDense(units, v)
				var projected mat.VecDense
				projected.MulVec(sample, direction)
				gotMean, gotVariance := stat.MeanVariance(projected.RawVector().Data, nil)
				variance := mat.Inner(direction, &covariance, direction)
				// Four standard errors, and the 2% of the way from the prior that five sweeps may leave.
				want := mat.Dot(direction, &mean)
				near(t, fmt.Sprint("mean along ", v), gotMean, want, 4*math.Sqrt(variance/count)+0.02*math.Abs(want-floats.Dot(v, prior)))
				near(t, fmt.Sprint("variance along ", v), gotVariance, variance, 0.04*variance)
			}
		})
	}
}

func TestSamplerMatchesANonlinearPosteriorByQuadrature(t *testing.T) {
	for _, class := range []bool{false, true} {
		n, row := randomNetwork(1, []int{1}, 1, Tanh), randomRows(1, 1, 1, class, 5)
		n.Layers[1].W[0] = 2
		const s1, s2 = 0.05, 1.0
		prior := make([]float64, 1)
		n.Layers[0].apply(prior, row64(row.X, 0))
		grid := floats.Span(make([]float64, 4001), prior[0]-3, prior[0]+3)
		density := make([]float64, len(grid))
		for i, y := range grid {
			out := []float64{n.Layers[1].B[0] + 2*math.Tanh(y)}
			density[i] = math.Exp(-(y-prior[0])*(y-prior[0])/(2*s1) - rowLoss(out, row64(row.Y, 0), class)/s2)
		}
		mean, variance := stat.PopMeanVariance(grid, density)
		got, gotVariance := stat.MeanVariance(draws(t, n, row, DefaultSampler(), newNoise([]float64{s1, s2}), 40_000).RawMatrix().Data, nil)
		near(t, "mean", got, mean, 0.04*math.Sqrt(variance))
		near(t, "variance", gotVariance, variance, 0.05*variance)
	}
}

// A linear StoNet is the regression y ~ N(b + W₂W₁x, s₁‖W₂‖² + s₂). So at the
// optimum W₂W₁ is the least-squares slope, and ‖W₂‖ makes up the residual
// variance, which back-propagation has no reason to do.
func TestTrainersReachTheMarginalLikelihoodsOptimum(t *testing.T) {
	const s1, s2 = 0.5, 0.25
	rows := randomRows(2000, 3, 1, false, 6)
	for i := range rows.Len() {
		rows.Y.Data[i] += rows.X.Row(i)[0] - 0.5*rows.X.Row(i)[1]
	}
	ols := run(t, Job{Start: randomNetwork(3, nil, 1, Identity), Rows: rows, Steps: 1})
	slopes, residual := ols.Network.Layers[0].W, ols.Trace[1].Train

	literal := Sampler{Literal: true, Sweeps: 60, Friction: 0.4, Step: 0.08}
	for name, j := range map[string]Job{
		"SGHMC":         {Sampler: DefaultSampler(), Steps: 3000, Batch: 256, Rate: 0.01},
		"IRO":           {Sampler: DefaultSampler(), Steps: 300, IRO: true},
		"literal SGHMC": {Sampler: literal, Steps: 1500, Batch: 256, Rate: 0.01},
		"literal IRO":   {Sampler: literal, Steps: 300, IRO: true},
	} {
		t.Run(name, func(t *testing.T) {
			j.Start, j.Rows, j.Noise, j.Penalty = randomNetwork(3, []int{2}, 1, Identity), rows, NoiseRule{Output: s2, Ratio: s1 / s2}, convex.Penalty{}
			n := run(t, j).Network
			w2 := n.Layers[1].W
			for k, want := range slopes {
				near(t, fmt.Sprint("slope ", k), w2[0]*n.Layers[0].Row(0)[k]+w2[1]*n.Layers[0].Row(1)[k], want, 0.03)
			}
			near(t, "marginal variance", s1*floats.Dot(w2, w2)+s2, residual, 0.05*residual)
		})
	}
}
