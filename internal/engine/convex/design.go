// Package convex solves the penalized linear and logistic regressions that a
// StoNet is a chain of. Intercepts are never penalized.
package convex

import (
	"sync"

	"gonum.org/v1/gonum/floats"
)

// Design holds the inputs that several regressions share. It is safe for
// concurrent use.
type Design struct {
	rows     int
	columns  [][]float64 // centered
	means    []float64
	variance []float64

	// A Lasso needs the covariances of its active inputs only, so each row of
	// the matrix is computed when first used.
	covariance [][]float64
	once       []sync.Once
}

// NewDesign takes over columns, each of the given length, and centers them.
func NewDesign(rows int, columns [][]float64) *Design {
	p := len(columns)
	d := &Design{
		rows: rows, columns: columns, means: make([]float64, p), variance: make([]float64, p),
		covariance: make([][]float64, p), once: make([]sync.Once, p),
	}
	for k, column := range columns {
		d.means[k] = floats.Sum(column) / float64(rows)
		floats.AddConst(-d.means[k], column)
		d.variance[k] = floats.Dot(column, column) / float64(rows)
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
	cross := make([]float64, len(d.columns))
	for k, column := range d.columns {
		cross[k] = floats.Dot(column, y) / float64(d.rows)
	}
	return cross
}

// Penalty is Lasso·‖w‖₁ + Ridge·‖w‖²/2, on the weights that are free.
type Penalty struct {
	Lasso, Ridge float64
	KeepZeros    bool // weights that start at zero are not free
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
