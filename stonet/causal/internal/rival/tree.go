package rival

import (
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
)

// bins is the most values that trees tell apart in a column: one for each bit of a word.
const bins = 64

// binned holds the columns of a table, cut at their quantiles.
type binned struct {
	codes [][]uint8
	cuts  [][]float64 // bin b holds the values up to cuts[b]; the last has no cut
}

func (r regression) bin(ctx context.Context) (*binned, error) {
	const mostRows = 4096 // enough to place the cuts
	rows, columns := r.x.Dims()
	b, sample := &binned{make([][]uint8, columns), make([][]float64, columns)}, data.Spaced(rows, mostRows)
	return b, parallel.For(ctx, r.Workers, columns, func(_ context.Context, _, j int) error {
		column := mat.Col(nil, j, r.x)
		b.cuts[j], b.codes[j] = cutPoints(data.Pick(column, sample)), make([]uint8, rows)
		for i, v := range column {
			b.codes[j][i] = uint8(sort.SearchFloat64s(b.cuts[j], v))
		}
		return nil
	})
}

// cutPoints cuts between all distinct values, or near the quantiles if those are too many.
func cutPoints(values []float64) (cuts []float64) {
	slices.Sort(values)
	few, lastBin := len(slices.Compact(slices.Clone(values))) <= bins, 0
	for i := 1; i < len(values); i++ {
		if bin := i * bins / len(values); values[i] > values[i-1] && (few || bin > lastBin) {
			cuts, lastBin = append(cuts, (values[i-1]+values[i])/2), bin
		}
	}
	return cuts
}

// tree is a regression tree, with its root first.
type tree []node

type node struct {
	value  float64 // a leaf's prediction, or the largest value that goes left
	column int32
	left   int32 // 0 for a leaf; the right child follows the left
	bin    uint8 // the last that goes left
}

func (t tree) predict(x []float64) float64 {
	n := &t[0]
	for n.left != 0 {
		next := n.left
		if x[n.column] > n.value {
			next++
		}
		n = &t[next]
	}
	return n.value
}

// predictBinned is predict for row i of the table that t was grown on.
func (t tree) predictBinned(b *binned, i int) float64 {
	n := &t[0]
	for n.left != 0 {
		next := n.left
		if b.codes[n.column][i] > n.bin {
			next++
		}
		n = &t[next]
	}
	return n.value
}

// shape limits a tree.
type shape struct {
	depth, leaf int   // the most levels, and the fewest rows in a leaf
	columns     []int // that it may split on
	tries       int   // how many of them each node tries
	favored     int   // the first so many are always among those; the others are drawn
}

// grower grows least squares trees from histograms.
type grower struct {
	*binned
	shape
	random    *rand.Rand
	target    []float64
	leafValue func(rows []int, sum float64) float64 // given the sum of the targets

	gains   []float64 // the fall in squared error that each column has brought
	picked  []float64
	scratch []int
}

func (b *binned) newGrower(s shape, target []float64, seed, stream uint64) *grower {
	const treeStream = 0x7472656573 << 24 // apart from the draws of the folds and of simulations
	s.columns = slices.Clone(s.columns)
	return &grower{
		binned: b, shape: s, target: target, random: rand.New(rand.NewPCG(seed, treeStream+stream)), gains: make([]float64, len(b.codes)),
		leafValue: func(rows []int, sum float64) float64 { return sum / float64(len(rows)) },
	}
}

// halve deals rows at random to two halves, each in its order, which keeps reads close together.
func (g *grower) halve(rows []int) (in, out []int) {
	wanted := (len(rows) + 1) / 2
	in, out = make([]int, 0, wanted), make([]int, 0, wanted)
	for k, i := range rows {
		if g.random.IntN(len(rows)-k) < wanted-len(in) {
			in = append(in, i)
		} else {
			out = append(out, i)
		}
	}
	return in, out
}

// grow reorders rows. If ctx is canceled, it returns a stunted tree.
func (g *grower) grow(ctx context.Context, rows []int) tree {
	t := make(tree, 1)
	var build func(at int, rows []int, depth int)
	build = func(at int, rows []int, depth int) {
		sum := 0.0
		g.picked = g.picked[:0]
		for _, i := range rows {
			g.picked, sum = append(g.picked, g.target[i]), sum+g.target[i]
		}
		var s split
		if depth < g.depth && len(rows) >= 2*g.leaf && ctx.Err() == nil {
			s = g.bestSplit(rows, sum/float64(len(rows)))
		}
		if s.gain == 0 {
			t[at].value = g.leafValue(rows, sum)
			return
		}
		g.gains[s.column] += s.gain
		left, size := len(t), g.partition(rows, s)
		t[at] = node{g.cuts[s.column][s.bin], int32(s.column), int32(left), uint8(s.bin)}
		t = append(t, node{}, node{})
		build(left, rows[:size], depth+1)
		build(left+1, rows[size:], depth+1)
	}
	build(0, rows, 0)
	return t
}

type split struct {
	column, bin int
	gain        float64
}

// bestSplit needs the rows' targets in g.picked. It visits only the bins that hold
// a row, so that the many small nodes of a deep tree cost little.
func (g *grower) bestSplit(rows []int, mean float64) (best split) {
	picked, n := g.picked[:len(rows)], float64(len(rows))
	if !slices.ContainsFunc(picked, func(v float64) bool { return v != picked[0] }) {
		return best
	}
	var sums [bins]float64
	var counts [bins]int
	for try := range min(g.tries, len(g.columns)) {
		if try >= g.favored {
			k := try + g.random.IntN(len(g.columns)-try)
			g.columns[try], g.columns[k] = g.columns[k], g.columns[try]
		}
		codes, filled := g.codes[g.columns[try]], uint64(0)
		for k, i := range rows {
			bin := codes[i] % bins
			sums[bin] += picked[k]
			counts[bin]++
			filled |= 1 << bin
		}
		for sum, count := 0.0, 0; filled != 0; {
			bin := bits.TrailingZeros64(filled) % bins
			filled &= filled - 1
			sum, count = sum+sums[bin], count+counts[bin]
			sums[bin], counts[bin] = 0, 0
			excess, spread := sum-float64(count)*mean, float64(count*(len(rows)-count))
			if excess*excess*n > best.gain*spread && min(count, len(rows)-count) >= g.leaf {
				// The cut goes halfway through the empty bins.
				best = split{g.columns[try], (bin + bits.TrailingZeros64(filled) - 1) / 2, excess * excess * n / spread}
			}
		}
	}
	return best
}

// partition moves the rows that go left to the front, and counts them.
func (g *grower) partition(rows []int, s split) (left int) {
	g.scratch = g.scratch[:0]
	for _, i := range rows {
		if int(g.codes[s.column][i]) <= s.bin {
			rows[left] = i
			left++
		} else {
			g.scratch = append(g.scratch, i)
		}
	}
	copy(rows[left:], g.scratch)
	return left
}
