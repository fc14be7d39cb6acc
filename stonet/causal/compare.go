package causal

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// Compare sets estimates side by side, as a table or for viz.Forest. Each is named
// by its method and by whatever else sets it apart; assign to Names to change
// that. All intervals are at the level of the first.
//
// Estimates from the same rows err together, so two whose intervals overlap may
// still differ by more than chance.
func Compare(effects ...*Effect) (*Contrasts, error) {
	if len(effects) == 0 {
		return nil, wrap(errors.New("there is nothing to compare; give the results of ATE"))
	}
	var records []*record
	for k, e := range effects {
		if e.fitted() == nil {
			return nil, wrap(fmt.Errorf("effect %d is not estimated; check the error of the call that should have made it", k+1))
		}
		records = append(records, e.fitted())
	}
	c := &Contrasts{Level: records[0].Config.Level, title: "Treatment effects", heading: "method"}
	if !varies(effects, (*Effect).Estimand) {
		c.title = "Effect of " + effects[0].Estimand()
	}
	var doubtful, bare []string // neither holds Names, which the caller may change
	for k, name := range distinctNames(records) {
		r := records[k]
		if c.add(name, len(r.Table.Y), r.headline()); len(r.Warnings) > 0 {
			doubtful = append(doubtful, strconv.Itoa(k+1))
		}
		if method := r.Config.Method.String(); r.Own != nil && r.Own.SE == nil && !slices.Contains(bare, method) {
			bare = append(bare, method)
		}
	}
	if bare != nil {
		c.warnings = append(c.warnings, fmt.Sprintf("No standard error is defined for %s. Take the interval from another method.", spell.List(bare)))
	}
	if doubtful != nil {
		c.warnings = append(c.warnings, fmt.Sprintf("Some estimates came with warnings (counted from the top: %s). Show each to read them.", strings.Join(doubtful, ", ")))
	}
	return c, nil
}

// traits are what may set an estimate apart from others.
var traits = []func(*record) string{
	func(r *record) string { return r.versus(sample.Treated) },
	func(r *record) string { return "on " + r.Design.Outcome() },
	func(r *record) string { return "over " + r.Config.Target.String() },
	(*record).judged,
	func(r *record) string { return "missing: " + r.Config.Missing.String() },
}

// distinctNames numbers the estimates that no trait tells apart.
func distinctNames(records []*record) []string {
	names := make([]string, len(records))
	for k, r := range records {
		names[k] = r.Config.Method.String()
	}
	for _, trait := range traits {
		if varies(records, trait) {
			for k, r := range records {
				names[k] += ", " + trait(r)
			}
		}
	}
	numbered, seen := slices.Clone(names), map[string]int{}
	for k, name := range names {
		if seen[name]++; seen[name] > 1 || slices.Contains(names[k+1:], name) {
			numbered[k] = fmt.Sprintf("%s (%d)", name, seen[name])
		}
	}
	return numbered
}

func varies[T any](items []T, trait func(T) string) bool {
	first := trait(items[0])
	return slices.ContainsFunc(items, func(item T) bool { return trait(item) != first })
}
