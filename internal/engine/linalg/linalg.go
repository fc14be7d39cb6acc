// Package linalg holds the float64 linear algebra of the methods that work with
// Gram and kernel matrices.
package linalg

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

var (
	// ErrNotPositive reports a matrix that has no Cholesky factor.
	ErrNotPositive = errors.New("the matrix is not positive definite")
	// ErrNotFinite reports a matrix that holds NaN or an infinity.
	ErrNotFinite = errors.New("the matrix has values that are not finite")
)

// Dot returns the dot product of x and y.
func Dot(x, y []float64) float64 { return floats.Dot(x, y) }

// AddScaled computes dst += a·x.
func AddScaled(dst []float64, a float64, x []float64) { floats.AddScaled(dst, a, x) }

// MulVec returns a·x.
func MulVec(a mat.Matrix, x []float64) []float64 {
	var y mat.VecDense
	y.MulVec(a, mat.NewVecDense(len(x), x))
	return y.RawVector().Data
}

// Mul returns a·b.
func Mul(ctx context.Context, a, b mat.Matrix, _ int) (*mat.Dense, error) {
	var c mat.Dense
	c.Mul(a, b)
	return &c, ctx.Err()
}

// Gram returns aᵀ·a.
func Gram(ctx context.Context, a mat.Matrix, _ int) (*mat.SymDense, error) {
	var g mat.SymDense
	g.SymOuterK(1, a.T())
	return mat.NewSymDense(g.SymmetricDim(), mat.DenseCopyOf(&g).RawMatrix().Data), ctx.Err()
}

// RBF returns exp(−γ‖xᵢ − yⱼ‖²) for the rows of x and y.
func RBF(ctx context.Context, x, y *mat.Dense, gamma float64, _ int) (*mat.Dense, error) {
	k := mat.NewDense(x.RawMatrix().Rows, y.RawMatrix().Rows, nil)
	k.Apply(func(i, j int, _ float64) float64 {
		d := floats.Distance(x.RawRowView(i), y.RawRowView(j), 2)
		return math.Exp(-gamma * d * d)
	}, k)
	return k, ctx.Err()
}

// Cholesky is the factorization L·Lᵀ of a positive definite matrix A.
type Cholesky struct{ f mat.Cholesky }

// NewCholesky factorizes A = a + ridge·I.
func NewCholesky(ctx context.Context, a *mat.SymDense, ridge float64, _ int) (*Cholesky, error) {
	shifted := mat.NewSymDense(a.SymmetricDim(), nil)
	shifted.CopySym(a)
	for i := range a.SymmetricDim() {
		shifted.SetSym(i, i, a.At(i, i)+ridge)
	}
	c := new(Cholesky)
	if !c.f.Factorize(shifted) {
		return nil, ErrNotPositive
	}
	return c, ctx.Err()
}

// LogDet returns the logarithm of A's determinant.
func (c *Cholesky) LogDet() float64 { return c.f.LogDet() }

// SolveVec returns A⁻¹·b.
func (c *Cholesky) SolveVec(b []float64) []float64 {
	var x mat.VecDense
	_ = c.f.SolveVecTo(&x, mat.NewVecDense(len(b), b))
	return x.RawVector().Data
}

// Solve returns A⁻¹·b.
func (c *Cholesky) Solve(ctx context.Context, b mat.Matrix, _ int) (*mat.Dense, error) {
	var x mat.Dense
	_ = c.f.SolveTo(&x, b)
	return &x, ctx.Err()
}

// Whiten returns L⁻¹·b.
func (c *Cholesky) Whiten(ctx context.Context, b mat.Matrix, _ int) (*mat.Dense, error) {
	var l mat.TriDense
	c.f.LTo(&l)
	var x mat.Dense
	_ = x.Solve(&l, b)
	return &x, ctx.Err()
}

// Inverse returns A⁻¹.
func (c *Cholesky) Inverse(ctx context.Context, _ int) (*mat.SymDense, error) {
	var x mat.SymDense
	_ = c.f.InverseTo(&x)
	return mat.NewSymDense(x.SymmetricDim(), mat.DenseCopyOf(&x).RawMatrix().Data), ctx.Err()
}

// EigenSym returns the k largest eigenvalues of a, largest first, and their
// eigenvectors as columns. A k of 0, or above a's size, means all.
func EigenSym(ctx context.Context, a *mat.SymDense, k, _ int) ([]float64, *mat.Dense, error) {
	n := a.SymmetricDim()
	if k <= 0 || k > n {
		k = n
	}
	var e mat.EigenSym
	if !e.Factorize(a, true) {
		return nil, nil, ErrNotFinite
	}
	var all mat.Dense
	e.VectorsTo(&all)
	values, vectors := e.Values(nil), mat.NewDense(n, k, nil)
	slices.Reverse(values)
	vectors.Apply(func(i, j int, _ float64) float64 { return all.At(i, n-1-j) }, vectors)
	return values[:k], vectors, ctx.Err()
}
