package kernelnet

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/linalg"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/internal/progress"
)

// mostMargin bounds the margin vectors that a unit's variance is conditioned on.
// Leaving some out can only raise it.
const mostMargin = 1000

// leastVariance is all that float32 resolves.
const leastVariance = 1e-12

// spread returns the means at the rows of x, and the variances of new observations
// about them: the training MSE plus, for a K-StoNet, the Σ of Eve's law.
func (n *Net) spread(ctx context.Context, x vec.Matrix, workers int, task *progress.Task) (means, variances *mat.Dense, err error) {
	sums, err := n.sums(ctx, x, workers, task)
	if err != nil {
		return nil, nil, err
	}
	variances = mat.NewDense(x.Rows, len(n.Loss), nil)
	variances.Apply(func(_, k int, _ float64) float64 { return max(n.Loss[k], leastVariance) }, variances)
	if len(n.Moments) == 0 {
		return forward(n.Network, sums, nil), variances, nil
	}

	eve, err := engine.NewEve(ctx, n.Network, n.Moments, n.Rows, n.Loss)
	if err != nil {
		return nil, nil, err
	}
	first := make([][]float64, len(n.Margins))
	for unit, margin := range n.Margins {
		if first[unit], err = n.unitVariance(ctx, margin, x, workers); err != nil {
			return nil, nil, err
		}
	}
	sigma := mat.NewDense(len(first), len(first), nil)
	means = forward(n.Network, sums, func(i int, p *engine.Pass) {
		if ctx.Err() != nil {
			return
		}
		for unit := range first {
			sigma.Set(unit, unit, first[unit][i])
		}
		floats.Add(variances.RawRowView(i), eve.VarianceGiven(p, sigma))
	})
	return means, variances, ctx.Err()
}

// unitVariance returns 1 − kᵀK⁻¹k at each row of x, over a unit's margin vectors: the
// variance of a support vector regression read as a Gaussian process (Gao, Gunn,
// Harris and Brown, 2002).
func (n *Net) unitVariance(ctx context.Context, margin []int, x vec.Matrix, workers int) ([]float64, error) {
	const jitter, rowsAtOnce = 1e-8, 2048
	variance := slices.Repeat([]float64{1}, x.Rows)
	if len(margin) == 0 {
		return variance, nil
	}
	vectors := widen(pickRows(vec.Matrix(n.Centers), data.Pick(margin, data.Spaced(len(margin), mostMargin))))
	gram, err := gramOf(ctx, vectors, n.Gamma, workers)
	if err != nil {
		return nil, err
	}
	factor, err := linalg.NewCholesky(ctx, gram, jitter, workers)
	if err != nil {
		return nil, err
	}
	for rows := range slices.Chunk(data.Indices(x.Rows), rowsAtOnce) {
		k, err := linalg.RBF(ctx, vectors, widen(pickRows(x, rows)), n.Gamma, workers)
		if err != nil {
			return nil, err
		}
		if k, err = factor.Whiten(ctx, k, workers); err != nil {
			return nil, err
		}
		for a := range k.RawMatrix().Rows {
			for b, v := range k.RawRowView(a) {
				variance[rows[b]] = max(variance[rows[b]]-v*v, 0)
			}
		}
	}
	return variance, nil
}

// gramOf returns the kernel matrix of the rows of x.
func gramOf(ctx context.Context, x *mat.Dense, gamma float64, workers int) (*mat.SymDense, error) {
	k, err := linalg.RBF(ctx, x, x, gamma, workers)
	if err != nil {
		return nil, err
	}
	return mat.NewSymDense(k.RawMatrix().Rows, k.RawMatrix().Data), nil
}
