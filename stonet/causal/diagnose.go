package causal

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// Balance holds each covariate's standardized mean difference: the mean of the
// treated less that of the controls, over their pooled standard deviation. A
// category has an entry for each level.
type Balance struct {
	Covariates []string
	Before     []float64 // as the rows come
	After      []float64 // under the estimate's weights; nil for a method that has none
}

// Balance compares the covariates of the two arms.
func (e *Effect) Balance() *Balance {
	if e.fitted() == nil {
		return &Balance{}
	}
	b := e.record.Balance
	return &Balance{slices.Clone(b.Covariates), slices.Clone(b.Before), slices.Clone(b.After)}
}

// Summary tabulates the differences.
func (b *Balance) Summary() stonet.Summary {
	s := stonet.Summary{Title: "Standardized mean differences"}
	if b != nil {
		s.Table = present(stonet.Column{Name: "covariate", Text: slices.Clone(b.Covariates)}, numbers("unweighted", b.Before), numbers("weighted", b.After))
	}
	return s
}

func (b *Balance) String() string { return b.Summary().String() }

// diagnose records the balance under the given weights, which may be nil, and the reasons for doubt.
func (r *record) diagnose(s *sample.Sample, weights []float64) {
	r.Balance.Covariates = r.Design.Columns()
	r.Balance.Before, r.Balance.After = r.Table.Balance(s, weights)
	r.Notes = append(r.Notes, r.gapNotes(s, "imputed as latent variables, taken as missing "+r.Config.Missing.String())...)
	for _, warning := range []string{r.poorOverlap(), r.fewRows(weights), r.imbalance(weights), r.otherArms(), r.fewGroups(), r.manyGaps(s), r.unseen(s), r.rareOutcome(), r.wildValues(s)} {
		if warning != "" {
			r.Warnings = append(r.Warnings, warning)
		}
	}
}

// models reports whether the missing cells of a variable are latent, and not merely filled.
func (r *record) models(variable int) bool {
	return r.Model != nil && slices.Contains(r.Model.Covariates.Variables(), variable)
}

// gapNotes say what became of the missing cells of s, given what does of latent ones.
func (r *record) gapNotes(s *sample.Sample, latent string) (notes []string) {
	var modelled, filled []int
	for _, j := range s.Incomplete() {
		if r.models(j) {
			modelled = append(modelled, j)
		} else {
			filled = append(filled, j)
		}
	}
	if modelled != nil {
		notes = append(notes, fmt.Sprintf("Missing cells in %s were %s.", spell.List(r.Design.Names(modelled)), latent))
	}
	if filled != nil && r.Config.Method != GivenValues {
		notes = append(notes, fmt.Sprintf("Missing cells in %s were filled with the training median, or the commonest level.", spell.List(r.Design.Names(filled))))
	}
	return notes
}

// overlap reports whether an arm and the control overlap poorly, and whether the control is ever unlikely.
func (r *record) overlap(arm int) (poor, lacksControls bool) {
	const edge, tolerated = 0.05, 0.1
	t := r.Table
	unlikely := func(arm int) int {
		return floats.Count(func(p float64) bool { return p < max(edge*2/float64(len(t.Propensity)), t.Clip) }, t.Propensity[arm])
	}
	rare := unlikely(sample.Control)
	if lacksControls = rare > 0; !t.OnTreated {
		rare += unlikely(arm)
	}
	return t.ClippedRows(arm) > 0 || float64(rare) > tolerated*float64(len(t.Y)), lacksControls
}

func (r *record) poorOverlap() string {
	if r.Table.Propensity == nil {
		return ""
	}
	poor, lacksControls := r.overlap(sample.Treated)
	if !poor {
		return ""
	}
	remedy := "Keep only rows that could have been in either arm, and leave out covariates that merely restate the treatment."
	if !lacksControls {
		if remedy = "The treated do have controls like them, so set Target to TreatedRows."; !r.Config.Method.onTreated() {
			remedy = "The treated do have controls like them, so set Target to TreatedRows, with a StoNet or LassoAIPW."
		}
	}
	return fmt.Sprintf("The arms overlap poorly: propensities run from %s. Where one arm has hardly any rows, the estimate extrapolates and its interval is too narrow. %s", r.propensities(), remedy)
}

// enoughRows is what an arm should be worth once weighted.
const enoughRows = 30

