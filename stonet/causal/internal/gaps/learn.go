package gaps

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// mostRows bounds the rows that the model of the covariates is fitted to.
const mostRows = 4096

// Learn finds the neighbors of the given variables and regresses each on them,
// where it is observed. It overwrites the missing cells of s.
func Learn(ctx context.Context, s *sample.Sample, variables []int, seed uint64) (Model, error) {
	if len(variables) == 0 {
		return nil, nil
	}
	rows, width := data.Spaced(s.Len(), mostRows), s.Rows.X.Cols
	if err := memory.Check(8*float64(width)*float64(len(rows)+min(width, len(variables)*(mostNeighbors+1))), fmt.Sprintf("imputing %d covariates", len(variables))); err != nil {
		return nil, fmt.Errorf("%w; set Missing to FillMissing", err)
	}
	var m Model
	var observed [][]int
	random, all := rand.New(rand.NewPCG(seed, learnStream)), data.Set{Rows: s.Len()}
	for _, j := range variables {
		seen := all.Complement(s.Gaps[j])
		if len(seen) == 0 { // only in a fold; the cells keep their filling
			continue
		}
		// A common filling would make neighbors of any variables that go missing together.
		first, end := s.Span(j)
		for _, i := range s.Gaps[j] {
			copy(s.Rows.X.Row(i)[first:end], s.Rows.X.Row(seen[random.IntN(len(seen))])[first:end])
		}
		m, observed = append(m, newConditional(s, j, seen)), append(observed, data.Pick(seen, data.Spaced(len(seen), mostRows)))
	}
	g := graph{design: convex.NewDesign(len(rows), columns(s.Rows, rows, data.Indices(width)), weightsOf(s.Rows, rows)), rows: len(rows)}
	for k := range m {
		m[k].Neighbors = g.neighbors(ctx, m[k].Column, len(m[k].Weights), min(mostNeighbors, len(observed[k])/10))
		if err := m[k].fit(ctx, s.Rows, observed[k]); err != nil {
			return nil, err
		}
	}
	return m, nil
}

const mostNeighbors = 20

// graph finds neighbors from the covariances of standardized columns.
type graph struct {
	design *convex.Design
	rows   int
}

// neighbors chooses columns that predict count columns from first on, by forward
// selection while the extended BIC of one of those falls.
func (g graph) neighbors(ctx context.Context, first, count, most int) []int {
	// What is left of each column's covariances and variance, given those chosen.
	left := make([][]float64, count)
	for k := range left {
		left[k] = slices.Clone(g.design.Covariance(first + k))
	}
	variance := slices.Clone(g.design.Variances())
	price := (math.Log(float64(g.rows)) + math.Log(float64(len(variance)))) / float64(g.rows)
	var chosen []int
	var basis [][]float64
	for len(chosen) < most && ctx.Err() == nil {
		best, share := bestColumn(left, variance, first)
		if share <= price {
			break
		}
		direction := slices.Clone(g.design.Covariance(best))
		for _, earlier := range basis {
			floats.AddScaled(direction, -earlier[best], earlier)
		}
		floats.Scale(1/math.Sqrt(variance[best]), direction)
		for k := range left {
			floats.AddScaled(left[k], -direction[first+k], direction)
		}
		for column, d := range direction {
			variance[column] -= d * d
		}
		chosen, basis = append(chosen, best), append(basis, direction)
	}
	slices.Sort(chosen)
	return chosen
}

// bestColumn returns the column that explains the largest share of what is left of a target.
func bestColumn(left [][]float64, variance []float64, first int) (best int, share float64) {
	const spent = 1e-6
	for k, covariances := range left {
		for column, c := range covariances {
			if own := column >= first && column < first+len(left); own || min(variance[column], variance[first+k]) < spent {
				continue
			}
			if gain := c * c / (variance[column] * variance[first+k]); gain > share {
				best, share = column, gain
			}
		}
	}
	return best, share
}
