package reduce

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/linalg"
	"github.com/stonotes/stonotes/internal/number"
)

// A criterion measures how little a projection of the rows says about their
// responses. It sees the projection only through k, the Gaussian kernel between
// the projected rows and the first few of them, the landmarks.
type criterion interface {
	// at returns the criterion and its derivative in each element of k.
	at(a *algebra, k *mat.Dense, ridge float64) (value float64, slope *mat.Dense)

	// heldOut fits to k and returns the loss on the held-out rows, whose kernel at
	// the same landmarks is held.
	heldOut(a *algebra, k, held *mat.Dense, ridge float64) float64
}

// pursuit is a method that searches the orthonormal projections for the least of
// a criterion.
type pursuit struct {
	criterion func(a *algebra, p *Problem, f Fold, landmarks int, width float64) criterion
	ridges    []float64 // to choose from, the usual one first
}

// The methods that search for a projection.
var (
	KDR   Method = pursuit{newKDR, []float64{1e-3, 1e-2, 1e-4}}.fit
	LSMIE Method = pursuit{newLSMIE, []float64{1e-2, 1e-1, 1e-3, 1e-4}}.fit
)

// Limits of a pursuit.
const (
	mostPursuitRows  = 5000
	pursuitLandmarks = 100
)

func (m pursuit) fit(ctx context.Context, all *Problem, dims []int) ([]*Reduction, error) {
	p := all.sample(mostPursuitRows) // in random order, so that any first rows serve as landmarks
	p.Landmarks = min(cmp.Or(p.Landmarks, pursuitLandmarks), p.Rows.Len())
	if err := p.checkMemory(p.Landmarks); err != nil {
		return nil, err
	}
	a, x := p.algebra(ctx), widen(p.Rows.X)
	b := linearBasis(a, mat.DenseCopyOf(x))
	if err := cmp.Or(a.err, b.checkRank(dims[len(dims)-1])); err != nil {
		return nil, err
	}
	starts := p.starts(a, b, dims[len(dims)-1])
	return eachDim(dims, func(dim int) (*Reduction, error) {
		projection, tuning := m.search(a, p, x, starts, dim)
		r := &Reduction{Map: Map{Layers: []engine.Layer{affine(projection, b.mean)}}, Tuning: tuning}
		if p.Rows.Len() < all.Rows.Len() {
			r.Notes = append(r.Notes, fmt.Sprintf("The search used %d of the %d rows, drawn at random.", p.Rows.Len(), all.Rows.Len()))
		}
		if p.Landmarks < p.Rows.Len() {
			r.Notes = append(r.Notes, landmarkNote(p.Landmarks, p.Rows.Len()))
		}
		return r, a.err
	})
}

// starts returns the directions of SIR and of SAVE, and random ones.
func (p *Problem) starts(a *algebra, b *basis, dim int) []*mat.Dense {
	var starts []*mat.Dense
	for _, m := range []inverse{{}, {variance: true}} {
		_, found := m.directions(a, p, b, nil, data.Indices(p.Rows.Len()), setting{ridge: 0.01, slices: 5})
		starts = append(starts, a.mul(b.axes, complete(found, b.variances, dim)))
	}
	random, drawn := p.random(startStream), mat.NewDense(dim, p.Rows.X.Cols, nil)
	drawn.Apply(func(_, _ int, _ float64) float64 { return random.NormFloat64() }, drawn)
	return append(starts, mat.DenseCopyOf(drawn.T()))
}

// search descends a little from each start and follows the best at each width.
// Held-out rows choose the width and the ridge, and all rows have the last descent.
func (m pursuit) search(a *algebra, p *Problem, x *mat.Dense, starts []*mat.Dense, dim int) (*mat.Dense, string) {
	const brief, full = 10, 25 // iterations
	widths, ridges := or(p.Width, 0.5, 1, 0.25), or(p.Ridge, m.ridges...)
	var folds []Fold
	if len(widths)*len(ridges) > 1 {
		folds = firstOf(p.Folds(4))
	}
	whole := Fold{Train: data.Indices(p.Rows.Len())}
	part := append(slices.Clip(folds), whole)[0]
	p.Task.Stage("searching", int64(len(starts)+len(widths)+1))

	var start *mat.Dense
	least := math.Inf(1)
	for _, from := range starts {
		from, _ = orthonormal(a, leading(from, dim))
		if to, value := m.landscape(a, p, x, part, from, widths[0]).descend(from, ridges[0], brief); start == nil || value < least {
			start, least = to, value
		}
		p.Task.Add(1)
	}
	best, chosen := start, setting{width: widths[0], ridge: ridges[0]}
	least = math.Inf(1)
	for _, width := range widths[:len(folds)*len(widths)] {
		l := m.landscape(a, p, x, part, start, width)
		ridge, _ := l.bestRidge(start, ridges)
		to, _ := l.descend(start, ridge, brief)
		if ridge, loss := l.bestRidge(to, ridges); loss < least {
			best, chosen, least = to, setting{width: width, ridge: ridge}, loss
		}
		p.Task.Add(1)
	}
	best, _ = m.landscape(a, p, x, whole, best, chosen.width).descend(best, chosen.ridge, full)
	return best, fmt.Sprintf("width %s, ridge %s%s", number.Format(chosen.width), number.Format(chosen.ridge), chosenOn(folds))
}

