package reduce

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/number"
)

// basis is the principal components of some rows, or of their images under a
// Gaussian kernel. In these coordinates every covariance to be inverted is diagonal.
type basis struct {
	landmarks *mat.Dense // nil without a kernel
	gamma     float64

	mean      []float64  // of the columns, or of the kernel's values at the landmarks
	axes      *mat.Dense // takes those, less the mean, to the scores
	scores    *mat.Dense
	variances []float64 // of the scores, falling
}

// linearBasis takes over x.
func linearBasis(a *algebra, x *mat.Dense) *basis {
	b := &basis{mean: center(x)}
	b.variances, b.axes = a.singular(x.T())
	floats.Scale(1/float64(height(x)), b.variances)
	b.scores = a.mul(x, b.axes)
	return b
}

// kernelBasis uses the Nyström approximation (Williams and Seeger, 2001), which
// costs n·m² for m landmarks, and is exact when every row is one.
func kernelBasis(a *algebra, x, landmarks *mat.Dense, gamma float64) *basis {
	const jitter = 1e-8 // landmarks may repeat
	k := a.gaussian(x, landmarks, gamma)
	mean := center(k)
	root := a.whiten(a.gaussian(landmarks, landmarks, gamma), jitter, identity(height(landmarks))).T()
	b := linearBasis(a, a.mul(k, root))
	b.landmarks, b.gamma, b.mean, b.axes = landmarks, gamma, mean, a.mul(root, b.axes)
	return b
}

// gammaFor returns γ for a kernel whose width is the given multiple of the root
// mean square distance between the rows of x.
func gammaFor(x *mat.Dense, multiple float64) float64 {
	mean := columnMeans(x)
	squared := 2 * (inner(x, x)/float64(height(x)) - floats.Dot(mean, mean))
	return 1 / (2 * multiple * multiple * max(squared, 1e-12))
}

// landmarksOf draws at most count rows of x.
func (p *Problem) landmarksOf(x *mat.Dense, count int) *mat.Dense {
	return pick(x, p.random(landmarkStream).Perm(height(x))[:min(count, height(x))])
}

// checkMemory refuses a method that holds a few copies of the rows, and of their
// kernel values at the given number of landmarks.
func (p *Problem) checkMemory(landmarks int) error {
	n, columns := float64(p.Rows.Len()), float64(p.Rows.X.Cols)
	if err := memory.Check(8*n*(4*columns+8*min(n, float64(landmarks))), "the reduction"); err != nil {
		return fmt.Errorf("%w; use fewer rows, predictors or Landmarks", err)
	}
	return nil
}

// checkRank refuses more features than the rows span.
func (b *basis) checkRank(dim int) error {
	switch rank := floats.Count(func(v float64) bool { return v > 0 }, b.variances); {
	case dim <= rank:
		return nil
	case b.landmarks != nil:
		return fmt.Errorf("the kernel spans only %s at %d landmarks, too few for %d features; lower Dim, or raise Landmarks if there are more rows", number.Count(rank, "direction"), height(b.landmarks), dim)
	default:
		return fmt.Errorf("the training rows span only %s, too few for %d features; lower Dim", number.Count(rank, "direction"), dim)
	}
}

// reductions returns those onto the first columns of axes, for each of dims.
func (b *basis) reductions(axes *mat.Dense, eigenvalues []float64, dims []int) []*Reduction {
	shares := make([]float64, width(axes))
	copy(shares, eigenvalues)
	floats.Scale(1/max(floats.Sum(eigenvalues), 1e-300), shares)
	var all []*Reduction
	for _, dim := range dims {
		r := &Reduction{Map: Map{Gamma: b.gamma, Layers: []engine.Layer{affine(leading(axes, dim), b.mean)}}, Eigenvalues: shares[:dim]}
		if b.landmarks != nil {
			r.Landmarks = b.landmarks.RawMatrix().Data
		}
		all = append(all, r)
	}
	return all
}

// PCA keeps the directions in which the predictors vary most.
func PCA(ctx context.Context, p *Problem, dims []int) ([]*Reduction, error) {
	if err := p.checkMemory(0); err != nil {
		return nil, err
	}
	a := p.algebra(ctx)
	b := linearBasis(a, widen(p.Rows.X))
	if !a.ok() {
		return nil, a.err
	}
	if err := b.checkRank(dims[len(dims)-1]); err != nil {
		return nil, err
	}
	return b.reductions(b.axes, b.variances, dims), nil
}
