package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/internal/table"
	"github.com/stonotes/stonotes/internal/tablefile"
	"github.com/stonotes/stonotes/stonet"
)

// Data gives the columns their roles and returns what the estimators take. Text
// and booleans become categories that keep their labels, dates become days since
// 1970-01-01, and missing cells stay missing. The table's warnings become notes
// of the data, and so of its models.
//
// A column that looks like numbers but for a few cells is an error that names
// the first of them, as is an infinite value. With no Response the rows are for
// prediction, and only the model knows which columns matter: such columns are
// then passed on as text, to be refused only if they are needed.
func (t *Table) Data(cols Columns) (*stonet.Data, error) {
	if t.Len() == 0 {
		return nil, fail(errEmpty)
	}
	b := dataBuilder{table: t.content(), cols: cols, cfg: stonet.DataConfig{
		Responses: cols.responses(), Treatment: cols.Treatment, Levels: map[string][]string{},
		Notes: slices.Clone(t.content().Doubts),
	}}
	x, y, err := b.build()
	if err != nil {
		return nil, fail(err)
	}
	return stonet.NewData(x, y, b.cfg)
}

// dataBuilder gathers the arguments of stonet.NewData.
type dataBuilder struct {
	table *table.Table
	cols  Columns
	cfg   stonet.DataConfig
}

func (b *dataBuilder) build() (x, y mat.Matrix, err error) {
	roles, err := b.cols.roles(b.table)
	if err != nil {
		return nil, nil, err
	}
	predictors := b.predictors(roles)
	if len(predictors) == 0 {
		return nil, nil, fmt.Errorf("%s has no column left to be a predictor; check Columns against its columns, %s", b.table.Source, spell.List(b.table.Names()))
	}
	b.cfg.Predictors = slices.Concat(predictors, optional(b.cols.Treatment))
	if x, err = b.matrix(b.cfg.Predictors); err != nil {
		return nil, nil, err
	}
	if b.cols.Response != "" {
		if y, err = b.matrix(b.cfg.Responses); err != nil {
			return nil, nil, err
		}
	}
	if slices.Contains(b.cols.Numeric, b.cols.Response) {
		b.cfg.Response = stonet.NumberResponse
	}
	return x, y, cmp.Or(b.groups(), b.weights())
}

func (b *dataBuilder) predictors(roles map[string]string) []string {
	if len(b.cols.Predictors) > 0 {
		return b.cols.Predictors
	}
	var names, empty []string
	for _, c := range b.table.Columns {
		switch {
		case roles[c.Name] != "":
		case c.RowNames && b.cols.Response != "":
			b.note("Column %q holds the row names, so it is not a predictor; list it in Columns.Predictors to use it.", c.Name)
		case b.cols.Response != "" && c.Missing() == len(c.Values):
			empty = append(empty, c.Name)
		default:
			names = append(names, c.Name)
		}
	}
	if len(empty) > 0 {
		b.note("Set aside %s, in which every cell is missing.", spell.List(empty))
	}
	return names
}

func (b *dataBuilder) groups() error {
	if b.cols.Group == "" {
		return nil
	}
	c, err := b.table.Column(b.cols.Group)
	if err != nil {
		return err
	}
	b.cfg.Groups = c.Labels()
	if row := slices.Index(b.cfg.Groups, ""); row >= 0 {
		return fmt.Errorf("%s: the group is missing; give every row a group", place(b.table, c, row))
	}
	return nil
}

func (b *dataBuilder) weights() error {
	if b.cols.Weight == "" {
		return nil
	}
	c, err := b.table.Column(b.cols.Weight)
	if err == nil {
		c, err = asNumbers(b.table, c)
	}
	if err != nil {
		return err
	}
	if row := slices.IndexFunc(c.Values, func(w float64) bool { return !(w >= 0) || math.IsInf(w, 1) }); row >= 0 {
		return fmt.Errorf("%s: the weight is %s; give every row a finite weight of 0 or more", place(b.table, c, row), cmp.Or(c.Label(row), "missing"))
	}
	b.cfg.Weights = c.Values
	return nil
}

