package sample

import (
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/number"
)

// Stratum is a named set of rows.
type Stratum struct {
	Name string
	Rows []int
}

// Strata parts the rows by the values of c, or by its quartiles if it is a
// number with many. The rows that lack it come last.
func Strata(c data.Column) []Stratum {
	const mostValues, parts = 10, 4
	tops := c.Distinct()
	ranges := c.Levels == nil && len(tops) > mostValues
	if ranges {
		sorted := slices.Sorted(slices.Values(c.Values))[c.Gaps():]
		for k := range parts {
			tops[k] = sorted[(k+1)*len(sorted)/parts-1]
		}
		tops = slices.Compact(tops[:parts])
	}
	strata := make([]Stratum, len(tops)+1)
	for i, v := range c.Values {
		k := len(tops)
		if !math.IsNaN(v) {
			k, _ = slices.BinarySearch(tops, v)
		}
		strata[k].Rows = append(strata[k].Rows, i)
	}
	for k, top := range tops {
		if strata[k].Name = c.Name + " = " + c.Label(strata[k].Rows[0]); !ranges {
			continue
		}
		if least := slices.Min(data.Pick(c.Values, strata[k].Rows)); least < top {
			strata[k].Name = fmt.Sprintf("%s from %s to %s", c.Name, number.Format(least), number.Format(top))
		}
	}
	strata[len(tops)].Name = c.Name + " missing"
	return slices.DeleteFunc(strata, func(s Stratum) bool { return s.Rows == nil })
}
