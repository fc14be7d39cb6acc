package modular

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Compare fits a modular StoNet to train as Fit does, and three plain networks:
// from X, from Z and from both. It follows their errors on train and on test
// through training (Liang, 2024, Figures 10 and 11). test influences no fit.
//
// Each plain network has one or two hidden layers and a Lasso, chosen on the same
// held-out rows by the same search as the modules are, and trains as long. It sees
// the columns of Z that Screen kept, with the mean in a missing cell.
func Compare(ctx context.Context, train, test *stonet.Data, cfg Config) (*Comparison, error) {
	return CrossValidate(ctx, []stonet.Fold{{Train: train, Test: test}}, cfg)
}

// CrossValidate is Compare on each of the folds that [stonet.Data.Folds] deals.
// Coding, screening and tuning all start afresh inside each. A test row with a
// level or class that its fold's training rows lack is left out, with a warning.
func CrossValidate(ctx context.Context, folds []stonet.Fold, cfg Config) (*Comparison, error) {
	if len(folds) == 0 {
		return nil, wrap(errors.New("there are no folds; make them with Data.Folds"))
	}
	ctx, task := progress.Start(ctx, "Comparing", 0)
	defer task.Finish()
	c := &Comparison{}
	for i, fold := range folds {
		label := ""
		if len(folds) > 1 {
			label = fmt.Sprintf("fold %d of %d: ", i+1, len(folds))
		}
		s, err := begin(ctx, system.Set(fold.Train), cfg, task)
		if err != nil {
			return nil, wrap(fmt.Errorf("%s%w", label, err))
		}
		s.label = label
		r, err := s.compare(ctx, system.Set(fold.Train), system.Set(fold.Test))
		if err != nil {
			return nil, wrap(fmt.Errorf("%s%w", label, err))
		}
		c.rounds = append(c.rounds, r)
	}
	return c, nil
}

// round is a comparison on one set of test rows. Its errors are in the user's units.
type round struct {
	model               *fitted
	rows                int
	epoch               []float64
	fitting, prediction [][]float64 // for each method but the constant, at each epoch
	errors              []float64   // for each method, on all test rows
	warnings            []string
}

func (s *session) compare(ctx context.Context, trainSet, testSet *data.Set) (*round, error) {
	test, warnings, err := s.testRows(ctx, trainSet, testSet)
	if err != nil {
		return nil, fmt.Errorf("the test rows: %w", err)
	}
	r := &round{rows: test.Len(), fitting: make([][]float64, 2), prediction: make([][]float64, 2), warnings: warnings}
	_, unit := model.LossUnit(s.coding.Coding)
	traced := few(test)
	r.model, err = s.fit(ctx, func(n *engine.Network, noise Variances) error {
		m, err := assess(ctx, n, noise, traced)
		r.prediction[0], r.prediction[1] = append(r.prediction[0], unit*m.fromX/m.rows), append(r.prediction[1], unit*m.fromBoth/m.rows)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, at := range r.model.Trace {
		r.epoch, r.fitting[0], r.fitting[1] = append(r.epoch, at.Epoch), append(r.fitting[0], unit*at.FromX), append(r.fitting[1], unit*at.FromBoth)
	}
	m, err := assess(ctx, r.model.Network, r.model.Design.Noise, test)
	if err != nil {
		return nil, err
	}
	r.errors = []float64{unit * m.fromX / m.rows, unit * m.fromBoth / m.rows}
	for _, v := range rivals {
		if err := s.addRival(ctx, r, v, v.rows(s.rows), v.rows(test)); err != nil {
			return nil, err
		}
	}
	r.errors = append(r.errors, unit*constantError(s.rows, test))
	return r, nil
}

func (s *session) testRows(ctx context.Context, train, test *data.Set) (*engine.Rows, []string, error) {
	set := withKnownLevels(slices.Concat(s.coding.Inputs, s.z.Measured), train, test)
	m, err := (&fitted{Coding: s.coding.Coding, Z: s.z}).match(set, true)
	if err != nil {
		return nil, nil, err
	}
	rows, _, err := labelledRows(ctx, s.coding.Coding, s.z, set)
	if err != nil {
		return nil, nil, err
	}
	warnings := m.x.Warnings
	if left := test.Rows - rows.Len(); left > 0 {
		warnings = append(warnings, fmt.Sprintf("Left out %d of %d test rows, for missing cells, or a level or class that was not trained on.", left, test.Rows))
	}
	if s.z.Measured != nil && !slices.ContainsFunc(rows.Side.Data, func(z float32) bool { return !isGap(z) }) {
		warnings = append(warnings, "The test rows hold no cell of Z, so only the methods from X alone can be compared. If Z was measured, check its columns' names.")
	}
	return rows, warnings, nil
}

// withKnownLevels returns test without the rows of rare levels that the split kept
// from training. Where the two are not parts of one table, a new level may be a
// misspelling, and stays to be refused; so do the rows if none would be left.
func withKnownLevels(inputs []data.Variable, train, test *data.Set) *data.Set {
	kept, trained, tested := data.Indices(test.Rows), train.ByName(), test.ByName()
	for _, v := range inputs {
		if c := tested[v.Name]; v.Levels != nil && c != nil && slices.Equal(c.Levels, trained[v.Name].Levels) {
			known := setOf(v.Levels)
			kept = slices.DeleteFunc(kept, func(i int) bool { return !math.IsNaN(c.Values[i]) && !known[c.Label(i)] })
		}
	}
	if len(kept) == 0 || len(kept) == test.Rows {
		return test
	}
	return test.Subset(kept)
}

func (s *session) addRival(ctx context.Context, r *round, v rival, train, test *engine.Rows) error {
	s.task.Stage(s.label+v.name, 0)
	chosen, err := s.tuneRival(ctx, v, train.X.Cols)
	if err != nil {
		return err
	}
	_, unit := model.LossUnit(s.coding.Coding)
	traced, paths := []*engine.Rows{few(train), few(test)}, make([][]float64, 2)
	n, err := run(ctx, s.rivalJob(chosen, train), func(_ float64, n *engine.Network) error {
		for k, rows := range traced {
			mean, err := plainError(ctx, n, rows)
			if err != nil {
				return err
			}
			paths[k] = append(paths[k], unit*mean)
		}
		return nil
	})
	if err != nil {
		return err
	}
	mean, err := plainError(ctx, n, test)
	r.fitting, r.prediction, r.errors = append(r.fitting, paths[0]), append(r.prediction, paths[1]), append(r.errors, unit*mean)
	return err
}