// matrix converts the named columns and records the levels of the categories.
func (b *dataBuilder) matrix(names []string) (mat.Matrix, error) {
	byName := make(map[string]*table.Column, len(b.table.Columns))
	for _, c := range b.table.Columns {
		byName[c.Name] = c
	}
	columns := make(columnMatrix, len(names))
	for j, name := range names {
		c, err := b.convert(byName[name])
		if err != nil {
			return nil, err
		}
		if c.Kind == table.Text && len(c.Levels) > 0 {
			b.cfg.Levels[name] = c.Levels
		}
		columns[j] = c.Values
	}
	return columns, nil
}

// convert returns c as a Number or a Text column.
func (b *dataBuilder) convert(c *table.Column) (*table.Column, error) {
	lenient := b.cols.Response == "" && len(b.cols.Predictors) == 0
	numeric := slices.Contains(b.cols.Numeric, c.Name)
	switch {
	case c.Kind == table.Boolean && !numeric:
		return &table.Column{Kind: table.Text, Values: c.Values, Levels: []string{"false", "true"}}, nil
	case slices.Contains(b.cols.Categorical, c.Name):
		return c.Categories(), nil
	case c.Kind == table.Text && !numeric && (c.Flaw == "" || lenient):
		if c.Flaw != "" {
			b.note("%s.", c.Flaw)
		}
		return c, nil
	case c.Flaw != "" && !lenient && (c.Kind == table.Number || !numeric):
		return nil, fmt.Errorf("%s; or name the column in Columns.Categorical or Columns.Exclude", c.Flaw)
	case c.Kind == table.Date:
		b.note("The dates in %q count as days since 1970-01-01.", c.Name)
	}
	c, err := asNumbers(b.table, c)
	if err != nil {
		return nil, err
	}
	row := slices.IndexFunc(c.Values, func(v float64) bool { return math.IsInf(v, 0) })
	switch {
	case row < 0:
		return c, nil
	case lenient && !numeric:
		return c.Categories(), nil
	}
	return nil, fmt.Errorf(`%s: the value is infinite (%s); correct it, or add "Inf" and "-Inf" to ReadConfig.Missing`, place(b.table, c, row), c.Label(row))
}

func (b *dataBuilder) note(format string, args ...any) {
	b.cfg.Notes = append(b.cfg.Notes, fmt.Sprintf(format, args...))
}

// asNumbers returns c as a Number column.
func asNumbers(t *table.Table, c *table.Column) (*table.Column, error) {
	if c.Kind == table.Number || c.Kind == table.Boolean {
		return &table.Column{Name: c.Name, Values: c.Values}, nil
	}
	if c.Numbers != nil {
		return &table.Column{Name: c.Name, Values: c.Numbers}, nil
	}
	values := slices.Clone(c.Values)
	for row, v := range values {
		if c.Kind == table.Date || math.IsNaN(v) {
			values[row] = v / table.SecondsPerDay
			continue
		}
		var ok bool
		if values[row], ok = tablefile.ParseNumber(c.Label(row)); ok {
			continue
		}
		if c.Flaw != "" {
			return nil, errors.New(c.Flaw)
		}
		return nil, fmt.Errorf("%s: %q is not a number; use the column as text, or add the value to ReadConfig.Missing", place(t, c, row), c.Label(row))
	}
	return &table.Column{Name: c.Name, Values: values}, nil
}

func place(t *table.Table, c *table.Column, row int) string {
	return fmt.Sprintf("%s row %d, column %q", t.Source, row+1, c.Name)
}

// columnMatrix presents columns as a matrix without copying them.
type columnMatrix [][]float64

func (m columnMatrix) Dims() (rows, columns int) { return len(m[0]), len(m) }
func (m columnMatrix) At(i, j int) float64       { return m[j][i] }
func (m columnMatrix) T() mat.Matrix             { return mat.Transpose{Matrix: m} }
