package engine

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/linalg"
)

// EveRows is the most rows that Eve.Variances takes at once.
const EveRows = 32

// Variance returns the diagonal of the output's Σ at the row that p last took forward.
func (e *Eve) Variance(p *Pass) []float64 { return e.VarianceGiven(p, nil) }

// VarianceGiven is Variance for inputs that have the given covariance, or are fixed if it is nil.
func (e *Eve) VarianceGiven(p *Pass, inputs *mat.Dense) []float64 {
	var covariance [][]float64
	for k := 0; inputs != nil && k < e.net.Layers[0].In; k++ {
		covariance = append(covariance, inputs.RawRowView(k))
	}
	variances := newColumns(1, len(e.units[e.net.Depth()]))
	e.variances(variances, []*Pass{p}, covariance)
	return variances[0]
}

// Variances sets to[r] to the Variance of passes[r]. It is several times faster
// on wide layers, as the rows share each reading of a unit's precision.
func (e *Eve) Variances(to [][]float64, passes []*Pass) { e.variances(to, passes, nil) }

func (e *Eve) variances(to [][]float64, passes []*Pass, inputs [][]float64) {
	layers := e.scratch.Get().(*[]layerSigma)
	defer e.scratch.Put(layers)
	for i, l := range *layers {
		l.findLeverages(e.units[i], passes, i, e.moments[i].Mean)
	}
	for r, p := range passes {
		below := inputs
		for i, l := range *layers {
			l.propagate(below)
			independent := i == 1 && inputs == nil // as are the first layer's units, given fixed inputs
			for j, unit := range e.units[i] {
				leverage := max(l.leverages[j][r]+unit.trace(below, independent), 0)
				l.sigma[j][j] += unit.residual * (1/float64(e.rows) + leverage)
			}
			if below = l.sigma; i < e.net.Depth() {
				for j, row := range below {
					floats.Scale(p.slope[i][j], linalg.MulTo(row, row, p.slope[i]))
				}
			}
		}
		for j, row := range below {
			to[r][j] = row[j]
		}
	}
}

// layerSigma is the working memory for one layer.
type layerSigma struct {
	weights, mixed, sigma [][]float64 // W, WV and Σ, with a row for each unit
	leverages             [][]float64 // of each unit at each observation
	centered, solved      [][]float64 // u−ū and H(u−ū) on one unit's support, for each observation
}

func newSigmas(n *Network) []layerSigma {
	layers := make([]layerSigma, len(n.Layers))
	for i, l := range n.Layers {
		units := len(l.B)
		layers[i] = layerSigma{
			mixed: newColumns(units, l.In), sigma: newColumns(units, units), leverages: newColumns(units, EveRows),
			centered: newColumns(EveRows, l.In), solved: newColumns(EveRows, wholeTiles(l.In)),
		}
		for j := range units {
			layers[i].weights = append(layers[i].weights, l.Row(j))
		}
	}
	return layers
}

// wholeTiles rounds up to a number of vectors that linalg.AddDots takes without allocating.
func wholeTiles(vectors int) int { return (vectors + 3) &^ 3 }

// findLeverages computes (u−ū)ᵀH(u−ū), where u is what the given layer read.
func (l layerSigma) findLeverages(units []unitFit, passes []*Pass, layer int, mean []float64) {
	for j, unit := range units {
		if j > 0 && slices.Equal(unit.support, units[j-1].support) {
			copy(l.leverages[j], l.leverages[j-1])
			continue
		}
		size := len(unit.support)
		for r, p := range passes {
			u, centered := p.in[layer], l.centered[r][:size]
			for a, k := range unit.support {
				centered[a] = u[k] - mean[k]
			}
			l.centered[r] = centered
			clear(l.solved[r][:len(unit.precision)])
		}
		linalg.AddDots(l.solved, l.centered[:len(passes)], unit.precision)
		for r := range passes {
			l.leverages[j][r] = linalg.Dot(l.centered[r], l.solved[r][:size])
		}
	}
}

// propagate sets sigma to WVWᵀ, where v is the covariance of the inputs or nil.
func (l layerSigma) propagate(v [][]float64) {
	for _, row := range l.sigma {
		clear(row)
	}
	if v == nil {
		return
	}
	for _, row := range l.mixed {
		clear(row)
	}
	linalg.AddDots(l.mixed, l.weights, v)
	linalg.AddDots(l.sigma, l.mixed, l.weights)
}

// trace is what inputs of covariance v, which may be nil, add to the mean leverage: tr HV.
func (f unitFit) trace(v [][]float64, diagonal bool) (sum float64) {
	if v == nil {
		return 0
	}
	for a, k := range f.support {
		h, row := f.precision[a], v[k]
		if sum += h[a] * row[k]; !diagonal {
			for b, l := range f.support[:a] {
				sum += 2 * h[b] * row[l]
			}
		}
	}
	return sum
}
