package datasets

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/table"
	"github.com/stonotes/stonotes/stonet"
)

// Summary returns the table's cells, with the type of each column, the counts
// of missing cells and every guess that was made in reading it.
func (t *Table) Summary() stonet.Summary {
	content := t.content()
	s := stonet.Summary{
		Title:    content.Source,
		Facts:    tableFacts(content),
		Notes:    slices.Clone(content.Notes),
		Warnings: slices.Clone(content.Doubts),
	}
	var flaws []string
	for _, c := range content.Columns {
		if c.Kind == table.Number {
			s.Table = append(s.Table, stonet.Column{Name: c.Name, Numbers: slices.Clone(c.Values)})
		} else {
			s.Table = append(s.Table, stonet.Column{Name: c.Name, Text: c.Labels()})
		}
		if c.Flaw != "" {
			flaws = append(flaws, c.Flaw+".")
		}
	}
	if extra := len(flaws) - mostListed; extra > 0 {
		flaws = append(flaws[:mostListed], fmt.Sprintf("There are such cells in %s besides.", number.Count(extra, "column")))
	}
	s.Warnings = append(s.Warnings, flaws...)
	return s
}

// String returns the summary as text, shortened to a screenful.
func (t *Table) String() string { return t.Summary().String() }

func tableFacts(t *table.Table) []stonet.Fact {
	byKind := map[table.Kind][]string{}
	var missing []string
	for _, c := range t.Columns {
		name := c.Name
		if c.Kind == table.Text {
			name += " (" + number.Count(len(c.Levels), "level") + ")"
		}
		byKind[c.Kind] = append(byKind[c.Kind], name)
		if n := c.Missing(); n > 0 {
			missing = append(missing, fmt.Sprintf("%d in %s", n, c.Name))
		}
	}
	facts := []stonet.Fact{
		{Name: "Rows", Value: strconv.Itoa(t.Len())},
		{Name: "Columns", Value: strconv.Itoa(len(t.Columns))},
	}
	for kind, title := range []string{table.Number: "Numbers", table.Text: "Text", table.Boolean: "Booleans", table.Date: "Dates"} {
		if names := byKind[table.Kind(kind)]; names != nil {
			facts = append(facts, stonet.Fact{Name: title, Value: firstFew(names)})
		}
	}
	return append(facts, stonet.Fact{Name: "Missing cells", Value: firstFew(missing)})
}

const mostListed = 12

func firstFew(items []string) string {
	switch {
	case len(items) == 0:
		return "none"
	case len(items) > mostListed:
		return fmt.Sprintf("%s and %d more", strings.Join(items[:mostListed], ", "), len(items)-mostListed)
	}
	return strings.Join(items, ", ")
}

// Describe returns one line for each column: its type, its missing cells and
// distinct values, and for numbers the mean, standard deviation, minimum, median
// and maximum of the cells that are present.
func (t *Table) Describe() stonet.Summary {
	content := t.content()
	columns := []stonet.Column{{Name: "column", Text: content.Names()}, {Name: "type", Text: []string{}}}
	for _, name := range []string{"missing", "distinct", "mean", "SD", "min", "median", "max"} {
		columns = append(columns, stonet.Column{Name: name})
	}
	for _, c := range content.Columns {
		columns[1].Text = append(columns[1].Text, c.Kind.String())
		for k, v := range statistics(c) {
			columns[2+k].Numbers = append(columns[2+k].Numbers, v)
		}
	}
	return stonet.Summary{Title: "Columns of " + content.Source, Table: columns}
}

// statistics returns the numbers of one line of Describe.
func statistics(c *table.Column) []float64 {
	present := slices.DeleteFunc(slices.Clone(c.Values), math.IsNaN)
	slices.Sort(present)
	n := len(present)
	counts := []float64{float64(len(c.Values) - n), float64(len(slices.Compact(slices.Clone(present))))}
	if n == 0 || c.Kind == table.Text || c.Kind == table.Date {
		return append(counts, slices.Repeat([]float64{math.NaN()}, 5)...)
	}
	mean, sd := stat.MeanStdDev(present, nil)
	return append(counts, mean, sd, present[0], (present[(n-1)/2]+present[n/2])/2, present[n-1])
}
