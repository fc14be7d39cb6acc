package post

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/number"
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

// labelsOf lists the classes that a response knows of, whether or not they occur.
func labelsOf(response data.Column) []string {
	if response.Levels != nil {
		return response.Levels
	}
	var labels []string
	for _, v := range response.Distinct() {
		labels = append(labels, number.Exact(v))
	}
	return labels
}

// findClasses returns the network's classes, in the order of its logits if there are any.
func findClasses(response data.Column, logits []data.Column, given []string) ([]string, error) {
	labels, count := labelsOf(response), max(len(logits), 2)
	if given != nil {
		switch {
		case len(given) < 2 || len(slices.Compact(slices.Sorted(slices.Values(given)))) < len(given):
			return nil, fmt.Errorf("the Classes setting is %s; list two classes or more, each once", spell.List(given))
		case logits != nil && len(given) != count:
			return nil, fmt.Errorf("there are %d Classes for %s; give one for each", len(given), number.Count(len(logits), "logit"))
		}
		return slices.Clone(given), nil
	}
	if logits == nil {
		return slices.Clone(labels), nil
	}
	named, numbered := make([]string, count), make([]string, count)
	for k := range count {
		if numbered[k] = strconv.Itoa(k); k < len(logits) {
			named[k] = logitName.ReplaceAllString(logits[k].Name, "")
		}
	}
	// An array's columns are read as logits1, logits2, …, while its classes count from 0.
	switch {
	case subset(named, labels):
		return named, nil
	case subset(labels, numbered):
		return numbered, nil
	case len(logits) > 1 && subset(labels, named):
		return named, nil
	case len(labels) == count:
		return slices.Clone(labels), nil
	}
	return nil, fmt.Errorf("cannot tell which class of %q (%s) goes with which of the %s (%s); list the network's classes in Classes, or its logits in Logits",
		response.Name, spell.List(labels), number.Count(len(logits), "logit"), spell.List(data.Names(logits)))
}

func subset(part, whole []string) bool {
	return !slices.ContainsFunc(part, func(label string) bool { return !slices.Contains(whole, label) })
}

// codeClasses makes the given classes the response of c. Unlike data.Learn, it
// keeps those that no row has.
func codeClasses(c *data.Coding, response data.Column, classes []string) error {
	if len(classes) < 2 {
		return errors.New("the response has fewer than two classes; give rows of more, or list the network's classes in Classes")
	}
	width := len(classes)
	if width == 2 {
		width = 1
	}
	c.Outputs = []data.Variable{{Name: response.Name, Levels: classes, Center: make([]float64, width), Scale: slices.Repeat([]float64{1}, width)}}
	c.Classes = make([]float64, len(classes))
	for k, label := range classes {
		c.Classes[k] = float64(k)
		if level := slices.Index(response.Levels, label); level >= 0 {
			c.Classes[k] = float64(level)
		} else if v, err := strconv.ParseFloat(label, 64); err == nil && response.Levels == nil && math.Abs(v) <= math.MaxFloat64 {
			c.Classes[k] = v
		}
	}
	return nil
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
