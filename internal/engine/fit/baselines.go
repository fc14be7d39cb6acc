package fit

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/number"
)

// DNN is baseline.DNN. It is tuned exactly as Select tunes a dense StoNet.
func DNN(ctx context.Context, r Request) (*model.Model, error) {
	r.Trainer = model.Backprop
	m, err := within(ctx, r, "Fitting the DNN", (*session).dnn)
	if err != nil {
		return nil, err
	}
	m.Title = "Plain DNN"
	return m, nil
}

func (s *session) dnn(ctx context.Context) (*model.Model, error) {
	hidden := s.denseWidths()
	if s.Lambda == nil && s.Prior == nil {
		if err := s.holdOut(ctx); err != nil {
			return nil, err
		}
	}
	if s.held == nil {
		return s.trainOnce(ctx, hidden, 0.1*s.unit())
	}
	grid := s.denseGrid()
	if !s.Linear && 10*s.rows.X.Cols > s.rows.Len() { // with no sparse fit beside it, a wide table needs heavier penalties
		grid = append(grid, 0.4*s.unit(), 0.8*s.unit())
	}
	if err := s.checkLoad(load{runs: 2, networks: len(grid) + 2, dense: true}); err != nil {
		return nil, err
	}
	s.task.Stage("", int64((len(grid)+1)*s.denseSteps()))
	best, err := s.dense(ctx, "dense", nil, hidden, grid)
	if err != nil {
		return nil, err
	}
	m, err := s.finishDense(ctx, best)
	if err != nil {
		return nil, err
	}
	m.Choice = fmt.Sprintf("the best of %d penalties on %d held-out rows", len(grid), s.held.Len())
	return m, nil
}

// Lasso is baseline.Lasso. Without a penalty it cross-validates over the given number of folds.
func Lasso(ctx context.Context, r Request, folds int, oneSE bool) (*model.Model, error) {
	r.Trainer, r.Linear, r.Activation = model.Convex, true, engine.Tanh
	return within(ctx, r, "Fitting the Lasso", func(s *session, ctx context.Context) (*model.Model, error) {
		lambda, choice, err := s.crossValidate(ctx, folds, oneSE)
		if err != nil {
			return nil, err
		}
		m, err := s.trainOnce(ctx, nil, lambda)
		if err != nil {
			return nil, err
		}
		m.Title, m.Choice = "Linear Lasso", choice
		return m, nil
	})
}

// crossValidate chooses the penalty on a grid like glmnet's.
func (s *session) crossValidate(ctx context.Context, count int, oneSE bool) (lambda float64, choice string, err error) {
	folds, err := s.folds(count)
	if s.Lambda != nil && count >= 2 {
		return *s.Lambda, "", nil
	} else if err != nil {
		return 0, "", err
	}
	if err := s.checkLoad(load{runs: len(folds), copies: true}); err != nil {
		return 0, "", err
	}
	top, depth := max(s.rows.LargestCovariance(), 1e-9), 1e-4
	if s.rows.X.Cols >= s.rows.Len()/2 {
		depth = 1e-2
	}
	lambdas := floats.LogSpan(make([]float64, 60), top, depth*top)
	s.task.Stage("cross-validating", int64(len(folds)*len(lambdas)))
	errors := make([][]float64, len(folds))
	err = parallel.For(ctx, s.Workers, len(folds), func(ctx context.Context, _, f int) (err error) {
		errors[f], err = s.foldErrors(ctx, folds[f], lambdas)
		return err
	})
	if err != nil {
		return 0, "", err
	}
	c, rule := s.crossValidated(folds, errors), "the least error"
	chosen, simplest := c.choose(lambdas)
	if oneSE {
		chosen, rule = simplest, "the largest penalty within one standard error of the least error"
	}
	name, factor := model.LossUnit(s.coding.Coding)
	return lambdas[chosen], fmt.Sprintf("%s in %d-fold cross-validation (%s %s)", rule, len(folds), name, number.Format(factor*c.mean[chosen])), nil
}

// foldErrors returns the loss on one fold at each of the falling penalties.
func (s *session) foldErrors(ctx context.Context, fold []int, lambdas []float64) ([]float64, error) {
	train, held, err := s.part(ctx, fold)
	if err != nil {
		return nil, err
	}
	net := s.fresh("fold", nil, nil).net
	solver, fits := engine.NewLinearSolver(net, train, 1e-5, 1), make([]candidate, len(lambdas))
	for l, lambda := range lambdas {
		if net, _, err = solver.Solve(ctx, net, convex.Penalty{Lasso: lambda, Exempt: s.keep}); err != nil {
			return nil, err
		}
		fits[l].net = net
		s.task.Add(1)
	}
	return s.errorsOf(ctx, fits, held)
}
