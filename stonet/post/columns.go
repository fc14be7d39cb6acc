package post

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/spell"
)

// logitName matches what stands before the class in "logit0", "logits_cat" or "Logit b".
var logitName = regexp.MustCompile(`^(?i:logits?)[ _.]?`)

// divide parts the predictors into features and logits.
func divide(s *data.Set, names []string) (features, logits []data.Column, err error) {
	all := data.Names(s.Predictors)
	if names == nil {
		names = slices.DeleteFunc(slices.Clone(all), func(name string) bool { return !logitName.MatchString(name) })
		if !s.Class && (len(names) < 2 || !wholeResponse(s)) {
			return s.Predictors, nil, nil // a measurement has no logits, whatever its predictors are called
		}
	}
	taken := make([]bool, len(all))
	for _, name := range names {
		j := slices.Index(all, name)
		switch {
		case j < 0:
			return nil, nil, fmt.Errorf("there is no predictor %q for Logits; %s", name, spell.Hint(name, all))
		case taken[j]:
			return nil, nil, fmt.Errorf("%q is listed twice in Logits; list it once", name)
		case s.Predictors[j].Levels != nil:
			return nil, nil, fmt.Errorf("the logit %q is a category, not a number; correct its cells, or name the real logits in Logits", name)
		}
		taken[j], logits = true, append(logits, s.Predictors[j])
	}
	if logits != nil && !s.Class && !wholeResponse(s) {
		return nil, nil, fmt.Errorf("the response %q is a measurement, and logits are for classes; leave out Logits", s.Responses[0].Name)
	}
	for j, c := range s.Predictors {
		if !taken[j] {
			features = append(features, c)
		}
	}
	return features, logits, nil
}

// wholeResponse reports whether s has one response that could number classes.
func wholeResponse(s *data.Set) bool {
	return len(s.Responses) == 1 && !slices.ContainsFunc(s.Responses[0].Values, func(v float64) bool { return math.Abs(v-math.Trunc(v)) > 0 })
}

// rawVariable codes a logit as it is.
func rawVariable(c data.Column) (data.Variable, error) {
	values := slices.DeleteFunc(slices.Clone(c.Values), math.IsNaN)
	if len(values) == 0 {
		return data.Variable{}, fmt.Errorf("the logit %q is missing in every row; export it again", c.Name)
	}
	slices.Sort(values)
	return data.Variable{
		Name: c.Name, Center: []float64{0}, Scale: []float64{1},
		Fill: values[len(values)/2], Least: values[0], Most: values[len(values)-1],
	}, nil
}
