package rival

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
)

// forest is a random forest (Breiman, 2001) in which each tree sees half of the rows.
type forest struct {
	trees    []tree
	outOfBag []float64 // for each training row, the mean of the trees that did not see it
	gains    []float64 // of each column
}

func (f *forest) predict(x []float64) float64 { return sumOf(f.trees, x) / float64(len(f.trees)) }

// tunedForest lets small forests compete out of bag, and grows the winner in full.
// They differ in the size of their leaves, and in whether they keep to the columns
// that gained more than the average, which helps when most columns are noise.
func (r regression) tunedForest(ctx context.Context) (*forest, error) {
	const pilotTrees, trees = 16, 100
	table, err := r.bin(ctx)
	if err != nil {
		return nil, err
	}
	all := data.Indices(len(table.codes))
	best := bushy(min(5, max(len(r.y)/20, 1)), all)
	first, err := r.growForest(ctx, table, best, pilotTrees)
	if err != nil {
		return nil, err
	}
	least, average := floats.Distance(r.y, first.outOfBag, 2), stat.Mean(first.gains, nil)
	useful := slices.DeleteFunc(slices.Clone(all), func(j int) bool { return first.gains[j] < average })
	for _, s := range []shape{bushy(25, all), bushy(2, useful), bushy(5, useful), bushy(25, useful)} {
		f, err := r.growForest(ctx, table, s, pilotTrees)
		if err != nil {
			return nil, err
		}
		if miss := floats.Distance(r.y, f.outOfBag, 2); miss < least {
			best, least = s, miss
		}
	}
	return r.growForest(ctx, table, best, trees)
}

func (r regression) growForest(ctx context.Context, table *binned, s shape, trees int) (*forest, error) {
	const batch = 8 // trees whose predictions are held at once, to be added up in a fixed order
	f := &forest{trees: make([]tree, trees), outOfBag: make([]float64, len(r.y)), gains: make([]float64, len(table.codes))}
	rows, votes := data.Indices(len(r.y)), make([]float64, len(r.y))
	for numbers := range slices.Chunk(data.Indices(trees), batch) {
		var unseen [batch][]int
		var predicted, gains [batch][]float64
		err := parallel.For(ctx, r.Workers, len(numbers), func(ctx context.Context, _, k int) error {
			g := table.newGrower(s, r.y, r.Seed, uint64(numbers[k]))
			in, out := g.halve(rows)
			t := g.grow(ctx, in)
			for _, i := range out {
				predicted[k] = append(predicted[k], t.predictBinned(table, i))
			}
			f.trees[numbers[k]], unseen[k], gains[k] = t, out, g.gains
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
		for k := range numbers {
			floats.Add(f.gains, gains[k])
			for at, i := range unseen[k] {
				f.outOfBag[i], votes[i] = f.outOfBag[i]+predicted[k][at], votes[i]+1
			}
		}
	}
	for i, count := range votes {
		f.outOfBag[i] /= math.Max(count, 1)
	}
	return f, nil
}

// bushy is the shape of a forest's trees. Each node draws a third of the columns,
// as Breiman advises, but no fewer than the √p + 20 of grf.
func bushy(leaf int, columns []int) shape {
	p := len(columns)
	return shape{depth: 40, leaf: leaf, columns: columns, tries: max(p/3, int(math.Sqrt(float64(p)))+20)}
}
