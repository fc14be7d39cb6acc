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
func (s *sample) findClasses(response data.Column, logits []data.Column) ([]string, error) {
	given := s.cfg.Classes
	switch {
	case given == nil && logits == nil:
		return slices.Clone(labelsOf(response)), nil
	case given == nil:
		return s.matchLogits(response, data.Names(logits))
	case len(given) < 2 || !distinct(given):
		return nil, fmt.Errorf("the Classes setting is %s; list two classes or more, each once", spell.List(given))
	case logits != nil && len(given) != max(len(logits), 2):
		return nil, fmt.Errorf("there are %d Classes for %s; give one for each", len(given), number.Count(len(logits), "logit"))
	}
	return slices.Clone(given), nil
}

// arrayColumn matches the columns of an array, which are read as logits1, logits2, …
// while its classes count from 0.
var arrayColumn = regexp.MustCompile(`^(?i:logits?)\d+$`)

// matchLogits returns the class of each logit, from its name or else from its place.
func (s *sample) matchLogits(response data.Column, logits []string) ([]string, error) {
	labels := labelsOf(response)
	named := namedClasses(logits, labels)
	places, counted := placesOf(named)
	numbered := make([]string, len(places))
	for k, place := range places {
		numbered[k] = strconv.Itoa(place)
	}
	byName := distinct(named) && (subset(labels, named) || subset(named, labels))
	switch {
	case subset(labels, numbered) && (!byName || counted && arrayColumn.MatchString(logits[0])):
		return numbered, nil
	case byName:
		return named, nil
	case len(labels) == len(named) && (counted || !slices.ContainsFunc(named, func(name string) bool { return slices.Contains(labels, name) })):
		classes := data.Pick(labels, places)
		s.note("The classes were taken to be in the order %s. If the network has another, list it in Classes.", spell.List(classes))
		return classes, nil
	}
	return nil, fmt.Errorf("cannot tell which class of %q (%s) goes with which of the %s (%s); list the network's classes in Classes, or its logits in Logits",
		response.Name, spell.List(labels), number.Count(len(logits), "logit"), spell.List(logits))
}

// namedClasses returns what the logits' names say of their classes. A lone logit
// is the second of two, and its name, if that is a label, also tells the first.
func namedClasses(logits, labels []string) []string {
	var named []string
	for _, name := range logits {
		named = append(named, logitName.ReplaceAllString(name, ""))
	}
	if len(named) > 1 {
		return named
	}
	if at := slices.Index(labels, named[0]); at >= 0 && len(labels) == 2 {
		return []string{labels[1-at], labels[at]}
	}
	return make([]string, 2)
}

// placesOf ranks names that count from 0 or from 1, in whatever order they come:
// sorted as text, 10 stands before 2. Other names keep their places.
func placesOf(names []string) (places []int, counted bool) {
	for _, name := range names {
		n, err := strconv.Atoi(name)
		if err != nil {
			return data.Indices(len(names)), false
		}
		places = append(places, n)
	}
	if slices.Min(places) == 1 {
		for k := range places {
			places[k]--
		}
	}
	if !slices.Equal(slices.Sorted(slices.Values(places)), data.Indices(len(names))) {
		return data.Indices(len(names)), false
	}
	return places, true
}

func distinct(labels []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(labels)))) == len(labels)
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
	levels := slices.Clone(response.Levels)
	for k, label := range classes {
		if levels != nil && !slices.Contains(levels, label) {
			levels = append(levels, label) // so that it shares no other class's number
		}
		c.Classes[k] = float64(k)
		if level := slices.Index(levels, label); level >= 0 {
			c.Classes[k] = float64(level)
		} else if v, err := strconv.ParseFloat(label, 64); err == nil && math.Abs(v) <= math.MaxFloat64 {
			c.Classes[k] = v
		}
	}
	return nil
}
