package causal

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// Summary gives the estimate, what it is of, and the diagnostics. With more than
// two arms it tabulates the Contrasts.
func (e *Effect) Summary() stonet.Summary {
	r := e.fitted()
	if r == nil {
		return stonet.Summary{Title: "An effect that is not estimated"}
	}
	s := stonet.Summary{Title: "Treatment effect by " + r.Config.Method.String(), Notes: slices.Clone(r.Notes), Warnings: slices.Clone(r.Warnings)}
	add := func(name, value string) { s.Facts = append(s.Facts, stonet.Fact{Name: name, Value: value}) }
	headline, arms := r.headline(), r.Design.Arms
	add("Effect of", e.Estimand())
	add("Estimate", number.Format(headline.Value))
	if lower, upper := headline.Interval(r.Config.Level); math.IsNaN(headline.SE) {
		s.Notes = append(s.Notes, r.Config.Method.String()+" has no standard error, and so no interval.")
	} else {
		add("Standard error", number.Format(headline.SE))
		add(number.Percent(r.Config.Level)+" interval", number.Format(lower)+" to "+number.Format(upper))
	}
	add("Raw difference", number.Format(e.RawDifference())+", adjusted for nothing")
	add("Rows", arms.Describe(r.Table.Counts(len(arms.Labels), r.Table.All()))+"; "+r.judged())
	if r.Table.Propensity != nil {
		add("Propensities", r.propensities())
	}
	if r.Model != nil {
		add("Selected for the treatment", selection(e.TreatmentCovariates()))
		add("Selected for the outcome", selection(e.OutcomeCovariates()))
		if len(r.Model.OfTreatment) == 0 || len(r.Model.OfOutcome) == 0 {
			s.Notes = append(s.Notes, "An empty selection does not rule out confounding: many covariates may each be too weak to select. The estimate adjusts for more than the selected ones.")
		}
	}
	if r.Config.Method != GivenValues {
		add("Seed", strconv.FormatUint(r.Config.Seed, 10))
	}
	if len(arms.Labels) > 2 {
		s.Table = e.Contrasts().Summary().Table
	}
	s.Notes = append(s.Notes, "The estimate is causal only if the covariates precede the treatment and include every confounder, which no data can show.")
	return s
}

func (e *Effect) String() string { return e.Summary().String() }

func (r *record) judged() string {
	switch {
	case r.OutOfSample:
		return "out of sample"
	case r.Config.Folds > 0:
		return fmt.Sprintf("cross-fitted in %d folds", r.Config.Folds)
	}
	return "in sample"
}

// propensities gives their range, and how many were clipped.
func (r *record) propensities() string {
	t := r.Table
	span := func(arm int) string {
		return number.Format(slices.Min(t.Propensity[arm])) + " to " + number.Format(slices.Max(t.Propensity[arm]))
	}
	spans := span(sample.Treated)
	if labels := r.Design.Arms.Labels; len(labels) > 2 { // the control's no longer follow from the others
		spans += fmt.Sprintf(" for %s, and %s for %s", labels[sample.Treated], span(sample.Control), labels[sample.Control])
	}
	return fmt.Sprintf("%s; %d of %d clipped at %s", spans, t.ClippedRows(sample.Treated), len(t.Y), number.Format(t.Clip))
}

func selection(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return spell.List(names)
}
