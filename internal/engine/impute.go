package engine

import (
	"context"
	"fmt"
	"slices"
)

// latentLayer is one draw of a hidden layer, with a column for each unit.
type latentLayer struct {
	y, u   [][]float64 // Yᵢ and ψ(Yᵢ)
	energy [][]float64 // for each unit and block, the sum of squares of Yᵢ less its mean
}

// impute draws the hidden layers of net for all of j's rows.
func impute(ctx context.Context, j *Job, net *Network, n noise, step int) ([]latentLayer, error) {
	rows := j.Rows.Len()
	latent := make([]latentLayer, net.Depth())
	for i := range latent {
		units := len(net.Layers[i].B)
		latent[i] = latentLayer{newColumns(units, rows), newColumns(units, rows), newColumns(units, blockCount(rows))}
	}
	settings := j.Sampler
	if j.First != nil {
		settings.first = j.First.Noise()
	}
	sampler := settings.imputer()
	err := eachBlock(ctx, net, j.Rows, j.Workers, func(b *block, start int) {
		b.normals.Seed(j.Seed, stream(step, start/blockRows))
		sampler.impute(b, n)
		for i, l := range b.hidden() {
			scale := n.variance[i]
			if j.Sampler.Literal {
				scale = 1
			}
			for unit := range l.y.Rows {
				appendConverted(latent[i].y[unit][:start], l.y.Row(unit))
				appendConverted(latent[i].u[unit][:start], l.u.Row(unit))
				for _, e := range l.noise.Row(unit) {
					latent[i].energy[unit][start/blockRows] += scale * float64(e) * float64(e)
				}
			}
		}
	})
	for i, l := range latent {
		if err == nil && !finite(slices.Concat(l.energy...)...) {
			err = fmt.Errorf("%w: the latent values of layer %d are no longer finite", ErrDiverged, i+1)
		}
	}
	return latent, err
}
