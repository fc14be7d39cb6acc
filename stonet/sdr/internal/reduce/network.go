package reduce

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
)

// StoNet trains a StoNet whose last hidden layer has a unit for each feature. The
// response depends on the predictors only through that layer (Liang, 2024, Eq. 14).
func StoNet(ctx context.Context, p *Problem, dims []int) ([]*Reduction, error) {
	return eachDim(dims, func(dim int) (*Reduction, error) {
		below := p.below(max(p.usualWidth(), 2*p.Rows.Y.Cols, min(dim, 256)))
		r, err := p.narrowAt(ctx, below, dim, nil, engine.DefaultSampler())
		if err == nil {
			r.Squash = !p.Linear
		}
		return r, err
	})
}

// Bottleneck fits y = g(Bᵀx) by back-propagation, with g a wide network.
func Bottleneck(ctx context.Context, p *Problem, dims []int) ([]*Reduction, error) {
	above := p.Hidden
	if above == nil {
		above = []int{512}
	}
	return eachDim(dims, func(dim int) (*Reduction, error) { return p.narrowAt(ctx, nil, dim, above, engine.Sampler{}) })
}

// Autoencoder trains a network to reproduce the predictors through a narrow layer.
func Autoencoder(ctx context.Context, p *Problem, dims []int) ([]*Reduction, error) {
	own := *p
	own.Rows = &engine.Rows{X: p.Rows.X, Y: p.Rows.X, Weights: p.Rows.Weights}
	return eachDim(dims, func(dim int) (*Reduction, error) {
		below := p.below(max(min(2*p.usualWidth(), 200), dim))
		above := slices.Clone(below)
		slices.Reverse(above)
		return own.narrowAt(ctx, below, dim, above, engine.Sampler{})
	})
}

// usualWidth grows with the rows, as far as there are predictors to combine.
func (p *Problem) usualWidth() int {
	width := 16
	for width < 256 && 128*width <= p.Rows.Len() && width < max(32, 4*p.Rows.X.Cols) {
		width *= 2
	}
	return width
}

// below returns the layers under the features: the user's, or one of the given width.
func (p *Problem) below(width int) []int {
	if p.Linear || p.Hidden != nil {
		return p.Hidden
	}
	return []int{width}
}

// narrowAt trains a network with a layer of dim units between the others, and
// returns the part of it up to that layer.
func (p *Problem) narrowAt(ctx context.Context, below []int, dim int, above []int, sampler engine.Sampler) (*Reduction, error) {
	t, err := training{p, slices.Concat(below, []int{dim}, above), sampler, p.tuningFolds()}.run(ctx)
	if err != nil {
		return nil, err
	}
	r := &Reduction{Map: Map{Layers: slices.Clone(t.net.Layers[:len(below)+1])}, Tuning: describeShape(t.net) + ", " + t.tuning}
	var used int
	if r.Layers[len(below)], used = features(t.net, len(below)); used < dim {
		r.Notes = append(r.Notes, fmt.Sprintf("The network needs only the first %d of the %d features. The others show what those are made from, and may repeat each other.", used, dim))
	}
	if t.gain <= 0 {
		r.Warnings = append(r.Warnings, "On held-out rows the network does no better than a constant, so the features may be noise. More rows would help, if there is a signal.")
	}
	return r, nil
}

func describeShape(n *engine.Network) string {
	shape := fmt.Sprint(len(n.Inputs))
	for _, l := range n.Layers {
		shape += fmt.Sprint("-", len(l.B))
	}
	return "network " + shape
}

// strengths measures, for the inputs and then for each layer, how strongly each
// unit links the predictors to the outputs: the sum over the paths through it of
// the products of their absolute weights. It is 0 for a unit that the Lasso cut off.
func strengths(n *engine.Network) [][]float64 {
	reach := [][]float64{slices.Repeat([]float64{1}, len(n.Inputs))}
	for i, l := range n.Layers {
		next := make([]float64, len(l.B))
		for k, w := range l.W {
			next[k/l.In] += math.Abs(w) * reach[i][k%l.In]
		}
		reach = append(reach, next)
	}
	effect := slices.Repeat([]float64{1}, len(reach[len(n.Layers)]))
	for i, l := range slices.Backward(n.Layers) {
		lower := make([]float64, l.In)
		for k, w := range l.W {
			lower[k%l.In] += math.Abs(w) * effect[k/l.In]
		}
		for j, e := range lower {
			reach[i][j] *= e
		}
		effect = lower
	}
	return reach
}

// strongest lists the units of positive strength, the strongest first.
func strongest(strength []float64) []int {
	units := slices.DeleteFunc(data.Indices(len(strength)), func(j int) bool { return !(strength[j] > 1e-6) })
	slices.SortStableFunc(units, func(i, j int) int { return cmp.Compare(strength[j], strength[i]) })
	return units
}

func erased(n *engine.Network) bool {
	return slices.ContainsFunc(strengths(n)[:len(n.Layers)], func(layer []float64) bool { return len(strongest(layer)) == 0 })
}

// features returns a hidden layer with the units that the network uses first. A
// unit that the Lasso cut off would be a constant column, which breaks plots and
// correlations, so it passes on one of the strongest units below it instead.
func features(n *engine.Network, layer int) (l engine.Layer, used int) {
	strength, from := strengths(n), n.Layers[layer]
	units, lower := strongest(strength[layer+1]), strongest(strength[layer])
	l = engine.Layer{In: from.In, W: make([]float64, len(from.W)), B: make([]float64, len(from.B))}
	for k := range l.B {
		if k < len(units) {
			l.B[k] = from.B[units[k]]
			copy(l.Row(k), from.Row(units[k]))
		} else if len(lower) > 0 {
			l.Row(k)[lower[(k-len(units))%len(lower)]] = 1
		}
	}
	return l, len(units)
}
