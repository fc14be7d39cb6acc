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

// untreated are the labels that mark a control arm, in lower case.
var untreated = []string{
	"0", "false", "f", "no", "n", "none", "control", "controls", "ctrl", "placebo", "sham", "vehicle", "off", "never",
	"untreated", "unexposed", "baseline", "reference", "standard", "usual care", "standard care", "waitlist",
}

// learnArms orders the levels that occur in c. Either label may be "", to have it guessed.
func learnArms(c *data.Column, treated, control string) (Arms, error) {
	const mostArms = 20
	levels := data.Column{Values: c.Distinct(), Levels: c.Levels}
	var labels []string
	for i := range levels.Values {
		labels = append(labels, levels.Label(i))
	}
	switch {
	case len(labels) == 0:
		return Arms{}, fmt.Errorf("the treatment %q is missing in every row that has an outcome; check the column", c.Name)
	case len(labels) == 1:
		return Arms{}, fmt.Errorf("the treatment %q is %s in all %d rows that can be used, so there is nothing to compare; add rows of another arm", c.Name, labels[0], len(c.Values)-c.Gaps())
	case len(labels) > mostArms:
		return Arms{}, fmt.Errorf("the treatment %q has %d different values, as a dose would; group them into at most %d arms", c.Name, len(labels), mostArms)
	case treated != "" && treated == control:
		return Arms{}, fmt.Errorf("the settings Treated and Control are both %q; name two different arms", treated)
	}
	for _, label := range []string{treated, control} {
		if label != "" && !slices.Contains(labels, label) {
			return Arms{}, fmt.Errorf("the treatment %q has no arm %q; %s", c.Name, label, spell.Hint(label, labels))
		}
	}
	rest := slices.DeleteFunc(labels, func(label string) bool { return label != "" && (label == treated || label == control) })
	take := func(i int) string {
		label := rest[i]
		rest = slices.Delete(rest, i, i+1)
		return label
	}
	if control == "" {
		control = take(guessControl(rest))
	}
	if treated == "" {
		treated = take(0)
	}
	return Arms{c.Name, append([]string{control, treated}, rest...)}, nil
}

// guessControl looks for a word such as "placebo", or a denial such as
// "non-smoker". Failing that it takes the first label.
func guessControl(labels []string) int {
	return max(0, slices.IndexFunc(labels, func(label string) bool {
		label = strings.ToLower(strings.TrimSpace(label))
		return slices.Contains(untreated, label) || slices.ContainsFunc([]string{"no ", "no_", "no-", "non", "not ", "not_", "un"}, func(prefix string) bool {
			denied, ok := strings.CutPrefix(label, prefix)
			return ok && slices.ContainsFunc(labels, func(other string) bool { return strings.EqualFold(other, strings.TrimLeft(denied, " _-")) })
		})
	}))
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

// read returns each row's arm, or NaN. Like any category, the arms may arrive
// in another spelling, such as true for 1.
func (a Arms) read(s *data.Set) ([]float64, error) {
	coding := data.Coding{Inputs: []data.Variable{{Name: a.Name, Levels: a.Labels}}, Missing: data.Impute}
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
