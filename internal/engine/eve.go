package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/memory"
)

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
	scratch sync.Pool // of *[]layerSigma, as a long table would otherwise make gigabytes of garbage
}

// unitFit is one unit's regression.
type unitFit struct {
	support   []int
	precision [][]float64 // H, the inverse of the support's centered cross-products, and rows of zeros up to wholeTiles
	residual  float64
}

// NewEve prepares the variances of a network fitted to the given number of rows.
// residual holds the variance of each response about its prediction.
func NewEve(ctx context.Context, n *Network, moments []Moments, rows int, residual []float64) (*Eve, error) {
	e := &Eve{net: n, rows: rows, moments: moments, units: make([][]unitFit, len(n.Layers))}
	e.scratch.New = func() any { return new(newSigmas(n)) }
	if err := memory.Check(8*e.chooseSupports(residual), "the intervals of Eq. 12"); err != nil {
		return nil, fmt.Errorf("the network has too many connections: %w; raise the penalty, or use SplitConformal with held-out rows", err)
	}
	for i, units := range e.units {
		for j := range units {
			var err error
			if j > 0 && slices.Equal(units[j].support, units[j-1].support) {
				units[j].precision = units[j-1].precision
			} else if units[j].precision, err = moments[i].precision(ctx, units[j].support, rows); err != nil {
				return nil, err
			}
		}
	}
	return e, ctx.Err()
}

// chooseSupports lists each unit's inputs, and returns how many numbers their
// precisions will take. Neighbors with the same inputs share one.
func (e *Eve) chooseSupports(residual []float64) (cells float64) {
	widest := 0.0
	for i, l := range e.net.Layers {
		variances, most := e.moments[i].Residual, e.rows/2
		if i == e.net.Depth() {
			variances, most = residual, e.rows-1
		}
		if e.moments[i].Ridged {
			most = l.In
		}
		if limit := e.moments[i].Most; limit > 0 {
			most = min(most, limit)
		}
		var last []int
		for j, variance := range variances {
			if support := largest(l.Row(j), most); !slices.Equal(support, last) {
				size := float64(len(support))
				last, cells, widest = support, cells+size*size, max(widest, size)
			}
			e.units[i] = append(e.units[i], unitFit{support: last, residual: variance})
		}
	}
	return cells + 3*widest*widest // to invert one
}

// largest lists the non-zero weights, but only as many of the largest as least
// squares could estimate.
func largest(w []float64, most int) []int {
	support := slices.DeleteFunc(data.Indices(len(w)), func(k int) bool { return w[k] == 0 })
	slices.SortStableFunc(support, func(a, b int) int { return cmp.Compare(math.Abs(w[b]), math.Abs(w[a])) })
	return slices.Sorted(slices.Values(support[:min(len(support), most)]))
}

func (m Moments) precision(ctx context.Context, support []int, rows int) ([][]float64, error) {
	if len(support) == 0 {
		return nil, nil
	}
	gram := mat.NewSymDense(len(support), nil)
	for a, k := range support {
		for b, l := range support[:a+1] {
			gram.SetSym(a, b, float64(rows)*lowerRow(m.Covariance, k)[l])
		}
		// The inputs of a hidden layer can be constant, or as collinear as float32 allows.
		gram.SetSym(a, a, gram.At(a, a)+convex.Jitter*(gram.At(a, a)+float64(rows)))
	}
	if err := cmp.Or(ctx.Err(), invert(gram)); err != nil {
		return nil, err
	}
	precision := newColumns(wholeTiles(len(support)), len(support))
	for a := range support {
		mat.Row(precision[a], a, gram)
	}
	return precision, nil
}
