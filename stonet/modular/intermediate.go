package modular

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/internal/spell"
)

// intermediate is how the columns of Z become the units of the latent layer:
// first the coded columns of Measured, then one for each of Unmeasured. Model
// files store its fields.
type intermediate struct {
	Measured   []data.Variable `json:"measured"`
	Unmeasured []string        `json:"unmeasured"` // empty or constant in training, so without a scale
}

// separate splits the predictors of s into X and Z.
func separate(s *data.Set, names []string) (x, z *data.Set, err error) {
	known, listed := data.Names(s.Predictors), map[string]bool{}
	predictors := setOf(known)
	for _, name := range names {
		switch {
		case listed[name]:
			return nil, nil, fmt.Errorf("%q is listed twice in Intermediate; list it once", name)
		case predictors[name]:
		case s.Column(name) != nil:
			return nil, nil, fmt.Errorf("%q in Intermediate is a response or the treatment; make it a predictor, or leave it out", name)
		default:
			return nil, nil, fmt.Errorf("there is no predictor %q for Intermediate; %s", name, spell.Hint(name, known))
		}
		listed[name] = true
	}
	if len(names) == len(known) {
		return nil, nil, errors.New("every predictor is in Intermediate, which leaves none for X; leave some out, or use stonet.Fit")
	}
	x, z = new(*s), new(*s)
	x.Predictors = slices.DeleteFunc(slices.Clone(s.Predictors), func(c data.Column) bool { return listed[c.Name] })
	z.Predictors = slices.DeleteFunc(slices.Clone(s.Predictors), func(c data.Column) bool { return !listed[c.Name] })
	return x, z, nil
}

func setOf(names []string) map[string]bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return set
}

// learnIntermediate codes the predictors of z, whose rows all have their response.
func learnIntermediate(ctx context.Context, z *data.Set) (intermediate, error) {
	var in intermediate
	if slices.ContainsFunc(z.Predictors, func(c data.Column) bool { return len(c.Distinct()) > 1 }) {
		learned, err := data.Learn(ctx, z, data.Impute, false)
		if err != nil {
			return in, fmt.Errorf("in Intermediate, %w", err)
		}
		in.Measured = learned.Inputs
	}
	measured := setOf(in.names())
	in.Unmeasured = slices.DeleteFunc(data.Names(z.Predictors), func(name string) bool { return measured[name] })
	return in, nil
}

func (in intermediate) names() []string {
	var names []string
	for _, v := range in.Measured {
		names = append(names, v.Name)
	}
	return append(names, in.Unmeasured...)
}

func (in intermediate) units() int { return data.Width(in.Measured) + len(in.Unmeasured) }

// owners returns, for each unit, its column's place in names.
func (in intermediate) owners() []int {
	owners := (&data.Coding{Inputs: in.Measured}).Owners()
	for j := range in.Unmeasured {
		owners = append(owners, len(in.Measured)+j)
	}
	return owners
}

// only returns the coding of the columns that own the given units.
func (in intermediate) only(units []int) intermediate {
	var kept intermediate
	for _, j := range slices.Compact(data.Pick(in.owners(), units)) {
		if j < len(in.Measured) {
			kept.Measured = append(kept.Measured, in.Measured[j])
		} else {
			kept.Unmeasured = append(kept.Unmeasured, in.Unmeasured[j-len(in.Measured)])
		}
	}
	return kept
}

// measurements are the cells of Z in some rows.
type measurements struct {
	*data.Matched
	absent []string // the columns that the rows lack altogether
}

// match lines s up with the coding. A column that s lacks counts as missing.
func (in intermediate) match(s *data.Set) (measurements, error) {
	var m measurements
	z, columns := &data.Set{Rows: s.Rows, Notes: s.Notes}, s.ByName()
	gaps := slices.Repeat([]float64{math.NaN()}, s.Rows)
	for _, v := range in.Measured {
		c := columns[v.Name]
		if c == nil {
			c, m.absent = &data.Column{Name: v.Name, Values: gaps}, append(m.absent, v.Name)
		}
		z.Predictors = append(z.Predictors, *c)
	}
	var err error
	m.Matched, err = (&data.Coding{Inputs: in.Measured, Missing: data.Impute}).Match(z)
	return m, err
}