// landscape is a criterion as a function of the projection.
type landscape struct {
	*algebra
	criterion
	x, held   *mat.Dense // held is nil if no rows are
	landmarks int
	gamma     float64
}

// landscape sets the kernel's width by the rows' spread under the given projection.
func (m pursuit) landscape(a *algebra, p *Problem, x *mat.Dense, f Fold, projection *mat.Dense, width float64) *landscape {
	l := &landscape{algebra: a, x: pick(x, f.Train), landmarks: min(p.Landmarks, len(f.Train))}
	l.criterion, l.gamma = m.criterion(a, p, f, l.landmarks, width), gammaFor(a.mul(l.x, projection), width)
	if f.Held != nil {
		l.held = pick(x, f.Held)
	}
	return l
}

func (l *landscape) bestRidge(projection *mat.Dense, ridges []float64) (ridge, loss float64) {
	z := l.mul(l.x, projection)
	landmarks := top(z, l.landmarks)
	k, held := l.gaussian(z, landmarks, l.gamma), l.gaussian(l.mul(l.held, projection), landmarks, l.gamma)
	losses := make([]float64, len(ridges))
	for i, ridge := range ridges {
		losses[i] = l.heldOut(l.algebra, k, held, ridge)
	}
	return ridges[floats.MinIdx(losses)], floats.Min(losses)
}

// orthonormal returns an orthonormal basis of free's columns, and the matrix by
// which free is multiplied to give it.
func orthonormal(a *algebra, free *mat.Dense) (basis *mat.Dense, factor mat.Matrix) {
	factor = a.whiten(a.gram(free), 1e-14*inner(free, free), identity(width(free))).T()
	return a.mul(free, factor), factor
}

// evaluate returns the criterion at the span of free's columns, and its gradient
// in free. Since only the span counts, the search needs no constraint.
func (l *landscape) evaluate(free *mat.Dense, ridge float64) (float64, *mat.Dense) {
	projection, factor := orthonormal(l.algebra, free)
	z := l.mul(l.x, projection)
	landmarks := top(z, l.landmarks)
	k := l.gaussian(z, landmarks, l.gamma)
	value, pull := l.at(l.algebra, k, ridge)

	// Each pair of a row and a landmark pulls both along the line between them.
	pull.MulElem(pull, k)
	dz, dLandmarks, totals := l.mul(pull, landmarks), l.mul(pull.T(), z), columnMeans(pull)
	for i := range height(z) {
		weight := floats.Sum(pull.RawRowView(i))
		if i < l.landmarks {
			floats.Add(dz.RawRowView(i), dLandmarks.RawRowView(i))
			weight += float64(height(z)) * totals[i]
		}
		linalg.AddScaled(dz.RawRowView(i), -weight, z.RawRowView(i))
	}
	gradient := scaled(2*l.gamma, l.mul(l.x.T(), dz))
	gradient.Sub(gradient, l.mul(projection, l.mul(projection.T(), gradient)))
	return value, l.mul(gradient, factor.T())
}

// descend returns the best projection that L-BFGS meets, and its value.
func (l *landscape) descend(from *mat.Dense, ridge float64, iterations int) (*mat.Dense, float64) {
	best, least := from, math.Inf(1)
	var gradient *mat.Dense
	problem := optimize.Problem{
		Func: func(flat []float64) (value float64) {
			if floats.HasNaN(flat) { // L-BFGS has divided by a change of slope that was zero
				return math.Inf(1)
			}
			free := mat.NewDense(height(from), width(from), slices.Clone(flat))
			if value, gradient = l.evaluate(free, ridge); l.ok() && value < least {
				best, least = free, value
			}
			return value
		},
		// The line search asks for the gradient only where it has just asked for the value.
		Grad:   func(to, _ []float64) { copy(to, gradient.RawMatrix().Data) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, l.err },
	}
	limits := &optimize.Settings{MajorIterations: iterations, FuncEvaluations: 3 * iterations, GradientThreshold: 1e-5}
	// A line search that stalls has still lowered the criterion, and l keeps any other error.
	_, _ = optimize.Minimize(problem, mat.DenseCopyOf(from).RawMatrix().Data, limits, &optimize.LBFGS{Linesearcher: &optimize.MoreThuente{}})
	best, _ = orthonormal(l.algebra, best)
	return best, least
}
