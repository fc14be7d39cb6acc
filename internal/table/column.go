package table

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/stonotes/stonotes/internal/number"
)

// Kind says what a column's values stand for.
type Kind int

// The kinds of column.
const (
	Number  Kind = iota
	Text         // indices into Levels
	Boolean      // 0 and 1
	Date         // seconds since 1970-01-01 UTC
)

func (k Kind) String() string {
	return [...]string{"number", "text", "boolean", "date"}[k]
}

// Column is one column of a Table.
type Column struct {
	Name     string
	Kind     Kind
	Values   []float64 // NaN is missing
	Levels   []string  // the distinct labels of a Text column, sorted
	RowNames bool      // the column labels the rows and measures nothing

	// Flaw is set on a column that was probably not meant as it was read. It
	// names the first cell in the way, and the remedy.
	Flaw string

	// Numbers is set on a Text column that can also be taken as numbers, such as
	// 007 or 5%. It has one value for each row.
	Numbers []float64
}

// NewText returns a Text column of the given cells, where "" is missing.
func NewText(name string, cells []string) *Column {
	c := &Column{Name: name, Kind: Text, Values: make([]float64, len(cells))}
	index := map[string]int{}
	for i, cell := range cells {
		if cell == "" {
			c.Values[i] = math.NaN()
			continue
		}
		level, seen := index[cell]
		if !seen {
			level = len(c.Levels)
			index[cell] = level
			c.Levels = append(c.Levels, cell)
		}
		c.Values[i] = float64(level)
	}
	c.SortLevels()
	return c
}

// SortLevels puts the levels in order, so that the coding does not depend on
// the order of the rows. Labels that are numbers come first, by value.
func (c *Column) SortLevels() {
	type level struct {
		label string
		value float64
		old   int
	}
	levels := make([]level, len(c.Levels))
	for i, label := range c.Levels {
		levels[i] = level{label, math.Inf(1), i}
		if v, err := strconv.ParseFloat(label, 64); err == nil && !math.IsNaN(v) {
			levels[i].value = v
		}
	}
	slices.SortFunc(levels, func(a, b level) int {
		return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.label, b.label))
	})
	moved := make([]float64, len(levels))
	for i, l := range levels {
		c.Levels[i], moved[l.old] = l.label, float64(i)
	}
	for i, v := range c.Values {
		if !math.IsNaN(v) {
			c.Values[i] = moved[int(v)]
		}
	}
}

// Categories returns c as a Text column with one level for each distinct value.
func (c *Column) Categories() *Column {
	return NewText(c.Name, c.Labels())
}

// Labels returns every cell as text.
func (c *Column) Labels() []string {
	labels := make([]string, len(c.Values))
	for i := range labels {
		labels[i] = c.Label(i)
	}
	return labels
}

// Label returns one cell as text with every digit, or "" if it is missing.
func (c *Column) Label(row int) string {
	v := c.Values[row]
	switch {
	case math.IsNaN(v):
		return ""
	case c.Kind == Text:
		return c.Levels[int(v)]
	case c.Kind == Boolean:
		return strconv.FormatBool(v != 0)
	case c.Kind == Date:
		return formatDate(v)
	}
	return number.Exact(v)
}

// SecondsPerDay converts a Date column's values to days.
const SecondsPerDay = 24 * 60 * 60

// Seconds returns t as a Date column holds it, to the microsecond.
func Seconds(t time.Time) float64 {
	return float64(t.UnixMicro()) / 1e6
}

func formatDate(seconds float64) string {
	t := time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC()
	if math.Mod(seconds, SecondsPerDay) == 0 {
		return t.Format(time.DateOnly)
	}
	return t.Format(time.DateTime + ".999999")
}
