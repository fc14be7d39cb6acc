package vec

import "math/bits"

// tileFunc adds to a few rows of c their product with b, one tile of columns at
// a time. Each tile reads a panel of b, whose rows are bStride apart; the panels
// are bPanelStep apart. The last tile may lack part of its last vector.
type tileFunc func(c, a, b *float32, cStride, aRowStep, aDepthStep, bStride, bPanelStep, depth, cols int)

// dotFunc adds to a few rows of c the dot products of a's rows with b's rows.
type dotFunc func(c, a, b *float32, cStride, aStride, bStride, depth, cols int)

// packFunc fills the first depth rows of a packed panel from src.
type packFunc func(dst, src *float32, stride, depth int)

// tiling multiplies by summing small tiles of c in vector registers, while a
// block of b stays in the second-level cache (Goto and van de Geijn, 2008). The
// tiles take a's elements one by one, so a is never packed, and b only if that
// pays.
type tiling struct {
	lanes     int          // values in a vector
	tiles     [][]tileFunc // by vectors across, then by rows, both less one
	dots      []dotFunc    // by rows less one
	copyPanel packFunc     // copies a panel's whole width from rows of src
	transpose packFunc     // turns one row of src into each lane of a vector
}

var (
	blockDepth = 256
	blockTiles = 8 // a block of b is 512 KiB with AVX-512, and 128 KiB with AVX2

	dotBlockDepth = 2048
	dotBlockCols  = 32
	packRows      = 48
	dotRatio      = 6
	dotMax        = 32
)

// dotsAreFaster chooses the method for a·bᵀ. Dot products spare transposing b,
// but pay for each result with a sum across lanes. The number of columns has no
// say, so that a column's value does not depend on it.
func dotsAreFaster(rows, depth int) bool { return rows <= dotMax && depth >= dotRatio*rows }

// width returns the number of columns in a whole tile, and so in a panel.
func (t *tiling) width() int { return len(t.tiles) * t.lanes }

// nextRows returns how many of the remaining rows to take. It evens out the
// last two groups, since a very short tile is slow.
func nextRows(remaining, most int) int {
	if most < remaining && remaining < 2*most {
		return (remaining + 1) / 2
	}
	return min(remaining, most)
}

// block is a part of b, laid out in panels, with its place in the product.
type block struct {
	data              []float32
	stride, panelStep int
	firstCol, cols    int
	firstDepth, depth int
}

func (t *tiling) addTiles(p *product, buffer *[]float32) {
	blockCols := blockTiles * t.width()
	packed := p.bColStep != 1 || p.rows >= packRows
	var b block
	for b.firstCol = 0; b.firstCol < p.cols; b.firstCol += blockCols {
		b.cols = min(blockCols, p.cols-b.firstCol)
		for b.firstDepth = 0; b.firstDepth < p.depth; b.firstDepth += blockDepth {
			b.depth = min(blockDepth, p.depth-b.firstDepth)
			b.data = p.b[b.firstDepth*p.bDepthStep+b.firstCol*p.bColStep:]
			b.stride, b.panelStep = p.bDepthStep, t.width()
			if packed {
				t.pack(p, &b, buffer)
			}
			t.addBlock(p, &b)
		}
	}
}

// split divides n by a power of two without the cost of a division.
func split(n, size int) (whole, rest int) { return n >> bits.TrailingZeros(uint(size)), n & (size - 1) }

func (t *tiling) addBlock(p *product, b *block) {
	panels, restCols := split(b.cols, t.width())
	wholeCols := b.cols - restCols
	wide := t.tiles[len(t.tiles)-1]
	narrow := wide
	if restCols > 0 {
		vectors, _ := split(restCols-1, t.lanes)
		narrow = t.tiles[vectors]
	}
	most := len(wide)
	if panels == 0 {
		most = len(narrow)
	}
	for i, rows := 0, 0; i < p.rows; i += rows {
		rows = nextRows(p.rows-i, most)
		c, a := p.c[i*p.cStride+b.firstCol:], &p.a[i*p.aRowStep+b.firstDepth*p.aDepthStep]
		if panels > 0 {
			wide[rows-1](&c[0], a, &b.data[0], p.cStride, p.aRowStep, p.aDepthStep, b.stride, b.panelStep, b.depth, wholeCols)
		}
		if restCols > 0 {
			narrow[rows-1](&c[wholeCols], a, &b.data[panels*b.panelStep], p.cStride, p.aRowStep, p.aDepthStep, b.stride, 0, b.depth, restCols)
		}
	}
}

// pack moves the block into the buffer, where each panel is contiguous.
func (t *tiling) pack(p *product, b *block, buffer *[]float32) {
	width := t.width()
	panels, _ := split(b.cols+width-1, width)
	panelSize := b.depth * width
	if len(*buffer) < panels*panelSize {
		*buffer = make([]float32, panels*panelSize)
	}
	for i := range panels {
		dst, src := (*buffer)[i*panelSize:], b.data[i*width*p.bColStep:]
		cols := min(width, b.cols-i*width)
		switch {
		case p.bColStep != 1:
			t.transposePanel(dst, src, p.bColStep, b.depth, cols)
		case cols == width:
			t.copyPanel(&dst[0], &src[0], p.bDepthStep, b.depth)
		default:
			for k := range b.depth {
				copy(dst[k*width:][:cols], src[k*p.bDepthStep:])
			}
		}
	}
	b.data, b.stride, b.panelStep = *buffer, width, panelSize
}

// transposePanel makes the first cols rows of src the columns of a panel.
func (t *tiling) transposePanel(dst, src []float32, stride, depth, cols int) {
	if cols < t.lanes {
		width := t.width()
		for j := range cols {
			for k, v := range src[j*stride:][:depth] {
				dst[k*width+j] = v
			}
		}
		return
	}
	for j := 0; j < cols; j += t.lanes {
		first := min(j, cols-t.lanes) // the last vector may overlap the one before
		t.transpose(&dst[first], &src[first*stride], stride, depth)
	}
}

func (t *tiling) addDots(p *product) {
	for k := 0; k < p.depth; k += dotBlockDepth {
		depth := min(dotBlockDepth, p.depth-k)
		for j := 0; j < p.cols; j += dotBlockCols {
			cols := min(dotBlockCols, p.cols-j)
			for i, rows := 0, 0; i < p.rows; i += rows {
				rows = nextRows(p.rows-i, len(t.dots))
				t.dots[rows-1](&p.c[i*p.cStride+j], &p.a[i*p.aRowStep+k], &p.b[j*p.bColStep+k], p.cStride, p.aRowStep, p.bColStep, depth, cols)
			}
		}
	}
}
