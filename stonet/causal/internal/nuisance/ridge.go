package nuisance

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/linalg"
)

// ridge is a regression in which some coefficients share a penalty, and the others have slight ones of their own.
type ridge struct {
	gram    *mat.SymDense
	cross   []float64
	squares float64 // of the response
	rows    float64
	slight  []float64 // 0 for those that share
	workers int
}

// newRidge sums over the rows. row fills z with one's regressors and returns its response and weight.
func newRidge(ctx context.Context, rows int, slight []float64, workers int, row func(z []float64, i int) (y, weight float64)) (*ridge, error) {
	const slab = 2048
	width := len(slight)
	r := &ridge{gram: mat.NewSymDense(width, nil), cross: make([]float64, width), rows: float64(rows), slight: slight, workers: workers}
	for part := range slices.Chunk(data.Indices(rows), slab) {
		block := mat.NewDense(len(part), width, nil)
		for k, i := range part {
			z := block.RawRowView(k)
			y, weight := row(z, i)
			floats.AddScaled(r.cross, weight*y, z)
			floats.Scale(math.Sqrt(weight), z)
			r.squares += weight * y * y
		}
		gram, err := linalg.Gram(ctx, block, workers)
		if err != nil {
			return nil, err
		}
		r.gram.AddSym(r.gram, gram)
	}
	return r, nil
}

func (r *ridge) penalties(shared float64) []float64 {
	penalties := slices.Clone(r.slight)
	for k, p := range penalties {
		if p == 0 {
			penalties[k] = shared
		}
	}
	return penalties
}

func (r *ridge) factor(ctx context.Context, penalties []float64) (*linalg.Cholesky, error) {
	penalized := mat.NewSymDense(len(penalties), nil)
	penalized.CopySym(r.gram)
	for k, p := range penalties {
		penalized.SetSym(k, k, r.gram.At(k, k)+p)
	}
	return linalg.NewCholesky(ctx, penalized, 0, r.workers)
}

// likeliest returns the shared penalty of greatest marginal likelihood. It is
// large, and the regression does little, unless the response holds a linear signal.
func (r *ridge) likeliest(ctx context.Context) (float64, error) {
	best, least := r.rows, math.Inf(1)
	for _, shared := range floats.LogSpan(make([]float64, 16), r.rows/100, r.rows*1000) {
		penalties := r.penalties(shared)
		factor, err := r.factor(ctx, penalties)
		if err != nil {
			return 0, err
		}
		deviance := r.rows*math.Log(max(r.squares-floats.Dot(r.cross, factor.SolveVec(r.cross)), 1e-12)) + factor.LogDet()
		for _, p := range penalties {
			deviance -= math.Log(p)
		}
		if deviance < least {
			best, least = shared, deviance
		}
	}
	return best, nil
}

// solve returns the factored normal equations and their degrees of freedom. The
// penalty is a tenth of the likeliest: that one predicts best, but its shrinkage
// is a bias that averaging over the rows does not remove.
func (r *ridge) solve(ctx context.Context) (factor *linalg.Cholesky, freedom float64, err error) {
	const undersmoothing = 10
	shared, err := r.likeliest(ctx)
	if err != nil {
		return nil, 0, err
	}
	penalties := r.penalties(shared / undersmoothing)
	if factor, err = r.factor(ctx, penalties); err != nil {
		return nil, 0, err
	}
	inverse, err := factor.Inverse(ctx, r.workers)
	if err != nil {
		return nil, 0, err
	}
	for k, p := range penalties {
		freedom += 1 - p*inverse.At(k, k)
	}
	return factor, freedom, nil
}
