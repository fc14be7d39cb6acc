package engine

import "github.com/stonotes/stonotes/internal/engine/vec"

// weights are a network's parameters, or their gradient, in float32. They lie in
// one vector, so that an optimizer updates them all in one pass.
type weights struct {
	all       []float32 // in the order of Network.parts
	penalized int       // how many come before the biases
	w         []vec.Matrix
	b         [][]float32
}

// newWeights returns a copy of n's parameters.
func newWeights(n *Network) *weights {
	w := &weights{all: make([]float32, n.Parameters())}
	w.set(n)
	rest := w.all
	for _, l := range n.Layers {
		w.w = append(w.w, vec.Matrix{Rows: len(l.B), Cols: l.In, Stride: l.In, Data: rest[:len(l.W)]})
		w.penalized, rest = w.penalized+len(l.W), rest[len(l.W):]
	}
	for _, l := range n.Layers {
		w.b, rest = append(w.b, rest[:len(l.B)]), rest[len(l.B):]
	}
	return w
}

// set copies the parameters of a network of the same shape.
func (w *weights) set(n *Network) {
	rest := w.all
	for _, part := range n.parts() {
		convert(rest, part)
		rest = rest[len(part):]
	}
}

// network returns the parameters in a network shaped as like is.
func (w *weights) network(like *Network) *Network {
	n, rest := like.Clone(), w.all
	for _, part := range n.parts() {
		convert(part, rest[:len(part)])
		rest = rest[len(part):]
	}
	return n
}

// convert copies from to the start of to.
func convert[To, From float32 | float64](to []To, from []From) {
	to = to[:len(from)]
	for i, v := range from {
		to[i] = To(v)
	}
}
