package fit

import (
	"context"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/engine/parallel"
)

// tested is a candidate with its errors on the held-out rows.
type tested struct {
	candidate
	held engine.Losses
}

func (s *session) denseWidths() []int { return s.widths(32, 16) }
func (s *session) denseSteps() int    { return s.steps(0.5, 600, 5000) }

func (s *session) denseGrid() []float64 {
	switch {
	case !s.Linear:
		return s.grid(0.0008, 0.003, 0.0125, 0.05, 0.2)
	case 2*s.rows.X.Cols < s.rows.Len():
		return s.grid(0.01, 0.05, 0.2, 0.5, 1)
	}
	return s.grid(0.2, 0.5, 1)
}

// dense walks a wide network along the penalty on the training rows, and returns
// the fit that does best on the held-out ones. Nil columns means all.
func (s *session) dense(ctx context.Context, name string, columns, hidden []int, grid []float64) (tested, error) {
	fits, err := s.walk(ctx, name, s.fresh(name, columns, hidden), s.train, grid, s.denseSteps())
	if err != nil {
		return tested{}, err
	}
	if s.Lambda != nil {
		fits = fits[len(fits)-1:]
	}
	var best tested
	for _, c := range fits {
		losses, err := s.evaluate(ctx, c, s.held)
		if err != nil {
			return tested{}, err
		}
		if best.held == nil || losses.Mean() < best.held.Mean() {
			best = tested{c, losses}
		}
	}
	return best, nil
}

// finishDense lets a dense fit settle at a lower rate, on all rows. Its training
// error is too low to stand for the noise, so the residual variance comes from a
// twin that settles without the held-out rows.
func (s *session) finishDense(ctx context.Context, t tested) (*model.Model, error) {
	var final, twin candidate
	err := parallel.For(ctx, s.Workers, 2, func(ctx context.Context, _, branch int) (err error) {
		if branch == 0 {
			final, err = s.settle(ctx, "settle", t.candidate, s.rows)
		} else if twin = t.candidate; !s.rows.Class {
			twin, err = s.settle(ctx, "settle twin", t.candidate, s.train)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	losses, err := s.evaluate(ctx, twin, s.held)
	if err != nil {
		return nil, err
	}
	return s.finish(ctx, final, s.heldOutResidual(losses))
}

// heldOutResidual also keeps the sizes of the misses if there are enough, since
// the tables on which a dense fit wins often have noise that is far from normal.
func (s *session) heldOutResidual(squares engine.Losses) model.Residual {
	const enough = 400
	r := model.Residual{Variance: squares.ByResponse(), Freedom: s.held.Len(), HeldOut: true}
	if s.held.Len() < enough || s.held.Weights != nil || s.rows.Class {
		return r
	}
	for k, variance := range r.Variance {
		misses := make([]float64, s.held.Len())
		for i, square := range squares[k] {
			misses[i] = math.Sqrt(square / max(variance, 1e-12))
		}
		slices.Sort(misses)
		r.Misses = append(r.Misses, misses)
	}
	return r
}

func (s *session) settle(ctx context.Context, name string, c candidate, rows *engine.Rows) (candidate, error) {
	c.net = c.net.Threshold(0).Reconnect(s.keep, len(c.hidden))
	if s.Trainer == model.IRO {
		return s.run(ctx, name, c, s.iroJob(rows, c.lambda, false))
	}
	j := s.gradientJob(rows, s.denseSteps()/2, convex.Penalty{Lasso: c.lambda})
	j.Rate /= 4
	return s.run(ctx, name, c, j)
}
