package reduce

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/number"
)

// inverse is a method of inverse regression: it looks for the directions in which
// the predictors' distribution changes with the response.
type inverse struct {
	kernel   bool // work with the predictors' images under a Gaussian kernel
	variance bool // compare covariances rather than means
}

// The methods of inverse regression.
var (
	SIR   Method = inverse{}.fit
	SAVE  Method = inverse{variance: true}.fit
	GSIR  Method = inverse{kernel: true}.fit
	GSAVE Method = inverse{kernel: true, variance: true}.fit
)

// setting is what an inverse regression is tuned in.
type setting struct {
	width  float64 // of the kernel, over the typical distance between rows
	ridge  float64 // added to the variances, over the largest
	slices int
}

func (m inverse) fit(ctx context.Context, p *Problem, dims []int) ([]*Reduction, error) {
	if err := p.checkMemory(m.landmarks(p)); err != nil {
		return nil, err
	}
	a, most := p.algebra(ctx), dims[len(dims)-1]
	h := p.embedding(a)
	b, s, folds := m.tune(a, p, h)
	if !a.ok() {
		return nil, a.err
	}
	if err := b.checkRank(most); err != nil {
		return nil, err
	}
	values, found := m.directions(a, p, b, h, data.Indices(p.Rows.Len()), s)
	all := b.reductions(a.mul(b.axes, complete(found, b.variances, most)), values, dims)
	for _, r := range all {
		r.Tuning = m.describe(p, s) + chosenOn(folds)
		if r.Dim() > len(values) {
			r.Notes = append(r.Notes, fmt.Sprintf("The method can find only %s for this response. The other features are principal components of what is left.", number.Count(len(values), "direction")))
		}
		if m.kernel && height(b.landmarks) < p.Rows.Len() {
			r.Notes = append(r.Notes, landmarkNote(height(b.landmarks), p.Rows.Len()))
		}
	}
	return all, a.err
}

func landmarkNote(landmarks, rows int) string {
	return fmt.Sprintf("The kernel is expanded on %d of the %d rows; on all of them the cost would grow as n³. Landmarks sets the number.", landmarks, rows)
}

// directions solves the method's eigenproblem on the given rows. It returns the
// eigenvalues, and as columns the combinations of b's scores that go with them.
func (m inverse) directions(a *algebra, p *Problem, b *basis, h *mat.Dense, rows []int, s setting) (values []float64, found *mat.Dense) {
	gains := make([]float64, len(b.variances))
	for k, v := range b.variances {
		ridged := v + s.ridge*b.variances[0]
		if gains[k] = 1 / math.Sqrt(ridged); m.kernel && !m.variance {
			gains[k] = math.Sqrt(v) / ridged // GSIR smooths by G(G + εI)⁻¹ where the others whiten
		}
	}
	z := pick(b.scores, rows)
	mean := center(z)
	switch {
	case m.variance:
		values, found = a.eigen(varianceGaps(a, b.scores, z, p.slice(rows, s.slices), gains))
	case m.kernel:
		values, found = a.singular(scaleRows(a.mul(z.T(), pick(h, rows)), gains))
	default:
		values, found = a.singular(scaleRows(meanGaps(b.scores, mean, p.slice(rows, s.slices)), gains))
	}
	return values, scaleRows(found, gains)
}

// meanGaps has a column √n꜀·(mean in slice c − mean) for each slice.
func meanGaps(scores *mat.Dense, mean []float64, cut [][]int) *mat.Dense {
	gaps := mat.NewDense(len(mean), len(cut), nil)
	for c, rows := range cut {
		gap := columnMeans(pick(scores, rows))
		floats.Sub(gap, mean)
		floats.Scale(math.Sqrt(float64(len(rows))), gap)
		gaps.SetCol(c, gap)
	}
	return gaps
}

// varianceGaps returns Σ n꜀·(covariance − covariance in slice c)², of the scores
// times their gains. z holds the centered scores of all slices.
func varianceGaps(a *algebra, scores, z *mat.Dense, cut [][]int, gains []float64) *mat.Dense {
	overall, sum := scaled(1/float64(height(z)), a.gram(z)), mat.NewDense(width(z), width(z), nil)
	for _, rows := range cut {
		within := pick(scores, rows)
		center(within)
		gap := scaled(1/float64(len(rows)), a.gram(within))
		gap.Sub(overall, gap)
		for k := range gains {
			floats.Mul(gap.RawRowView(k), gains)
		}
		sum.Add(sum, scaled(float64(len(rows)), a.gram(scaleRows(gap, gains))))
	}
	return sum
}

// complete returns dim combinations of scores that are uncorrelated and of
// variance 1. They span the found ones, in order, and then the leading components.
func complete(found *mat.Dense, variances []float64, dim int) *mat.Dense {
	sd := make([]float64, len(variances))
	for k, v := range variances {
		sd[k] = math.Sqrt(v)
	}
	var kept [][]float64
	for k := 0; len(kept) < dim; k++ {
		next := make([]float64, len(sd))
		if k < width(found) {
			floats.MulTo(next, mat.Col(nil, k, found), sd)
		} else {
			next[k-width(found)] = 1
		}
		before := floats.Norm(next, 2)
		if after := orthogonalize(next, kept); after > 1e-6*before {
			floats.Scale(1/after, next)
			kept = append(kept, next)
		}
	}
	all := mat.NewDense(len(sd), dim, nil)
	for k, direction := range kept {
		all.SetCol(k, floats.DivTo(direction, direction, sd))
	}
	return all
}
