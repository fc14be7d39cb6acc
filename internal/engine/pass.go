package engine

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Pass is the noise-free forward pass of one row, in float64. A Pass can be
// reused, but not concurrently.
type Pass struct {
	Side []float64 // the row of Rows.Side, if the network has clamped units

	net   *Network
	in    [][]float64 // what each layer reads
	slope [][]float64 // ψ′ at each hidden layer
	out   []float64
}

// NewPass returns a Pass through n.
func (n *Network) NewPass() *Pass {
	p := &Pass{net: n, out: make([]float64, len(n.Layers[n.Depth()].B))}
	for _, l := range n.Layers {
		p.in, p.slope = append(p.in, make([]float64, l.In)), append(p.slope, make([]float64, len(l.B)))
	}
	return p
}

// Forward returns the outputs, means or logits, for a coded row. They are valid
// until the next call.
func (p *Pass) Forward(x []float64) []float64 {
	for k, column := range p.net.Inputs {
		p.in[0][k] = x[column]
	}
	last := p.net.Depth()
	for i, l := range p.net.Layers[:last] {
		u := p.in[i+1]
		l.apply(u, p.in[i])
		activation, v := p.net.activationAt(i), p.net.visibleAt(i)
		for j, y := range u {
			u[j], p.slope[i][j] = activation.At(y)
		}
		for j := range v.clamped() {
			u[j], p.slope[i][j] = float64(v.passes(float32(p.Side[v.Side+j]))), 0
		}
	}
	p.net.Layers[last].apply(p.out, p.in[last])
	return p.out
}

// ParameterGradient appends to g the slope of an output, at the row last taken
// forward, in each bias and weight.
func (p *Pass) ParameterGradient(g []float64, output int) []float64 {
	delta := make([]float64, len(p.out))
	delta[output] = 1
	for i, l := range slices.Backward(p.net.Layers) {
		below := make([]float64, l.In)
		for unit, d := range delta {
			g = append(g, d)
			for k, w := range l.Row(unit) {
				g, below[k] = append(g, d*p.in[i][k]), below[k]+d*w
			}
		}
		if delta = below; i > 0 {
			floats.Mul(delta, p.slope[i-1])
		}
	}
	return g
}
