package sdr

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/store"
	"github.com/stonotes/stonotes/stonet/sdr/internal/reduce"
)

// content is a Model as its file holds it.
type content struct {
	Method    string            `json:"method"`
	Coding    *data.Coding      `json:"coding"`
	Features  []string          `json:"features"`
	Reduction *reduce.Reduction `json:"reduction"`
	Rows      int               `json:"rows"`
	Seed      uint64            `json:"seed,string"`
}

var file = store.Format[content]{Kind: "reduction", Version: 1}

// Save writes m to one file, with all that Transform needs. For GSIR and GSAVE
// that includes the predictors of the landmark rows; no other method keeps a row.
// A failed save leaves an older file whole.
func (m *Model) Save(path string) error {
	if !m.fitted() {
		return errNoModel
	}
	if err := file.Save(path, m.c); err != nil {
		return wrap(err)
	}
	return nil
}

// Load reads a reduction that this or an earlier release saved.
func Load(path string) (*Model, error) {
	c, err := file.Load(path)
	if err != nil {
		return nil, wrap(err)
	}
	if err := c.check(); err != nil {
		return nil, fmt.Errorf("sdr: %s: %w", path, store.Damaged(err))
	}
	return &Model{c}, nil
}

func (c *content) check() error {
	if err := c.Coding.Check(); err != nil {
		return err
	}
	if c.Reduction == nil || c.Method == "" {
		return errors.New("it holds no reduction")
	}
	if err := c.Reduction.Check(data.Width(c.Coding.Inputs)); err != nil {
		return err
	}
	if dim := c.Reduction.Dim(); len(c.Features) != dim || len(slices.Compact(slices.Sorted(slices.Values(c.Features)))) != dim {
		return errors.New("the names of the features do not match the reduction")
	}
	return nil
}
