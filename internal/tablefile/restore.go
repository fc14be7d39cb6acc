package tablefile

import (
	"fmt"
	"slices"

	"github.com/stonotes/stonotes/internal/table"
)

// FromText makes a column of cells that passed through something that knows only
// text, where "" is missing. It restores dates in the form that a table gives
// them, and the flaw of numbers with a stray cell.
func FromText(source, name string, cells []string) *table.Column {
	c := table.NewText(name, cells)
	b := &builder{name: name, missing: &markers{}, index: map[string]int{}}
	for row, cell := range cells {
		b.addText([]byte(cell), row+1)
	}
	if len(c.Levels) > 0 && isDate(c.Levels[0]) {
		dates := b.typedColumn(table.Date, b.tally(func(text string) (float64, bool) {
			d := parseDate(text, DayFirst)
			return d.seconds, d.ok
		}))
		if slices.Equal(dates.Labels(), cells) {
			return dates
		}
	}
	if numbers := b.tally(func(text string) (float64, bool) { return 0, isNumber(text) }); numbers.most() {
		c.Flaw = fmt.Sprintf("%s row %d, column %q: %s is not a number; correct it, or make it missing", source, numbers.stray.line, name, quote(numbers.stray.text))
	}
	return c
}

// MarkRowNames marks the first columns if their names and values are those of row names.
func MarkRowNames(columns []*table.Column) {
	for j, c := range columns {
		if c.RowNames = j < len(columns)-1 && rowNameHeader.MatchString(c.Name) && labelsRows(c); !c.RowNames {
			return
		}
	}
}
