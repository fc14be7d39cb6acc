package fit

import (
	"context"

	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/model"
)

// Train is stonet.Train.
func Train(ctx context.Context, r Request) (*model.Model, error) {
	return within(ctx, r, "Training", func(s *session, ctx context.Context) (*model.Model, error) {
		return s.trainOnce(ctx, s.sparseWidths(), 0.1*s.unit())
	})
}

// trainOnce is one run from a random network, at the user's penalty or else at lambda.
func (s *session) trainOnce(ctx context.Context, hidden []int, lambda float64) (*model.Model, error) {
	if s.Lambda != nil {
		lambda = *s.Lambda
	} else if s.Prior != nil {
		lambda = 0
	}
	j := s.gradientJob(s.rows, s.steps(0.5, 2400, 8000), convex.Penalty{Lasso: lambda})
	if s.Trainer == model.IRO {
		j = s.iroJob(s.rows, lambda, true)
	}
	j.Prior, j.Ramp, j.Marks = s.Prior, true, 200
	if s.Epochs > 0 {
		j.Marks = min(j.Marks, s.Epochs)
	}
	s.task.Stage("", int64(j.Steps))
	c, err := s.run(ctx, "train", s.fresh("train", nil, hidden), j)
	if err != nil {
		return nil, err
	}
	if s.Prior != nil {
		c.net = c.net.Threshold(s.Prior.Threshold(), s.keep...)
	}
	m, err := s.finish(ctx, c, model.Residual{})
	if err != nil {
		return nil, err
	}
	m.Title = "StoNet"
	if s.Linear {
		m.Title = "Linear model"
	} else if len(m.Network.Inputs) == 0 {
		m.Warnings = append(m.Warnings, "The penalty erased every connection, so the model is a constant. Lower it.")
	}
	return m, nil
}
