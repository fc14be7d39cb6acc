// Package linalg holds the float64 linear algebra of the methods that work with
// Gram and kernel matrices. It runs on the kernel set that package vec chose,
// and the same generator writes its assembly.
//
// A transpose is passed as a.T(), at no cost. Inputs are never changed. Results
// are new and contiguous, and a symmetric one has both triangles filled. Their
// bits do not depend on the number of workers, of which 0 means one. The only
// errors are the context's and the two below; shapes that do not agree are the
// caller's bugs, and cause a panic.
package linalg

import (
	"errors"
	"math"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

var (
	// ErrNotPositive reports a matrix that has no Cholesky factor.
	ErrNotPositive = errors.New("the matrix is not positive definite")
	// ErrNotFinite reports a matrix that holds NaN or an infinity.
	ErrNotFinite = errors.New("the matrix has values that are not finite")
)

// kernelSet implements the package for one kind of processor. Its functions
// trust their callers to have checked all lengths.
type kernelSet struct {
	name string

	tileWidth int
	tiles     []tileFunc // by rows less one
	dots      []dotsFunc // by rows less one

	dot       func(x, y []float64) float64
	addScaled func(dst, x []float64, a float64)
	mul       func(dst, x, y []float64)
	exp       func(x []float64)

	// rotate climbs a panel whose rows are panelWidth long, from its last row. For
	// each {c, s} it replaces a row y, and the row x above, by cy − sx and cx + sy.
	panelWidth int
	rotate     func(panel []float64, rotations [][2]float64)
}

// tileFunc adds scale·a·panel to a few rows of c. The rows of the panel are
// contiguous and tileWidth long.
type tileFunc func(c, a, panel []float64, cStride, aRowStep, aDepthStep, depth int, scale float64)

// dotsFunc adds to c[i][col+j] the dot product of depth values of a[i] and b[j],
// for a few i and each j below dotWidth.
type dotsFunc func(c [][]float64, col int, a, b [][]float64, from, depth int)

const dotWidth = 4

var active = func() *kernelSet {
	for _, set := range assembled {
		if set.name == vec.KernelSet() {
			return set
		}
	}
	return &portable
}()

// Dot returns the dot product of x and y.
func Dot(x, y []float64) float64 { return active.dot(x, like(x, y)) }

// AddScaled computes dst += a·x.
func AddScaled(dst []float64, a float64, x []float64) { active.addScaled(dst, like(dst, x), a) }

// MulTo sets dst to the products of x's and y's elements, and returns it.
func MulTo(dst, x, y []float64) []float64 {
	active.mul(dst, like(dst, x), like(dst, y))
	return dst
}

// Exp replaces each element by its exponential. Results below 1e-307 may be zero.
func Exp(x []float64) { active.exp(x) }

func like(model, x []float64) []float64 {
	if len(x) != len(model) {
		panic("linalg: the lengths of two vectors differ")
	}
	return x
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
