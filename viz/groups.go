package viz

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// omissions count what a chart of a frame leaves out.
type omissions struct{ missing, notPositive int }

// admit reports whether every column can show the row, and counts it if not.
func (o *omissions) admit(row int, columns ...column) bool {
	switch {
	case slices.ContainsFunc(columns, func(c column) bool { return !figure.Finite(c.values[row]) }):
		o.missing++
	case slices.ContainsFunc(columns, func(c column) bool { return !c.Scale.Shows(c.values[row]) }):
		o.notPositive++
	default:
		return true
	}
	return false
}

// own notes the omissions among total things, or refuses a chart of nothing.
func (o omissions) own(f *figure.Figure, total int, noun string) error {
	switch {
	case o.missing == total:
		return errors.New("every row has a missing or infinite value in these columns; choose others")
	case o.missing+o.notPositive == total:
		return errors.New("no row has the positive values that a log axis needs; leave out LogX or LogY")
	}
	if o.missing > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("Not drawn: %d of %s, for a missing or infinite value.", o.missing, number.Count(total, noun)))
	}
	if o.notPositive > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("Not drawn: %d of %s, for a value of zero or less on a log axis.", o.notPositive, number.Count(total, noun)))
	}
	return nil
}

// A group is the values of one column in the rows that share a value of By.
type group struct {
	name   string
	column int   // position among the chart's columns
	rows   []int // all of them
	shown  []int // those that can be drawn
}

// grouping is some columns that share an axis, split by a column.
type grouping struct {
	axis    figure.Axis
	columns []column
	by      *column // nil if there is none
	groups  []group // by value of By, then by column
}

// readGroups reads the named columns and splits them. Rows that these columns,
// By or the others cannot show are noted on f.
func readGroups(f *figure.Figure, frame dataframe.DataFrame, names []string, log bool, o options, others ...column) (*grouping, error) {
	g := &grouping{}
	for _, name := range names {
		c, err := readAxis(frame, name, log)
		if err != nil {
			return nil, err
		}
		g.columns = append(g.columns, c)
	}
	if o.has(optBy) {
		by, err := readColumn(frame, o.by)
		if err != nil {
			return nil, err
		}
		g.by, others = &by, append(others, by)
	}
	if err := cmp.Or(g.shareAxis(names), g.split(f, others)); err != nil {
		return nil, err
	}
	own := make([]string, len(g.groups))
	for k, one := range g.groups {
		own[k] = one.name
	}
	renamed, err := o.names.or(own)
	for k, name := range renamed {
		g.groups[k].name = name
	}
	return g, err
}

func (g *grouping) shareAxis(names []string) error {
	first := g.columns[0]
	g.axis = first.Axis
	g.axis.Label = strings.Join(names, ", ") + strings.TrimPrefix(first.Label, first.name)
	if len(names) > 3 {
		g.axis.Label = "Value" + strings.TrimPrefix(first.Label, first.name)
	}
	for _, c := range g.columns {
		if (c.Scale == figure.Date) != (first.Scale == figure.Date) {
			return fmt.Errorf("only one of %q and %q holds dates, so they cannot share an axis; draw them apart", first.name, c.name)
		}
		if c.Scale != first.Scale {
			g.axis.Scale = figure.Linear
		}
	}
	return nil
}

func (g *grouping) split(f *figure.Figure, others []column) error {
	rows := len(g.columns[0].values)
	keys, labels := []float64{0}, []string{""}
	if g.by != nil {
		keys = g.by.distinct()
		labels = g.by.labels(keys)
	}
	for _, label := range labels {
		for j, c := range g.columns {
			g.groups = append(g.groups, group{name: g.groupName(label, c), column: j})
		}
	}
	var left omissions
	for j, c := range g.columns {
		needed := append(slices.Clip(others), c)
		for row := range rows {
			k, found := 0, true
			if g.by != nil {
				k, found = slices.BinarySearch(keys, g.by.values[row])
			}
			admitted := left.admit(row, needed...)
			if !found {
				continue
			}
			one := &g.groups[k*len(g.columns)+j]
			if one.rows = append(one.rows, row); admitted {
				one.shown = append(one.shown, row)
			}
		}
	}
	if len(g.columns) > 1 {
		return left.own(f, rows*len(g.columns), "value")
	}
	return left.own(f, rows, "row")
}

func (g *grouping) groupName(label string, c column) string {
	if g.by == nil {
		return c.name
	}
	if g.by.levels == nil || label == "true" || label == "false" || !isWord(label) {
		label = g.by.name + " = " + label
	}
	if len(g.columns) > 1 {
		label += ", " + c.name
	}
	return label
}

// values returns the group's values that can be drawn.
func (g *grouping) values(one group) []float64 { return pick(g.columns[one.column].values, one.shown) }

// key returns the k-th group's name in the key. A group that is alone needs none.
func (g *grouping) key(k int, o options) string {
	if len(g.groups) == 1 && g.by == nil && len(o.names) == 0 {
		return ""
	}
	return g.groups[k].name
}
