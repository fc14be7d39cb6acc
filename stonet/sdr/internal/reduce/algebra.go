package reduce

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/linalg"
)

// algebra lets a formula be written without a check after each operation. It
// keeps the first error, and from then on returns zeros of the right shape.
type algebra struct {
	ctx     context.Context
	workers int
	err     error
}

func (p *Problem) algebra(ctx context.Context) *algebra {
	return &algebra{ctx: ctx, workers: p.Workers}
}

func (a *algebra) ok() bool {
	if a.err == nil {
		a.err = a.ctx.Err()
	}
	return a.err == nil
}

func (a *algebra) dense(rows, cols int, compute func() (*mat.Dense, error)) (m *mat.Dense) {
	if a.ok() {
		m, a.err = compute()
	}
	if a.err != nil {
		return mat.NewDense(rows, cols, nil)
	}
	return m
}

func (a *algebra) mul(x, y mat.Matrix) *mat.Dense {
	return a.dense(height(x), width(y), func() (*mat.Dense, error) { return linalg.Mul(a.ctx, x, y, a.workers) })
}

// gram returns xᵀx.
func (a *algebra) gram(x mat.Matrix) *mat.Dense {
	return a.dense(width(x), width(x), func() (*mat.Dense, error) {
		g, err := linalg.Gram(a.ctx, x, a.workers)
		if err != nil {
			return nil, err
		}
		return mat.NewDense(width(x), width(x), g.RawSymmetric().Data), nil
	})
}

// gaussian returns exp(−γ‖xᵢ − yⱼ‖²).
func (a *algebra) gaussian(x, y *mat.Dense, gamma float64) *mat.Dense {
	return a.dense(height(x), height(y), func() (*mat.Dense, error) { return linalg.RBF(a.ctx, x, y, gamma, a.workers) })
}

// solve returns (s + ridge·I)⁻¹b.
func (a *algebra) solve(s *mat.Dense, ridge float64, b mat.Matrix) *mat.Dense {
	return a.factored(s, ridge, b, (*linalg.Cholesky).Solve)
}

// whiten returns L⁻¹b, where LLᵀ = s + ridge·I.
func (a *algebra) whiten(s *mat.Dense, ridge float64, b mat.Matrix) *mat.Dense {
	return a.factored(s, ridge, b, (*linalg.Cholesky).Whiten)
}

func (a *algebra) factored(s *mat.Dense, ridge float64, b mat.Matrix, use func(*linalg.Cholesky, context.Context, mat.Matrix, int) (*mat.Dense, error)) *mat.Dense {
	return a.dense(height(b), width(b), func() (*mat.Dense, error) {
		c, err := linalg.NewCholesky(a.ctx, symmetric(s), ridge, a.workers)
		if err != nil {
			return nil, err
		}
		return use(c, a.ctx, b, a.workers)
	})
}

// eigen returns the eigenvalues of s that are not negligible, largest first and at
// least one, with their vectors as columns.
func (a *algebra) eigen(s *mat.Dense) (values []float64, vectors *mat.Dense) {
	values = []float64{0}
	vectors = a.dense(height(s), 1, func() (*mat.Dense, error) {
		all, vectors, err := linalg.EigenSym(a.ctx, symmetric(s), 0, a.workers)
		if err == nil {
			values = all[:max(1, floats.Count(func(v float64) bool { return v > 1e-10*all[0] }, all))]
		}
		return vectors, err
	})
	return values, leading(vectors, len(values))
}

// singular is eigen for xxᵀ, by way of xᵀx if that is smaller.
func (a *algebra) singular(x mat.Matrix) (values []float64, vectors *mat.Dense) {
	if height(x) <= width(x) {
		return a.eigen(a.gram(x.T()))
	}
	values, right := a.eigen(a.gram(x))
	vectors = a.mul(x, right)
	for k := range values {
		if column := mat.Col(nil, k, vectors); values[k] > 0 {
			floats.Scale(1/floats.Norm(column, 2), column)
			vectors.SetCol(k, column)
		}
	}
	return values, vectors
}

func symmetric(s *mat.Dense) *mat.SymDense {
	return mat.NewSymDense(height(s), mat.DenseCopyOf(s).RawMatrix().Data)
}

func height(m mat.Matrix) int { rows, _ := m.Dims(); return rows }
func width(m mat.Matrix) int  { _, cols := m.Dims(); return cols }

// leading and top are views of at most the first k columns, or rows.
func leading(m *mat.Dense, k int) *mat.Dense {
	return m.Slice(0, height(m), 0, min(k, width(m))).(*mat.Dense)
}

func top(m *mat.Dense, k int) *mat.Dense {
	return m.Slice(0, min(k, height(m)), 0, width(m)).(*mat.Dense)
}

func pick(m *mat.Dense, rows []int) *mat.Dense {
	picked := mat.NewDense(len(rows), width(m), nil)
	for i, row := range rows {
		picked.SetRow(i, m.RawRowView(row))
	}
	return picked
}

func columnMeans(m *mat.Dense) []float64 {
	means := make([]float64, width(m))
	for i := range height(m) {
		linalg.AddScaled(means, 1/float64(height(m)), m.RawRowView(i))
	}
	return means
}

// shift adds factor times v to each row of m, and returns m.
func shift(m *mat.Dense, factor float64, v []float64) *mat.Dense {
	for i := range height(m) {
		linalg.AddScaled(m.RawRowView(i), factor, v)
	}
	return m
}

// center takes the column means out of m, and returns them.
func center(m *mat.Dense) []float64 {
	means := columnMeans(m)
	shift(m, -1, means)
	return means
}

// scaled multiplies m by a number, and returns m.
func scaled(factor float64, m *mat.Dense) *mat.Dense {
	for i := range height(m) {
		floats.Scale(factor, m.RawRowView(i))
	}
	return m
}

// scaleRows multiplies each row of m by its factor, and returns m.
func scaleRows(m *mat.Dense, factors []float64) *mat.Dense {
	for i := range height(m) {
		floats.Scale(factors[i], m.RawRowView(i))
	}
	return m
}

// inner returns the sum of the products of x's and y's elements.
func inner(x, y *mat.Dense) (sum float64) {
	for i := range height(x) {
		sum += linalg.Dot(x.RawRowView(i), y.RawRowView(i))
	}
	return sum
}

// orthogonalize takes out of v its parts along some orthonormal vectors, and
// returns the length of what is left.
func orthogonalize(v []float64, units [][]float64) float64 {
	for range 2 { // against rounding
		for _, unit := range units {
			linalg.AddScaled(v, -linalg.Dot(v, unit), unit)
		}
	}
	return floats.Norm(v, 2)
}

func identity(n int) *mat.Dense {
	m := mat.NewDense(n, n, nil)
	for i := range n {
		m.Set(i, i, 1)
	}
	return m
}
