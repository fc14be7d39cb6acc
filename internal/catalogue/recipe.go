package catalogue

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/stonotes/stonotes/internal/table"
	"github.com/stonotes/stonotes/internal/tablefile"
)

var (
	withHeader = tablefile.Options{Header: tablefile.WithHeader, UnitRows: -1}
	noHeader   = tablefile.Options{Header: tablefile.NoHeader}
)

// recipe carries one preparation. It keeps the first error, after which its
// steps give empty tables and columns, so that a preparation reads as its steps.
type recipe struct {
	ctx   context.Context
	store Store
	entry Entry
	paths []string // of the entry's files, once they are obtained
	err   error
}

// ok records err, and reports whether all is well so far.
func (r *recipe) ok(err error) bool {
	if r.err == nil {
		r.err = err
	}
	return r.err == nil
}

func (r *recipe) read(path string, opt tablefile.Options) *table.Table {
	if t, err := tablefile.Read(r.ctx, path, opt); r.ok(err) {
		return t
	}
	return &table.Table{}
}

func (r *recipe) column(t *table.Table, name string) *table.Column {
	if c, err := t.Column(name); r.ok(err) {
		return c
	}
	return &table.Column{Name: name, Values: make([]float64, t.Len())}
}

// pick returns the named columns of t.
func (r *recipe) pick(t *table.Table, names ...string) []*table.Column {
	columns := make([]*table.Column, len(names))
	for j, name := range names {
		columns[j] = r.column(t, name)
	}
	return columns
}

// rename gives every column of t, which must be freshly read, a new name.
func (r *recipe) rename(t *table.Table, names ...string) *table.Table {
	if len(names) != len(t.Columns) {
		r.ok(fmt.Errorf("%s has %d columns, not %d; get it again from %s", t.Source, len(t.Columns), len(names), r.entry.Home))
		return t
	}
	for j, c := range t.Columns {
		c.Name = names[j]
	}
	return t
}

// responseLast moves the response to the end, and drops the named columns.
func (r *recipe) responseLast(t *table.Table, drop ...string) *table.Table {
	return tableOf(without(t, append(drop, r.entry.Response)...), r.pick(t, r.entry.Response))
}

func without(t *table.Table, names ...string) []*table.Column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c *table.Column) bool { return slices.Contains(names, c.Name) })
}

func tableOf(columns ...[]*table.Column) *table.Table {
	return &table.Table{Columns: slices.Concat(columns...)}
}

// derive returns a column that is a function of another.
func derive(name string, from *table.Column, f func(float64) float64) *table.Column {
	c := &table.Column{Name: name, Values: make([]float64, len(from.Values))}
	for i, v := range from.Values {
		c.Values[i] = f(v)
	}
	return c
}

// indicator returns a column that is 1 where another has the given value.
func indicator(name string, from *table.Column, value float64) *table.Column {
	return derive(name, from, func(v float64) float64 {
		if v == value {
			return 1
		}
		return 0
	})
}

// numbered returns prefix1, prefix2 and so on.
func numbered(prefix string, n int) []string {
	names := make([]string, n)
	for j := range names {
		names[j] = prefix + strconv.Itoa(j+1)
	}
	return names
}

// round keeps the given significant digits of a freshly made table, so that it
// is the same whether it was made from the published files or handed out.
func round(t *table.Table, digits int) *table.Table {
	for _, c := range t.Columns {
		if digits == 0 || c.Kind != table.Number {
			continue
		}
		for i, v := range c.Values {
			c.Values[i], _ = strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits-1, 64), 64) // its own output
		}
	}
	return t
}
