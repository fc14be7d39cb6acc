package sample

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/number"
)

// Sample is rows of a table, coded by a Design.
type Sample struct {
	Design

	// Rows has the treatment in Side. A missing cell holds its median or
	// commonest level, until it is imputed.
	Rows *engine.Rows
	Gaps [][]int // for each variable, the rows that lack it, rising

	Origin []int     // each row's place in the user's table
	Total  int       // the rows of that table
	Arm    []int     // nil in rows to predict, as is Y
	Y      []float64 // in the user's units, or 0 and 1 for classes
	Groups []string  // nil if the rows are independent

	Notes, Warnings []string
}

// Read codes the rows of s that have an arm, an outcome and some weight.
func (d Design) Read(ctx context.Context, s *data.Set) (*Sample, error) {
	m, err := d.match(s)
	if err != nil {
		return nil, err
	}
	arms, err := cells(d.Arms.variable(), s)
	if err != nil {
		return nil, err
	}
	rows, err := m.Labelled()
	if err != nil {
		return nil, err
	}
	rows = slices.DeleteFunc(rows, func(i int) bool { return math.IsNaN(arms[i]) || s.Weights != nil && s.Weights[i] == 0 })
	if len(rows) == 0 {
		return nil, errors.New("no row has a treatment, an outcome and some weight; check those columns")
	}
	sample, err := d.code(ctx, m, rows)
	if err != nil {
		return nil, err
	}
	sample.Y, sample.Arm = data.Pick(m.Observed[0], rows), make([]int, len(rows))
	y := make([]float64, 1)
	for k, i := range rows {
		m.EncodeOutputs(y, i)
		sample.Arm[k], sample.Rows.Y.Row(k)[0] = int(arms[i]), narrow(y[0])
		d.Arms.Encode(sample.Rows.Side.Row(k), sample.Arm[k])
	}
	if s.Weights != nil {
		sample.Rows.Weights = data.Pick(s.Weights, rows)
		floats.Scale(float64(len(rows))/floats.Sum(sample.Rows.Weights), sample.Rows.Weights)
	}
	if s.Groups != nil {
		sample.Groups = data.Pick(s.Groups, rows)
	}
	return sample, nil
}

// ReadCovariates codes rows to predict, which need no arm or outcome.
func (d Design) ReadCovariates(ctx context.Context, s *data.Set) (*Sample, error) {
	m, err := d.match(s)
	if err != nil {
		return nil, err
	}
	return d.code(ctx, m, m.Usable)
}

func (d Design) match(s *data.Set) (*data.Matched, error) {
	if s.Rows == 0 {
		return nil, data.ErrNoRows
	}
	m, err := d.Coding.Match(s)
	if err == nil && len(m.Usable) < s.Rows {
		m.Warnings = m.Warnings[:len(m.Warnings)-1] // about predictions that are NaN; here the rows are left out
	}
	return m, err
}

func (d Design) code(ctx context.Context, m *data.Matched, rows []int) (*Sample, error) {
	n, x := len(rows), make([]float64, data.Width(d.Coding.Inputs))
	const bytesPerCell = 4 * 4 // float32, in a few copies
	if err := memory.Check(bytesPerCell*float64(n)*float64(len(x)), fmt.Sprintf("an effect from %d rows of %d coded covariates", n, len(x))); err != nil {
		return nil, fmt.Errorf("%w; use fewer rows or covariates", err)
	}
	s := &Sample{
		Design: d, Origin: rows, Total: m.Rows, Warnings: m.Warnings, Gaps: make([][]int, len(d.Coding.Inputs)),
		Rows: &engine.Rows{X: vec.NewMatrix(n, len(x)), Y: vec.NewMatrix(n, 1), Side: vec.NewMatrix(n, d.Arms.Units()), Class: d.Coding.Class()},
	}
	for k, i := range rows {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m.EncodeInputs(x, i)
		for column, v := range x {
			s.Rows.X.Row(k)[column] = narrow(v)
		}
	}
	for j := range s.Gaps {
		values := m.Input(j).Values
		for k, i := range rows {
			if math.IsNaN(values[i]) {
				s.Gaps[j] = append(s.Gaps[j], k)
			}
		}
	}
	if n < m.Rows {
		s.Notes = []string{fmt.Sprintf("Left out %d of %s, for missing cells or a weight of zero.", m.Rows-n, number.Count(m.Rows, "row"))}
	}
	return s, nil
}

