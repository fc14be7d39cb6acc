package engine

import "github.com/stonotes/stonotes/internal/engine/vec"

// forward computes each Yᵢ, adding sd[i] times the layer's noise unless sd is nil.
func (b *block) forward(sd []float32) {
	mean := b.first.Data
	for i := range b.hidden() {
		l, above := &b.layers[i], &b.layers[i+1]
		if sd == nil {
			b.activate(l, mean, 0)
		} else {
			b.activate(l, mean, sd[i])
		}
		b.products.SetNN(above.y, b.w[i+1], l.u, b.b[i+1])
		mean = above.y.Data
	}
	if len(b.layers) == 1 {
		copy(b.output().y.Data, mean)
	}
}

// activate sets a hidden layer's Y and ψ(Y) from its mean, which may lie in Y's memory.
func (b *block) activate(l *layerState, mean []float32, sd float32) {
	y, u, free := l.y.Data, l.u.Data, l.visible.clamped()*b.rows
	copy(y[:free], mean)
	switch y, u, mean, noise := y[free:], u[free:], mean[free:], l.noise.Data[free:]; {
	case sd == 0:
		copy(y, mean)
		l.activation.apply(u, y)
	case l.activation == Tanh:
		vec.NoisyTanh(u, y, mean, noise, sd)
	default:
		vec.AddScaled(y, mean, noise, sd)
		l.activation.apply(u, y)
	}
	if free > 0 {
		b.clamp(l)
	}
}

// backward carries the slope of the whole log likelihood down to every hidden layer.
func (b *block) backward() {
	for i := len(b.layers) - 2; i >= 0; i-- {
		b.descend(i)
	}
}

// descend is backward's work on layer i.
func (b *block) descend(i int) {
	b.pull(i, b.layers[i+1].delta)
	if l := &b.layers[i]; l.visible.Units > 0 {
		b.observe(l)
	}
}

// differentiate is backward for the output's delta alone.
func (b *block) differentiate() {
	for i := len(b.layers) - 2; i >= 0; i-- {
		b.pull(i, b.layers[i+1].delta)
	}
}

// pull sets layer i's delta to ψ′(Yᵢ) ⊙ Wᵢ₊₁ᵀ·above.
func (b *block) pull(i int, above vec.Matrix) {
	l := &b.layers[i]
	b.products.SetTN(l.delta, b.w[i+1], above)
	l.activation.chain(l.delta.Data, l.y.Data, l.u.Data, b.scratch)
	clear(l.delta.Data[:l.visible.clamped()*b.rows])
}

// weigh multiplies the deltas by the weights of the loaded rows.
func (b *block) weigh(r *Rows, rows []int) {
	if r.Weights == nil {
		return
	}
	for i, row := range rows {
		b.by[i] = float32(r.Weights[row])
	}
	for i := range b.layers {
		vec.ScaleColumns(b.layers[i].delta.Data, b.by)
	}
}

// addGradient adds what the deltas imply for the parameters, summed over rows.
func (b *block) addGradient(g *weights) {
	b.products.AddNN(g.w[0], b.unpadded(b.layers[0].delta), b.x)
	b.addUpperGradient(g)
}

// addUpperGradient is addGradient without the first layer's weights.
func (b *block) addUpperGradient(g *weights) {
	ones := vec.Matrix{Rows: 1, Cols: b.x.Rows, Stride: b.rows, Data: b.by}
	vec.Fill(ones.Data, 1)
	for i := range b.layers {
		delta := b.unpadded(b.layers[i].delta)
		if i > 0 {
			b.products.AddNT(g.w[i], delta, b.unpadded(b.layers[i-1].u))
		}
		b.products.AddNT(vec.Matrix{Rows: 1, Cols: delta.Rows, Stride: delta.Rows, Data: g.b[i]}, ones, delta)
	}
}
