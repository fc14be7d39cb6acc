package data

import (
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/spell"
)

// Policy is what an estimator does about missing cells, in fitting and
// prediction alike. Model files store its name.
type Policy string

// The policies.
const (
	Refuse Policy = "refuse"
	Drop   Policy = "drop"
	Impute Policy = "impute"
)

// Check reports whether p is one of the policies.
func (p Policy) Check() error {
	if p != Refuse && p != Drop && p != Impute {
		return fmt.Errorf("the Missing setting is %s; use RefuseMissing, DropMissing or ImputeMissing", p)
	}
	return nil
}

// refuseGaps returns an error about the first missing cell of the columns, if any.
// rows says where each of their cells stands in the user's table.
func refuseGaps(columns []Column, rows []int, remedy string) error {
	for _, c := range columns {
		if i := slices.IndexFunc(c.Values, math.IsNaN); i >= 0 {
			return fmt.Errorf("row %d, column %q: the value is missing (%d of the column's %d are); %s",
				rows[i]+1, c.Name, c.Gaps(), len(c.Values), remedy)
		}
	}
	return nil
}

const setPolicy = "set Missing to stonet.DropMissing or stonet.ImputeMissing in the config"

// applyPolicy leaves the rows that can be fitted. A response is never imputed.
func (l *Learned) applyPolicy() error {
	s, needed := l.Set, slices.Concat(l.Set.Predictors, l.Set.Responses)
	switch l.Missing {
	case Refuse:
		return refuseGaps(needed, l.Kept, setPolicy)
	case Impute:
		needed = s.Responses
		if gappy := withGaps(s.Predictors); len(gappy) > 0 {
			l.note("Missing cells were filled with the training median, or the commonest level, in %s.", spell.List(gappy))
		}
	}
	if rows := complete(needed, s.Rows); len(rows) < s.Rows {
		l.Notes = append(l.Notes, fmt.Sprintf("Dropped %d of %s for missing cells in %s.",
			s.Rows-len(rows), number.Count(s.Rows, "row"), spell.List(withGaps(needed))))
		return l.keep(rows)
	}
	return nil
}

func withGaps(columns []Column) []string {
	return Names(slices.DeleteFunc(slices.Clone(columns), func(c Column) bool { return c.Gaps() == 0 }))
}

// complete lists the rows in which none of the columns is missing.
func complete(columns []Column, rows int) []int {
	gap := make([]bool, rows)
	for _, c := range columns {
		for i, v := range c.Values {
			gap[i] = gap[i] || math.IsNaN(v)
		}
	}
	return slices.DeleteFunc(Indices(rows), func(i int) bool { return gap[i] })
}
