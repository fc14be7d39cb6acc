package causal

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/causal/internal/aipw"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Contrasts are several effects, with an entry for each in every list.
type Contrasts struct {
	Names                      []string
	Rows                       []int     // that each was estimated from
	Estimate, SE, Lower, Upper []float64 // NaN where an arm has too few rows
	Level                      float64   // of each interval on its own

	title    string
	heading  string // of the names; "" means "effect"
	warnings []string
}

func (c *Contrasts) add(name string, rows int, e aipw.Estimate) {
	lower, upper := e.Interval(c.Level)
	c.Names, c.Rows = append(c.Names, name), append(c.Rows, rows)
	c.Estimate, c.SE, c.Lower, c.Upper = append(c.Estimate, e.Value), append(c.SE, e.SE), append(c.Lower, lower), append(c.Upper, upper)
}

// Contrasts returns the effect of every arm against the control. The first is e
// itself. With TreatedRows, each is averaged over the rows of its own arm.
func (e *Effect) Contrasts() *Contrasts {
	r := e.fitted()
	if r == nil {
		return &Contrasts{}
	}
	c, all := &Contrasts{Level: r.Config.Level, title: "Effects on " + r.Design.Outcome()}, r.Table.All()
	if r.Table.OnTreated {
		c.title += ", each averaged over the rows of the arm named first"
	}
	c.add(r.versus(sample.Treated), len(all), r.headline())
	for arm := sample.Treated + 1; arm < len(r.Design.Arms.Labels); arm++ {
		c.add(r.versus(arm), len(all), r.Table.Estimate(arm, all))
	}
	return c
}

// Subgroups returns the effect within each level of a column of d, or within
// each quarter of a number with more than ten values. d holds the rows that e
// was estimated from, in their order; the column need not have been a covariate.
//
// Each effect is the mean of its rows' scores, and is doubly robust if the
// regressions allow for the column. Choose the subgroups before seeing the results.
func (e *Effect) Subgroups(d *stonet.Data, column string) (*Contrasts, error) {
	r := e.fitted()
	if r == nil {
		return nil, errNoEffect
	}
	by, err := r.subgroupColumn(system.Set(d), column)
	if err != nil {
		return nil, wrap(err)
	}
	const leastRows = 5
	c := &Contrasts{Level: r.Config.Level, title: "Effect of " + e.Estimand() + ", by " + column, heading: "subgroup"}
	var small []string
	for _, g := range sample.Strata(by) {
		estimate := aipw.Estimate{Value: math.NaN(), SE: math.NaN()}
		if counts := r.Table.Counts(len(r.Design.Arms.Labels), g.Rows); min(counts[sample.Control], counts[sample.Treated]) >= leastRows {
			estimate = r.Table.Estimate(sample.Treated, g.Rows)
		}
		if c.add(g.Name, len(g.Rows), estimate); math.IsNaN(estimate.SE) {
			small = append(small, g.Name)
		}
	}
	if small != nil {
		c.warnings = []string{fmt.Sprintf("No interval for %s, with fewer than %d rows in an arm or all rows in one group. Merge the small subgroups.", spell.List(small), leastRows)}
	}
	return c, nil
}

// subgroupColumn returns the cells of the named column in the rows of the table.
func (r *record) subgroupColumn(s *data.Set, name string) (data.Column, error) {
	c := s.Column(name)
	switch {
	case r.Table.Scores == nil || r.Table.Propensity == nil:
		return data.Column{}, fmt.Errorf("%s has no doubly robust scores to average by subgroup; use a method that has, such as a StoNet, or estimate from each subgroup's rows", r.Config.Method)
	case s.Rows != r.Table.Total:
		return data.Column{}, fmt.Errorf("the data have %s, and the effect was estimated from %d; give the same rows", number.Count(s.Rows, "row"), r.Table.Total)
	case c == nil:
		return data.Column{}, fmt.Errorf("there is no column %q; %s", name, spell.Hint(name, data.Names(s.Predictors)))
	case name == r.Design.Arms.Name || name == r.Design.Coding.Outputs[0].Name:
		return data.Column{}, fmt.Errorf("%q is the treatment or the outcome, and subgroups must be fixed before either; name a covariate", name)
	case !r.Design.Holds(s, r.Table.Origin, r.Table.Arm, r.Table.Y):
		return data.Column{}, errors.New("the treatments or the outcomes differ from those that the effect was estimated from; give the same rows in the same order")
	}
	return data.Column{Name: name, Levels: c.Levels, Values: data.Pick(c.Values, r.Table.Origin)}, nil
}

// Summary tabulates the effects.
func (c *Contrasts) Summary() stonet.Summary {
	if c == nil || len(c.Names) == 0 {
		return stonet.Summary{Title: "No effects"}
	}
	rows := stonet.Column{Name: "rows"}
	for _, n := range c.Rows {
		rows.Numbers = append(rows.Numbers, float64(n))
	}
	return stonet.Summary{
		Title: c.title, Warnings: slices.Clone(c.warnings),
		Facts: []stonet.Fact{{Name: "Intervals", Value: number.Percent(c.Level) + ", each on its own"}},
		Table: []stonet.Column{
			{Name: cmp.Or(c.heading, "effect"), Text: slices.Clone(c.Names)}, rows,
			numbers("estimate", c.Estimate), numbers("standard error", c.SE), numbers("lower", c.Lower), numbers("upper", c.Upper),
		},
	}
}

func (c *Contrasts) String() string { return c.Summary().String() }
