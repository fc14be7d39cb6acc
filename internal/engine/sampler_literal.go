package engine

import (
	"math"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

// literalSampler is the backward imputation of Liang, Sun and Liang (2022). From
// the noise-free pass it sweeps down the layers, moving each by
//
//	v ← (1−α)v + a·∂log π/∂Yᵢ + √(2αa)·N(0, I),   Yᵢ ← Yᵢ + v.
//
// Each layer's noise matrix holds rᵢ, the offset of Yᵢ from its mean, because
// float32 could not recover so small a difference from the values.
type literalSampler Sampler

func (s literalSampler) impute(b *block, n noise) {
	hidden := b.hidden()
	steps := s.steps(b, n)
	for _, l := range hidden {
		clear(l.noise.Data)
		clear(l.velocity.Data)
	}
	b.residual()
	b.swept()
	for range s.Sweeps {
		for i := len(hidden) - 1; i >= 0; i-- {
			s.move(b, n, i, steps[i])
		}
		b.swept()
	}
	for i, reach := range s.reach(b, n, steps) {
		vec.Scale(hidden[i].delta.Data, hidden[i].noise.Data, float32(1/reach))
	}
}

// steps bounds each layer's curvature by 1/sᵢ + ‖Wᵢ₊₁‖²/sᵢ₊₁.
func (s literalSampler) steps(b *block, n noise) []float64 {
	if s.Steps != nil {
		return s.Steps
	}
	steps := b.perLayer[0]
	for i := range steps {
		norm := 0.0
		for _, w := range b.w[i+1].Data {
			norm += float64(w) * float64(w)
		}
		if i == len(steps)-1 {
			norm *= b.outputCurvature()
		}
		steps[i] = s.Step / (1/n.variance[i] + norm/n.variance[i+1])
	}
	return steps
}

func (s literalSampler) move(b *block, n noise, i int, a float64) {
	l, above := &b.layers[i], &b.layers[i+1]
	top := above == b.output()
	if top {
		b.pull(i, above.delta)
	} else {
		b.pull(i, above.noise)
	}
	v, draws := l.velocity.Data, b.draws[:len(l.velocity.Data)]
	b.normals.Fill(draws)
	vec.Scale(v, v, float32(1-s.Friction))
	vec.AddScaled(v, v, l.delta.Data, float32(a/n.variance[i+1]))
	if i == 0 && s.first.C > 0 {
		s.first.push(v, l.noise.Data, a)
	} else {
		vec.AddScaled(v, v, l.noise.Data, float32(-a/n.variance[i]))
	}
	vec.AddScaled(v, v, draws, float32(math.Sqrt(2*s.Friction*a)))
	vec.AddScaled(l.noise.Data, l.noise.Data, v, 1)
	vec.AddScaled(l.y.Data, l.y.Data, v, 1)

	// The layer above stays where it is, so its offset takes up the move of its mean.
	change := l.delta
	copy(change.Data, l.u.Data)
	l.activation.apply(l.u.Data, l.y.Data)
	if top {
		vec.AddScaled(change.Data, l.u.Data, change.Data, -1)
		b.products.AddNN(above.y, b.w[i+1], change)
		b.residual()
	} else {
		vec.AddScaled(change.Data, change.Data, l.u.Data, -1)
		b.products.AddNN(above.noise, b.w[i+1], change)
	}
}

// reach returns how far the sweeps carry a unit residual at the output into each
// layer's offset. Dividing by it puts every layer's gradient on the scale of
// back-propagation, so that one rate and one penalty serve them all. After one
// sweep it is the product of the aⱼ/sⱼ₊₁ above; after many, sᵢ/sout.
func (s literalSampler) reach(b *block, n noise, steps []float64) []float64 {
	offset, velocity := b.perLayer[1], b.perLayer[2]
	clear(offset)
	clear(velocity)
	for range s.Sweeps {
		above := 1.0
		for i := len(steps) - 1; i >= 0; i-- {
			velocity[i] = (1-s.Friction)*velocity[i] + steps[i]*(above/n.variance[i+1]-offset[i]/n.variance[i])
			offset[i] += velocity[i]
			above = offset[i]
		}
	}
	return offset
}
