package stonet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/spell"
)

// SetConfig controls Model.Sets. The zero value is valid.
type SetConfig struct {
	Level float64 // the share of new rows whose class to cover; 0 means 0.95

	// HeldOut holds rows that the model was not fitted to. With them the sets are
	// conformal, and cover as promised. Nil takes the model's probabilities on trust.
	HeldOut *Data
}

// Sets are prediction sets for a class: the labels that cannot be ruled out.
type Sets struct {
	Response string
	Level    float64
	Labels   [][]string // for each row, the likeliest first; nil for a row left out under DropMissing

	covered         []float64 // for each row 1 or 0, or NaN if its class or set is missing
	notes, warnings []string
}

// Sets returns a prediction set for each row of d. With held-out rows it holds the
// classes whose probability passes a conformal bound (Sadinle, Lei and Wasserman,
// 2019), and otherwise the fewest whose probabilities add up to the level. The
// likeliest class is always in, so where that alone is right often enough the sets
// cover more than their level. Coverage is on average, not for each class.
func (m *Model) Sets(ctx context.Context, d *Data, cfg SetConfig) (*Sets, error) {
	level := cmp.Or(cfg.Level, 0.95)
	if err := checkLevel(level); err != nil {
		return nil, err
	}
	p, err := m.Predict(ctx, d)
	if err != nil {
		return nil, err
	}
	o := p.open()
	if !o.Class() {
		return nil, errors.New("stonet: the response is a number, and sets are for classes; use Intervals")
	}
	s := &Sets{Response: o.Response().Name, Level: level, notes: o.Notes, warnings: slices.Clone(o.Warnings)}
	admits := func(_, before float64) bool { return before < level }
	if cfg.HeldOut == nil {
		s.notes = append(slices.Clone(s.notes), "These sets rest on the model's own probabilities. For a guarantee, give SetConfig.HeldOut.")
	} else {
		bound, err := s.calibrate(ctx, m, cfg.HeldOut)
		if err != nil {
			return nil, err
		}
		admits = func(probability, _ float64) bool { return -probability <= bound }
	}
	s.fill(p, admits)
	return s, nil
}

// calibrate returns the conformal bound on minus the probability of the true class.
func (s *Sets) calibrate(ctx context.Context, m *Model, heldOut *Data) (float64, error) {
	p, err := m.Predict(ctx, heldOut)
	held := p.open()
	rows := held.Scored()
	if err == nil && len(rows) == 0 {
		err = errNotScored
	}
	if err != nil {
		return 0, fmt.Errorf("%w (in SetConfig.HeldOut)", err)
	}
	scores, absent := make([]float64, len(rows)), p.Classes()
	for k, i := range rows {
		if class := int(held.Actual()[i]); class != data.UnknownClass {
			scores[k], absent[class] = -held.Columns[class][i], ""
		}
	}
	if absent = slices.DeleteFunc(absent, func(label string) bool { return label == "" }); len(absent) > 0 {
		s.warnings = append(s.warnings, "The held-out rows have no case of "+spell.List(absent)+", so nothing is promised there. Hold out rows of every class.")
	}
	slices.Sort(scores)
	bound := conformalBound(scores, s.Level)
	if math.IsInf(bound, 0) {
		s.warnings = append(s.warnings, tooFewRows(len(scores), s.Level))
	}
	return bound, nil
}

// fill takes each row's classes in falling order while admits, given the class's
// probability and the sum of those before it.
func (s *Sets) fill(p *Prediction, admits func(probability, before float64) bool) {
	o := p.open()
	classes, probabilities, observed := p.Classes(), p.Probabilities(), o.Actual()
	s.Labels, s.covered = make([][]string, o.Len()), slices.Repeat([]float64{math.NaN()}, o.Len())
	for i := range s.Labels {
		row, order := probabilities.RawRowView(i), data.Indices(len(classes))
		if math.IsNaN(row[0]) {
			continue
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(row[b], row[a]) })
		size, before := 1, row[order[0]]
		for ; size < len(order) && admits(row[order[size]], before); size++ {
			before += row[order[size]]
		}
		s.Labels[i] = data.Pick(classes, order[:size])
		if observed != nil && !math.IsNaN(observed[i]) {
			if s.covered[i] = 0; slices.Contains(order[:size], int(observed[i])) {
				s.covered[i] = 1
			}
		}
	}
}

// Coverage counts the rows whose class is in its set.
func (s *Sets) Coverage() (Coverage, error) {
	var c Coverage
	for i := 0; s != nil && i < min(len(s.covered), len(s.Labels)); i++ {
		if !math.IsNaN(s.covered[i]) {
			c = Coverage{Level: s.Level, Rows: c.Rows + 1, Share: c.Share + s.covered[i], MeanWidth: c.MeanWidth + float64(len(s.Labels[i]))}
		}
	}
	if c.Rows == 0 {
		return Coverage{}, errors.New("stonet: coverage needs the observed class, and these rows have none; use rows with the response, such as a test set")
	}
	return c.averaged(), nil
}

// Summary tabulates the sets, with their coverage if the class was observed.
func (s *Sets) Summary() Summary {
	if s == nil {
		return Summary{}
	}
	labels, size := Column{Name: "set", Text: []string{}}, Column{Name: "size"}
	for _, set := range s.Labels {
		labels.Text, size.Numbers = append(labels.Text, strings.Join(set, ", ")), append(size.Numbers, float64(len(set)))
	}
	summary := Summary{
		Title: number.Percent(s.Level) + " prediction sets for " + s.Response, Facts: []Fact{{"Rows", strconv.Itoa(len(s.Labels))}},
		Table: []Column{labels, size}, Notes: slices.Clone(s.notes), Warnings: slices.Clone(s.warnings),
	}
	if c, err := s.Coverage(); err == nil {
		summary.Facts = append(summary.Facts, c.Summary().Facts[0], Fact{"Mean size", number.Format(c.MeanWidth)})
	}
	return summary
}

func (s *Sets) String() string { return s.Summary().String() }
