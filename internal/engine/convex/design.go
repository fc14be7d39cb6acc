// Package convex solves the penalized linear and logistic regressions that a
// StoNet is a chain of. Intercepts are never penalized.
package convex

import (
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Design holds the inputs that several regressions share. It is safe for
// concurrent use.
type Design struct {
	rows     int
	weights  []float64
	columns  [][]float64 // centered
	means    []float64
	variance []float64

	// A Lasso needs the covariances of its active inputs only, so each row of
	// the matrix is computed when first used.
	covariance [][]float64
	once       []sync.Once
}

// NewDesign takes over columns, each of the given length, and centers them.
// The rows' weights must have mean 1, or be nil.
func NewDesign(rows int, columns [][]float64, weights []float64) *Design {
	p := len(columns)
	d := &Design{
		rows: rows, weights: weights, columns: columns, means: make([]float64, p), variance: make([]float64, p),
		covariance: make([][]float64, p), once: make([]sync.Once, p),
	}
	for k, column := range columns {
		d.means[k] = stat.Mean(column, weights)
		floats.AddConst(-d.means[k], column)
		d.variance[k] = floats.Dot(column, d.weighted(column)) / float64(rows)
	}
	return d
}

// Means returns the mean of each input. The caller must not change it.
func (d *Design) Means() []float64 { return d.means }

// Covariance returns input k's covariance with each input, with divisor n. The
// caller must not change it.
func (d *Design) Covariance(k int) []float64 {
	d.once[k].Do(func() { d.covariance[k] = d.Cross(d.columns[k]) })
	return d.covariance[k]
}

// Cross returns the covariance of y with each input, with divisor n.
func (d *Design) Cross(y []float64) []float64 {
	cross, y := make([]float64, len(d.columns)), d.weighted(y)
	for k, column := range d.columns {
		cross[k] = floats.Dot(column, y) / float64(d.rows)
	}
	return cross
}

// Triangle returns the lower triangle of the covariance matrix, row by row.
func (d *Design) Triangle(ctx context.Context) ([]float64, error) {
	p := len(d.columns)
	lower := slices.Grow([]float64(nil), p*(p+1)/2)[:p*(p+1)/2]
	for l := 0; l < p && ctx.Err() == nil; l++ {
		column := d.weighted(d.columns[l])
		for k := l; k < p; k++ {
			lower[k*(k+1)/2+l] = floats.Dot(d.columns[k], column) / float64(d.rows)
		}
	}
	return lower, ctx.Err()
}

func (d *Design) weighted(y []float64) []float64 {
	if d.weights == nil {
		return y
	}
	return floats.MulTo(make([]float64, len(y)), y, d.weights)
}

// Penalty is Lasso·‖w‖₁ + Ridge·‖w‖²/2, on the weights that are free.
type Penalty struct {
	Lasso, Ridge float64
	KeepZeros    bool  // weights that start at zero are not free
	Exempt       []int // inputs that the Lasso spares
}

// lassos returns the Lasso penalty of each of the inputs.
func (p Penalty) lassos(inputs int) []float64 {
	lassos := slices.Repeat([]float64{p.Lasso}, inputs)
	for _, k := range p.Exempt {
		lassos[k] = 0
	}
	return lassos
}

// free lists the weights that a solver may move. A constant input, such as a
// saturated unit, says nothing and has its weight cleared.
func (d *Design) free(w []float64, p Penalty) []int {
	const constant = 1e-12
	var free []int
	for k := range w {
		if d.variance[k] < constant {
			w[k] = 0
		} else if w[k] != 0 || !p.KeepZeros {
			free = append(free, k)
		}
	}
	return free
}

func softThreshold(v, t float64) float64 {
	switch {
	case v > t:
		return v - t
	case v < -t:
		return v + t
	}
	return 0 * v // keeps a NaN
}
