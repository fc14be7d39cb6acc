package stonet

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/spell"
)

// Data is a table of named predictors and responses, in the user's units.
// Missing cells stay missing: each estimator applies its Config.Missing.
// Data never changes once made. Make it with NewData or from a datasets.Table.
type Data data.Handle

var errNoRows = wrap(data.ErrNoRows)

// wrap names this package in an error from below.
func wrap(err error) error { return fmt.Errorf("stonet: %w", err) }

func seal(s *data.Set) *Data   { return (*Data)(data.Seal(s)) }
func (d *Data) set() *data.Set { return data.Open((*data.Handle)(d)) }

// Len returns the number of rows.
func (d *Data) Len() int { return d.set().Rows }

// Predictors returns the names of the columns of X.
func (d *Data) Predictors() []string { return data.Names(d.set().Predictors) }

// Responses returns the names of the columns of Y.
func (d *Data) Responses() []string { return data.Names(d.set().Responses) }

// Levels returns the labels of a categorical column, whose cells in X or Y are
// indices into them. It returns nil for any other name.
func (d *Data) Levels(name string) []string {
	if c := d.set().Column(name); c != nil {
		return slices.Clone(c.Levels)
	}
	return nil
}

// X returns a copy of the predictors, one row per observation.
func (d *Data) X() *mat.Dense { return dense(d.set().Predictors) }

// Y returns a copy of the responses, or nil if there are none.
func (d *Data) Y() *mat.Dense { return dense(d.set().Responses) }

func dense(columns []data.Column) *mat.Dense {
	if len(columns) == 0 {
		return nil
	}
	m := mat.NewDense(len(columns[0].Values), len(columns), nil)
	for j, c := range columns {
		m.SetCol(j, c.Values)
	}
	return m
}

// Subset returns the given rows, counted from 0, in the given order. A row may
// be given more than once.
func (d *Data) Subset(rows []int) (*Data, error) {
	if len(rows) == 0 {
		return nil, errors.New("stonet: Subset was given no rows; give at least one")
	}
	for _, i := range rows {
		if i < 0 || i >= d.Len() {
			return nil, fmt.Errorf("stonet: Subset: there is no row %d; the %d rows are counted from 0", i, d.Len())
		}
	}
	if err := d.set().CheckCopy(len(rows)); err != nil {
		return nil, wrap(err)
	}
	return seal(d.set().Subset(rows)), nil
}

// Only returns the same rows and responses with just the named predictors, such
// as those that a model selected.
func (d *Data) Only(predictors ...string) (*Data, error) {
	s, names := *d.set(), d.Predictors()
	if len(predictors) == 0 {
		return nil, errors.New("stonet: Only was given no predictor; name at least one")
	}
	for _, name := range predictors {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("stonet: Only: there is no predictor %q; %s", name, spell.Hint(name, names))
		}
	}
	s.Predictors = slices.DeleteFunc(slices.Clone(s.Predictors), func(c data.Column) bool { return !slices.Contains(predictors, c.Name) })
	return seal(&s), nil
}

// Summary lists each column's role, kind, range and missing cells.
func (d *Data) Summary() Summary {
	s := d.set()
	var role, kind []string
	var gaps, least, most []float64
	columns := s.Columns()
	for j, c := range columns {
		low, high, what := math.NaN(), math.NaN(), "number"
		if values := c.Distinct(); c.Levels != nil {
			what = "category, " + number.Count(len(values), "level")
		} else if len(values) > 0 {
			low, high = values[0], values[len(values)-1]
		}
		role, kind = append(role, d.role(j)), append(kind, what)
		gaps, least, most = append(gaps, float64(c.Gaps())), append(least, low), append(most, high)
	}
	facts := []Fact{{"Rows", strconv.Itoa(s.Rows)}, {"Predictors", strconv.Itoa(len(s.Predictors))}}
	if len(s.Responses) > 0 {
		facts = append(facts, Fact{"Response", strings.Join(d.Responses(), ", ")})
	}
	return Summary{
		Title: "Data",
		Facts: facts,
		Table: []Column{
			{Name: "column", Text: data.Names(columns)}, {Name: "role", Text: role}, {Name: "kind", Text: kind},
			{Name: "missing", Numbers: gaps}, {Name: "min", Numbers: least}, {Name: "max", Numbers: most},
		},
		Notes: slices.Clone(s.Notes),
	}
}

// role names the part that column j of data.Set.Columns plays.
func (d *Data) role(j int) string {
	switch s := d.set(); {
	case j < len(s.Predictors):
		return "predictor"
	case j >= len(s.Predictors)+len(s.Responses):
		return "treatment"
	case s.Class:
		return "response (class)"
	}
	return "response"
}

func (d *Data) String() string { return d.Summary().String() }
