package linalg

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Cholesky is the factorization L·Lᵀ of a positive definite matrix A. But for
// Isolate, its methods are safe for concurrent use.
type Cholesky struct {
	u view // Lᵀ in the upper triangle
}

// NewCholesky factorizes A = a + ridge·I.
func NewCholesky(ctx context.Context, a *mat.SymDense, ridge float64, workers int) (*Cholesky, error) {
	u := upperOf(a)
	for i := range u.rows {
		u.row(i)[i] += ridge
	}
	if err := factorize(ctx, u, workers); err != nil {
		return nil, err
	}
	return &Cholesky{u}, nil
}

// Matrices are halved down to these sizes, which leaves nearly all the work to products.
const (
	smallFactor = 48
	smallSolve  = 16
)

// half splits n at a multiple of eight, which suits the tiles.
func half(n int) int { return (n/2 + 7) &^ 7 }

func factorize(ctx context.Context, u view, workers int) error {
	if u.rows <= smallFactor {
		return factorizeRows(u)
	}
	h := half(u.rows)
	first, beside, rest := u.square(0, h), u.rowRange(0, h).colRange(h, u.cols), u.square(h, u.rows)
	if err := factorize(ctx, first, workers); err != nil {
		return err
	}
	if err := byColumns(ctx, beside, workers, func(_ int, b view) error { return substitute(ctx, first.t(), b, true) }); err != nil {
		return err
	}
	if err := (product{c: rest, a: beside.t(), b: beside, scale: -1, upper: true}).add(ctx, workers); err != nil {
		return err
	}
	return factorize(ctx, rest, workers)
}

func factorizeRows(u view) error {
	for i := range u.rows {
		row := u.row(i)[i:]
		if !(row[0] > 0) || !isFinite(row[0]) {
			return ErrNotPositive
		}
		floats.Scale(1/math.Sqrt(row[0]), row)
		for k := 1; k < len(row); k++ {
			AddScaled(u.row(i + k)[i+k:], -row[k], row[k:])
		}
	}
	return nil
}

// byColumns shares out the right-hand sides of a triangular system.
func byColumns(ctx context.Context, b view, workers int, solve func(left int, block view) error) error {
	work := float64(b.rows) * float64(b.rows) * float64(b.cols)
	return share(ctx, workers, blocks(b.cols, blockCols), work, func(block int) error {
		left := block * blockCols
		return solve(left, b.colRange(left, left+blockCols))
	})
}

// substitute replaces b by t⁻¹·b, for a triangular t.
func substitute(ctx context.Context, t, b view, lower bool) error {
	n := t.rows
	if n <= smallSolve {
		substituteRows(t, b, lower)
		return nil
	}
	first, second := [2]int{0, half(n)}, [2]int{half(n), n}
	if !lower {
		first, second = second, first
	}
	solved, rest := b.rowRange(first[0], first[1]), b.rowRange(second[0], second[1])
	if err := substitute(ctx, t.square(first[0], first[1]), solved, lower); err != nil {
		return err
	}
	between := t.rowRange(second[0], second[1]).colRange(first[0], first[1])
	if err := (product{c: rest, a: between, b: solved, scale: -1}).add(ctx, 1); err != nil {
		return err
	}
	return substitute(ctx, t.square(second[0], second[1]), rest, lower)
}

func substituteRows(t, b view, lower bool) {
	for step := range t.rows {
		i, from, to := step, 0, step
		if !lower {
			i, from, to = t.rows-1-step, t.rows-step, t.rows
		}
		for k := from; k < to; k++ {
			AddScaled(b.row(i), -t.at(i, k), b.row(k))
		}
		floats.Scale(1/t.at(i, i), b.row(i))
	}
}

// Isolate replaces row and column j of A by those of the identity, which takes
// unknown j out of the equations. It costs about as much as SolveVec.
func (c *Cholesky) Isolate(j int) {
	rest, old := slices.Clone(c.u.row(j)), make([]float64, c.u.cols)
	clear(c.u.row(j))
	for i := range j {
		c.u.row(i)[j] = 0
	}
	c.u.row(j)[j] = 1
	for i := j + 1; i < c.u.rows; i++ { // rotations fold what row j held into those below
		row, x := c.u.row(i)[i:], rest[i:]
		length := math.Hypot(row[0], x[0])
		cos, sin := row[0]/length, x[0]/length
		copy(old, row)
		floats.Scale(cos, row)
		AddScaled(row, sin, x)
		floats.Scale(cos, x)
		AddScaled(x, -sin, old[:len(x)])
	}
}

// LogDet returns the logarithm of A's determinant.
func (c *Cholesky) LogDet() float64 {
	sum := 0.0
	for i := range c.u.rows {
		sum += 2 * math.Log(c.u.at(i, i))
	}
	return sum
}

// SolveVec returns A⁻¹·b.
func (c *Cholesky) SolveVec(b []float64) []float64 {
	x := like(make([]float64, c.u.rows), slices.Clone(b))
	for i := range x {
		x[i] /= c.u.at(i, i)
		AddScaled(x[i+1:], -x[i], c.u.row(i)[i+1:])
	}
	for i := range slices.Backward(x) {
		x[i] = (x[i] - Dot(c.u.row(i)[i+1:], x[i+1:])) / c.u.at(i, i)
	}
	return x
}

// Solve returns A⁻¹·b.
func (c *Cholesky) Solve(ctx context.Context, b mat.Matrix, workers int) (*mat.Dense, error) {
	return c.apply(ctx, b, workers, func(x view) error { return solveBoth(ctx, c.u, x) })
}

// Whiten returns L⁻¹·b.
func (c *Cholesky) Whiten(ctx context.Context, b mat.Matrix, workers int) (*mat.Dense, error) {
	return c.apply(ctx, b, workers, func(x view) error { return substitute(ctx, c.u.t(), x, true) })
}

func (c *Cholesky) apply(ctx context.Context, b mat.Matrix, workers int, solve func(view) error) (*mat.Dense, error) {
	x := viewOf(b).clone()
	if x.rows != c.u.rows {
		panic("linalg: a right-hand side does not fit its matrix")
	}
	if err := byColumns(ctx, x, workers, func(_ int, block view) error { return solve(block) }); err != nil {
		return nil, err
	}
	return x.dense(), nil
}

func solveBoth(ctx context.Context, u, b view) error {
	if err := substitute(ctx, u.t(), b, true); err != nil {
		return err
	}
	return substitute(ctx, u, b, false)
}

// Inverse returns A⁻¹.
func (c *Cholesky) Inverse(ctx context.Context, workers int) (*mat.SymDense, error) {
	n := c.u.rows
	x := newView(n, n)
	for i := range n {
		x.row(i)[i] = 1
	}
	// The lower triangle of a block of columns depends on nothing above it.
	err := byColumns(ctx, x, workers, func(left int, block view) error {
		return solveBoth(ctx, c.u.square(left, n), block.rowRange(left, n))
	})
	if err != nil {
		return nil, err
	}
	x.t().mirror()
	return x.symmetric(), nil
}
