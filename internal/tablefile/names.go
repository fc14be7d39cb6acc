package tablefile

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/stonotes/stonotes/internal/table"
)

// nameColumns gives each column a name of its own. The first use of a name
// keeps it.
func (r *reader) nameColumns(header *row, firstLine int, p profile) layout {
	l := layout{header: header, firstLine: firstLine, names: make([]string, p.width), fewest: p.width, hasNumbers: p.typed > 0}
	if header != nil {
		l.names, l.fewest = make([]string, len(header.cells)), 1
		for j, cell := range header.cells {
			if l.names[j] = strings.ReplaceAll(r.clean(cell), "\n", " "); l.names[j] != "" {
				l.fewest = j + 1
			}
		}
	}
	taken, seen := table.NewNames(l.names), map[string]bool{}
	l.unnamed = make([]bool, len(l.names))
	for j, name := range l.names {
		switch {
		case name == "" && j == 0 && header != nil:
			// Under this name, row names are still known after an export or a data frame.
			l.names[j], l.unnamed[j] = taken.Claim("rownames"), true
		case name == "":
			l.names[j], l.unnamed[j] = taken.Claim("x"+strconv.Itoa(j+1)), true
		case seen[name]:
			l.names[j] = taken.Claim(name)
			r.doubtOn(l.names[j], "the header repeats names, so the later columns were renamed %s")
		}
		seen[name] = true
	}
	return l
}

// rowNameHeader matches what pandas and R call row names that they have read
// back. Each round of saving and reading adds one such column.
var rowNameHeader = regexp.MustCompile(`^(Unnamed: 0(\.\d+)*|row\.?names|\.\.\.\d)$`)

// tidy drops the columns with neither a name nor a value, and marks row names.
func (r *reader) tidy(columns []*table.Column, l layout) []*table.Column {
	var kept []*table.Column
	for j, c := range columns {
		leading := j < len(columns)-1 && (len(kept) == 0 || kept[len(kept)-1].RowNames)
		switch unnamed := l.unnamed[j] && l.header != nil; {
		case l.unnamed[j] && c.Missing() == len(c.Values):
			r.note("dropped the columns with no name and no values")
			continue
		case leading && (unnamed && len(kept) == 0 || rowNameHeader.MatchString(c.Name)) && labelsRows(c):
			c.RowNames = true
			r.noteOn(c.Name, "the row names in %s are a predictor only if listed")
		case unnamed:
			r.noteOn(c.Name, "columns with no name were given one: %s")
		}
		kept = append(kept, c)
	}
	return kept
}

// labelsRows reports whether c could be row names: no fractions, and all different
// but for row numbers, which repeat when pandas stacks tables.
func labelsRows(c *table.Column) bool {
	different := len(slices.Compact(slices.Sorted(slices.Values(c.Values))))
	return (different == len(c.Values) || c.Kind == table.Number && different > 2) &&
		!slices.ContainsFunc(c.Values, func(v float64) bool { return v != math.Trunc(v) })
}