// encode codes a row into z, which has a place for each unit. What is missing becomes NaN.
func (m measurements) encode(z []float64, row int) {
	m.EncodeInputs(z, row)
	for j, v := range m.Inputs {
		if math.IsNaN(m.Input(j).Values[row]) {
			forget(z[:len(v.Center)])
		}
		z = z[len(v.Center):]
	}
	forget(z)
}

func forget(z []float64) {
	for j := range z {
		z[j] = math.NaN()
	}
}

// side codes the given rows for the engine.
func (m measurements) side(rows []int, units int) vec.Matrix {
	const most = 1e9 // an absurd cell in a test row must not overflow float32
	side, z := vec.NewMatrix(len(rows), units), make([]float64, units)
	for i, row := range rows {
		m.encode(z, row)
		for j, v := range z {
			side.Row(i)[j] = float32(max(-most, min(v, most)))
		}
	}
	return side
}

// labelledRows codes the rows of s that have a response, and says where they stand in s.
func labelledRows(ctx context.Context, c *data.Coding, in intermediate, s *data.Set) (*engine.Rows, []int, error) {
	x, err := c.Match(s)
	if err != nil {
		return nil, nil, err
	}
	labelled, err := x.Labelled()
	if err != nil {
		return nil, nil, err
	}
	z, err := in.match(s)
	if err != nil {
		return nil, nil, err
	}
	rows, err := engine.NewRows(ctx, c, s)
	if err != nil {
		return nil, nil, err
	}
	rows.Side = z.side(labelled, in.units())
	return rows, labelled, nil
}

// screen returns the units of the count columns that are most clearly correlated
// with the response in r, or all units if count is 0.
func (in intermediate) screen(r *engine.Rows, count int) []int {
	owners := in.owners()
	evidence := make([]float64, len(in.Measured)+len(in.Unmeasured))
	if count == 0 || count >= len(evidence) {
		return data.Indices(len(owners))
	}
	for unit, j := range owners {
		evidence[j] = max(evidence[j], association(r, unit))
	}
	ranked := data.Indices(len(evidence))
	slices.SortStableFunc(ranked, func(a, b int) int { return cmp.Compare(evidence[b], evidence[a]) })
	return slices.DeleteFunc(data.Indices(len(owners)), func(unit int) bool { return !slices.Contains(ranked[:count], owners[unit]) })
}

// association is the score statistic (m − 1)r² of a unit's m measurements, summed
// over the outputs. Unlike r², it does not favor a column with few cells.
func association(r *engine.Rows, unit int) float64 {
	rows := slices.DeleteFunc(data.Indices(r.Len()), func(i int) bool { return isGap(r.Side.Row(i)[unit]) })
	if len(rows) < 2 {
		return 0
	}
	var weights []float64
	if r.Weights != nil {
		weights = data.Pick(r.Weights, rows)
	}
	z, y, sum := make([]float64, len(rows)), make([]float64, len(rows)), 0.0
	for k := range r.Y.Cols {
		for at, i := range rows {
			z[at], y[at] = float64(r.Side.Row(i)[unit]), float64(r.Y.Row(i)[k])
		}
		if c := stat.Correlation(z, y, weights); math.Abs(c) < 2 { // not so where either is constant
			sum += c * c
		}
	}
	return float64(len(rows)-1) * sum
}

func isGap(v float32) bool { return math.IsNaN(float64(v)) }

// measuring returns r with only the given columns of Side.
func measuring(r *engine.Rows, units []int) *engine.Rows {
	narrowed := *r
	narrowed.Side = vec.NewMatrix(r.Len(), len(units))
	for i := range r.Len() {
		copy(narrowed.Side.Row(i), data.Pick(r.Side.Row(i), units))
	}
	return &narrowed
}
