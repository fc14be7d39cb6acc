package engine

import (
	"context"

	"github.com/stonotes/stonotes/internal/engine/data"
)

// Chains runs j's sampler on one block of its rows at the weights j.Start, whose
// training loss is given. For the start and each sweep it returns the mean square
// of every hidden layer's standardized noise, and last the mean squared residual
// of the output given the latents.
func (j *Job) Chains(ctx context.Context, loss float64) ([][]float64, error) {
	rows, n := j.Rows.spaced(blockRows), j.Noise.at(loss, j.Start.Depth(), j.Rows.Class)
	b, chains := newWholeBlock(j.Start, newWeights(j.Start), rows), make([][]float64, len(j.Start.Layers))
	b.onSweep = func() {
		for i, l := range b.layers {
			values, scale := l.noise.Data, 1.0
			if i == j.Start.Depth() {
				values = l.delta.Data
			} else if j.Sampler.Literal {
				scale = n.variance[i]
			}
			sum := 0.0
			for _, v := range values {
				sum += float64(v) * float64(v)
			}
			chains[i] = append(chains[i], sum/scale/float64(len(values)))
		}
	}
	b.load(rows, data.Indices(rows.Len()))
	b.normals.Seed(j.Seed, 0)
	j.Sampler.imputer().impute(b, n)
	return chains, ctx.Err()
}
