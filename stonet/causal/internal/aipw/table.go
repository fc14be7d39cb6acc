// Package aipw computes augmented inverse-probability-weighted estimates
// (Robins, Rotnitzky and Zhao, 1994) from given propensities and mean outcomes.
package aipw

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// Table is all that the estimates need to know about the rows. Files of effects store its fields.
type Table struct {
	Origin  []int     `json:"origin"` // each row's place in the user's table
	Total   int       `json:"total"`  // the rows of that table
	Arm     []int     `json:"arm"`
	Y       []float64 `json:"y"`
	Weights []float64 `json:"weights,omitempty"`
	Groups  []int     `json:"groups,omitempty"` // numbered from 0

	Clip      float64 `json:"clip"`
	OnTreated bool    `json:"onTreated,omitempty"` // average over the rows of the compared arm, not over all

	Values // averaged over the completions of the missing cells

	// Scores holds the doubly robust scores of each arm after the control. Spread
	// is their variance over the completions, and empty if there was only one.
	Scores [][]float64 `json:"scores,omitempty"`
	Spread [][]float64 `json:"spread,omitempty"`

	// Widening multiplies the standard error of each arm after the control, for
	// rows that were fitted to. It is empty for others.
	Widening []float64 `json:"widening,omitempty"`
}

// NewTable returns a table of s without values.
func NewTable(s *sample.Sample, clip float64, onTreated bool) *Table {
	t := &Table{Origin: s.Origin, Total: s.Total, Arm: s.Arm, Y: s.Y, Weights: s.Rows.Weights, Clip: clip, OnTreated: onTreated}
	numbers := map[string]int{}
	for _, label := range s.Groups {
		if _, seen := numbers[label]; !seen {
			numbers[label] = len(numbers)
		}
		t.Groups = append(t.Groups, numbers[label])
	}
	return t
}

// Fill averages the values of the completions, and the scores that they give.
func (t *Table) Fill(completions []Values) {
	arms, n, share := len(completions[0].Mean), len(t.Y), 1/float64(len(completions))
	t.Propensity, t.Mean, t.Scores, t.Spread = newColumns(arms, n), newColumns(arms, n), newColumns(arms-1, n), newColumns(arms-1, n)
	for k, v := range completions {
		for arm := range arms {
			floats.AddScaled(t.Propensity[arm], share, v.Propensity[arm])
			floats.AddScaled(t.Mean[arm], share, v.Mean[arm])
		}
		for c, scores := range t.Scores {
			for i := range scores { // Welford's update
				score := t.score(v, c+1, i)
				step := score - scores[i]
				scores[i] += step / float64(k+1)
				t.Spread[c][i] += step * (score - scores[i]) / float64(max(len(completions)-1, 1))
			}
		}
	}
	if len(completions) == 1 {
		t.Spread = nil
	}
}

// score is row i's term in the contrast of an arm with the control.
func (t *Table) score(v Values, arm, i int) float64 {
	own, control := t.Arm[i], v.Mean[sample.Control][i]
	score := t.Counted(arm, i) * (v.Mean[arm][i] - control)
	switch own {
	case arm:
		score += t.Inverse(v, arm, i) * (t.Y[i] - v.Mean[arm][i])
	case sample.Control:
		score -= t.Inverse(v, arm, i) * (t.Y[i] - control)
	}
	return score
}

// Counted is 1 if the effect of an arm is averaged over row i, and otherwise 0.
func (t *Table) Counted(arm, i int) float64 {
	if t.OnTreated && t.Arm[i] != arm {
		return 0
	}
	return 1
}

// Share returns the weighted share of the rows that the effect of an arm is averaged over.
func (t *Table) Share(arm int) float64 {
	var counted, all float64
	for i := range t.Y {
		counted, all = counted+t.Weight(i)*t.Counted(arm, i), all+t.Weight(i)
	}
	return counted / all
}

// Inverse is the weight that makes row i's own arm stand for all the rows that
// the effect of the given arm is averaged over.
func (t *Table) Inverse(v Values, arm, i int) float64 {
	own := t.Arm[i]
	switch {
	case !t.OnTreated:
		return 1 / t.Clipped(v, own, i)
	case own == arm:
		return 1
	}
	return t.Clipped(v, arm, i) / t.Clipped(v, own, i)
}

// Clipped returns the propensity of an arm as the estimate uses it. The effect on
// the treated divides by the control's alone, so a rare treatment stays rare.
func (t *Table) Clipped(v Values, arm, i int) float64 {
	p := v.Propensity[arm][i]
	switch {
	case !t.OnTreated:
		return max(t.Clip, min(p, 1-t.Clip))
	case arm == sample.Control:
		return max(t.Clip, p)
	}
	return min(p, 1-t.Clip)
}

// Weight returns that of row i.
func (t *Table) Weight(i int) float64 {
	if t.Weights == nil {
		return 1
	}
	return t.Weights[i]
}

// Counts returns the number of rows in each of so many arms, among the given rows.
func (t *Table) Counts(arms int, rows []int) []int {
	counts := make([]int, arms)
	for _, i := range rows {
		counts[t.Arm[i]]++
	}
	return counts
}

// All lists the rows.
func (t *Table) All() []int { return data.Indices(len(t.Y)) }

// Check reports whether a table read from a file can be used with so many arms.
func (t *Table) Check(arms int) error {
	if t == nil || len(t.Y) == 0 {
		return errors.New("it has no rows")
	}
	n := len(t.Y)
	within := func(values []int, end int) bool {
		return len(values) == n && slices.Min(values) >= 0 && slices.Max(values) < end
	}
	shaped := func(columns [][]float64, count int) bool {
		return columns == nil || len(columns) == count && !slices.ContainsFunc(columns, func(c []float64) bool { return len(c) != n })
	}
	if !within(t.Origin, t.Total) || !within(t.Arm, arms) || t.Groups != nil && !within(t.Groups, n) || t.Weights != nil && (len(t.Weights) != n || slices.Min(t.Weights) < 0) ||
		!shaped(t.Propensity, arms) || !shaped(t.Mean, arms) || !shaped(t.Scores, arms-1) || !shaped(t.Spread, arms-1) ||
		t.Widening != nil && (len(t.Widening) != arms-1 || slices.Min(t.Widening) < 1) || math.Abs(t.Clip-0.25) >= 0.25 {
		return errors.New("its columns do not match")
	}
	return nil
}
