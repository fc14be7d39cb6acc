package tablefile

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/stonotes/stonotes/internal/table"
)

var (
	// quantity matches a number with a currency before it or a unit after it.
	quantity = regexp.MustCompile(`^([-−]?)([A-Z]{0,2}\p{Sc}|CHF|EUR|USD|GBP|)\s*([-+−]?[\d.,](?:[\d.,'’\x{202f} ]*\d)?)[\s\x{202f}]?(|[%‰\p{Sc}]|[\pL°][\pL/²³]{0,7})$`)

	// A spreadsheet's accounting format has brackets for a loss and a dash for zero.
	accountingLoss = regexp.MustCompile(`^(\p{Sc}?)\s*\((.*\d.*)\)$`)
	accountingZero = regexp.MustCompile(`^(?:(\p{Sc})\s*-|-\s+(\p{Sc}))$`)
)

// cutUnit splits "5%", "$5" or "70.5 kg" into the number and its unit.
func cutUnit(text string) (amount, unit string) {
	if strings.ContainsAny(text, "(-") {
		text = accountingZero.ReplaceAllString(accountingLoss.ReplaceAllString(text, "-$1$2"), "${1}0$2")
	}
	parts := quantity.FindStringSubmatch(text)
	if parts == nil {
		return "", ""
	}
	return parts[1] + parts[3], parts[2] + parts[4]
}

// amounts is a column's levels read as numbers of one unit.
type amounts struct {
	tally
	first, unit string // the first cell that shows the unit
	fractions   bool
}

func (b *builder) readAmounts(decimal byte) amounts {
	const mostStrays = 5 // spare a long column of words the search
	var a amounts
	strays := 0
	a.tally = b.tally(func(text string) (float64, bool) {
		if strays > mostStrays {
			return 0, false
		}
		amount, unit := cutUnit(text)
		n := parseSpelled(amount, decimal)
		if a.unit == "" && n.ok {
			a.first, a.unit = text, unit
		}
		if !n.ok || unit != a.unit && unit != "" {
			strays++
			return 0, false
		}
		a.fractions = a.fractions || n.mark != 0
		return n.value, true
	})
	return a
}

// suspectUnits flags a text column that holds amounts of one unit, such as 5% or
// 70.5 kg. A few whole amounts with letters, such as doses, are left as labels.
func (r *reader) suspectUnits(b *builder, c *table.Column, marks decimalMarks) {
	const mostLabels = 10
	decimal := cmp.Or(byte(r.opt.Decimal), marks.decide(','), '.')
	a, other := b.readAmounts(decimal), b.readAmounts('.'+','-decimal)
	if other.rows > a.rows { // the column's own amounts overrule what the file says of its mark
		a, other = other, a
	}
	measured := a.fractions || a.levels > mostLabels || !strings.ContainsFunc(a.unit, unicode.IsLetter)
	switch {
	case a.unit == "":
	case a.whole():
		c.Numbers = b.spread(a.values)
		if measured {
			c.Flaw = fmt.Sprintf("%s is a number with a unit; name the column in Columns.Numeric to take its numbers without %q", r.place(b, b.find(a.first)), a.unit)
		}
		differ := !slices.EqualFunc(a.values, other.values, func(x, y float64) bool { return cmp.Compare(x, y) == 0 })
		if other.whole() && differ && r.opt.Decimal == 0 && marks.point == marks.comma && marks.delimiter != ',' {
			r.doubtOn(b.name, fmt.Sprintf("the amounts in %%s could have a decimal mark or a thousands mark; as numbers they have the decimal mark %q unless ReadConfig.Decimal is set", decimal))
		}
	case measured && a.levels > 2*a.otherLevels:
		c.Flaw = r.strayFlaw(b, a.tally, fmt.Sprintf("an amount in %q like the rest", a.unit))
	}
}
