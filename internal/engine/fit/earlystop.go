package fit

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/number"
)

// EarlyStopped is baseline.DNN with EarlyStop.
func EarlyStopped(ctx context.Context, r Request) (*model.Model, error) {
	if r.Checkpoint != "" || r.Prior != nil {
		return nil, errors.New("EarlyStop goes with neither a Checkpoint nor a Mixture; leave one out")
	}
	r.Trainer = model.Backprop
	return within(ctx, r, "Fitting the DNN", (*session).stopEarly)
}

// errPatience ends a run that has stopped improving.
var errPatience = errors.New("no progress on the held-out rows")

func (s *session) stopEarly(ctx context.Context) (*model.Model, error) {
	if err := s.holdOut(ctx); err != nil {
		return nil, err
	} else if s.held == nil {
		return nil, errors.New("the rows or groups are too few to hold some out for EarlyStop; give at least 50, or leave it out")
	}
	c := s.fresh("early", nil, s.denseWidths())
	if s.Lambda != nil {
		c.lambda = *s.Lambda
	}
	j := s.gradientJob(s.train, s.steps(5, 2400, 20000), convex.Penalty{Lasso: c.lambda})
	j.Start, j.Seed, j.Workers, j.Task, j.Marks = c.net, s.seed("early"), s.Workers, s.task, 1
	c.noise, c.methods = j.Noise, []string{s.method(j)}

	const longestWait = 500 // steps between looks, where an epoch is longer
	perEpoch := max(float64(s.train.Len())/float64(j.Batch), 1)
	w := watcher{session: s, current: c}
	j.RefreshEvery = min(int(math.Ceil(perEpoch)), longestWait)
	j.Refresh = func(ctx context.Context, n *engine.Network, _ []float64, step int) error {
		return w.look(ctx, n, float64(step)/perEpoch)
	}
	s.task.Stage("", int64(j.Steps))
	state, err := j.Run(ctx, engine.State{}, nil)
	if err == nil {
		err = w.look(ctx, state.Network, float64(j.Steps)/perEpoch)
	}
	if err != nil && !errors.Is(err, errPatience) {
		return nil, err
	}
	w.best.trace = w.current.trace
	m, err := s.finish(ctx, w.best.candidate, s.heldOutResidual(w.best.held))
	if err != nil {
		return nil, err
	}
	m.Title = "Early-stopped DNN"
	m.Choice = fmt.Sprintf("the best on %d held-out rows, after %s epochs", s.held.Len(), number.Format(w.best.trace[w.bestLook].Epoch))
	return m, nil
}

// watcher keeps the network of a run that did best on the held-out rows.
type watcher struct {
	*session
	current  candidate
	best     tested
	bestLook int
}

func (w *watcher) look(ctx context.Context, n *engine.Network, epoch float64) error {
	const patience = 30
	w.current.net = n
	var losses [3]engine.Losses
	for k, rows := range []*engine.Rows{w.held, w.train, w.monitor} {
		if rows == nil {
			losses[k] = engine.Losses{{0}}
			continue
		}
		var err error
		if losses[k], err = w.evaluate(ctx, w.current, rows); err != nil {
			return err
		}
	}
	mark := engine.Mark{Epoch: epoch, Train: losses[1].Mean(), Monitor: losses[2].Mean()}
	if sum := mark.Train + mark.Monitor; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return fmt.Errorf("%w: the loss was no longer finite after %s epochs", engine.ErrDiverged, number.Format(epoch))
	}
	if w.best.held == nil || losses[0].Mean() < w.best.held.Mean() {
		w.best, w.bestLook = tested{w.current, losses[0]}, len(w.current.trace)
	}
	if w.current.trace = append(w.current.trace, mark); len(w.current.trace) > w.bestLook+patience {
		return errPatience
	}
	return nil
}
