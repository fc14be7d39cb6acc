package engine

import (
	"context"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

// walk takes all rows through a network, block by block, and keeps the blocks'
// memory for the next time.
type walk struct {
	net     *Network // for its shape
	weights *weights
	rows    *Rows
	all     []int
	blocks  []*block // by worker, made when first needed
}

func newWalk(n *Network, r *Rows, workers int) *walk {
	return &walk{n, newWeights(n), r, data.Indices(r.Len()), make([]*block, max(min(workers, blockCount(r.Len())), 1))}
}

// each loads every block and hands it to do, with the index of its first row.
// Calls on different blocks may run at the same time.
func (w *walk) each(ctx context.Context, do func(b *block, start int)) error {
	return parallel.For(ctx, len(w.blocks), blockCount(len(w.all)), func(_ context.Context, worker, i int) error {
		if w.blocks[worker] == nil {
			w.blocks[worker] = newBlock(w.net, w.weights, w.rows, vec.NewMatrix(min(len(w.all), blockRows), len(w.net.Inputs)))
		}
		start := i * blockRows
		w.blocks[worker].load(w.rows, w.all[start:min(start+blockRows, len(w.all))])
		do(w.blocks[worker], start)
		return nil
	})
}

// eachBlock walks once.
func eachBlock(ctx context.Context, n *Network, r *Rows, workers int, do func(b *block, start int)) error {
	return newWalk(n, r, workers).each(ctx, do)
}

func blockCount(rows int) int { return (rows + blockRows - 1) / blockRows }