// otherArms names those beyond the headline's two whose contrasts are in doubt.
func (r *record) otherArms() string {
	var names []string
	for arm := sample.Treated + 1; arm < len(r.Design.Arms.Labels); arm++ {
		sizes := r.Table.Effective(arm, r.Table.Inverses(arm))
		if poor, _ := r.overlap(arm); poor || math.Round(min(sizes[0], sizes[1])) < enoughRows {
			names = append(names, r.versus(arm))
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf("Poor overlap or few rows make the interval too narrow for %s. Name such an arm in Config.Treated to see its diagnostics.", spell.List(names))
}

func (r *record) fewRows(weights []float64) string {
	if weights == nil {
		weights = slices.Repeat([]float64{1}, len(r.Table.Y))
	}
	sizes := r.Table.Effective(sample.Treated, weights)
	arm := slices.Index(sizes[:], min(sizes[0], sizes[1]))
	if arm < 0 || math.Round(sizes[arm]) >= enoughRows {
		return ""
	}
	return fmt.Sprintf("The arm %s is worth only %s once weighted, so the interval is rough and likely too narrow. Add rows to it.",
		r.arm(arm), number.Count(int(math.Round(sizes[arm])), "row"))
}

// imbalance names the covariates whose difference is both large and beyond chance.
func (r *record) imbalance(weights []float64) string {
	const large = 0.25
	if weights == nil {
		return ""
	}
	sizes := r.Table.Effective(sample.Treated, weights)
	chance := (1 + math.Sqrt(2*math.Log(float64(2*len(r.Balance.After))))) * math.Sqrt(1/sizes[0]+1/sizes[1])
	var names []string
	worst := 0.0
	for k, d := range r.Balance.After {
		if math.Abs(d) > max(large, chance) {
			names, worst = append(names, r.Balance.Covariates[k]), max(worst, math.Abs(d))
		}
	}
	if names == nil {
		return ""
	}
	return fmt.Sprintf("After weighting, the arms still differ in %s, by up to %s standard deviations, so the estimate leans on the model of the outcome. Compare other methods, or keep only rows where the arms overlap.",
		spell.List(names), number.Format(worst))
}

func (r *record) fewGroups() string {
	const enough = 20
	if r.Table.Groups == nil || slices.Max(r.Table.Groups)+1 >= enough {
		return ""
	}
	return fmt.Sprintf("The standard error rests on only %d groups, and is itself uncertain. Add groups, or leave them out if their rows are independent.", slices.Max(r.Table.Groups)+1)
}

func (r *record) manyGaps(s *sample.Sample) string {
	const mostLost, mostFilled = 0.5, 0.05
	if lost := r.headline().Lost; lost > mostLost {
		return fmt.Sprintf("About %.0f%% of the information went with the missing covariates, so the estimate leans on their model. Compare it with that under the other assumption about Missing.", 100*lost)
	}
	gappy := slices.DeleteFunc(s.Incomplete(), func(j int) bool { return r.models(j) || float64(len(s.Gaps[j])) <= mostFilled*float64(s.Len()) })
	if len(gappy) == 0 || r.Config.Method == GivenValues {
		return ""
	}
	remedy := "Use a StoNet with Missing left out of the config, to have them imputed."
	if r.Config.imputes() {
		remedy = "The training rows had no gaps there to learn from; call ATE on these rows, to have them imputed."
	}
	return fmt.Sprintf("Filling in %s leaves part of their confounding in the estimate. %s", spell.List(r.Design.Names(gappy)), remedy)
}

// unseen names the covariates that a whole arm lacks, such as a dose. Their balance cannot show it.
func (r *record) unseen(s *sample.Sample) string {
	sizes := s.Counts()
	variables := slices.DeleteFunc(s.Incomplete(), func(j int) bool {
		for arm, lacking := range r.Table.Counts(len(sizes), s.Gaps[j]) {
			if lacking == sizes[arm] {
				return false
			}
		}
		return true
	})
	if len(variables) == 0 {
		return ""
	}
	return fmt.Sprintf("An arm has no value at all of %s, so the arms cannot be compared in it. Leave out what was recorded for one arm only.", spell.List(r.Design.Names(variables)))
}

func (r *record) rareOutcome() string {
	const enough = 5
	if !r.Design.Coding.Class() {
		return ""
	}
	counts := make([][2]int, len(r.Design.Arms.Labels))
	for i, arm := range r.Table.Arm {
		counts[arm][int(r.Table.Y[i])]++
	}
	outcome := r.Design.Coding.Outputs[0]
	for arm, classes := range counts {
		for class, count := range classes {
			if count < enough {
				return fmt.Sprintf("The arm %s has %s with %s = %s, too few for a reliable interval. Add rows, or choose a commoner outcome.",
					r.arm(arm), number.Count(count, "row"), outcome.Name, outcome.Levels[class])
			}
		}
	}
	return ""
}

func (r *record) wildValues(s *sample.Sample) string {
	squeezed := s.Squeezed()
	if squeezed == nil || r.Config.Method == GivenValues || r.OutOfSample {
		return ""
	}
	return fmt.Sprintf("A few extreme values make up nearly all the spread of %s, so the other rows are hardly adjusted for it. Correct them, or take logarithms.", spell.List(r.Design.Names(squeezed)))
}
