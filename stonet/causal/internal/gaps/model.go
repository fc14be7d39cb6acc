// Package gaps treats missing covariates as latent variables. A graphical model
// says what each is likely to be given the other covariates, and a
// Metropolis–Hastings chain also weighs what the treatment and the outcome say.
package gaps

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// Model holds the law of each incomplete variable given the others.
type Model []Conditional

// Conditional is the regression of one variable on its neighbors. It is normal
// for a number, and otherwise gives the chance of each state. Files of effects
// store its fields.
type Conditional struct {
	Variable  int         `json:"variable"`
	Column    int         `json:"column"`    // the first that codes it
	Neighbors []int       `json:"neighbors"` // coded columns
	Weights   [][]float64 `json:"weights"`   // for each of its coded columns, on the neighbors and then 1

	// States holds the coded columns of each level of a category, or each value of
	// a number that has two. It is empty for other numbers, which have an SD.
	States [][]float32 `json:"states,omitempty"`
	SD     float64     `json:"sd,omitempty"`
}

// newConditional describes a variable by the values that it takes in the given rows.
func newConditional(s *sample.Sample, variable int, observed []int) Conditional {
	first, end := s.Span(variable)
	c := Conditional{Variable: variable, Column: first, Weights: make([][]float64, end-first)}
	category := s.Coding.Inputs[variable].Levels != nil
	for _, i := range observed {
		cell := s.Rows.X.Row(i)[first:end]
		if (category || len(c.States) <= 2) && !slices.ContainsFunc(c.States, func(state []float32) bool { return slices.Equal(state, cell) }) {
			c.States = append(c.States, slices.Clone(cell))
		}
	}
	if !category && len(c.States) > 2 {
		c.States = nil
	}
	return c
}

// fit regresses the variable on its neighbors in the given rows.
func (c *Conditional) fit(ctx context.Context, r *engine.Rows, rows []int) error {
	weights := weightsOf(r, rows)
	design := convex.NewDesign(len(rows), columns(r, rows, c.Neighbors), weights)
	for k := range c.Weights {
		y, w := columns(r, rows, []int{c.Column + k})[0], make([]float64, len(c.Neighbors))
		b, _, err := design.Lasso(ctx, y, w, convex.Penalty{Ridge: 1 / float64(len(rows))}, convex.Stop{Tolerance: 1e-6, Iterations: 100})
		if err != nil {
			return err
		}
		c.Weights[k] = append(w, b)
	}
	if c.States != nil {
		return nil
	}
	squares := make([]float64, len(rows))
	for k, i := range rows {
		miss := float64(r.X.Row(i)[c.Column]) - c.mean(r.X.Row(i), 0)
		squares[k] = miss * miss
	}
	if weights != nil {
		floats.Mul(squares, weights)
	}
	const leastSD = 0.15 // or two copies of a variable that are missing together would hold each other still
	c.SD = max(math.Sqrt(floats.Sum(squares)/float64(max(len(rows)-len(c.Neighbors)-1, 1))), leastSD)
	return nil
}

// mean returns that of the variable's k-th coded column, given a row.
func (c *Conditional) mean(x []float32, k int) float64 {
	w := c.Weights[k]
	mean := w[len(c.Neighbors)]
	for a, column := range c.Neighbors {
		mean += w[a] * float64(x[column])
	}
	return mean
}

// expect puts the variable's mean into a row.
func (c *Conditional) expect(x []float32) {
	for k := range c.Weights {
		x[c.Column+k] = float32(c.mean(x, k))
	}
}

// draw puts a random value of the variable into a row.
func (c *Conditional) draw(x []float32, random *rand.Rand) {
	if c.States == nil {
		x[c.Column] = float32(c.mean(x, 0) + c.SD*random.NormFloat64())
		return
	}
	chosen, total := 0, 0.0
	for state := range c.States {
		chance := c.chance(x, state)
		if total += chance; total*random.Float64() < chance {
			chosen = state
		}
	}
	copy(x[c.Column:], c.States[chosen])
}

// chance is proportional to the probability of a state. That is how far the mean
// has come toward it from another state, along the column where it stands out.
func (c *Conditional) chance(x []float32, state int) float64 {
	const unlikely = 0.01 // a linear probability can fall below 0, and no state may be ruled out
	own, other := c.States[state], c.States[(state+1)%len(c.States)]
	k := 0
	for k < len(own)-1 && own[k] <= other[k] {
		k++
	}
	if own[k] == other[k] {
		return 1
	}
	return max((c.mean(x, k)-float64(other[k]))/float64(own[k]-other[k]), unlikely/float64(len(c.States)))
}

// Variables lists those that m describes, as indices into the coding's inputs.
func (m Model) Variables() []int {
	variables := make([]int, len(m))
	for k, c := range m {
		variables[k] = c.Variable
	}
	return variables
}

// Expect fills the missing cells of s with their means given the other
// covariates, without a look at the treatment or the outcome.
func (m Model) Expect(s *sample.Sample) {
	const sweeps = 10 // a row may lack neighbors too
	for range sweeps {
		for _, c := range m {
			for _, i := range s.Gaps[c.Variable] {
				c.expect(s.Rows.X.Row(i))
			}
		}
	}
}

// Check reports whether a model read from a file fits the design.
func (m Model) Check(d sample.Design) error {
	bad, width := errors.New("the model of the missing covariates does not match the coding"), data.Width(d.Coding.Inputs)
	for _, c := range m {
		if c.Variable < 0 || c.Variable >= len(d.Coding.Inputs) {
			return bad
		}
		first, end := d.Span(c.Variable)
		if c.Column != first || len(c.Weights) != end-first || c.States != nil && len(c.States) == 0 ||
			slices.ContainsFunc(c.Neighbors, func(k int) bool { return k < 0 || k >= width }) ||
			slices.ContainsFunc(c.Weights, func(w []float64) bool { return len(w) != len(c.Neighbors)+1 }) ||
			slices.ContainsFunc(c.States, func(state []float32) bool { return len(state) != end-first }) {
			return bad
		}
	}
	return nil
}

func columns(r *engine.Rows, rows, which []int) [][]float64 {
	picked := make([][]float64, len(which))
	for k := range picked {
		picked[k] = make([]float64, len(rows))
	}
	for at, i := range rows {
		x := r.X.Row(i)
		for k, column := range which {
			picked[k][at] = float64(x[column])
		}
	}
	return picked
}

// weightsOf returns the weights of some rows with mean 1, or nil.
func weightsOf(r *engine.Rows, rows []int) []float64 {
	if r.Weights == nil {
		return nil
	}
	weights := data.Pick(r.Weights, rows)
	floats.Scale(float64(len(rows))/floats.Sum(weights), weights)
	return weights
}
