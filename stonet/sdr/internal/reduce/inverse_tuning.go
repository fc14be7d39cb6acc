package reduce

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/number"
)

// fewestLandmarks is the default up to manyRows. A kernel that is smooth enough to
// generalize from so few rows has hardly any more components.
const fewestLandmarks = 200

func (m inverse) landmarks(p *Problem) int {
	if !m.kernel {
		return 0
	}
	return cmp.Or(p.Landmarks, min(max(p.Rows.Len()/10, fewestLandmarks), 1000))
}

func (m inverse) basis(a *algebra, p *Problem, width float64, landmarks int) *basis {
	x := widen(p.Rows.X)
	if !m.kernel {
		return linearBasis(a, x)
	}
	return kernelBasis(a, x, p.landmarksOf(x, landmarks), gammaFor(x, width))
}

func (m inverse) widths(p *Problem) []float64 {
	if !m.kernel {
		return []float64{0}
	}
	return or(p.Width, 1, 2, 0.5, 0.25)
}

// grid lists the settings to try at one width, the usual one first.
func (m inverse) grid(p *Problem, width float64) []setting {
	ridges, counts := []float64{0.1, 1, 0.01, 1e-3}, []int{5}
	switch {
	case m.kernel && !m.variance:
		ridges = append(ridges, 1e-4, 1e-5)
	case m.kernel:
	case p.Rows.Len() >= 10*p.Rows.X.Cols: // the covariance is known well enough for the textbook method
		ridges = []float64{0}
	default:
		ridges = append(ridges, 0)
	}
	if !m.kernel && !p.Rows.Class {
		counts = []int{10, 5, 3, 20}
	}
	var grid []setting
	for _, ridge := range or(p.Ridge, ridges...) {
		for _, count := range or(p.Slices, counts...) {
			grid = append(grid, setting{width, ridge, count})
		}
	}
	return grid
}

// tune returns the best setting, its basis, and the folds that chose it, if any
// did. Many rows choose a kernel's width on a sample. GSIR is cheap enough to
// choose its ridge anew on all of them.
func (m inverse) tune(a *algebra, p *Problem, h *mat.Dense) (*basis, setting, []Fold) {
	landmarks := m.landmarks(p)
	if !m.kernel || p.Rows.Len() <= manyRows && landmarks <= fewestLandmarks {
		return m.search(a, p, h, m.widths(p), landmarks)
	}
	sample := p.sample(manyRows)
	_, s, folds := m.search(a, sample, sample.embedding(a), m.widths(p), min(landmarks, fewestLandmarks))
	if m.variance {
		return m.basis(a, p, s.width, landmarks), s, folds
	}
	return m.search(a, p, h, []float64{s.width}, landmarks)
}

func (m inverse) search(a *algebra, p *Problem, h *mat.Dense, widths []float64, landmarks int) (best *basis, chosen setting, folds []Fold) {
	count := len(widths) * len(m.grid(p, 0))
	if count > 1 {
		folds = p.tuningFolds()
	}
	p.Task.Stage("tuning", int64(count))
	least := math.Inf(1)
	for _, width := range widths {
		b := m.basis(a, p, width, landmarks)
		for _, s := range m.grid(p, width) {
			loss := 0.0
			for _, f := range folds {
				loss += m.heldOutLoss(a, p, b, h, f, s)
			}
			if best == nil || loss < least {
				best, chosen, least = b, s, loss
			}
			p.Task.Add(1)
		}
	}
	return best, chosen, folds
}

// heldOutLoss says how badly the first 1, 2, 4 and 8 features predict the embedded
// responses h by least squares. Linear features come with their squares, since the
// response need not be monotone in them.
func (m inverse) heldOutLoss(a *algebra, p *Problem, b *basis, h *mat.Dense, f Fold, s setting) (loss float64) {
	const mostFeatures, mostComponents = 8, 64
	if !a.ok() || !(b.variances[0] > 0) {
		return math.Inf(1)
	}
	if m.kernel && m.variance { // its cost is cubic in the components, and the ridge mutes the later ones
		b = &basis{scores: leading(b.scores, mostComponents), variances: b.variances[:min(mostComponents, len(b.variances))]}
	}
	_, found := m.directions(a, p, b, h, f.Train, s)
	z, terms := a.mul(b.scores, complete(found, b.variances, min(mostFeatures, width(found), len(b.variances)))), 1
	if !m.kernel {
		z, terms = withSquares(z), 2
	}
	train, held, target, truth := pick(z, f.Train), pick(z, f.Held), pick(h, f.Train), pick(h, f.Held)
	shift(held, -1, center(train))
	shift(truth, -1, center(target))
	for k := 1; k <= mostFeatures; k *= 2 {
		x := leading(train, k*terms)
		miss := a.mul(leading(held, k*terms), a.solve(a.gram(x), 1, a.mul(x.T(), target)))
		miss.Sub(miss, truth)
		loss += inner(miss, miss)
	}
	return loss
}

// withSquares puts the square of each column after it.
func withSquares(z *mat.Dense) *mat.Dense {
	both := mat.NewDense(height(z), 2*width(z), nil)
	both.Apply(func(i, j int, _ float64) float64 { return math.Pow(z.At(i, j/2), float64(1+j%2)) }, both)
	return both
}

func (m inverse) describe(p *Problem, s setting) string {
	var parts []string
	if m.kernel {
		parts = append(parts, "width "+number.Format(s.width))
	}
	parts = append(parts, "ridge "+number.Format(s.ridge))
	if !p.Rows.Class && (m.variance || !m.kernel) {
		parts = append(parts, fmt.Sprintf("%d slices", s.slices))
	}
	return strings.Join(parts, ", ")
}
