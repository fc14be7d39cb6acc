package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
)

// Moments are what one layer's regressions saw in the training rows, with the
// latents imputed: all that prediction intervals need. Model files store its fields.
type Moments struct {
	Mean       []float64 `json:"mean"`       // of the layer's inputs
	Covariance []float64 `json:"covariance"` // of the same, divisor n; the lower triangle, row by row
	Residual   []float64 `json:"residual"`   // variance of each unit about its mean; empty for the output
}

// Moments imputes j's rows once at the weights j.Start, whose training loss is
// given, and summarizes each layer.
func (j *Job) Moments(ctx context.Context, loss float64) ([]Moments, error) {
	const mostWidth = 30_000 // whose covariances take 3.6 GB
	net, rows := j.Start, j.Rows.Len()
	if width := slices.Max(net.Widths()[:len(net.Layers)]); width > mostWidth {
		return nil, fmt.Errorf("a layer kept %d inputs, and intervals need the covariances of them all, which is beyond memory above %d; raise the penalty, or use Fit with Sparse", width, mostWidth)
	}
	latent, err := impute(ctx, j, net, j.Noise.at(loss, net.Depth(), j.Rows.Class), 0)
	if err != nil {
		return nil, err
	}
	moments, inputs := make([]Moments, len(net.Layers)), j.Rows.inputColumns(net)
	for i := range moments {
		design := j.Rows.design(inputs)
		moments[i].Mean = design.Means()
		if moments[i].Covariance, err = design.Triangle(ctx); err != nil {
			return nil, err
		}
		if i < len(latent) {
			for _, energy := range latent[i].energy {
				moments[i].Residual = append(moments[i].Residual, floats.Sum(energy)/float64(rows))
			}
			inputs = latent[i].u
		}
	}
	return moments, nil
}

// CheckMoments reports whether moments read from a file fit n.
func (n *Network) CheckMoments(moments []Moments) error {
	if len(moments) != len(n.Layers) {
		return errors.New("the moments do not match the layers")
	}
	for i, l := range n.Layers {
		m := moments[i]
		if len(m.Mean) != l.In || len(m.Covariance) != l.In*(l.In+1)/2 || i < n.Depth() && len(m.Residual) != len(l.B) {
			return fmt.Errorf("the moments of layer %d have the wrong size", i+1)
		}
	}
	return nil
}

// Eve finds the variance that estimating the weights leaves in a prediction, by
// Eve's law from layer to layer (Liang, 2024, Eq. 12):
//
//	Σᵢ = E Var(Yᵢ | Yᵢ₋₁) + Var E(Yᵢ | Yᵢ₋₁).
//
// The first term is each unit's least-squares variance on the inputs that it
// selected, and the second is the delta method. An Eve is safe for concurrent use.
type Eve struct {
	net     *Network
	rows    int
	moments []Moments
	units   [][]unitFit
}

// unitFit is one unit's regression.
type unitFit struct {
	support   []int
	precision *mat.SymDense // inverse of the centered cross-products of the support; nil if that is empty
	residual  float64
}

// NewEve prepares the variances of a network fitted to the given number of rows.
// residual holds the variance of each response about its prediction.
func NewEve(ctx context.Context, n *Network, moments []Moments, rows int, residual []float64) (*Eve, error) {
	e := &Eve{net: n, rows: rows, moments: moments, units: make([][]unitFit, len(n.Layers))}
	// Each unit keeps a matrix, and Go cannot survive running out of memory.
	const mostCells = 2.5e8
	cells := 0.0
	for i, l := range n.Layers {
		variances, most := moments[i].Residual, rows/2
		if i == n.Depth() {
			variances, most = residual, rows-1
		}
		var fit unitFit
		for j, variance := range variances {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if support := largest(l.Row(j), most); !slices.Equal(support, fit.support) {
				if cells += float64(len(support)) * float64(len(support)); cells > mostCells {
					return nil, errors.New("the network has too many connections for Eq. 12; raise the penalty, or use SplitConformal with held-out rows")
				}
				precision, err := moments[i].precision(support, rows)
				if err != nil {
					return nil, err
				}
				fit = unitFit{support: support, precision: precision}
			}
			fit.residual = variance
			e.units[i] = append(e.units[i], fit)
		}
	}
	return e, nil
}

// largest lists the non-zero weights, but only as many of the largest as least
// squares could estimate.
func largest(w []float64, most int) []int {
	support := slices.DeleteFunc(data.Indices(len(w)), func(k int) bool { return w[k] == 0 })
	slices.SortStableFunc(support, func(a, b int) int { return cmp.Compare(math.Abs(w[b]), math.Abs(w[a])) })
	return slices.Sorted(slices.Values(support[:min(len(support), most)]))
}

func (m Moments) precision(support []int, rows int) (*mat.SymDense, error) {
	if len(support) == 0 {
		return nil, nil
	}
	gram := mat.NewSymDense(len(support), nil)
	for a, k := range support {
		for b, l := range support[:a+1] {
			gram.SetSym(a, b, float64(rows)*m.Covariance[k*(k+1)/2+l])
		}
		// The inputs of a hidden layer can be constant, or as collinear as float32 allows.
		gram.SetSym(a, a, gram.At(a, a)+convex.Jitter*(gram.At(a, a)+float64(rows)))
	}
	return gram, invert(gram)
}

// Variance returns the diagonal of the output's Σ at the row that p last took forward.
func (e *Eve) Variance(p *Pass) []float64 { return e.VarianceGiven(p, nil) }

// VarianceGiven is Variance for inputs that are themselves estimates, with the covariance below.
func (e *Eve) VarianceGiven(p *Pass, below *mat.Dense) []float64 {
	for i, l := range e.net.Layers {
		sigma := mat.NewDense(len(l.B), len(l.B), nil)
		if below != nil {
			w := mat.NewDense(len(l.B), l.In, l.W)
			sigma.Product(w, below, w.T())
		}
		diagonal := make([]float64, len(l.B))
		for j, unit := range e.units[i] {
			diagonal[j] = sigma.At(j, j) + unit.residual*(1/float64(e.rows)+unit.leverage(p.in[i], e.moments[i].Mean, below))
			sigma.Set(j, j, diagonal[j])
		}
		if i == e.net.Depth() {
			return diagonal
		}
		sigma.Apply(func(j, k int, v float64) float64 { return p.slope[i][j] * v * p.slope[i][k] }, sigma)
		below = sigma
	}
	return nil
}

// leverage is the mean of (u−ū)ᵀH(u−ū) when u has the covariance v, which may be nil.
func (f unitFit) leverage(u, mean []float64, v *mat.Dense) float64 {
	sum := 0.0
	for a, k := range f.support {
		h := f.precision.RawSymmetric()
		for b, precision := range h.Data[a*h.Stride+a : a*h.Stride+h.N] {
			l := f.support[a+b]
			product := (u[k] - mean[k]) * (u[l] - mean[l])
			if v != nil {
				product += v.At(k, l)
			}
			if b > 0 {
				product *= 2
			}
			sum += precision * product
		}
	}
	return max(sum, 0)
}
