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
	add("Effect of", e.Contrast())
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
	p := r.Table.Propensity[sample.Treated]
	return fmt.Sprintf("%s to %s; %d of %d clipped at %s", number.Format(slices.Min(p)), number.Format(slices.Max(p)), r.Table.ClippedRows(), len(p), number.Format(r.Table.Clip))
}

func selection(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return spell.List(names)
}
