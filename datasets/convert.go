package datasets

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/table"
	"github.com/stonotes/stonotes/internal/tablefile"
	"github.com/stonotes/stonotes/stonet"
)

// Frame returns the table as a gota data frame. Every numeric column is Float,
// since gota truncates what it compares with or adds to an Int column. Dates are
// text in the form 2024-12-31, and a missing cell is NaN in every column.
func (t *Table) Frame() dataframe.DataFrame {
	var columns []series.Series
	for _, c := range t.content().Columns {
		var s series.Series
		switch c.Kind {
		case table.Number:
			s = series.Floats(c.Values)
		case table.Boolean:
			s = series.Bools(c.Labels())
		default:
			s = series.Strings(c.Labels())
		}
		for row, v := range c.Values {
			if math.IsNaN(v) {
				s.Elem(row).Set(nil)
			}
		}
		s.Name = c.Name
		columns = append(columns, s)
	}
	return dataframe.New(columns...)
}

// FromFrame returns a copy of a gota data frame, or the error that the frame
// carries. Empty text counts as missing. Dates as [Table.Frame] writes them are
// dates again, and numbers with a stray cell carry a warning, as from [Read].
func FromFrame(frame dataframe.DataFrame) (*Table, error) {
	if frame.Err != nil {
		return nil, fail(fmt.Errorf("the data frame carries an error: %w", frame.Err))
	}
	const source = "the data frame"
	var columns []*table.Column
	for _, name := range frame.Names() {
		switch s := frame.Col(name); s.Type() {
		case series.String:
			cells := s.Records()
			for row, missing := range s.IsNaN() {
				if missing {
					cells[row] = ""
				}
			}
			columns = append(columns, tablefile.FromText(source, name, cells))
		case series.Bool:
			columns = append(columns, &table.Column{Name: name, Kind: table.Boolean, Values: s.Float()})
		default:
			columns = append(columns, &table.Column{Name: name, Values: s.Float()})
		}
	}
	tablefile.MarkRowNames(columns)
	return wrap(extend(&table.Table{Source: source}, columns))
}

// Matrix returns the named columns as a matrix, or all of them if none is named.
// Each is converted as by Numbers, so text is an error.
func (t *Table) Matrix(names ...string) (*mat.Dense, error) {
	if t.Len() == 0 {
		return nil, fail(errEmpty)
	}
	if len(names) == 0 {
		names = t.Names()
	}
	m := mat.NewDense(t.Len(), len(names), nil)
	for j, name := range names {
		values, err := t.Numbers(name)
		if err != nil {
			return nil, err
		}
		m.SetCol(j, values)
	}
	return m, nil
}

// FromMatrix returns a copy of m with one name for each column. With no names,
// the columns are x1, x2 and so on. NaN is a missing cell.
func FromMatrix(m mat.Matrix, names ...string) (*Table, error) {
	if dense, ok := m.(*mat.Dense); m == nil || ok && dense == nil {
		return nil, fail(errors.New("the matrix is nil"))
	}
	_, width := m.Dims()
	if len(names) != 0 && len(names) != width {
		return nil, fail(fmt.Errorf("the matrix has %s but %s; give one name for each", number.Count(width, "column"), number.Count(len(names), "name")))
	}
	columns := make([]*table.Column, width)
	for j := range columns {
		columns[j] = &table.Column{Name: "x" + strconv.Itoa(j+1), Values: mat.Col(nil, j, m)}
		if len(names) > 0 {
			columns[j].Name = names[j]
		}
	}
	return wrap(extend(&table.Table{Source: "the matrix"}, columns))
}

// WithNumbers returns the table with one more column, in which NaN is missing.
// The zero Table takes a first column of any length.
func (t *Table) WithNumbers(name string, values []float64) (*Table, error) {
	return wrap(extend(t.content(), []*table.Column{{Name: name, Values: slices.Clone(values)}}))
}

// WithText returns the table with one more column, in which "" is missing.
func (t *Table) WithText(name string, cells []string) (*Table, error) {
	return wrap(extend(t.content(), []*table.Column{table.NewText(name, cells)}))
}

// WithResult returns the table with the columns of a result that has one line
// for each of its rows, such as predictions, intervals or another Table. A name
// that is taken gets a number: a second "lower" becomes "lower_2".
func (t *Table) WithResult(r stonet.Result) (*Table, error) {
	if r == nil {
		return nil, fail(errors.New("the result is nil"))
	}
	taken := table.NewNames(t.Names())
	columns := columnsOf(r)
	for _, c := range columns {
		c.Name = taken.Claim(c.Name)
	}
	return wrap(extend(t.content(), columns))
}

// columnsOf returns the columns of a result, which the caller may rename.
func columnsOf(r stonet.Result) (columns []*table.Column) {
	if other, ok := r.(*Table); ok { // its summary would turn dates and booleans into text
		for _, c := range other.content().Columns {
			columns = append(columns, new(*c))
		}
		return columns
	}
	for _, c := range r.Summary().Table {
		if c.Text != nil {
			columns = append(columns, table.NewText(c.Name, c.Text))
		} else {
			columns = append(columns, &table.Column{Name: c.Name, Values: slices.Clone(c.Numbers)})
		}
	}
	return columns
}

// extend returns t with more columns, after checking their names and lengths.
func extend(t *table.Table, columns []*table.Column) (*table.Table, error) {
	if len(columns) == 0 {
		return nil, errors.New("there are no columns to take")
	}
	taken := table.NewNames(t.Names())
	t = t.With(slices.Concat(t.Columns, columns))
	for _, c := range columns {
		switch {
		case c.Name == "":
			return nil, errors.New("a column has no name; give it one")
		case taken.Claim(c.Name) != c.Name:
			return nil, fmt.Errorf("%s already has a column %q; choose another name", t.Source, c.Name)
		case len(c.Values) != t.Len():
			return nil, fmt.Errorf("column %q has %s but %s has %s; give one value for each row",
				c.Name, number.Count(len(c.Values), "value"), t.Source, number.Count(t.Len(), "row"))
		}
	}
	return t, nil
}
