package linalg

import (
	"context"
	"fmt"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/parallel"
)

// Mul returns a·b.
func Mul(ctx context.Context, a, b mat.Matrix, workers int) (*mat.Dense, error) {
	p := product{a: viewOf(a), b: viewOf(b), scale: 1}
	p.c = newView(p.a.rows, p.b.cols)
	if err := p.add(ctx, workers); err != nil {
		return nil, err
	}
	return p.c.dense(), nil
}

// Gram returns aᵀ·a.
func Gram(ctx context.Context, a mat.Matrix, workers int) (*mat.SymDense, error) {
	v := viewOf(a)
	p := product{c: newView(v.cols, v.cols), a: v.t(), b: v, scale: 1, upper: true}
	if err := p.add(ctx, workers); err != nil {
		return nil, err
	}
	p.c.mirror()
	return p.c.symmetric(), nil
}

// product is the task c += scale·a·b. Small tiles of c are summed in vector
// registers while a packed block of b stays in the second-level cache (Goto and
// van de Geijn, 2008).
type product struct {
	c, a, b view
	scale   float64
	upper   bool // what lies below c's diagonal may be left in any state
}

// A block of b takes 384 KiB. Its width is a multiple of every tile's.
const (
	blockDepth = 256
	blockCols  = 192
	blockRows  = 1536
	mostTile   = 8 * 24
)

// worthSharing is the least number of multiplications that repays waking a thread.
const worthSharing = 1 << 22

// workspace holds a packed block of b, and a tile at the edge of c.
type workspace struct {
	block [blockDepth * blockCols]float64
	edge  [mostTile]float64
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

// share is parallel.For for a task of the given number of multiplications.
func share(ctx context.Context, workers, n int, work float64, do func(i int) error) error {
	if workers > 1 && n > 1 && work >= worthSharing {
		return parallel.For(ctx, workers, n, func(_ context.Context, _, i int) error { return do(i) })
	}
	for i := range n {
		if err := do(i); err != nil {
			return err
		}
	}
	return nil
}

func blocks(n, size int) int { return (n + size - 1) / size }

// add gives each block of c to one worker, so no sum is ever divided.
func (p product) add(ctx context.Context, workers int) error {
	if p.a.cols != p.b.rows {
		panic(fmt.Sprintf("linalg: cannot multiply a %d×%d by a %d×%d matrix", p.a.rows, p.a.cols, p.b.rows, p.b.cols))
	}
	across, work := blocks(p.c.cols, blockCols), float64(p.c.rows)*float64(p.c.cols)*float64(p.a.cols)
	return share(ctx, workers, across*blocks(p.c.rows, blockRows), work, func(block int) error {
		// From the right, where a triangle's blocks are tallest.
		i, j := block/across*blockRows, (across-1-block%across)*blockCols
		if p.upper && i >= j+blockCols {
			return nil
		}
		w := workspaces.Get().(*workspace)
		defer workspaces.Put(w)
		for k := 0; k < p.a.cols && ctx.Err() == nil; k += blockDepth {
			w.pack(p.b.rowRange(k, k+blockDepth).colRange(j, j+blockCols))
			p.addBlock(w, p.a.colRange(k, k+blockDepth), i, j)
		}
		return ctx.Err()
	})
}

// pack lays b out as panels of a tile's width, the last one padded with zeros.
func (w *workspace) pack(b view) {
	width := active.tileWidth
	for j := 0; j < b.cols; j += width {
		src, panel := b.colRange(j, j+width), w.block[j*b.rows:][:width*b.rows]
		if src.cols < width {
			clear(panel)
		}
		if src.colStep == 1 {
			for k := range src.rows {
				copy(panel[k*width:], src.row(k))
			}
			continue
		}
		for col := range src.cols {
			for k, v := range src.t().row(col) {
				panel[k*width+col] = v
			}
		}
	}
}

// addBlock multiplies a by the packed block, for the block of c at top and left.
func (p *product) addBlock(w *workspace, a view, top, left int) {
	width, height, stride := active.tileWidth, len(active.tiles), p.c.rowStep
	bottom, right := min(top+blockRows, p.c.rows), min(left+blockCols, p.c.cols)
	for i := top; i < bottom; i += height {
		rows, first := min(height, bottom-i), left
		if p.upper {
			first = max(left, i-i%width)
		}
		tile, strip := active.tiles[rows-1], a.data[i*a.rowStep:]
		for j := first; j < right; j += width {
			c, panel := p.c.data[i*stride+j:], w.block[(j-left)*a.cols:]
			if j+width <= right {
				tile(c, strip, panel, stride, a.rowStep, a.colStep, a.cols, p.scale)
				continue
			}
			for r := range rows {
				copy(w.edge[r*width:], c[r*stride:][:right-j])
			}
			tile(w.edge[:], strip, panel, width, a.rowStep, a.colStep, a.cols, p.scale)
			for r := range rows {
				copy(c[r*stride:][:right-j], w.edge[r*width:])
			}
		}
	}
}
