package fit

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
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
	hidden := s.widths(32, 16)
	if s.Lambda != nil || !s.holdOut() {
		return s.trainOnce(ctx, hidden, 0.1*s.unit())
	}
	s.task.Stage("", int64((len(s.denseGrid())+1)*s.denseSteps()))
	best, err := s.dense(ctx, "dense", nil, hidden)
	if err != nil {
		return nil, err
	}
	m, err := s.finishDense(ctx, best)
	if err != nil {
		return nil, err
	}
	m.Choice = fmt.Sprintf("the best of %d penalties on %d held-out rows", len(s.denseGrid()), s.held.Len())
	return m, nil
}

// Lasso is baseline.Lasso. Without a penalty it cross-validates over the given number of folds.
func Lasso(ctx context.Context, r Request, folds int) (*model.Model, error) {
	r.Trainer, r.Linear, r.Activation = model.Convex, true, engine.Tanh
	return within(ctx, r, "Fitting the Lasso", func(s *session, ctx context.Context) (*model.Model, error) {
		lambda, choice, err := s.crossValidate(ctx, folds)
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

// crossValidate returns the penalty of least error, on a grid like glmnet's.
func (s *session) crossValidate(ctx context.Context, count int) (lambda float64, choice string, err error) {
	if s.Lambda != nil {
		return *s.Lambda, "", nil
	}
	var folds [][]int
	for _, fold := range s.coding.Set.Folds(min(count, s.rows.Len()), data.Partition{Seed: s.seed("folds")}) {
		if len(fold) > 0 {
			folds = append(folds, fold)
		}
	}
	if len(folds) < 2 {
		return 0, "", fmt.Errorf("cross-validation needs at least two groups of rows, and there is %d; give a Penalty instead", len(folds))
	}
	top, depth := max(s.rows.LargestCovariance(), 1e-9), 1e-4
	if s.rows.X.Cols >= s.rows.Len()/2 {
		depth = 1e-2
	}
	lambdas := floats.LogSpan(make([]float64, 60), top, depth*top)
	s.task.Stage("cross-validating", int64(len(folds)*len(lambdas)))
	sums := make([][]float64, len(folds))
	err = parallel.For(ctx, s.Workers, len(folds), func(ctx context.Context, _, f int) (err error) {
		sums[f], err = s.foldErrors(ctx, folds[f], lambdas)
		return err
	})
	if err != nil {
		return 0, "", err
	}
	for _, fold := range sums[1:] {
		floats.Add(sums[0], fold)
	}
	best := floats.MinIdx(sums[0])
	name, factor := model.LossUnit(s.coding.Coding)
	return lambdas[best], fmt.Sprintf("least %s (%s) in %d-fold cross-validation", name, number.Format(factor*sums[0][best]/float64(s.rows.Len())), len(folds)), nil
}

// foldErrors sums the loss on one fold at each of the falling penalties.
func (s *session) foldErrors(ctx context.Context, fold []int, lambdas []float64) ([]float64, error) {
	train, held := s.rows.Subset(s.coding.Set.Complement(fold)), s.rows.Subset(fold)
	net := s.fresh("fold", nil, nil).net
	solver, sums := engine.NewLinearSolver(net, train, 1e-5, 1), make([]float64, len(lambdas))
	for l, lambda := range lambdas {
		s.task.Add(1)
		var err error
		if net, _, err = solver.Solve(ctx, net, convex.Penalty{Lasso: lambda}); err != nil {
			return nil, err
		}
		losses, err := engine.Evaluate(ctx, net, held, 1)
		if err != nil {
			return nil, err
		}
		sums[l] = losses.Mean() * float64(len(fold))
	}
	return sums, nil
}
