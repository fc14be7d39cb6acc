package viz

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// A column is a frame's column, ready for an axis or for grouping.
type column struct {
	figure.Axis
	name   string
	values []float64 // NaN is missing; with levels, the others are positions in them
	levels []string  // nil for numbers and dates
}

// readColumn reads text as levels in order of first appearance, unless all of it
// is dates, or numerals such as the labels of classes.
func readColumn(frame dataframe.DataFrame, name string) (column, error) {
	if err := checkFrame(frame); err != nil {
		return column{}, err
	}
	if !slices.Contains(frame.Names(), name) {
		return column{}, fmt.Errorf("the frame has no column %q; %s", name, spell.Hint(name, frame.Names()))
	}
	c := column{Axis: figure.Axis{Label: name}, name: name}
	s := frame.Col(name)
	if s.Type() != series.String {
		c.values = s.Float()
		if s.Type() == series.Bool {
			c.levels = []string{"false", "true"}
		} else if allWhole(c.values) {
			c.Scale = figure.Count
		}
		return c, nil
	}
	codes := map[string]float64{"": math.NaN(), "NaN": math.NaN()} // the latter is gota's missing text
	for _, cell := range s.Records() {
		if _, known := codes[cell]; !known {
			codes[cell], c.levels = float64(len(c.levels)), append(c.levels, cell)
		}
		c.values = append(c.values, codes[cell])
	}
	if days, ok := parseDates(c.levels); ok {
		c.Scale = figure.Date
		c.decode(days)
	} else if len(c.levels) <= mostNames && !slices.ContainsFunc(c.levels, isWord) {
		c.relevel(slices.SortedStableFunc(slices.Values(c.levels), func(a, b string) int { return cmp.Compare(numeral(a), numeral(b)) }))
	}
	return c, nil
}

func allWhole(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return figure.Finite(v) && v != math.Trunc(v) })
}

var dateLayouts = []string{time.DateOnly, time.DateTime, "2006-01-02T15:04:05", time.RFC3339}

// parseDates reports whether there are cells, and all are dates.
func parseDates(cells []string) (days []float64, ok bool) {
	for i, cell := range cells {
		for _, layout := range dateLayouts {
			if t, err := time.Parse(layout, cell); err == nil {
				days = append(days, figure.Days(t))
				break
			}
		}
		if len(days) == i {
			return nil, false
		}
	}
	return days, days != nil
}

// numeral returns the number that s spells, or NaN.
func numeral(s string) float64 {
	v, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return math.NaN()
	}
	return v
}

func isWord(s string) bool { return math.IsNaN(numeral(s)) }

// decode replaces each level by its number.
func (c *column) decode(numbers []float64) {
	for i, v := range c.values {
		if !math.IsNaN(v) {
			c.values[i] = numbers[int(v)]
		}
	}
	c.levels = nil
}

// relevel puts the column on other levels, which include its own.
func (c *column) relevel(levels []string) {
	c.decode(positions(c.levels, levels))
	c.levels = levels
}

// positions returns where each of some levels stands among all, or -1.
func positions(some, all []string) []float64 {
	at := make([]float64, len(some))
	for k, level := range some {
		at[k] = float64(slices.Index(all, level))
	}
	return at
}

// readAxis reads a column of numbers or dates. True and false are 1 and 0.
func readAxis(frame dataframe.DataFrame, name string, log bool) (column, error) {
	c, err := readColumn(frame, name)
	if err != nil {
		return c, err
	}
	if slices.Equal(c.levels, []string{"false", "true"}) {
		c.Scale, c.levels = figure.Count, nil
	}
	if c.levels != nil {
		word := slices.IndexFunc(c.levels, isWord)
		return c, fmt.Errorf("column %q holds text, such as %.40q; name a column of numbers, and give text to By", name, c.levels[max(word, 0)])
	}
	if log {
		err = c.makeLog()
	}
	return c, err
}

func (c *column) makeLog() error {
	if c.levels != nil || c.Scale == figure.Date {
		return fmt.Errorf("column %q does not hold numbers, so its axis cannot be logarithmic", c.name)
	}
	c.Axis = logAxis(c.Axis)
	return nil
}

// distinct returns the values that the column's axis can show, in rising order.
func (c column) distinct() []float64 {
	values := slices.DeleteFunc(slices.Clone(c.values), func(v float64) bool { return !c.Scale.Shows(v) })
	slices.Sort(values)
	return slices.Compact(values)
}

// labels writes distinct values for people, with more digits if they would look alike.
func (c column) labels(values []float64) []string {
	write := func(format func(float64) string) []string {
		labels := make([]string, len(values))
		for k, v := range values {
			labels[k] = format(v)
		}
		return labels
	}
	switch {
	case c.levels != nil:
		return write(func(v float64) string { return c.levels[int(v)] })
	case c.Scale == figure.Date:
		return write(func(v float64) string { return strings.TrimSuffix(figure.Time(v).Format(time.DateTime), " 00:00:00") })
	}
	if short := write(number.Format); len(slices.Compact(slices.Clone(short))) == len(values) {
		return short
	}
	return write(number.Exact)
}
