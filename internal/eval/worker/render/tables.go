package render

import (
	"fmt"
	"math"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/kernel/display"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz"
)

func table(r stonet.Result) display.Data {
	t := viz.Table(r)
	return display.MakeData3(display.MIMETypeHTML, t.String(), t.HTML())
}

// frame fails on gota's Err field, which is otherwise easy to miss.
func frame(f *dataframe.DataFrame) (display.Data, error) {
	if f.Err != nil {
		return display.Data{}, fmt.Errorf("the data frame holds an error: %w", f.Err)
	}
	s := stonet.Summary{Title: "Data frame: " + number.Count(f.Nrow(), "row") + " × " + number.Count(f.Ncol(), "column")}
	types := f.Types()
	for j, name := range f.Names() {
		s.Table = append(s.Table, cells(name, types[j], f.Nrow(), func(i int) series.Element { return f.Elem(i, j) }))
	}
	return table(s), nil
}

func column(s *series.Series) (display.Data, error) {
	switch {
	case s.Err != nil:
		return display.Data{}, fmt.Errorf("the series holds an error: %w", s.Err)
	case s.Type() == "": // the zero Series, whose methods panic
		return plain("[]"), nil
	}
	return table(stonet.Summary{
		Title: "Series: " + number.Count(s.Len(), string(s.Type())),
		Table: []stonet.Column{cells(s.Name, s.Type(), s.Len(), s.Elem)},
	}), nil
}

func cells(name string, kind series.Type, rows int, at func(int) series.Element) stonet.Column {
	c := stonet.Column{Name: name}
	if kind == series.Float || kind == series.Int {
		c.Numbers = make([]float64, rows)
		for i := range rows {
			if c.Numbers[i] = at(i).Float(); at(i).IsNA() {
				c.Numbers[i] = math.NaN()
			}
		}
		return c
	}
	c.Text = make([]string, rows)
	for i := range rows {
		if !at(i).IsNA() {
			c.Text[i] = at(i).String()
		}
	}
	return c
}

// matrix shows the top left corner, and reads no more of m than that.
func matrix(m mat.Matrix) display.Data {
	const maxRows, maxColumns = 20, 10
	rows, columns := m.Dims()
	s := stonet.Summary{Title: fmt.Sprintf("Matrix: %d × %d", rows, columns)}
	if rows > maxRows || columns > maxColumns {
		rows, columns = min(rows, maxRows), min(columns, maxColumns)
		s.Title += fmt.Sprintf(", of which the first %d × %d", rows, columns)
	}
	index := stonet.Column{Text: make([]string, rows)}
	for i := range rows {
		index.Text[i] = fmt.Sprintf("[%d]", i)
	}
	s.Table = append(s.Table, index)
	for j := range columns {
		c := stonet.Column{Name: fmt.Sprintf("[%d]", j), Numbers: make([]float64, rows)}
		for i := range rows {
			c.Numbers[i] = m.At(i, j)
		}
		s.Table = append(s.Table, c)
	}
	return table(s)
}
