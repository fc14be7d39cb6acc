package engine

import (
	"context"
	"fmt"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

// latentLayer is one draw of a hidden layer, with a column for each unit.
type latentLayer struct {
	y, u   [][]float64 // Yᵢ and ψ(Yᵢ)
	energy [][]float64 // for each unit and block, the sum of squares of Yᵢ less its mean
}

// imputation draws the hidden layers of all a Job's rows, each time into the same memory.
type imputation struct {
	job    *Job
	walk   *walk
	latent []latentLayer
}

// newImputation serves networks that are shaped as j.Start is.
func newImputation(j *Job) *imputation {
	m, rows := &imputation{job: j, walk: newWalk(j.Start, j.Rows, j.Workers)}, j.Rows.Len()
	for _, l := range j.Start.Layers[:j.Start.Depth()] {
		units := len(l.B)
		m.latent = append(m.latent, latentLayer{newColumns(units, rows), newColumns(units, rows), newColumns(units, blockCount(rows))})
	}
	return m
}

// draw imputes at the weights of net. The result is valid until the next call.
func (m *imputation) draw(ctx context.Context, net *Network, n noise, step int) ([]latentLayer, error) {
	settings := m.job.Sampler
	if m.job.First != nil {
		settings.first = m.job.First.Noise()
	}
	sampler := settings.imputer()
	m.walk.weights.set(net)
	err := m.walk.each(ctx, func(b *block, start int) {
		b.normals.Seed(m.job.Seed, stream(step, start/blockRows))
		sampler.impute(b, n)
		for i := range m.latent {
			scale := n.variance[i]
			if settings.Literal {
				scale = 1
			}
			m.latent[i].take(&b.layers[i], start, scale, b.by)
		}
	})
	for i, l := range m.latent {
		for _, energy := range l.energy {
			if err == nil && !finite(energy...) {
				err = fmt.Errorf("%w: the latent values of layer %d are no longer finite", ErrDiverged, i+1)
			}
		}
	}
	return m.latent, err
}

// take copies a block's draw of the layer, whose noise is in units of √scale.
func (l latentLayer) take(from *layerState, start int, scale float64, scratch []float32) {
	for unit := range l.y {
		convert(l.y[unit][start:], from.y.Row(unit))
		convert(l.u[unit][start:], from.u.Row(unit))
		vec.Mul(scratch, from.noise.Row(unit), from.noise.Row(unit))
		l.energy[unit][start/blockRows] = scale * float64(vec.Sum(scratch))
	}
}
