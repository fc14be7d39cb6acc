// Package convex solves the penalized linear and logistic regressions that a
// StoNet is a chain of. Intercepts are never penalized.
package convex

import (
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/linalg"
	"github.com/stonotes/stonotes/internal/engine/parallel"
)

// Design holds the inputs that several regressions share. It is safe for
// concurrent use.
type Design struct {
	Workers int // the most threads that compute covariances; 0 means one. Set it before use.

	rows     int
	weights  []float64 // nil if all are 1
	ones     []float64
	columns  [][]float64 // centered
	means    []float64
	variance []float64

	// A Lasso needs the covariances of its active inputs only, so rows of the
	// matrix are computed when first used. A row never changes once it is there.
	covariance     [][]float64
	covarianceLock sync.Mutex

	factor     *normalEquations // the last that were solved
	factorLock sync.Mutex
}

// NewDesign takes over columns, each of the given length, and centers them.
// The rows' weights must have mean 1, or be nil.
func NewDesign(rows int, columns [][]float64, weights []float64) *Design {
	p := len(columns)
	d := &Design{
		rows: rows, weights: weights, ones: slices.Repeat([]float64{1}, rows), columns: columns,
		means: make([]float64, p), variance: make([]float64, p), covariance: make([][]float64, p),
	}
	for k, column := range columns {
		d.means[k] = d.mean(column)
		linalg.AddScaled(column, -d.means[k], d.ones)
		d.variance[k] = linalg.Dot(column, d.weighted(column)) / float64(rows)
	}
	return d
}

// Means returns the mean of each input. The caller must not change it.
func (d *Design) Means() []float64 { return d.means }

// Variances returns the variance of each input, with divisor n. The caller must not change it.
func (d *Design) Variances() []float64 { return d.variance }

// Covariance returns input k's covariance with each input, with divisor n. The
// caller must not change it.
func (d *Design) Covariance(k int) []float64 {
	_ = d.cover(context.Background(), []int{k}) // fails only if its context does
	return d.covariance[k]
}

// Cross returns the covariance of y with each input, with divisor n.
func (d *Design) Cross(y []float64) []float64 {
	cross := make([]float64, len(d.columns))
	linalg.AddDots([][]float64{cross}, [][]float64{d.weighted(y)}, d.columns)
	floats.Scale(1/float64(d.rows), cross)
	return cross
}

// batch is the number of vectors whose covariances are found in one pass over the inputs.
const batch = 48

// crosses returns Cross of at most a batch of vectors, for the given inputs.
func (d *Design) crosses(ctx context.Context, ys, inputs [][]float64) ([][]float64, error) {
	const mostWork = 1 << 25 // multiplications between looks at the context
	weighted, out := make([][]float64, len(ys)), newMatrix(len(ys), len(inputs))
	for i, y := range ys {
		weighted[i] = d.weighted(y)
	}
	width := 8 * (1 + mostWork/(8*batch)/max(d.rows, 1))
	fill := func(ctx context.Context, _, part int) error {
		from, to := part*width, min((part+1)*width, len(inputs))
		block := make([][]float64, len(ys))
		for i := range block {
			block[i] = out[i][from:to]
		}
		linalg.AddDots(block, weighted, inputs[from:to])
		for _, row := range block {
			floats.Scale(1/float64(d.rows), row)
		}
		return ctx.Err()
	}
	if len(inputs) <= width {
		return out, fill(ctx, 0, 0)
	}
	return out, parallel.For(ctx, d.Workers, (len(inputs)+width-1)/width, fill)
}

// Prepare computes all covariances now. That is faster than as they are needed,
// if a good share of them will be.
func (d *Design) Prepare(ctx context.Context) error {
	all := make([]int, len(d.columns))
	for k := range all {
		all[k] = k
	}
	return d.cover(ctx, all)
}

// cover makes sure that the given inputs have their rows of covariances.
func (d *Design) cover(ctx context.Context, inputs []int) error {
	d.covarianceLock.Lock()
	defer d.covarianceLock.Unlock()
	var missing []int
	for _, k := range inputs {
		if d.covariance[k] == nil {
			missing = append(missing, k)
		}
	}
	for group := range slices.Chunk(missing, batch) {
		if err := d.addRows(ctx, group); err != nil {
			return err
		}
	}
	return nil
}

// addRows copies from earlier rows what symmetry allows. With weights the two
// halves round differently, and the bits would depend on who asked first.
func (d *Design) addRows(ctx context.Context, group []int) error {
	var unknown []int
	for l, row := range d.covariance {
		if row == nil || d.weights != nil {
			unknown = append(unknown, l)
		}
	}
	found, err := d.crosses(ctx, pick(d.columns, group), pick(d.columns, unknown))
	if err != nil {
		return err
	}
	rows := newMatrix(len(group), len(d.columns))
	for l, earlier := range d.covariance {
		for i := 0; earlier != nil && i < len(group); i++ {
			rows[i][l] = earlier[group[i]]
		}
	}
	for i, k := range group {
		for j, l := range unknown {
			rows[i][l] = found[i][j]
		}
		d.covariance[k] = rows[i]
	}
	return nil
}

// Triangle returns the lower triangle of the covariance matrix, row by row.
func (d *Design) Triangle(ctx context.Context) ([]float64, error) {
	p := len(d.columns)
	lower := slices.Grow([]float64(nil), p*(p+1)/2)
	for first := 0; first < p; first += batch {
		end := min(first+batch, p)
		rows, err := d.crosses(ctx, d.columns[first:end], d.columns[:end])
		if err != nil {
			return nil, err
		}
		for i, row := range rows {
			lower = append(lower, row[:first+i+1]...)
		}
	}
	return lower, ctx.Err()
}

// rowWeights returns the weights even if all are 1.
func (d *Design) rowWeights() []float64 {
	if d.weights == nil {
		return d.ones
	}
	return d.weights
}

func (d *Design) mean(y []float64) float64 { return linalg.Dot(y, d.rowWeights()) / float64(d.rows) }

func (d *Design) weighted(y []float64) []float64 {
	if d.weights == nil {
		return y
	}
	return linalg.MulTo(make([]float64, len(y)), y, d.weights)
}

func newMatrix(rows, cols int) [][]float64 {
	cells, m := make([]float64, rows*cols), make([][]float64, rows)
	for i := range m {
		m[i] = cells[i*cols:][:cols:cols]
	}
	return m
}

func pick(columns [][]float64, which []int) [][]float64 {
	picked := make([][]float64, len(which))
	for i, k := range which {
		picked[i] = columns[k]
	}
	return picked
}
