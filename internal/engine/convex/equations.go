package convex

import (
	"context"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/linalg"
)

// equations are linear ones from which unknowns can be dropped, as with linalg.Cholesky.
type equations interface {
	SolveVec(b []float64) []float64
	Isolate(j int)
}

// Jitter is the share by which variances are raised before a covariance matrix
// is factored, so that collinear inputs share their weight.
const Jitter = 1e-10

// factorize takes the given rows of a symmetric matrix, and the same columns.
func factorize(ctx context.Context, rows [][]float64, which []int, ridge float64, workers int) (*linalg.Cholesky, error) {
	n := len(which)
	upper := make([]float64, n*n)
	for a, k := range which {
		for b := a; b < n; b++ {
			upper[a*n+b] = rows[k][which[b]]
		}
		upper[a*n+a] *= 1 + Jitter
	}
	return linalg.NewCholesky(ctx, mat.NewSymDense(n, upper), ridge, workers)
}

// leastNorm solves equations whose diagonal was raised before they were factored.
// Inputs that are collinear but for their rounding to float32 have a direction
// with next to no curvature, in which a plain solution is that rounding over
// Jitter. This one stays put there.
type leastNorm struct {
	*linalg.Cholesky
	raised []float64
}

// newLeastNorm takes the arguments of factorize, and how far rows' diagonal was raised before.
func newLeastNorm(factor *linalg.Cholesky, rows [][]float64, which []int, damping float64) leastNorm {
	raised := make([]float64, len(which))
	for a, k := range which {
		raised[a] = Jitter*rows[k][k] + damping
	}
	return leastNorm{factor, raised}
}

// SolveVec scales the plain solution by (1 − t)(1 + 2t) in each direction, where t
// is the share of the curvature that comes from the raise.
func (e leastNorm) SolveVec(b []float64) []float64 {
	timesT := func(x []float64) []float64 {
		return e.Cholesky.SolveVec(linalg.MulTo(make([]float64, len(x)), x, e.raised))
	}
	x := e.Cholesky.SolveVec(b)
	tx := timesT(x)
	linalg.AddScaled(x, 1, tx)
	linalg.AddScaled(x, -2, timesT(tx))
	return x
}

// normalEquations is the factored covariance matrix of some inputs.
type normalEquations struct {
	inputs []int
	ridge  float64
	*linalg.Cholesky

	inverse func() [][]float64 // computes it once; nil if the inputs are nearly collinear
}

// leastSquares solves the normal equations directly, and reports whether it could.
func (d *Design) leastSquares(ctx context.Context, cross, w []float64, free []int, ridge float64) bool {
	if len(free) == 0 {
		return true
	}
	normal, err := d.normalEquations(ctx, free, ridge)
	if err != nil {
		return false
	}
	target := make([]float64, len(free))
	for a, k := range free {
		target[a] = cross[k]
	}
	for a, weight := range newLeastNorm(normal.Cholesky, d.covariance, free, 0).SolveVec(target) {
		w[free[a]] = weight
	}
	return true
}

// normalEquations keeps its last result, which the units of a dense layer share.
func (d *Design) normalEquations(ctx context.Context, inputs []int, ridge float64) (*normalEquations, error) {
	d.factorLock.Lock()
	last := d.factor
	d.factorLock.Unlock()
	if last != nil && last.ridge == ridge && slices.Equal(last.inputs, inputs) {
		return last, nil
	}
	if err := d.cover(ctx, inputs); err != nil {
		return nil, err
	}
	factor, err := factorize(ctx, d.covariance, inputs, ridge, d.Workers)
	if err != nil {
		return nil, err
	}
	made := &normalEquations{inputs: slices.Clone(inputs), ridge: ridge, Cholesky: factor}
	made.inverse = sync.OnceValue(func() [][]float64 { return made.invert(d.variance) })
	d.factorLock.Lock()
	defer d.factorLock.Unlock()
	d.factor = made
	return made, nil
}

// mostInverted bounds the inputs of an inverse, whose computation cannot be interrupted.
const mostInverted = 512

// inverseFor returns the inverse for all free inputs if few of them are outside the
// support, as in IRO's dense layers, and otherwise nil.
func (d *Design) inverseFor(ctx context.Context, free []int, support int, ridge float64) [][]float64 {
	if zeros := len(free) - support; zeros*zeros > 4*support {
		return nil
	}
	normal, err := d.normalEquations(ctx, free, ridge)
	if err != nil {
		return nil
	}
	return normal.inverse()
}

func (e *normalEquations) invert(variance []float64) [][]float64 {
	const mostInflation = 1e6 // of a weight's variance by the other inputs
	rows, unit := make([][]float64, len(e.inputs)), make([]float64, len(e.inputs))
	for a, k := range e.inputs {
		unit[a] = 1
		rows[a], unit[a] = e.SolveVec(unit), 0
		if rows[a][a]*variance[k] > mostInflation {
			return nil
		}
	}
	return rows
}

// byInverse solves equations by an inverse that it leaves unchanged. Each unknown
// that is dropped takes the outer square of one vector from it.
type byInverse struct {
	inverse, taken [][]float64
	dropped        []int
}

func (e *byInverse) SolveVec(b []float64) []float64 {
	x := make([]float64, len(b))
	for a, row := range e.inverse {
		x[a] = linalg.Dot(row, b)
	}
	for _, z := range e.taken {
		linalg.AddScaled(x, -linalg.Dot(z, b), z)
	}
	for _, j := range e.dropped {
		x[j] = b[j]
	}
	return x
}

func (e *byInverse) Isolate(j int) {
	row := slices.Clone(e.inverse[j])
	for _, z := range e.taken {
		linalg.AddScaled(row, -z[j], z)
	}
	floats.Scale(1/math.Sqrt(row[j]), row)
	e.taken, e.dropped = append(e.taken, row), append(e.dropped, j)
}
