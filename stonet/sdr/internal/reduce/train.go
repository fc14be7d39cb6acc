package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/number"
)

// training fits a network under a penalty that held-out rows choose. Every
// network of this package is tuned by it, so that they differ only in their
// shapes, their targets and whether they impute.
type training struct {
	*Problem
	hidden  []int
	sampler engine.Sampler // the zero Sampler is back-propagation
	folds   []Fold
}

// trained is the outcome of a training.
type trained struct {
	net    *engine.Network
	tuning string
	gain   float64 // by how much the held-out loss is below a constant's; NaN if no rows were held out
}

// path holds the penalties, in units of √(ln p / n). They rise from none, since a
// penalty erases a random start before it has found the signal. The strong ones
// suit weak signals: the Lasso if few predictors carry them, and the ridge if many do.
var path = []convex.Penalty{{}, {Lasso: 0.003}, {Lasso: 0.012}, {Lasso: 0.035}, {Lasso: 0.07}, {Lasso: 0.1, Ridge: 0.15}, {Lasso: 0.2}, {Ridge: 0.5}}

func describePenalty(p convex.Penalty) string {
	if p.Ridge == 0 {
		return "Lasso λ = " + number.Format(p.Lasso)
	}
	return fmt.Sprintf("Lasso λ = %s and ridge %s", number.Format(p.Lasso), number.Format(p.Ridge))
}

var errErased = errors.New("the penalty erased every connection, so the features would be constant; lower it, or leave Penalty out to have it tuned")

func (t training) run(ctx context.Context) (trained, error) {
	if err := t.checkSize(); err != nil {
		return trained{}, err
	}
	unit := math.Sqrt(math.Log(float64(max(t.Rows.X.Cols, 2))) / t.Rows.EffectiveLen())
	switch {
	case t.Lambda != nil:
		return t.fixed(ctx, *t.Lambda)
	case len(t.folds) == 0:
		return t.fixed(ctx, path[2].Lasso*unit)
	}
	var penalties []convex.Penalty
	for _, p := range path {
		penalties = append(penalties, convex.Penalty{Lasso: unit * p.Lasso, Ridge: unit * p.Ridge})
	}
	t.Task.Stage("choosing the penalty", int64(len(t.folds)*(len(penalties)+1)*t.steps()))
	walks := make([][]stop, len(t.folds))
	err := parallel.For(ctx, t.Workers, len(walks), func(ctx context.Context, _, f int) (err error) {
		own := t
		own.Problem = t.Subset(t.folds[f].Train)
		own.Workers = max(1, t.Workers/len(walks))
		walks[f], err = own.walk(ctx, f, penalties, t.Rows.Subset(t.folds[f].Held))
		return err
	})
	if err != nil {
		return trained{}, err
	}
	return t.settle(ctx, walks, penalties)
}

// fixed trains on all rows, rising to the given Lasso penalty.
func (t training) fixed(ctx context.Context, lambda float64) (trained, error) {
	penalties := []convex.Penalty{{}, {Lasso: lambda / 4}, {Lasso: lambda / 2}, {Lasso: lambda}}
	t.Task.Stage("training", int64((len(penalties)+1)*t.steps()))
	stops, err := t.walk(ctx, 0, penalties, nil)
	if err != nil {
		return trained{}, err
	}
	net := stops[len(stops)-1].net
	if erased(net) {
		return trained{}, errErased
	}
	return trained{net, describePenalty(convex.Penalty{Lasso: lambda}), math.NaN()}, nil
}

// stop is a network on the path, with its mean losses.
type stop struct {
	net         *engine.Network
	train, held float64
}

