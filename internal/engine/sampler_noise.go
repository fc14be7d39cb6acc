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
	keep := float32(1 - s.Friction)
	s.chooseSteps(b, n)
	s.start(b)
	for sweep := range s.Sweeps {
		step := b.step
		if sweep == 0 {
			step = b.halfStep
		}
		b.forward(n.sd)
		b.residual()
		b.swept()
		b.backward()
		for i, l := range b.hidden() {
			gain := n.sd[i] / float32(n.output())
			b.normals.Fill(b.draws[:len(l.noise.Data)])
			for j := range l.noise.Rows {
				vec.Langevin(l.noise.Row(j), l.velocity.Row(j), l.delta.Row(j), b.draws[j*b.rows:][:b.rows], step, b.jitter, gain, keep)
			}
		}
	}
	b.forward(n.sd)
	b.residual()
	b.swept()
	b.backward()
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
		for i, l := range b.hidden() {
			share := float32(b.outputCurvature() * n.variance[i] / n.output())
			for j := range l.delta.Rows {
				vec.AddSquares(curvature, l.delta.Row(j), share)
			}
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
func (noiseSampler) start(b *block) {
	for i, h := range b.step {
		b.by[i] = sqrt32(h * (1 - h/4))
	}
	for _, l := range b.hidden() {
		b.normals.Fill(l.noise.Data)
		b.normals.Fill(l.velocity.Data)
		for j := range l.velocity.Rows {
			vec.Mul(l.velocity.Row(j), l.velocity.Row(j), b.by)
		}
	}
}

func sqrt32(v float32) float32 { return float32(math.Sqrt(float64(v))) }
