package gaps

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// The random streams of one seed.
const (
	learnStream = 0x6a95 + iota
	chainStream
)

// Energy returns, for each row, minus the log likelihood of all that its covariates explain.
type Energy func(context.Context, *engine.Rows) ([]float64, error)

// Chain keeps the missing cells of a sample imputed. It goes on from the values
// that it left there: a chain restarted from the median would hardly leave it.
type Chain struct {
	model  Model
	sample *sample.Sample
	rows   []int   // those with a cell to impute
	lacks  [][]int // for each of them, its cells as indices into the model
	random *rand.Rand
}

// NewChain draws the missing cells of s given the other covariates alone.
func NewChain(m Model, s *sample.Sample, seed uint64) *Chain {
	c := &Chain{model: m, sample: s, random: rand.New(rand.NewPCG(seed, chainStream))}
	lacks := make([][]int, s.Len())
	for k, conditional := range m {
		for _, i := range s.Gaps[conditional.Variable] {
			lacks[i] = append(lacks[i], k)
		}
	}
	c.rows = slices.DeleteFunc(data.Indices(s.Len()), func(i int) bool { return lacks[i] == nil })
	c.lacks = data.Pick(lacks, c.rows)
	const sweeps = 3
	for range sweeps {
		for at, i := range c.rows {
			c.sweep(s.Rows.X.Row(i), c.lacks[at])
		}
	}
	return c
}

// Idle reports whether there is nothing to impute.
func (c *Chain) Idle() bool { return len(c.rows) == 0 }

// sweep is a Gibbs sweep over some cells of a row. Its random direction makes it
// reversible, so that the covariates' own law cancels from the acceptance ratio.
func (c *Chain) sweep(x []float32, cells []int) {
	order := slices.All(cells)
	if c.random.IntN(2) == 0 {
		order = slices.Backward(cells)
	}
	for _, k := range order {
		c.model[k].draw(x, c.random)
	}
}

// Advance makes some Metropolis–Hastings moves in every incomplete row.
func (c *Chain) Advance(ctx context.Context, energy Energy, moves int) error {
	x, proposed := c.sample.Rows.X, c.sample.Rows.Subset(c.rows)
	proposed.Weights = nil // a row's weight says nothing about its own cells
	current, err := energy(ctx, proposed)
	if err != nil {
		return err
	}
	for range moves {
		for at, cells := range c.lacks {
			c.sweep(proposed.X.Row(at), cells)
		}
		next, err := energy(ctx, proposed)
		if err != nil {
			return err
		}
		for at, i := range c.rows {
			if next[at]-current[at] < c.random.ExpFloat64() {
				copy(x.Row(i), proposed.X.Row(at))
				current[at] = next[at]
			} else {
				copy(proposed.X.Row(at), x.Row(i))
			}
		}
	}
	return nil
}

// Refit updates the model from the completed rows. The observed ones alone are
// a biased sample when the gaps depend on the treatment or the outcome.
func (c *Chain) Refit(ctx context.Context) error {
	rows := data.Spaced(c.sample.Len(), mostRows)
	for k := range c.model {
		if err := c.model[k].fit(ctx, c.sample.Rows, rows); err != nil {
			return err
		}
	}
	return nil
}
