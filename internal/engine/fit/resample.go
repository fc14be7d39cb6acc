package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/memory"
)

// heldRows picks a fifth of the rows, but no more than 2,000. It returns nil if
// those are too few to compare fits on.
func (s *session) heldRows() []int {
	const least, most = 10, 2000
	share := min(0.2, most/float64(s.rows.Len()))
	train, held := s.coding.Set.Split(share, data.Partition{Seed: s.seed("hold out")})
	if len(held) < least || len(train) < least {
		return nil
	}
	return held
}

// holdOut sets heldRows aside, if there are any. The others are nearly the whole
// of a large table, so they are not copied.
func (s *session) holdOut(ctx context.Context) error {
	memory.Tidy()
	held := s.heldRows()
	if held == nil {
		return nil
	}
	all, train, err := s.codedWithout(ctx, held)
	if err == nil {
		s.train, s.held = all.View(train), all.Subset(held)
	}
	return err
}

// part returns the given rows, which must be in rising order, and all the others to train on.
func (s *session) part(ctx context.Context, heldRows []int) (train, held *engine.Rows, err error) {
	memory.Tidy()
	all, trainRows, err := s.codedWithout(ctx, heldRows)
	if err != nil {
		return nil, nil, err
	}
	return all.Subset(trainRows), all.Subset(heldRows), nil
}

// codedWithout returns all rows, with missing cells filled by what the rows that
// are not held out say, and lists those.
func (s *session) codedWithout(ctx context.Context, held []int) (all *engine.Rows, others []int, err error) {
	set := s.coding.Set
	all, others = s.rows, set.Complement(held)
	if slices.ContainsFunc(set.Predictors, func(c data.Column) bool { return c.Gaps() > 0 }) {
		all, err = engine.NewRows(ctx, s.coding.Refilled(others), set)
	}
	return all, others, err
}

// folds deals the rows for cross-validation, to fewer folds if there are too few rows or groups.
func (s *session) folds(count int) ([][]int, error) {
	if count < 2 {
		return nil, fmt.Errorf("the Folds setting is %d; give at least 2, or 0 for the default", count)
	}
	folds := s.coding.Set.Folds(min(count, s.rows.Len()), data.Partition{Seed: s.seed("folds")})
	if folds = slices.DeleteFunc(folds, func(fold []int) bool { return len(fold) == 0 }); len(folds) < 2 {
		return nil, errors.New("cross-validation needs at least two groups of rows, and there is one; leave out the groups")
	}
	return folds, nil
}

// curve is a cross-validated error along a path.
type curve struct{ mean, se []float64 }

// crossValidated averages each fold's errors along a path, as glmnet does.
func (s *session) crossValidated(folds [][]int, errors [][]float64) curve {
	shares := make([]float64, len(folds))
	for f, fold := range folds {
		if shares[f] = float64(len(fold)); s.rows.Weights != nil {
			shares[f] = floats.Sum(data.Pick(s.rows.Weights, fold))
		}
	}
	floats.Scale(1/floats.Sum(shares), shares)
	c := curve{make([]float64, len(errors[0])), make([]float64, len(errors[0]))}
	for f, share := range shares {
		floats.AddScaled(c.mean, share, errors[f])
	}
	for l, mean := range c.mean {
		for f, share := range shares {
			c.se[l] += share * (errors[f][l] - mean) * (errors[f][l] - mean)
		}
		c.se[l] = math.Sqrt(c.se[l] / float64(len(folds)-1))
	}
	return c
}

// choose returns the index of the least error, and that of the largest penalty
// whose error is within one standard error of it.
func (c curve) choose(lambdas []float64) (least, oneSE int) {
	least = floats.MinIdx(c.mean)
	oneSE = least
	for l, mean := range c.mean {
		if mean <= c.mean[least]+c.se[least] && lambdas[l] > lambdas[oneSE] {
			oneSE = l
		}
	}
	return least, oneSE
}

// on returns a session like s that sees only the given rows, and has random
// numbers and checkpoint entries of its own.
func (s *session) on(name string, rows *engine.Rows) *session {
	sub := *s
	sub.prefix, sub.rows, sub.monitor, sub.train, sub.held = s.prefix+name+"/", rows, nil, nil, nil
	return &sub
}
