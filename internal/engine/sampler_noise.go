package engine

import (
	"math"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

// noiseSampler writes Yᵢ = bᵢ + Wᵢψ(Yᵢ₋₁) + σᵢeᵢ and samples the eᵢ, whose prior
// is standard normal. The model is that of literalSampler, but the Monte Carlo
// error of the gradient does not grow as the σᵢ shrink.
//
// The dynamics are integrated in the BAOAB order (Leimkuhler and Matthews,
// 2013). Its stationary law is exact for a Gaussian target at any stable step
// size, so a few long steps are enough.
type noiseSampler Sampler

func (s noiseSampler) impute(b *block, n noise) {
	s.chooseSteps(b, n)
	s.start(b, n)
	b.startMeasured(n)
	step := vec.Langevin{Step: b.halfStep, Jitter: b.jitter, Keep: float32(1 - s.Friction)}
	for range s.Sweeps {
		b.forward(n.sd)
		b.residual()
		b.swept()
		for i := len(b.layers) - 2; i >= 0; i-- {
			step.Gain = n.sd[i] / float32(n.output())
			s.move(b, i, &step)
		}
		step.Step = b.step
	}
	b.forward(n.sd)
	b.residual()
	b.swept()
	b.backward()
	b.finishMeasured(n)
}

// move carries the slope down to layer i, and steps its noise along it.
func (noiseSampler) move(b *block, i int, step *vec.Langevin) {
	l := &b.layers[i]
	e, v, force := l.noise.Data, l.velocity.Data, l.delta.Data
	fused := step.Gain != 0 && l.activation == Tanh && l.visible.Units == 0
	if fused {
		b.products.SetTN(l.delta, b.w[i+1], b.layers[i+1].delta)
	} else {
		b.descend(i)
	}
	// A few units at a time, so that their draws stay in the first-level cache.
	stretch := (1024/b.rows + 1) * b.rows
	for from := 0; from < len(e) && step.Gain != 0; from += stretch {
		z := b.draws[:min(stretch, len(e)-from)]
		if b.normals.Fill(z); fused {
			step.ApplyThroughTanh(e[from:][:len(z)], v[from:], force[from:], l.u.Data[from:], z)
		} else {
			step.Apply(e[from:][:len(z)], v[from:], force[from:], z)
		}
	}
}

// chooseSteps gives each row a step size from its curvature at the noise-free
// pass, which is at most 1 + Σ σᵢ²‖∂output/∂Yᵢ‖²/σ²out.
func (s noiseSampler) chooseSteps(b *block, n noise) {
	// Many outputs share the backward passes; the sum over them then only
	// estimates the bound, which is loose by about their number.
	const mostPasses = 8
	curvature, probe := b.by, b.output().delta
	vec.Fill(curvature, 1+b.measuredCurvature(n))
	for pass := range min(probe.Rows, mostPasses) {
		clear(probe.Data)
		for k := pass; k < probe.Rows; k += mostPasses {
			vec.Fill(probe.Row(k), 1)
		}
		b.differentiate()
		for i := range b.hidden() {
			vec.AddColumnSquares(curvature, b.layers[i].delta.Data, float32(b.outputCurvature()*n.variance[i]/n.output()))
		}
	}
	keep := 1 - s.Friction
	scale, refresh := float32(2*s.Step/(1+keep)), float32(1-keep*keep)
	for i, c := range curvature {
		h := scale / c
		b.step[i], b.halfStep[i], b.jitter[i] = h, h/2, sqrt32(refresh*h)
	}
}

// start draws the noise from its prior and the velocity from the law that goes
// with it, so that only what the response informs has yet to converge.
func (noiseSampler) start(b *block, n noise) {
	for i, h := range b.step {
		b.by[i] = sqrt32(h * (1 - h/4))
	}
	for i := range b.hidden() {
		if l := &b.layers[i]; n.sd[i] > 0 {
			b.normals.Fill(l.noise.Data)
			b.normals.Fill(l.velocity.Data)
			vec.ScaleColumns(l.velocity.Data, b.by)
		}
	}
}

func sqrt32(v float32) float32 { return float32(math.Sqrt(float64(v))) }
