package datasets

import (
	"errors"
	"fmt"
	"slices"

	"github.com/stonotes/stonotes/internal/table"
)

// Table is a set of named columns of numbers, text, booleans or dates, in which
// any cell may be missing. It never changes: its methods return copies.
type Table struct {
	inner table.Table
}

var errEmpty = errors.New("the table is empty; make one with Read, Load, FromFrame or FromMatrix")

// wrap turns an internal result into a public one.
func wrap(t *table.Table, err error) (*Table, error) {
	if err != nil {
		return nil, fail(err)
	}
	return &Table{inner: *t}, nil
}

func fail(err error) error {
	return fmt.Errorf("datasets: %w", err)
}

// content lets the nil Table that an ignored error leaves behave as an empty one.
func (t *Table) content() *table.Table {
	if t == nil || len(t.inner.Columns) == 0 {
		return &table.Table{Source: "the table"}
	}
	return &t.inner
}

// Len returns the number of rows.
func (t *Table) Len() int { return t.content().Len() }

// Names returns the names of the columns, in order.
func (t *Table) Names() []string { return t.content().Names() }

// Numbers returns a column as numbers, with NaN for a missing cell. Booleans
// are 0 and 1, and dates are days since 1970-01-01. Text is an error.
func (t *Table) Numbers(name string) ([]float64, error) {
	c, err := t.content().Column(name)
	if err == nil {
		c, err = asNumbers(t.content(), c)
	}
	if err != nil {
		return nil, fail(err)
	}
	return slices.Clone(c.Values), nil
}

// Text returns any column as text, with "" for a missing cell.
func (t *Table) Text(name string) ([]string, error) {
	c, err := t.content().Column(name)
	if err != nil {
		return nil, fail(err)
	}
	return c.Labels(), nil
}

// Select returns a table of the named columns, in that order.
func (t *Table) Select(names ...string) (*Table, error) {
	columns := make([]*table.Column, len(names))
	for j, name := range names {
		var err error
		if columns[j], err = t.content().Column(name); err != nil {
			return nil, fail(err)
		}
	}
	return wrap(extend(t.content().With(nil), columns))
}

// Subset returns a table of the given rows, which count from 0.
func (t *Table) Subset(rows []int) (*Table, error) {
	for _, row := range rows {
		if row < 0 || row >= t.Len() {
			return nil, fail(fmt.Errorf("%s has no row %d; its %d rows count from 0", t.content().Source, row, t.Len()))
		}
	}
	return wrap(t.content().Subset(rows), nil)
}
