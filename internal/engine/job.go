package engine

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/progress"
)

// Job is one run of one trainer. It minimizes the mean loss, half the squared
// error or the cross-entropy, plus the penalty on the weights. A network without
// hidden layers has nothing to impute and is solved outright.
type Job struct {
	Start   *Network
	Rows    *Rows
	Monitor *Rows // only traced; may be nil
	Penalty convex.Penalty
	Keep    []int    // columns of Rows.X whose weights the Lasso and the prior spare
	Prior   *Mixture // besides the penalty; nil for none. IRO and the convex solvers ignore it
	Ramp    bool     // raise the Lasso to its value over the first third, so that it cannot erase a random start

	LayerPenalty []float64 // if not nil, a factor on each layer's Lasso and ridge, for adaptive SGHMC

	First FirstLayer // if not nil, IRO fits the first layer by it

	// Refresh, if not nil, is called before every RefreshEvery-th step, and may
	// impute cells of Rows.X anew. It gets the variances of the layers.
	Refresh      func(ctx context.Context, n *Network, variances []float64, step int) error
	RefreshEvery int

	IRO     bool // or else adaptive SGHMC
	Sampler Sampler
	Noise   NoiseRule
	Steps   int // iterations of IRO, or mini-batches
	Batch   int
	Rate    float64   // of the first step
	Rates   []float64 // if not nil, the authors' γ for each layer, in place of Rate; needs Sampler.Steps and Noise.Variances
	Decay   float64   // exponent of Theorem 5's schedule; 0 falls geometrically to a tenth

	Marks   int // how often the loss is traced and the variances adapt
	Seed    uint64
	Workers int
	Task    *progress.Task // gains Steps; may be nil
}

// NoiseRule sets the variances of the layers.
type NoiseRule struct {
	Output float64 // 0 follows the training MSE, and is 1 for classes
	Ratio  float64 // each hidden variance over the output's

	Variances []float64 // if not nil, those of all layers, in place of the rule
}

// At returns the variances of a network whose training loss is given, the output's last.
func (r NoiseRule) At(loss float64, depth int, class bool) []float64 {
	if len(r.Variances) == depth+1 {
		return r.Variances
	}
	const least = 0.02 // keeps the latents from freezing when the fit is nearly exact
	output := r.Output
	if output == 0 && class {
		output = 1
	} else if output == 0 {
		output = max(loss, least)
	}
	return append(slices.Repeat([]float64{r.Ratio * output}, depth), output)
}

func (r NoiseRule) at(loss float64, depth int, class bool) noise {
	return newNoise(r.At(loss, depth, class))
}

// State is how far a Job has come. Checkpoints store its fields.
type State struct {
	Step    int       `json:"step"`
	Network *Network  `json:"network"`
	Memory  []float64 `json:"memory"` // the trainer's own; empty once done
	Trace   []Mark    `json:"trace"`
	Done    bool      `json:"done"`
	Stalled bool      `json:"stalled"` // a convex solver ran out of iterations
}

// A Keeper stores the states of a Job, so that it can resume.
type Keeper interface {
	Due() bool // whether to store one now
	Keep(State) error
}

// trainer is what IRO and adaptive SGHMC have in common. A step that fails
// leaves the trainer as it was.
type trainer interface {
	step(ctx context.Context, k int, n noise) error
	network() *Network
	memory() []float64
}

// ErrBadState is the error for a State that another Job made.
var ErrBadState = errors.New("the stored state does not belong to this run")

// Run continues from a state that the same Job made, or starts afresh from the
// zero State. keeper, which may be nil, also receives the last state, whether
// the run ends or is canceled.
func (j *Job) Run(ctx context.Context, from State, keeper Keeper) (State, error) {
	if from.Network == nil {
		from = State{Network: j.Start}
	} else if err := j.check(from); err != nil {
		return State{}, err
	}
	j.Task.Add(int64(from.Step))
	if from.Done {
		return from, nil
	}
	train := j.iterate
	if j.Start.Depth() == 0 {
		train = j.solve
	}
	state, err := train(ctx, from, keeper)
	if keeper != nil && state.Network != nil {
		err = errors.Join(err, keep(keeper, state))
	}
	return state, err
}

// keep passes over a state that has diverged since the last mark. No file can
// hold it, and the next mark reports the cause.
func keep(keeper Keeper, s State) error {
	if !finite(s.Memory...) || !finite(slices.Concat(s.Network.parts()...)...) {
		return nil
	}
	return keeper.Keep(s)
}

func (j *Job) check(s State) error {
	if s.Network.Check(j.Rows.X.Cols, j.Rows.Y.Cols) != nil || !slices.Equal(s.Network.Widths(), j.Start.Widths()) ||
		s.Step < 0 || s.Step > j.Steps || s.Step > 0 && len(s.Trace) == 0 || s.Done && (len(s.Trace) < 2 || s.Trace[len(s.Trace)-1].Epoch <= s.Trace[len(s.Trace)-2].Epoch) {
		return ErrBadState
	}
	return nil
}

func (j *Job) iterate(ctx context.Context, s State, keeper Keeper) (State, error) {
	t, err := j.newTrainer(s)
	if err != nil {
		return State{}, err
	}
	s.Trace = slices.Clone(s.Trace)
	snapshot := func() State {
		s.Network, s.Memory = t.network(), t.memory()
		return s
	}
	tracer, marks := j.newTracer(), min(j.Marks, j.Steps)
	var n noise
	for len(s.Trace) <= marks && err == nil {
		if s.Step >= len(s.Trace)*j.Steps/marks {
			s.Trace, err = tracer.mark(ctx, s.Trace, t.network(), s.Step)
			n = noise{}
			continue
		}
		if n.variance == nil {
			n = j.Noise.at(s.Trace[len(s.Trace)-1].Train, j.Start.Depth(), j.Rows.Class)
		}
		if err = j.advance(ctx, t, s.Step, n); err == nil {
			s.Step++
			j.Task.Add(1)
			if keeper != nil && keeper.Due() {
				err = keep(keeper, snapshot())
			}
		}
	}
	if err == nil && j.First == nil { // a FirstLayer changes the rows under the tracer
		err = tracer.checkEnd(s.Trace)
	}
	switch {
	case err == nil:
		return State{Step: s.Step, Network: t.network(), Trace: s.Trace, Done: true}, nil
	case keeper != nil && ctx.Err() != nil:
		return snapshot(), err
	}
	return State{}, err
}

func (j *Job) advance(ctx context.Context, t trainer, step int, n noise) error {
	if j.Refresh != nil && step%j.RefreshEvery == 0 {
		if err := j.Refresh(ctx, t.network(), n.variance, step); err != nil {
			return err
		}
	}
	return t.step(ctx, step, n)
}

func (j *Job) newTrainer(from State) (trainer, error) {
	if j.IRO {
		return newIRO(j, from)
	}
	return newSGHMC(j, from)
}

// firstPenalty is the penalty on the first layer, where the kept inputs are.
func (j *Job) firstPenalty() convex.Penalty {
	p := j.Penalty
	p.Exempt = nil
	for k, column := range j.Start.Inputs {
		if slices.Contains(j.Keep, column) {
			p.Exempt = append(p.Exempt, k)
		}
	}
	return p
}

// lasso returns the Lasso penalty of step k.
func (j *Job) lasso(k int) float64 {
	if !j.Ramp {
		return j.Penalty.Lasso
	}
	return j.Penalty.Lasso * math.Pow(0.1, max(0, 1-3*float64(k)/float64(j.Steps)))
}
