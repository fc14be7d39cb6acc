package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/memory"
)

// candidate is a network with the history of its training.
type candidate struct {
	net      *engine.Network
	hidden   []int            // the widths that it started with
	lambda   float64          // the last Lasso penalty
	prior    *engine.Mixture  // in its place, or nil
	noise    engine.NoiseRule // of the last run
	drift    float64          // see model.Model
	trace    []engine.Mark
	methods  []string
	stalled  bool
	refitted bool // the last run was free of the Lasso
}

// with returns c with another network, such as a pruned one.
func (c candidate) with(n *engine.Network) candidate {
	c.net = n
	return c
}

// Defaults of every run.
const (
	defaultBatch = 128
	defaultMarks = 10
	warmNoise    = 0.01 // small enough that the StoNet and its noise-free network agree
	coldNoise    = 0.3  // an iteration of IRO moves the weights by about this share of a Newton step
)

// steps returns the user's epochs in mini-batches, or else the given share of
// the number of rows, kept within bounds.
func (s *session) steps(share float64, least, most int) int {
	n := s.rows.Len()
	if s.Epochs == 0 || s.Trainer == model.IRO {
		return min(max(int(share*float64(n)), least), most)
	}
	batch := min(cmp.Or(s.Batch, defaultBatch), n)
	return (s.Epochs*n + batch - 1) / batch
}

// gradientJob is a run of adaptive SGHMC or SGLD, or for a baseline of back-propagation.
func (s *session) gradientJob(rows *engine.Rows, steps int, p convex.Penalty) engine.Job {
	j := engine.Job{
		Rows: rows, Penalty: p, Steps: max(steps, 1), Batch: cmp.Or(s.Batch, defaultBatch), Decay: s.Decay, Marks: defaultMarks,
		Sampler: s.noiseSampler(), Noise: engine.NoiseRule{Ratio: cmp.Or(s.Noise, warmNoise)}, Rate: cmp.Or(s.Rate, 0.02),
	}
	if s.Literal {
		// The literal gradient's noise grows with sout/σᵢ, so all variances are kept small.
		j.Sampler, j.Noise = s.literalSampler(1), engine.NoiseRule{Output: 1e-3, Ratio: cmp.Or(s.Noise, 0.1)}
	}
	j.Noise.Variances, j.Rates = s.Variances, s.Rates
	return j
}

// iroJob is a run of IRO, from a random network if cold and otherwise from a trained one.
func (s *session) iroJob(rows *engine.Rows, lambda float64, cold bool) engine.Job {
	iterations, noise := 50, warmNoise
	if cold {
		iterations, noise = 1200, coldNoise
		if rows.Class {
			noise /= 3 // logits take larger weights, which magnify the noise
		}
	}
	j := engine.Job{
		IRO: true, Rows: rows, Penalty: convex.Penalty{Lasso: lambda}, Steps: cmp.Or(s.Epochs, iterations), Marks: 25, Ramp: cold,
		Sampler: s.noiseSampler(), Noise: engine.NoiseRule{Ratio: cmp.Or(s.Noise, noise), Variances: s.Variances},
	}
	if s.Literal {
		j.Sampler = s.literalSampler(15)
	}
	return j
}

func (s *session) noiseSampler() engine.Sampler {
	sampler := engine.DefaultSampler()
	sampler.Sweeps = cmp.Or(s.Sweeps, sampler.Sweeps)
	switch s.Trainer {
	case model.SGLD:
		sampler.Friction = 1
	case model.Backprop, model.Convex:
		return engine.Sampler{}
	}
	return sampler
}

func (s *session) literalSampler(sweeps int) engine.Sampler {
	sampler := engine.LiteralSampler(cmp.Or(s.Sweeps, sweeps))
	for _, epsilon := range s.StepSizes {
		sampler.Steps, sampler.Friction = append(sampler.Steps, epsilon*epsilon), 0.1
	}
	if s.Trainer == model.SGLD {
		sampler.Friction = 1
	}
	return sampler
}

