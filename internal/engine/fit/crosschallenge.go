package fit

import (
	"context"
	"fmt"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/engine/parallel"
)

// challengeFolds returns folds if the contest should be cross-validated. A class
// says so little that a fifth of a small table cannot tell two fits apart, and
// the sparse fit's having seen those rows would decide.
func (s *session) challengeFolds() [][]int {
	const leastRows, mostRows, count = 50, 2000, 4
	if s.Sparse || !s.rows.Class || s.rows.Len() < leastRows || s.rows.Len() > mostRows {
		return nil
	}
	folds, err := s.folds(count)
	if err != nil {
		return nil // there is only one group
	}
	return folds
}

func (s *session) challengeGrid() []float64 {
	if s.Linear {
		return s.denseGrid()
	}
	return s.grid(0.003, 0.0125, 0.05, 0.1, 0.2, 0.4)
}

// crossChallenge repeats both searches in each fold. Neither side has then seen
// the rows that it is judged on, so one standard error is a clear margin.
func (s *session) crossChallenge(ctx context.Context, folds [][]int) (*model.Model, error) {
	lambdas := s.challengeGrid()
	s.task.Stage("selecting inputs", int64((1+len(folds))*(10*s.sparseSteps()+len(lambdas)*s.denseSteps()/2)))
	var sparse candidate
	losses := make([][]engine.Losses, len(folds)) // for each penalty, and last for the sparse search
	err := parallel.For(ctx, s.Workers, len(folds)+1, func(ctx context.Context, _, f int) (err error) {
		if f == len(folds) {
			sparse, err = s.sparse(ctx)
		} else {
			losses[f], err = s.foldContest(ctx, fmt.Sprint("fold ", f), folds[f], lambdas)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	pooled := make([]tested, len(lambdas)+1)
	for k := range pooled {
		pooled[k].held = engine.Losses{nil}
		for _, fold := range losses {
			pooled[k].held[0] = append(pooled[k].held[0], fold[k][0]...)
		}
	}
	best, incumbent := len(lambdas)-1, pooled[len(lambdas)]
	for l := 0; l < len(lambdas) && s.Lambda == nil; l++ {
		if pooled[l].held.Mean() < pooled[best].held.Mean() {
			best = l
		}
	}
	score := fmt.Sprintf("in %d-fold cross-validation %s", len(folds), s.errors(pooled[best], incumbent))
	// Where there is no signal a fitted network is expected to lose to the constant,
	// so against that a smaller margin is as hard to reach by luck.
	margin := 1.0
	if len(sparse.net.Inputs) == 0 {
		margin = 0.5
	}
	if !pooled[best].beats(incumbent, margin) {
		return s.finishSparse(ctx, sparse, sparseStood+score)
	}

	fits, err := s.walk(ctx, "dense", s.fresh("dense", nil, s.denseWidths()), s.rows, lambdas[:best+1], s.denseSteps()/2)
	if err != nil {
		return nil, err
	}
	dense, err := s.settle(ctx, "settle", fits[best], s.rows)
	if err != nil {
		return nil, err
	}
	m, err := s.finish(ctx, dense, model.Residual{})
	if err != nil {
		return nil, err
	}
	return s.nameDense(m, score, true), nil
}

func (s *session) foldContest(ctx context.Context, name string, fold []int, lambdas []float64) ([]engine.Losses, error) {
	train, held, err := s.part(ctx, fold)
	if err != nil {
		return nil, err
	}
	sub := s.on(name, train)
	fits, err := sub.walk(ctx, "dense", sub.fresh("dense", nil, s.denseWidths()), train, lambdas, s.denseSteps()/2)
	if err != nil {
		return nil, err
	}
	sparse, err := sub.sparse(ctx)
	if err != nil {
		return nil, err
	}
	losses := make([]engine.Losses, len(fits)+1)
	for k, c := range append(fits, sparse) {
		if losses[k], err = s.evaluate(ctx, c, held); err != nil {
			return nil, err
		}
	}
	return losses, nil
}
