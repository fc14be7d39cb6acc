package sample

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/spell"
)

// The places of the two arms that the headline compares. Any others follow.
const (
	Control = 0
	Treated = 1
)

// Arms are the levels of a treatment. Files of effects store the fields.
type Arms struct {
	Name   string   `json:"name"`
	Labels []string `json:"labels"`
}

// learnArms orders the levels that occur in c. Either label may be "", to have
// it guessed. Doubtful says that the control was a guess with little to go on.
func learnArms(c *data.Column, treated, control string) (arms Arms, doubtful bool, err error) {
	const mostArms = 20
	levels := data.Column{Values: c.Distinct(), Levels: c.Levels}
	var labels []string
	for i := range levels.Values {
		labels = append(labels, levels.Label(i))
	}
	switch {
	case len(labels) == 0:
		return Arms{}, false, fmt.Errorf("the treatment %q is missing in every row that has an outcome; check the column", c.Name)
	case len(labels) == 1:
		return Arms{}, false, fmt.Errorf("the treatment %q is %s in all %d rows that can be used, so there is nothing to compare; add rows of another arm", c.Name, labels[0], len(c.Values)-c.Gaps())
	case len(labels) > mostArms:
		return Arms{}, false, fmt.Errorf("the treatment %q has %d different values, as a dose would; group them into at most %d arms", c.Name, len(labels), mostArms)
	}
	if treated, control = respell(treated, labels), respell(control, labels); treated != "" && treated == control {
		return Arms{}, false, fmt.Errorf("the settings Treated and Control are both %q; name two different arms", treated)
	}
	for _, label := range []string{treated, control} {
		if label != "" && !slices.Contains(labels, label) {
			return Arms{}, false, fmt.Errorf("the treatment %q has no arm %q; %s", c.Name, label, spell.Hint(label, labels))
		}
	}
	rest := slices.DeleteFunc(labels, func(label string) bool { return label != "" && (label == treated || label == control) })
	take := func(i int) string {
		label := rest[i]
		rest = slices.Delete(rest, i, i+1)
		return label
	}
	if control == "" {
		at, sure := guessControl(rest)
		control, doubtful = take(at), !sure
	}
	if treated == "" {
		treated = take(0)
	}
	return Arms{c.Name, append([]string{control, treated}, rest...)}, doubtful, nil
}

// respell returns a label as the table's reader wrote it: true for TRUE, or 1 for 1.0.
func respell(label string, labels []string) string {
	cell := data.Set{Rows: 1, Predictors: []data.Column{{Levels: []string{label}, Values: []float64{0}}}}
	if at, err := cells(data.Variable{Levels: labels}, &cell); err == nil {
		return labels[int(at[0])]
	}
	return label
}

// Units returns the number of 0/1 columns that code the arms.
func (a Arms) Units() int {
	if len(a.Labels) == 2 {
		return 1
	}
	return len(a.Labels)
}

// Encode writes an arm into the first Units of side.
func (a Arms) Encode(side []float32, arm int) {
	if clear(side[:a.Units()]); a.Units() == 1 {
		side[0] = float32(arm)
	} else {
		side[arm] = 1
	}
}

func (a Arms) variable() data.Variable { return data.Variable{Name: a.Name, Levels: a.Labels} }

// cells returns v's column of s, in any role: its numbers, or the places of its
// levels, or NaN. Levels may arrive in another spelling, such as true for 1.
func cells(v data.Variable, s *data.Set) ([]float64, error) {
	coding := data.Coding{Inputs: []data.Variable{v}, Missing: data.Impute}
	m, err := coding.Match(s)
	if err != nil {
		return nil, err
	}
	return m.Input(0).Values, nil
}

// Describe lists a count for each arm, as in "12 with drug = yes, 30 with drug = no".
func (a Arms) Describe(counts []int) string {
	parts := make([]string, len(counts))
	for arm, count := range counts {
		parts[arm] = fmt.Sprintf("%d with %s = %s", count, a.Name, a.Labels[arm])
	}
	parts[Control], parts[Treated] = parts[Treated], parts[Control]
	return strings.Join(parts, ", ")
}