// run trains c further. The name, unique in the procedure, fixes the random
// numbers and finds the run in a checkpoint.
func (s *session) run(ctx context.Context, name string, c candidate, j engine.Job) (candidate, error) {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		return candidate{}, ctx.Err()
	}
	j.Start, j.Monitor, j.Seed, j.Workers, j.Task = c.net, s.monitor, s.seed(name), s.Workers, s.task
	if j.Keep = s.keep; s.Epochs == 0 && !j.IRO {
		// Unless the user says otherwise, a very large network gets shorter runs.
		const mostWork, leastSteps = 1.2e9, 600
		j.Steps = min(j.Steps, max(int(mostWork)/c.net.Size(), leastSteps))
	}
	const refreshes = 12
	j.Refresh, j.RefreshEvery = s.refresh, max(j.Steps/refreshes, 1)
	memory.Tidy()
	stored, keeper := s.journal.entry(s.prefix + name)
	state, err := j.Run(ctx, stored, keeper)
	if errors.Is(err, engine.ErrBadState) { // another version or processor took another turn before this run
		state, err = j.Run(ctx, engine.State{}, keeper)
	}
	if err != nil {
		return candidate{}, err
	}

	before := 0.0
	if len(c.trace) > 0 {
		before = c.trace[len(c.trace)-1].Epoch
	}
	c.trace = slices.Clone(c.trace)
	for _, m := range state.Trace {
		m.Epoch += before
		c.trace = append(c.trace, m)
	}
	c.methods = slices.Compact(append(slices.Clone(c.methods), s.method(j)))
	c.net, c.noise, c.stalled, c.drift = state.Network, j.Noise, state.Stalled, drift(state.Trace)
	if c.refitted = j.Penalty.KeepZeros; !c.refitted {
		c.lambda, c.prior = j.Penalty.Lasso, j.Prior
	}
	return c, nil
}

// drift is the slope of the training loss over the last third of a run, as the
// relative change that it amounts to.
func drift(trace []engine.Mark) float64 {
	const negligible = 0.01 // a loss far below this leaves nothing to gain
	var epochs, losses []float64
	for _, m := range trace[min(2*len(trace)/3, len(trace)-2):] {
		epochs, losses = append(epochs, m.Epoch), append(losses, m.Train)
	}
	_, slope := stat.LinearRegression(epochs, losses, nil, false)
	return slope * (epochs[len(epochs)-1] - epochs[0]) / (stat.Mean(losses, nil) + negligible)
}

func (s *session) method(j engine.Job) string {
	name := "adaptive SGHMC"
	switch {
	case j.Start.Depth() == 0:
		return string(model.Convex)
	case j.Sampler.Sweeps == 0:
		return string(model.Backprop)
	case j.IRO:
		name = "IRO"
	case s.Trainer == model.SGLD:
		name = "adaptive SGLD"
	}
	if j.Sampler.Literal {
		name += " on the latent values"
	}
	return name
}

// walk fits c at each penalty in turn, each fit starting from the last, and
// returns the fits. The penalties should rise, since an all-zero network is a
// fixed point that training cannot leave.
func (s *session) walk(ctx context.Context, name string, c candidate, rows *engine.Rows, lambdas []float64, steps int) ([]candidate, error) {
	fits, order := make([]candidate, len(lambdas)), slices.All(lambdas)
	if c.net.Depth() == 0 { // a convex problem has no such trap, and is solved fastest from the sparse end
		order = slices.Backward(lambdas)
	}
	for i, lambda := range order {
		var err error
		if c, err = s.run(ctx, fmt.Sprint(name, "/", i), c, s.gradientJob(rows, steps, convex.Penalty{Lasso: lambda})); err != nil {
			return nil, err
		}
		fits[i] = c
	}
	return fits, nil
}

func (s *session) evaluate(ctx context.Context, c candidate, rows *engine.Rows) (engine.Losses, error) {
	memory.Tidy()
	return engine.Evaluate(ctx, c.net, rows, s.Workers)
}
