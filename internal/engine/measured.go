package engine

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// measure adds the pull of the observed Z on a Measured layer. A missing Z has none.
func (b *block) measure(l *layerState) {
	weight := float32(l.visible.Weight)
	for i, z := range unitsOf(b.side, l.visible.Side, l.visible.Units).Data {
		if gap := z - l.y.Data[i]; !isNaN32(gap) {
			l.delta.Data[i] += weight * gap
		}
	}
}

// measuredCurvature is what Measured layers add to the curvature in the
// standardized noise. It takes the noise below them to be far smaller than their own.
func (b *block) measuredCurvature(n noise) float32 {
	sum := 0.0
	for i, l := range b.hidden() {
		if l.visible.Kind == Measured {
			sum += l.visible.Weight * n.variance[i] / n.output()
		}
	}
	return float32(sum)
}

// trust is s₁/(s₁ + s₃) for hidden layer i: given Z alone, a measured unit is
// expected that share of the way from its mean to Z.
func (b *block) trust(i int, n noise) float32 {
	odds := b.layers[i].visible.Weight * n.variance[i] / n.output()
	return float32(odds / (1 + odds))
}

// startMeasured turns the noise of Measured layers from a draw of its prior into
// one of its law given Z, so that the chain only has to take in the response. It
// needs the noise-free pass in b.
func (b *block) startMeasured(n noise) {
	for i, l := range b.hidden() {
		if l.visible.Kind != Measured {
			continue
		}
		trust := b.trust(i, n)
		toward, narrow := trust/n.sd[i], sqrt32(1-trust)
		for k, z := range unitsOf(b.side, l.visible.Side, l.visible.Units).Data {
			if !isNaN32(z) {
				l.noise.Data[k] = toward*(z-l.y.Data[k]) + narrow*l.noise.Data[k]
			}
		}
	}
}

// finishMeasured takes the Monte Carlo error out of Z's part in the deltas, after
// the last backward pass. Under the posterior, delta and sout·e/σ have the same
// mean; in their mixture by the trust, the draw of e cancels from Z's term and
// leaves that of Z ~ N(mean, s₁ + s₃).
func (b *block) finishMeasured(n noise) {
	for i, l := range b.hidden() {
		if l.visible.Kind != Measured {
			continue
		}
		rest, back := 1-b.trust(i, n), float32(l.visible.Weight)*n.sd[i]
		for k, z := range unitsOf(b.side, l.visible.Side, l.visible.Units).Data {
			if !isNaN32(z) {
				l.delta.Data[k] = rest * (l.delta.Data[k] + back*l.noise.Data[k])
			}
		}
		for below := i - 1; below >= 0; below-- {
			b.pull(below, b.layers[below+1].delta)
		}
	}
}

// Posterior imputes j's rows j.Steps times at the weights j.Start and the
// variances j.Noise.Variances, each time by a new chain. It returns the mean and
// standard deviation of one hidden layer, with a column for each unit.
func (j *Job) Posterior(ctx context.Context, layer int) (mean, sd [][]float64, err error) {
	units, n, sampler := len(j.Start.Layers[layer].B), newNoise(j.Noise.Variances), j.Sampler.imputer()
	mean, sd = newColumns(units, j.Rows.Len()), newColumns(units, j.Rows.Len())
	err = eachBlock(ctx, j.Start, j.Rows, j.Workers, func(b *block, start int) {
		for draw := 0; draw < j.Steps && ctx.Err() == nil; draw++ {
			b.forward(nil)
			b.normals.Seed(j.Seed, stream(draw, start/blockRows))
			sampler.impute(b, n)
			for unit := range units {
				m, squares := mean[unit][start:], sd[unit][start:]
				for i, y := range b.layers[layer].y.Row(unit) {
					gap := float64(y) - m[i]
					m[i] += gap / float64(draw+1)
					squares[i] += gap * (float64(y) - m[i])
				}
			}
			j.Task.Add(int64(b.rows))
		}
	})
	if err == nil {
		err = ctx.Err()
	}
	for _, column := range sd {
		for i, squares := range column {
			column[i] = math.Sqrt(squares / float64(j.Steps-1))
		}
	}
	if err == nil && slices.ContainsFunc(sd, func(column []float64) bool { return !finite(column...) }) {
		err = fmt.Errorf("%w: the latent values of layer %d are no longer finite", ErrDiverged, layer+1)
	}
	return mean, sd, err
}

func isNaN32(v float32) bool { return v != v }
