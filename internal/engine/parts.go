package engine

import (
	"context"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

// Treatment returns n's treatment units, or the zero Visible.
func (n *Network) Treatment() Visible {
	if at := slices.IndexFunc(n.Visible, func(v Visible) bool { return v.Kind == Treatment }); at >= 0 {
		return n.Visible[at]
	}
	return Visible{}
}

// Propensity returns the part of n that leads to its treatment units, as a
// classifier whose outputs are their logits.
func (n *Network) Propensity() *Network {
	t, part := n.Treatment(), n.Clone()
	last := part.Layers[t.Layer]
	part.Layers, part.Visible = append(part.Layers[:t.Layer], last.sub(data.Indices(t.Units), data.Indices(last.In))), nil
	return part.compact()
}

// Unexplained returns n without the connections into the visible units of the
// given kinds. Its outputs stay the same, since those units pass up what is observed.
func (n *Network) Unexplained(kinds ...VisibleKind) *Network {
	cut := n.Clone()
	for _, v := range cut.Visible {
		if l := cut.Layers[v.Layer]; slices.Contains(kinds, v.Kind) {
			clear(l.W[:v.Units*l.In])
		}
	}
	return cut.compact()
}

// Detached returns three networks in which the given columns of Rows.X no longer
// reach the treatment units of the second hidden layer. Where a unit of the first
// joins the two, they cut its inputs, its outputs, or whichever looks dispensable.
func (n *Network) Detached(columns []int) []*Network {
	const weak = 0.2
	var cuts []*Network
	for _, limit := range []float64{0, math.Inf(1), weak} {
		cut := n.Clone()
		first, logits := cut.Layers[0], cut.Layers[1]
		logits.B = logits.B[:n.Treatment().Units]
		for unit := range first.B {
			strength := 0.0
			for level := range logits.B {
				strength = max(strength, math.Abs(logits.Row(level)[unit]))
			}
			for k, column := range n.Inputs {
				switch {
				case strength == 0 || first.Row(unit)[k] == 0 || !slices.Contains(columns, column):
				case strength < limit:
					logits.clearColumn(unit)
				default:
					first.Row(unit)[k] = 0
				}
			}
		}
		cuts = append(cuts, cut.compact())
	}
	return cuts
}

// Treatments returns r as rows for a classifier of the treatment, whose units
// observe the first columns of Side. They share their inputs with r.
func (r *Rows) Treatments(units int) *Rows {
	y := vec.NewMatrix(r.Len(), units)
	for i := range y.Rows {
		copy(y.Row(i), r.Side.Row(i))
	}
	return &Rows{X: r.X, Y: y, Class: true, Weights: r.Weights, whole: r.whole, places: r.places}
}

// IndicatorLosses returns each row's cross-entropy, summed over n's Indicator
// units, times the row's weight.
func IndicatorLosses(ctx context.Context, n *Network, r *Rows, workers int) ([]float64, error) {
	losses := make([]float64, r.Len())
	for _, v := range n.Visible {
		if v.Kind != Indicator {
			continue
		}
		logits, err := Values(ctx, n, r, v.Layer, workers)
		if err != nil {
			return nil, err
		}
		for unit, column := range logits[:v.Units] {
			for i, logit := range column {
				loss, _ := Softplus.At(logit * float64(1-2*r.Side.Row(i)[v.Side+unit]))
				losses[i] += r.weight(i) * loss
			}
		}
	}
	return losses, nil
}
