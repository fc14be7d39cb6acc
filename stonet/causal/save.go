package causal

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/store"
)

var effectFile = store.Format[record]{Kind: "effect", Version: 1}

// Save writes e to one file: its networks, and each row's arm, outcome and
// fitted values, but no row's covariates. A failed save leaves an older file whole.
func (e *Effect) Save(path string) error {
	if e.fitted() == nil {
		return errNoEffect
	}
	r := *e.record
	r.Config.Workers = 0 // they were this machine's
	if err := effectFile.Save(path, &r); err != nil {
		return wrap(err)
	}
	return nil
}

// Load reads an effect that this or an earlier release saved.
func Load(path string) (*Effect, error) {
	r, err := effectFile.Load(path)
	if err != nil {
		return nil, wrap(err)
	}
	if err := r.check(); err != nil {
		return nil, wrap(fmt.Errorf("%s: %w", path, store.Damaged(err)))
	}
	return seal(r, nil)
}

// check reports whether the parts of a record read from a file fit together.
func (r *record) check() error {
	if err := errors.Join(r.Config.check(), r.Design.Check()); err != nil {
		return err
	}
	t, arms := r.Table, len(r.Design.Arms.Labels)
	if err := t.Check(arms); err != nil {
		return err
	}
	if r.Own == nil && (t.Scores == nil || t.Propensity == nil || t.Mean == nil) || r.Own != nil && arms > 2 || slices.Min(t.Counts(arms, t.All())) == 0 {
		return errors.New("the table of rows is incomplete")
	}
	if b := r.Balance; len(b.Before) != len(b.Covariates) || b.After != nil && len(b.After) != len(b.Covariates) {
		return errors.New("the balance does not match the covariates")
	}
	switch {
	case r.Config.Method.stoNet() != (r.Model != nil):
		return errors.New("the networks do not match the method")
	case r.Model != nil:
		return r.Model.Check(r.Design)
	}
	return nil
}
