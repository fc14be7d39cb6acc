package engine

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

// Losses are the errors of the noise-free network, with a column for each
// response and in it a number for each row: squared errors, or cross-entropies,
// times the row's weight.
type Losses [][]float64

// Evaluate returns n's errors on r.
func Evaluate(ctx context.Context, n *Network, r *Rows, workers int) (Losses, error) {
	responses := r.Y.Cols
	if r.Class || r.Likelihood != nil {
		responses = 1
	}
	losses := newColumns(responses, r.Len())
	err := eachBlock(ctx, n, r, workers, func(b *block, start int) {
		for k, loss := range losses {
			b.loss(loss[start:][:b.rows], k)
			for i := range b.rows {
				loss[start+i] *= r.weight(start + i)
			}
		}
	})
	return losses, err
}

// Values returns the noise-free Y of one layer, counted from 0, with a column for each unit.
func Values(ctx context.Context, n *Network, r *Rows, layer, workers int) ([][]float64, error) {
	columns := newColumns(len(n.Layers[layer].B), r.Len())
	err := eachBlock(ctx, n, r, workers, func(b *block, start int) {
		for unit, column := range columns {
			convert(column[start:], b.layers[layer].y.Row(unit))
		}
	})
	return columns, err
}

// ByResponse averages over the rows.
func (l Losses) ByResponse() []float64 {
	means := make([]float64, len(l))
	for k, loss := range l {
		means[k] = stat.Mean(loss, nil)
	}
	return means
}

// ByRow averages over the responses.
func (l Losses) ByRow() []float64 {
	means := make([]float64, len(l[0]))
	for _, loss := range l {
		floats.AddScaled(means, 1/float64(len(l)), loss)
	}
	return means
}

// Mean averages over both.
func (l Losses) Mean() float64 { return stat.Mean(l.ByResponse(), nil) }

// Gradient describes the slope of the noise-free network in each column of
// Rows.X, over all rows. Model files store its fields.
type Gradient struct {
	RMS  []float64 `json:"rms"`  // root of the mean square, summed over the outputs
	Mean []float64 `json:"mean"` // signed mean, of the first output
}

// InputGradient returns the slopes of n on r. The logits of several classes are
// centered first, since adding to all of them changes nothing.
func InputGradient(ctx context.Context, n *Network, r *Rows, workers int) (Gradient, error) {
	g := Gradient{RMS: make([]float64, r.X.Cols), Mean: make([]float64, r.X.Cols)}
	if len(n.Inputs) == 0 {
		return g, nil
	}
	if n.Depth() == 0 {
		g.setLinear(n, r.Class)
		return g, nil
	}
	sums, squares := newColumns(blockCount(r.Len()), len(n.Inputs)), newColumns(blockCount(r.Len()), len(n.Inputs))
	err := eachBlock(ctx, n, r, workers, func(b *block, start int) {
		for k := 0; k < r.Y.Cols && ctx.Err() == nil; k++ {
			slopes := b.inputSlopes(k)
			for i := range b.rows {
				weight := r.weight(start + i)
				for j, s := range slopes.Row(i) {
					squares[start/blockRows][j] += weight * float64(s) * float64(s)
					if k == 0 {
						sums[start/blockRows][j] += weight * float64(s)
					}
				}
			}
		}
	})
	for j, column := range n.Inputs {
		for block := range sums {
			g.Mean[column] += sums[block][j] / float64(r.Len())
			g.RMS[column] += squares[block][j] / float64(r.Len())
		}
		g.RMS[column] = math.Sqrt(g.RMS[column])
	}
	if err == nil {
		err = ctx.Err()
	}
	return g, err
}

// inputSlopes returns the gradient of output k for each row, in the memory of b.x.
func (b *block) inputSlopes(k int) vec.Matrix {
	delta, offset := b.output().delta, float32(0)
	if b.class && delta.Rows > 1 {
		offset = -1 / float32(delta.Rows)
	}
	vec.Fill(delta.Data, offset)
	vec.Fill(delta.Row(k), 1+offset)
	b.differentiate()
	clear(b.x.Data)
	b.products.AddTN(b.x, b.layers[0].delta, b.w[0])
	return b.x
}
