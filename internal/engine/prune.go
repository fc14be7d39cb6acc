package engine

import (
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/data"
)

// Threshold returns n without the weights smaller than t in size, which is the
// selection rule of Liang (2024, Theorem 3), and without the units and inputs
// that this cuts off. The weights of the spared columns of Rows.X stay.
func (n *Network) Threshold(t float64, spared ...int) *Network {
	cut := n.Clone()
	for i, l := range cut.Layers {
		for k, w := range l.W {
			if math.Abs(w) < t && (i > 0 || !slices.Contains(spared, n.Inputs[k%l.In])) {
				l.W[k] = 0
			}
		}
	}
	return cut.compact()
}

// Without returns n with the given columns of Rows.X cut off.
func (n *Network) Without(columns []int) *Network {
	cut := n.Clone()
	for k, column := range n.Inputs {
		if slices.Contains(columns, column) {
			cut.Layers[0].clearColumn(k)
		}
	}
	return cut.compact()
}

// Reconnect returns n with a path to the outputs from each of the given columns.
// Those that have none get a chain of new units, with depth hidden layers, that
// changes the function a little.
func (n *Network) Reconnect(columns []int, depth int) *Network {
	const weak = 0.1
	inputs := slices.Compact(slices.Sorted(slices.Values(slices.Concat(n.Inputs, columns))))
	if len(inputs) == len(n.Inputs) {
		return n
	}
	// A constant has no hidden layers: stand in for them with empty ones.
	old := slices.Concat(make([]Layer, depth-n.Depth()), n.Layers)
	grown, in := &Network{Inputs: inputs, Activation: n.Activation}, len(inputs)
	for i, l := range old {
		added := Layer{In: in, B: slices.Clone(l.B)}
		fed := data.Indices(len(l.B)) // the units that read the new inputs
		if i < depth {
			added.B, fed = append(added.B, weak), []int{len(l.B)}
		}
		added.W = make([]float64, in*len(added.B))
		for k := range in {
			from, known := k, k < l.In
			if i == 0 {
				from, known = slices.BinarySearch(n.Inputs, inputs[k])
			}
			for unit := range added.B {
				if known && unit < len(l.B) {
					added.Row(unit)[k] = l.Row(unit)[from]
				} else if !known && slices.Contains(fed, unit) {
					added.Row(unit)[k] = 3 * weak
				}
			}
		}
		grown.Layers, in = append(grown.Layers, added), len(added.B)
	}
	return grown
}

// SameSupport reports whether two networks have the same connections.
func (n *Network) SameSupport(other *Network) bool {
	return slices.Equal(n.Inputs, other.Inputs) && slices.EqualFunc(n.Layers, other.Layers, func(a, b Layer) bool {
		return a.In == b.In && slices.EqualFunc(a.W, b.W, func(v, w float64) bool { return (v == 0) == (w == 0) })
	})
}

// compact keeps only the visible units and what lies on a path from an input to
// them or to an output, without changing the function. If that is nothing, one
// layer of biases remains.
func (n *Network) compact() *Network {
	n.foldConstantUnits()
	for i := n.Depth(); i >= 0; i-- {
		used := n.Layers[i].usedColumns(n.visibleAt(i - 1).Units)
		if len(used) == 0 && i > 0 && n.Visible != nil {
			used = []int{0} // the layers stay, and none may be empty
		}
		n.Layers[i] = n.Layers[i].sub(data.Indices(len(n.Layers[i].B)), used)
		if i == 0 {
			n.Inputs = data.Pick(n.Inputs, used)
		} else {
			n.Layers[i-1] = n.Layers[i-1].sub(used, data.Indices(n.Layers[i-1].In))
		}
	}
	if len(n.Inputs) == 0 && n.Visible == nil {
		n.Layers = n.Layers[n.Depth():]
	}
	return n
}

// foldConstantUnits moves the output of each unit with no input into the next biases.
func (n *Network) foldConstantUnits() {
	for i, l := range n.Layers[:n.Depth()] {
		next := n.Layers[i+1]
		for j, b := range l.B {
			if j < n.visibleAt(i).Units || slices.ContainsFunc(l.Row(j), func(w float64) bool { return w != 0 }) {
				continue
			}
			constant, _ := n.Activation.At(b)
			for unit := range next.B {
				next.B[unit] += next.Row(unit)[j] * constant
			}
			next.clearColumn(j)
		}
	}
}

func (l Layer) clearColumn(k int) {
	for unit := range l.B {
		l.Row(unit)[k] = 0
	}
}

// usedColumns counts the first few as used in any case.
func (l Layer) usedColumns(first int) []int {
	return slices.DeleteFunc(data.Indices(l.In), func(k int) bool {
		for unit := range l.B {
			if l.Row(unit)[k] != 0 {
				return false
			}
		}
		return k >= first
	})
}

func (l Layer) sub(units, columns []int) Layer {
	sub := Layer{In: len(columns), W: make([]float64, 0, len(units)*len(columns)), B: data.Pick(l.B, units)}
	for _, unit := range units {
		sub.W = append(sub.W, data.Pick(l.Row(unit), columns)...)
	}
	return sub
}
