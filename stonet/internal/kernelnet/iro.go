package kernelnet

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet/internal/svr"
)

// run is one training of a K-StoNet by IRO, with every setting given. It is the
// first layer of its engine.Job.
type run struct {
	Settings
	rows    *engine.Rows // with the inputs
	fitted  *engine.Rows // with the first layer's fitted values in their place
	solver  *svr.Solver
	targets vec.Matrix
	gap     float64 // of the last solution
	job     engine.Job
}

// newRun computes the Gram matrix of the rows. task may be nil.
func newRun(ctx context.Context, s Settings, rows *engine.Rows, points svr.Points, storage svr.Storage, workers int, task *progress.Task) (*run, error) {
	memory.Tidy()
	task.Stage("kernel matrix", int64(storage.Kept))
	gram, err := svr.NewGram(ctx, points, storage, workers, task)
	if err != nil {
		return nil, err
	}
	// The next epoch goes on from where a solution stops, so a few passes over the rows will do.
	rounds := 20 + 3*rows.Len()/svr.WorkingSet
	units := s.Hidden[0]
	r := &run{
		Settings: s, rows: rows, targets: vec.NewMatrix(units, rows.Len()),
		fitted: &engine.Rows{X: s.startValues(rows.X), Y: rows.Y, Class: rows.Class, Weights: rows.Weights},
		solver: svr.NewSolver(gram, units, svr.Settings{C: s.C, Epsilon: s.Epsilon, Weights: rows.Weights, Tolerance: s.tolerance(), Rounds: rounds, Workers: workers}),
	}
	sampler := engine.LiteralSampler(s.Sweeps)
	sampler.Friction, sampler.Steps = s.Friction, s.Steps
	r.job = engine.Job{
		Start: s.startNetwork(rows), Rows: r.fitted, First: r, IRO: true, Sampler: sampler, Penalty: convex.Penalty{Lasso: *s.Lambda},
		Noise: engine.NoiseRule{Variances: append([]float64{r.Noise().Variance()}, s.Variances...)},
		Steps: s.Epochs, Marks: 1, Seed: s.Seed, Workers: workers, Task: task,
	}
	return r, nil
}

// startValues returns a random linear map of the inputs, which stands for the first
// layer until that has been fitted. The fit never quite forgets it, so by default it
// is only large enough to tell the units apart.
func (s Settings) startValues(x vec.Matrix) vec.Matrix {
	random, size := rand.New(rand.NewPCG(s.Seed, 1)), math.Sqrt(usualGamma(x))
	if !s.PublishedStart {
		size /= 10
	}
	weights, start := vec.NewMatrix(x.Cols, s.Hidden[0]), vec.NewMatrix(x.Rows, s.Hidden[0])
	for k := range weights.Data {
		weights.Data[k] = float32(size * (2*random.Float64() - 1))
	}
	new(vec.Multiplier).AddNN(start, x, weights)
	return start
}

// startNetwork returns random layers above the identity. By default the output can
// reach four standard deviations of a response, so that the first imputation need
// not saturate the units.
func (s Settings) startNetwork(rows *engine.Rows) *engine.Network {
	const reach = 4
	n := engine.NewNetwork(data.Indices(s.Hidden[0]), s.Hidden, rows.Y.Cols, s.Activation, s.Seed)
	n.Layers[0] = engine.IdentityLayer(s.Hidden[0])
	if s.PublishedStart || rows.Class {
		return n
	}
	output, y := n.Layers[n.Depth()], widen(rows.Y)
	for k := range output.B {
		sd := stat.PopStdDev(mat.Col(nil, k, y), rows.Weights)
		floats.Scale(reach*sd/floats.Norm(output.Row(k), 1), output.Row(k))
	}
	floats.Sub(output.B, n.NewPass().Forward(make([]float64, s.Hidden[0])))
	return n
}

// Noise implements engine.FirstLayer.
func (r *run) Noise() engine.Tube { return engine.Tube{C: r.C, Epsilon: r.Epsilon} }

// Refit implements engine.FirstLayer.
func (r *run) Refit(ctx context.Context, latent [][]float64) (err error) {
	memory.Tidy() // or garbage would grow as large as the Gram matrix
	for unit, column := range latent {
		for i, y := range column {
			r.targets.Row(unit)[i] = float32(y)
		}
	}
	if r.gap, err = r.solver.Solve(ctx, r.targets); err != nil {
		return err
	}
	for unit, bias := range r.solver.Bias {
		for i, sum := range r.solver.Sums.Row(unit) {
			r.fitted.X.Row(i)[unit] = bias + sum
		}
	}
	return nil
}

// network returns the trainer's network with the first layer's biases put in.
func (r *run) network(trained *engine.Network) *engine.Network {
	n := trained.Clone()
	for unit, bias := range r.solver.Bias {
		n.Layers[0].B[unit] = float64(bias)
	}
	return n
}

// train runs all epochs. keeper, which may be nil, sees each.
func (r *run) train(ctx context.Context, keeper engine.Keeper) (*Net, error) {
	r.job.Task.Stage("epochs", int64(r.Epochs))
	state, err := r.job.Run(ctx, engine.State{}, keeper)
	if err != nil {
		return nil, err
	}
	n := &Net{Gamma: r.Gamma, Centers: Table(r.rows.X), Coefficients: Table(r.solver.Beta), Network: r.network(state.Network), Rows: r.rows.Len()}
	n.Loss = scored{forward(n.Network, r.solver.Sums, nil), r.rows}.losses(1)
	if r.rows.Class {
		return n, nil
	}
	for unit := range r.solver.Bias {
		n.Margins = append(n.Margins, r.solver.Margin(unit))
	}
	last := r.job
	last.Start = state.Network
	if n.Moments, err = last.Moments(ctx, 0); err != nil {
		return nil, err
	}
	floats.Scale(0, n.Moments[0].Residual) // the margins give the first layer's variance
	return n, nil
}

// filled returns s with the defaults of all but Gamma, C and Epsilon.
func (s Settings) filled(rows *engine.Rows) Settings {
	s.Hidden = s.widths(rows.Y.Cols)
	s.Epochs, s.Sweeps, s.Friction = cmp.Or(s.Epochs, 10), cmp.Or(s.Sweeps, 25*len(s.Hidden)), cmp.Or(s.Friction, 0.5)
	if s.Lambda == nil {
		s.Lambda = new(usualLasso(rows))
	}
	if s.Variances == nil {
		s.Variances = slices.Repeat([]float64{1e-4}, len(s.Hidden))
	}
	return s
}

// usualLasso is slight for numbers. Imputed latents separate classes, so there only
// the penalty bounds the weights; but it must leave the rarest class some.
func usualLasso(rows *engine.Rows) float64 {
	if !rows.Class {
		return 1e-4
	}
	rarest, y := 1.0, widen(rows.Y)
	for class := range rows.Y.Cols {
		share := stat.Mean(mat.Col(nil, class, y), rows.Weights)
		rarest = min(rarest, share, 1-share)
	}
	return min(0.02, rarest/5)
}

// tolerance is that of the support vector regressions.
func (s Settings) tolerance() float64 { return cmp.Or(s.Tolerance, max(s.Epsilon/5, 1e-3)) }
