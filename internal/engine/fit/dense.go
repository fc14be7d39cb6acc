package fit

import (
	"context"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/model"
)

// tested is a candidate with its errors on the held-out rows.
type tested struct {
	candidate
	held engine.Losses
}

func (s *session) denseSteps() int { return s.steps(0.5, 600, 5000) }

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
func (s *session) dense(ctx context.Context, name string, columns, hidden []int, train, held *engine.Rows) (tested, error) {
	fits, err := s.walk(ctx, name, s.fresh(name, columns, hidden), train, s.denseGrid(), s.denseSteps())
	if err != nil {
		return tested{}, err
	}
	if s.Lambda != nil {
		fits = fits[len(fits)-1:]
	}
	var best tested
	for _, c := range fits {
		losses, err := s.evaluate(ctx, c, held)
		if err != nil {
			return tested{}, err
		}
		if best.held == nil || losses.Mean() < best.held.Mean() {
			best = tested{c, losses}
		}
	}
	return best, nil
}

// finishDense lets a dense fit learn from the held-out rows too. Its residual
// variance stays the one measured on them before, since its training error is too low.
func (s *session) finishDense(ctx context.Context, t tested) (*model.Model, error) {
	j := s.gradientJob(s.rows, s.denseSteps()/2, convex.Penalty{Lasso: t.lambda})
	j.Rate /= 4
	if s.Trainer == model.IRO {
		j = s.iroJob(s.rows, t.lambda, false)
	}
	c, err := s.run(ctx, "all rows", t.candidate, j)
	if err != nil {
		return nil, err
	}
	return s.finish(ctx, c, model.Residual{Variance: t.held.ByResponse(), Freedom: len(t.held[0]), HeldOut: true})
}