// narrow bounds a standardized value, so that an absurd cell in a new row cannot overflow float32.
func narrow(v float64) float32 {
	const most = 1e9
	return float32(max(-most, min(v, most)))
}

// Len returns the number of rows.
func (s *Sample) Len() int { return len(s.Origin) }

// Incomplete lists the variables that have missing cells.
func (s *Sample) Incomplete() []int {
	return slices.DeleteFunc(data.Indices(len(s.Gaps)), func(j int) bool { return len(s.Gaps[j]) == 0 })
}

// Squeezed lists the numbers whose middle nine tenths vary, but by a tiny share of their standard deviation.
func (s *Sample) Squeezed() (variables []int) {
	const mostRows, tiny = 1000, 0.2 // a normal variable has 3.3
	rows := data.Spaced(s.Len(), mostRows)
	values := make([]float32, len(rows))
	for column, j := range s.Coding.Owners() {
		for k, i := range rows {
			values[k] = s.Rows.X.Row(i)[column]
		}
		slices.Sort(values)
		if tail := len(values) / 20; values[len(values)-1-tail]-values[tail] < tiny && values[len(values)-1-tail] > values[tail] {
			variables = append(variables, j)
		}
	}
	return variables
}

// Subset returns a copy of the given rows, which must be rising.
func (s *Sample) Subset(rows []int) *Sample {
	sub := *s
	sub.Rows, sub.Origin, sub.Arm, sub.Y = s.Rows.Subset(rows), data.Pick(s.Origin, rows), data.Pick(s.Arm, rows), data.Pick(s.Y, rows)
	if s.Groups != nil {
		sub.Groups = data.Pick(s.Groups, rows)
	}
	sub.Gaps = make([][]int, len(s.Gaps))
	for j, gaps := range s.Gaps {
		for _, i := range gaps {
			if k, found := slices.BinarySearch(rows, i); found {
				sub.Gaps[j] = append(sub.Gaps[j], k)
			}
		}
	}
	return &sub
}

// Folds deals the rows to at most k folds, each with its share of every arm, and
// returns the rows in and out of each. Groups stay whole.
func (s *Sample) Folds(k int, seed uint64) (held, rest [][]int) {
	arms := data.Column{Values: make([]float64, s.Len()), Levels: s.Arms.Labels}
	for i, arm := range s.Arm {
		arms.Values[i] = float64(arm)
	}
	set := data.Set{Rows: s.Len(), Groups: s.Groups}
	for _, fold := range set.Folds(min(k, s.Len()), data.Partition{Strata: &arms, Seed: seed}) {
		if len(fold) > 0 {
			held, rest = append(held, fold), append(rest, set.Complement(fold))
		}
	}
	return held, rest
}

// Counts returns the number of rows in each arm.
func (s *Sample) Counts() []int {
	counts := make([]int, len(s.Arms.Labels))
	for _, arm := range s.Arm {
		counts[arm]++
	}
	return counts
}

// Require returns an error unless every arm has so many rows, in at least two groups if there are any.
func (s *Sample) Require(least int) error {
	rows, groups := s.Counts(), make([]int, len(s.Arms.Labels))
	type cell struct {
		arm   int
		group string
	}
	seen := map[cell]bool{}
	for i, arm := range s.Arm {
		if s.Groups != nil && !seen[cell{arm, s.Groups[i]}] {
			seen[cell{arm, s.Groups[i]}] = true
			groups[arm]++
		}
	}
	switch {
	case slices.Min(rows) < least:
		return fmt.Errorf("an arm is too small to estimate from: the rows are %s, and each arm needs at least %d; add rows, or merge or leave out the small arm", s.Arms.Describe(rows), least)
	case s.Groups != nil && slices.Min(groups) < 2:
		return fmt.Errorf("an arm lies within one group, so its effect cannot be told from the group's: the groups are %s; add groups, or leave them out", s.Arms.Describe(groups))
	}
	return nil
}