// walk fits at each penalty in turn, each fit starting from the last. With many
// rows the held-out loss is smooth, so the walk ends once that has clearly turned.
func (t training) walk(ctx context.Context, fold int, penalties []convex.Penalty, held *engine.Rows) ([]stop, error) {
	seed := t.random(networkStream + uint64(fold) + 1).Uint64()
	s := stop{net: engine.NewNetwork(data.Indices(t.Rows.X.Cols), t.hidden, t.Rows.Y.Cols, engine.Tanh, seed)}
	var stops []stop
	for i, penalty := range penalties {
		j := t.job(s.net, penalty, seed+uint64(i))
		if i == 0 {
			j.Steps *= 2
		}
		state, err := j.Run(ctx, engine.State{}, nil)
		if err != nil {
			return nil, err
		}
		s.net, s.train = state.Network, state.Trace[len(state.Trace)-1].Train
		if held != nil {
			losses, err := engine.Evaluate(ctx, s.net, held, t.Workers)
			if err != nil {
				return nil, err
			}
			s.held = losses.Mean()
		}
		if stops = append(stops, s); held != nil && t.Rows.Len() > manyRows && i > 1 && s.held > 1.05*stops[i-1].held {
			break
		}
	}
	return stops, nil
}

// settle takes the penalty of least held-out loss that leaves a network, and trains
// the best of the folds' networks further on all rows.
func (t training) settle(ctx context.Context, walks [][]stop, penalties []convex.Penalty) (trained, error) {
	n := float64(t.Rows.Len())
	start, penalty, least := walks[0][0].net, penalties[0], math.Inf(1)
	for i := 1; i < len(walks[0]); i++ {
		var best *engine.Network
		loss, bestLoss := 0.0, math.Inf(1)
		for f, stops := range walks {
			s, share := stops[i], float64(len(t.folds[f].Held))/n
			loss += s.held / float64(len(walks))
			if overall := share*s.held + (1-share)*s.train; overall < bestLoss && !erased(s.net) {
				best, bestLoss = s.net, overall
			}
		}
		if best != nil && loss < least {
			start, penalty, least = best, penalties[i], loss
		}
	}
	j := t.job(start, penalty, t.random(networkStream).Uint64())
	j.Steps, j.Rate = 2*j.Steps, j.Rate/2
	t.Task.Stage("training on all rows", int64(j.Steps))
	state, err := j.Run(ctx, engine.State{}, nil)
	if err != nil {
		return trained{}, err
	}
	if !erased(state.Network) {
		start = state.Network
	}
	return trained{start, describePenalty(penalty) + chosenOn(t.folds), constantLoss(t.Rows) - least}, nil
}

func (t training) job(start *engine.Network, penalty convex.Penalty, seed uint64) engine.Job {
	return engine.Job{
		Start: start, Rows: t.Rows, Penalty: penalty, Sampler: t.sampler, Noise: engine.NoiseRule{Ratio: 0.01},
		Steps: t.steps(), Batch: t.batch(), Rate: 0.02, Marks: 2, Seed: seed, Workers: t.Workers, Task: t.Task,
	}
}

func (t training) batch() int { return min(cmp.Or(t.Batch, 128), t.Rows.Len()) }

// steps returns the mini-batches at each penalty. A large network gets fewer.
func (t training) steps() int {
	if t.Epochs > 0 {
		return (t.Epochs*t.Rows.Len() + t.batch() - 1) / t.batch()
	}
	const mostWork = 1.2e8
	return min(max(t.Rows.Len()/8, 250), 3000, max(int(mostWork/t.weights()), 500))
}

func (t training) weights() (count float64) {
	in := t.Rows.X.Cols
	for _, out := range append(slices.Clone(t.hidden), t.Rows.Y.Cols) {
		count, in = count+float64(in)*float64(out), out
	}
	return count
}

// checkSize counts every fold's path of networks, and the work on a block of rows.
func (t training) checkSize() error {
	perFold := t.weights()*float64(8*len(path)+40) + 8*1024*float64(slices.Max(t.hidden))*float64(len(t.hidden))
	if err := memory.Check(float64(len(t.folds)+1)*perFold, "training the network"); err != nil {
		return fmt.Errorf("%w; use smaller Hidden layers or fewer predictors", err)
	}
	return nil
}

// constantLoss is the loss of the best prediction that ignores the predictors.
func constantLoss(r *engine.Rows) float64 {
	if !r.Class {
		return 1
	}
	shares := make([]float64, max(r.Y.Cols, 2))
	for i, class := range classesOf(r.Y) {
		weight := 1.0
		if r.Weights != nil {
			weight = r.Weights[i]
		}
		shares[int(class)] += weight / float64(r.Len())
	}
	return stat.Entropy(shares)
}
