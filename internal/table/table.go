// Package table holds named, typed columns in memory. It is what the readers
// make and what package datasets presents.
package table

import (
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/spell"
)

// Table is a set of columns of equal length with distinct names. Tables share
// columns, so a column is never changed once it is in one.
type Table struct {
	Source  string // the file's name, for messages
	Columns []*Column
	Notes   []string // the guesses made in reading
	Doubts  []string // guesses that may be wrong, each with its remedy
}

// Len returns the number of rows.
func (t *Table) Len() int {
	if len(t.Columns) == 0 {
		return 0
	}
	return len(t.Columns[0].Values)
}

// Names returns the columns' names in order.
func (t *Table) Names() []string {
	names := make([]string, len(t.Columns))
	for j, c := range t.Columns {
		names[j] = c.Name
	}
	return names
}

// Column finds a column by name.
func (t *Table) Column(name string) (*Column, error) {
	for _, c := range t.Columns {
		if c.Name == name {
			return c, nil
		}
	}
	return nil, fmt.Errorf("%s has no column %q; %s", t.Source, name, spell.Hint(name, t.Names()))
}

// With returns a table of the given columns that keeps t's source and notes.
func (t *Table) With(columns []*Column) *Table {
	return &Table{Source: t.Source, Columns: columns, Notes: slices.Clip(t.Notes), Doubts: slices.Clip(t.Doubts)}
}

// Subset returns the given rows, which must be in range.
func (t *Table) Subset(rows []int) *Table {
	columns := make([]*Column, len(t.Columns))
	for j, c := range t.Columns {
		part := *c
		part.Values, part.Numbers = pick(c.Values, rows), pick(c.Numbers, rows)
		if c.Kind == Text { // keep only the levels that are left
			recoded := part.Categories()
			part.Values, part.Levels = recoded.Values, recoded.Levels
		} else {
			part.Flaw = "" // the cell that it names may be gone
		}
		columns[j] = &part
	}
	return t.With(columns)
}

func pick(values []float64, rows []int) []float64 {
	if values == nil {
		return nil
	}
	picked := make([]float64, len(rows))
	for i, row := range rows {
		picked[i] = values[row]
	}
	return picked
}

// Missing returns the number of missing cells.
func (c *Column) Missing() int {
	n := 0
	for _, v := range c.Values {
		if math.IsNaN(v) {
			n++
		}
	}
	return n
}
