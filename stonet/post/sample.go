package post

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/internal/version"
)

// sample is the calibration rows, coded, with the model that is being made of them.
type sample struct {
	*fitted
	cfg     Config
	set     *data.Set    // the rows that the policy for missing values left
	rows    *engine.Rows // standardized features, then the logits as they are
	classes []int        // of each row; nil for numbers
	task    *progress.Task
}

func newSample(ctx context.Context, set *data.Set, f form, cfg Config) (*sample, error) {
	policy := data.Policy(cfg.Missing.String())
	switch err := cmp.Or(ctx.Err(), policy.Check()); {
	case err != nil:
		return nil, err
	case set.Rows == 0:
		return nil, data.ErrNoRows
	case len(set.Responses) == 0:
		return nil, errors.New("the data have no response to calibrate on; name one in Columns.Response, or give y to NewData")
	}
	features, logits, err := divide(set, cfg.Logits)
	if err != nil {
		return nil, err
	}
	s := &sample{cfg: cfg, fitted: &fitted{Form: f, Build: version.Line() + ", " + vec.KernelSet() + " kernels", Temperature: 1}}
	used := *set
	if used.Class = set.Class || logits != nil || cfg.Classes != nil && len(set.Responses) == 1; !used.Class && cfg.Classes != nil {
		return nil, errors.New("several responses must all be numbers; leave out Classes")
	}
	if used.Predictors, err = s.choose(features, logits); err != nil {
		return nil, err
	}
	if used.Class {
		err = s.codeForClasses(ctx, &used, logits, policy)
	} else {
		err = s.learn(ctx, &used, policy)
	}
	if err != nil {
		return nil, err
	}
	return s, s.encode(ctx)
}

// choose returns the columns that the form reads.
func (s *sample) choose(features, logits []data.Column) ([]data.Column, error) {
	switch {
	case s.Form == direct && features == nil:
		s.note("There are no features, so the logits stand in for them.")
		return logits, nil
	case s.Form == direct:
		if logits != nil {
			s.note("The logits were left out, as in the published form. To keep the network's own labels, set ScaleLogits.")
		}
		return features, nil
	case logits == nil:
		return nil, errors.New(`this method needs a classifier's logits, and no column is taken for one; name them in Logits, or begin their names with "logit"`)
	case s.Form != scaled:
		features = nil
	}
	s.Logits = len(logits)
	return slices.Concat(features, logits), nil
}

func (s *sample) learn(ctx context.Context, set *data.Set, policy data.Policy) error {
	learned, err := data.Learn(ctx, set, policy, false)
	if err != nil {
		return err
	}
	s.Coding, s.set = learned.Coding, learned.Set
	for _, note := range learned.Notes {
		if note == trainingRows {
			s.Warnings = append(s.Warnings, note)
		} else {
			s.Notes = append(s.Notes, note)
		}
	}
	return nil
}

// codeForClasses takes the classes from the network, where data.Learn would take
// them from the rows.
func (s *sample) codeForClasses(ctx context.Context, set *data.Set, logits []data.Column, policy data.Policy) error {
	response := set.Responses[0]
	classes, err := s.findClasses(response, logits)
	if err != nil {
		return err
	}
	// Row numbers stand in for the classes, and tell which rows are left.
	numbered, numbers := *set, slices.Clone(response.Values)
	for i, v := range numbers {
		if !math.IsNaN(v) {
			numbers[i] = float64(i)
		}
	}
	numbered.Class, numbered.Responses = false, []data.Column{{Name: response.Name, Values: numbers}}
	// A logit may be constant, as the first of two often is, and is not set aside for that.
	names := data.Names(set.Predictors[len(set.Predictors)-s.Logits:])
	numbered.Predictors = slices.DeleteFunc(slices.Clone(set.Predictors), func(c data.Column) bool {
		return slices.Contains(names, c.Name) && slices.Min(c.Values) == slices.Max(c.Values)
	})
	if err := s.learn(ctx, &numbered, policy); err != nil {
		return err
	}
	if logits != nil {
		s.doubtLogits(response, logits, classes)
	}
	if s.set.Rows < set.Rows {
		var left []int
		for _, v := range s.set.Responses[0].Values {
			left = append(left, int(v))
		}
		set = set.Subset(left)
	}
	s.set, logits = set, set.Predictors[len(set.Predictors)-s.Logits:]
	s.Coding.Inputs = slices.DeleteFunc(s.Coding.Inputs, func(v data.Variable) bool { return slices.Contains(names, v.Name) })
	for _, c := range logits {
		v, err := rawVariable(c)
		if err != nil {
			return err
		}
		s.Coding.Inputs = append(s.Coding.Inputs, v)
	}
	if err := codeClasses(s.Coding, response, classes); err != nil {
		return err
	}
	return s.readClasses()
}

func (s *sample) readClasses() error {
	matched, err := s.Coding.Match(s.set)
	if err != nil {
		return err
	}
	response := s.Coding.Outputs[0]
	seen := make([]bool, len(response.Levels))
	for i, class := range matched.Observed[0] {
		if class == data.UnknownClass {
			return fmt.Errorf("the response %q has the class %q, which is not one of the network's (%s); leave those rows out, or correct Classes",
				response.Name, s.set.Responses[0].Label(i), spell.List(response.Levels))
		}
		seen[int(class)], s.classes = true, append(s.classes, int(class))
	}
	if absent := slices.DeleteFunc(data.Indices(len(seen)), func(k int) bool { return seen[k] }); len(absent) > 0 {
		s.warn("The calibration rows have no case of the class %s. The probabilities are kept, but nothing here supports them. Calibrate on rows of every class.",
			spell.List(data.Pick(response.Levels, absent)))
	}
	return nil
}

func (s *sample) encode(ctx context.Context) (err error) {
	const leastRows, fewRows = 10, 100
	if s.Rows = s.set.Rows; s.Rows < leastRows {
		return fmt.Errorf("there is too little to calibrate on: %s; give at least %d, and better %d", number.Count(s.Rows, "row"), leastRows, fewRows)
	} else if s.Rows < fewRows {
		s.warn("With %d rows the calibration is itself uncertain. Give %d or more.", s.Rows, fewRows)
	}
	// Scaling the logits takes a second copy of the coded rows, and the logits in float64.
	cells := float64(s.Rows) * float64(data.Width(s.Coding.Inputs)+data.Width(s.Coding.Outputs)+s.Logits)
	if err := memory.Check(8*cells, "calibrating on "+strconv.Itoa(s.Rows)+" rows"); err != nil {
		return fmt.Errorf("%w; give fewer rows", err)
	}
	s.rows, err = engine.NewRows(ctx, s.Coding, s.set)
	return err
}

func (s *sample) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}

func (s *sample) warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, fmt.Sprintf(format, args...))
}

func (s *sample) fact(name, value string) { s.Facts = append(s.Facts, fact{name, value}) }

func (s *sample) seal(err error) (*Model, error) {
	if err != nil {
		return nil, wrap(err)
	}
	return &Model{s.fitted}, nil
}
