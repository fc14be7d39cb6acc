package stonet

import (
	"cmp"
	"fmt"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/spell"
)

// SplitConfig controls SplitBy. The zero value is valid.
type SplitConfig struct {
	TestShare float64 // share of the rows to test on; 0 means 0.2
	Stratify  string  // column to balance, a measurement by its deciles; "" balances a class response
	Seed      uint64
}

// FoldConfig controls Folds. The zero value is valid.
type FoldConfig struct {
	Count    int    // number of folds; 0 means 5
	Stratify string // as in SplitConfig
	Seed     uint64
}

// Fold is one round of cross-validation.
type Fold struct {
	Train, Test *Data
	TestRows    []int // where the rows of Test stand in the whole, counted from 0
}

// Split deals the rows at random into a training and a test set. Classes keep
// their proportions, groups stay whole, and rows keep their order. Without
// groups, a rare level or class reaches the training set, unless such rows make up
// half of the test set.
func (d *Data) Split(testShare float64, seed uint64) (train, test *Data, err error) {
	return d.split(testShare, "", seed)
}

// SplitBy is Split with a choice of the column to balance. With groups the
// share and the balance are as close as whole groups allow.
func (d *Data) SplitBy(cfg SplitConfig) (train, test *Data, err error) {
	return d.split(cmp.Or(cfg.TestShare, 0.2), cfg.Stratify, cfg.Seed)
}

func (d *Data) split(testShare float64, stratify string, seed uint64) (train, test *Data, err error) {
	p, err := d.partition(stratify, seed)
	if err != nil {
		return nil, nil, err
	}
	if !(testShare > 0 && testShare < 1) {
		return nil, nil, fmt.Errorf("stonet: the test share is %v; give a share between 0 and 1, such as 0.2", testShare)
	}
	s := d.set()
	if err := s.CheckCopy(s.Rows); err != nil {
		return nil, nil, wrap(err)
	}
	trainRows, testRows := s.CoverLevels(s.Split(testShare, p))
	if len(trainRows) == 0 || len(testRows) == 0 {
		return nil, nil, fmt.Errorf("stonet: a test share of %v leaves %d rows to train on and %d to test on; use a share nearer 0.5, or more rows or groups",
			testShare, len(trainRows), len(testRows))
	}
	return seal(s.Subset(trainRows)), seal(s.Subset(testRows)), nil
}

// Folds deals the rows for cross-validation, so that each is tested on once.
// It balances and keeps groups as SplitBy does.
func (d *Data) Folds(cfg FoldConfig) ([]Fold, error) {
	p, err := d.partition(cfg.Stratify, cfg.Seed)
	if err != nil {
		return nil, err
	}
	s, count := d.set(), cmp.Or(cfg.Count, 5)
	if count < 2 || count > s.Rows {
		return nil, fmt.Errorf("stonet: cannot deal %d rows to %d folds; set FoldConfig.Count between 2 and the number of rows", s.Rows, count)
	}
	if err := memory.Check(float64(count)*s.Bytes(s.Rows), fmt.Sprintf("%d folds, each a copy of the rows,", count)); err != nil {
		return nil, fmt.Errorf("stonet: %w; lower FoldConfig.Count, or make one fold at a time with Subset", err)
	}
	folds := make([]Fold, count)
	for f, rows := range s.Folds(count, p) {
		if len(rows) == 0 {
			return nil, fmt.Errorf("stonet: there are only %d groups for %d folds; lower FoldConfig.Count", f, count)
		}
		folds[f] = Fold{Train: seal(s.Subset(s.Complement(rows))), Test: seal(s.Subset(rows)), TestRows: rows}
	}
	return folds, nil
}

func (d *Data) partition(stratify string, seed uint64) (data.Partition, error) {
	s := d.set()
	if s.Rows == 0 {
		return data.Partition{}, errNoRows
	}
	column := s.Column(stratify)
	if stratify != "" && column == nil {
		return data.Partition{}, fmt.Errorf("stonet: Stratify: there is no column %q; %s", stratify, spell.Hint(stratify, data.Names(s.Columns())))
	}
	return data.Partition{Strata: column, Seed: seed}, nil
}
