// Package data holds rows as the user gave them, splits them, and codes them
// for the estimators.
package data

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/number"
)

// ErrNoRows is the error for a Set without rows.
var ErrNoRows = errors.New("the data are empty: they have no rows; make Data with NewData or Table.Data from at least one row")

// Column is one variable. NaN is a missing cell. A column is never changed
// once it is in a Set, so sets share them.
type Column struct {
	Name   string
	Values []float64
	Levels []string // if not nil, Values are indices into it
}

// Label returns cell i, which must not be missing, as text.
func (c *Column) Label(i int) string {
	if c.Levels != nil {
		return c.Levels[int(c.Values[i])]
	}
	return number.Exact(c.Values[i])
}

// Distinct returns the values that occur, in rising order.
func (c *Column) Distinct() []float64 {
	values := slices.DeleteFunc(slices.Clone(c.Values), math.IsNaN)
	slices.Sort(values)
	return slices.Clip(slices.Compact(values))
}

// Gaps counts the missing cells.
func (c *Column) Gaps() int {
	n := 0
	for _, v := range c.Values {
		if math.IsNaN(v) {
			n++
		}
	}
	return n
}

// Set is a table whose columns have roles.
type Set struct {
	Rows       int
	Predictors []Column
	Responses  []Column
	Class      bool // the one response is a class
	Treatment  *Column
	Groups     []string  // one label per row, or nil
	Weights    []float64 // one per row, or nil
	Notes      []string
}

// Handle is the underlying type of stonet.Data. Converting to it lets the
// packages of this module reach the Set, which users cannot.
type Handle struct{ set *Set }

// Seal wraps s for the public API.
func Seal(s *Set) *Handle { return &Handle{s} }

// Open returns the Set of h, which has no rows if h is nil or zero.
func Open(h *Handle) *Set {
	if h == nil || h.set == nil {
		return &Set{}
	}
	return h.set
}

// Columns returns the predictors, the responses and the treatment.
func (s *Set) Columns() []Column {
	all := slices.Concat(s.Predictors, s.Responses)
	if s.Treatment != nil {
		all = append(all, *s.Treatment)
	}
	return all
}

// Column returns the column of the given name, whatever its role, or nil.
func (s *Set) Column(name string) *Column {
	for _, columns := range [][]Column{s.Predictors, s.Responses} {
		if j := slices.IndexFunc(columns, func(c Column) bool { return c.Name == name }); j >= 0 {
			return &columns[j]
		}
	}
	if s.Treatment != nil && s.Treatment.Name == name {
		return s.Treatment
	}
	return nil
}

// ByName indexes the columns of every role.
func (s *Set) ByName() map[string]*Column {
	all := s.Columns()
	index := make(map[string]*Column, len(all))
	for i := range all {
		index[all[i].Name] = &all[i]
	}
	return index
}

// CheckCopy returns an error if a Subset of so many rows cannot fit in memory.
func (s *Set) CheckCopy(rows int) error {
	if err := memory.Check(s.Bytes(rows), "a copy of "+number.Count(rows, "row")); err != nil {
		return fmt.Errorf("%w; use fewer rows, or Only some of the predictors", err)
	}
	return nil
}

// Bytes is the memory that so many rows of s take.
func (s *Set) Bytes(rows int) float64 { return 8 * float64(rows) * float64(len(s.Columns())) }

// Subset returns the given rows, in the given order.
func (s *Set) Subset(rows []int) *Set {
	columns := func(from []Column) []Column {
		to := slices.Clone(from)
		for j := range to {
			to[j].Values = Pick(to[j].Values, rows)
		}
		return to
	}
	sub := *s
	sub.Rows, sub.Predictors, sub.Responses = len(rows), columns(s.Predictors), columns(s.Responses)
	if s.Treatment != nil {
		sub.Treatment = &columns([]Column{*s.Treatment})[0]
	}
	if s.Groups != nil {
		sub.Groups = Pick(s.Groups, rows)
	}
	if s.Weights != nil {
		sub.Weights = Pick(s.Weights, rows)
	}
	return &sub
}

// Names returns the names of the columns.
func Names(columns []Column) []string {
	names := make([]string, len(columns))
	for j, c := range columns {
		names[j] = c.Name
	}
	return names
}

// Pick returns the elements of values at the given indices.
func Pick[T any](values []T, indices []int) []T {
	picked := make([]T, len(indices))
	for i, at := range indices {
		picked[i] = values[at]
	}
	return picked
}

// Indices returns 0, 1, …, n-1.
func Indices(n int) []int {
	indices := make([]int, n)
	for i := range indices {
		indices[i] = i
	}
	return indices
}

// Spaced returns at most the given number of the indices below n, evenly spread.
func Spaced(n, most int) []int {
	indices := make([]int, min(n, most))
	for i := range indices {
		indices[i] = i * n / len(indices)
	}
	return indices
}
