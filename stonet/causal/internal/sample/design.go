// Package sample turns a table with a treatment into the coded rows that the
// estimators of an effect work on.
package sample

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/spell"
)

// Design is what is learned about the columns from the training rows. Files of
// effects store its fields.
type Design struct {
	Coding *data.Coding `json:"coding"`
	Arms   Arms         `json:"arms"`
}

// Learn codes the training rows s. Either arm may be "", to have it guessed.
func Learn(ctx context.Context, s *data.Set, missing data.Policy, treated, control string) (*Sample, error) {
	if err := checkRoles(s, missing); err != nil {
		return nil, err
	}
	assigned := slices.DeleteFunc(data.Indices(s.Rows), func(i int) bool { return math.IsNaN(s.Treatment.Values[i]) })
	if len(assigned) == 0 {
		return nil, fmt.Errorf("the treatment %q is missing in every row; check the column", s.Treatment.Name)
	}
	known := s.Subset(assigned)
	known.Treatment = nil
	learned, err := data.Learn(ctx, known, missing, false)
	if err != nil {
		return nil, err
	}
	if classes := learned.Outputs[0].Levels; len(classes) > 2 {
		return nil, fmt.Errorf("the outcome %q has %d classes (%s), and an effect needs a number or two classes; merge them, or list it in Columns.Numeric",
			learned.Outputs[0].Name, len(classes), spell.List(classes))
	}
	if classes := learned.Outputs[0].Levels; classes != nil && s.Responses[0].Levels != nil {
		if at, _ := guessControl(classes); at == 1 { // the event comes second, though "no event" sorts after it
			slices.Reverse(classes)
		}
	}
	origin := data.Pick(assigned, learned.Kept)
	kept := s.Subset(origin)
	arms, doubtful, err := learnArms(kept.Treatment, treated, control)
	if err != nil {
		return nil, err
	}
	sample, err := Design{learned.Coding, arms}.Read(ctx, kept)
	if err != nil {
		return nil, err
	}
	sample.Origin, sample.Total, sample.Notes = origin, s.Rows, ownNotes(learned.Notes)
	if doubtful {
		sample.Notes = append(sample.Notes, fmt.Sprintf("The labels do not say which arm is the control, so %s = %s was taken. If it is another, name it in Config.Control.", arms.Name, arms.Labels[Control]))
	}
	if unassigned := s.Rows - len(assigned); unassigned > 0 {
		sample.Notes = append(sample.Notes, fmt.Sprintf("Dropped %s whose treatment is missing.", number.Count(unassigned, "row")))
	}
	return sample, nil
}

func checkRoles(s *data.Set, missing data.Policy) error {
	switch {
	case s.Rows == 0:
		return data.ErrNoRows
	case s.Treatment == nil:
		return errors.New("the data have no treatment; name its column in Columns.Treatment or DataConfig.Treatment")
	case len(s.Responses) > 1:
		return fmt.Errorf("the data have %d outcomes (%s); estimate the effect on one at a time", len(s.Responses), spell.List(data.Names(s.Responses)))
	case len(s.Predictors) == 0:
		return errors.New("the data have no covariate to adjust for; add at least one")
	case missing != data.Refuse:
		return nil
	}
	for _, c := range s.Columns() {
		if i := slices.IndexFunc(c.Values, math.IsNaN); i >= 0 {
			return fmt.Errorf("row %d, column %q: the value is missing (%d of the column's %d are); fill it in, or leave Missing out of the config", i+1, c.Name, c.Gaps(), s.Rows)
		}
	}
	return nil
}

// ownNotes leaves out what the coding says of filling cells, since they may be imputed.
func ownNotes(notes []string) []string {
	return slices.DeleteFunc(slices.Clone(notes), func(note string) bool { return strings.HasPrefix(note, "Missing cells were filled") })
}

// Check reports whether a design read from a file can be used.
func (d Design) Check() error {
	if err := d.Coding.Check(); err != nil {
		return err
	}
	if len(d.Arms.Labels) < 2 || len(d.Coding.Outputs) != 1 || len(d.Coding.Classes) > 2 {
		return errors.New("it does not have several arms and one outcome")
	}
	return nil
}

// Holds reports whether the given rows of s have these arms and outcomes, as far as s has their columns.
func (d Design) Holds(s *data.Set, rows, arms []int, y []float64) bool {
	same := func(v data.Variable, want func(k int) float64) bool {
		if s.Column(v.Name) == nil {
			return true
		}
		own := data.Set{Rows: len(rows), Predictors: []data.Column{*s.Column(v.Name)}}
		own.Predictors[0].Values = data.Pick(own.Predictors[0].Values, rows)
		values, err := cells(v, &own)
		return err == nil && slices.EqualFunc(data.Indices(len(rows)), values, func(k int, value float64) bool { return value == want(k) })
	}
	return same(d.Arms.variable(), func(k int) float64 { return float64(arms[k]) }) && same(d.Coding.Outputs[0], func(k int) float64 { return y[k] })
}

// Outcome names what the effect is on.
func (d Design) Outcome() string {
	v := d.Coding.Outputs[0]
	if d.Coding.Class() {
		return fmt.Sprintf("P(%s = %s)", v.Name, v.Levels[1])
	}
	return v.Name
}

// Columns names the coded covariates.
func (d Design) Columns() []string {
	var names []string
	for _, v := range d.Coding.Inputs {
		if v.Levels == nil {
			names = append(names, v.Name)
			continue
		}
		for _, level := range v.Levels[v.FirstLevel():] {
			names = append(names, v.Name+" = "+level)
		}
	}
	return names
}

// Names returns those of some variables, given as indices into Coding.Inputs.
func (d Design) Names(variables []int) []string {
	names := make([]string, len(variables))
	for k, j := range variables {
		names[k] = d.Coding.Inputs[j].Name
	}
	return names
}

// Span returns the coded columns of a variable, from first to before end.
func (d Design) Span(variable int) (first, end int) {
	first = data.Width(d.Coding.Inputs[:variable])
	return first, first + len(d.Coding.Inputs[variable].Center)
}
