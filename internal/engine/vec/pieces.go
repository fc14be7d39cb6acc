package vec

// The pieces of EachNN: with the columns of b that go with it, one stays in the
// second-level cache.
const (
	pieceRows = 12
	PieceCols = 512 // a multiple of every set's tile width
)

// A Consumer takes the piece of a product that starts at row i. The piece is valid until it returns.
type Consumer interface {
	Consume(i int, piece Matrix)
}

// EachNN computes a·b a few rows at a time, and hands them on while they are in
// the cache. Neither is empty, and b has at most PieceCols columns. The bits are those of SetNN, if a
// has at most 256 columns.
func (m *Multiplier) EachNN(a, b Matrix, to Consumer) {
	if a.Cols != b.Rows || a.Cols == 0 || b.Cols == 0 || b.Cols > PieceCols || !a.valid() || !b.valid() {
		panic("vec: the factors do not fit")
	}
	if m.piece == nil {
		m.piece = make([]float32, pieceRows*PieceCols)
	}
	whole := product{
		c: m.piece, a: a.Data, b: b.Data, cols: b.Cols, depth: a.Cols, cStride: PieceCols,
		aRowStep: a.Stride, aDepthStep: 1, bDepthStep: b.Stride, bColStep: 1, start: orZeros(nil),
	}
	tiles, panelStep := active.products, 0
	if whole.rows = a.Rows; tiles != nil && packingPays(&whole) {
		panelStep = tiles.pack(&whole, &m.buffer)
	}
	for i := 0; i < a.Rows; i += pieceRows {
		p := whole
		if p.a, p.rows = p.a[i*p.aRowStep:], min(pieceRows, a.Rows-i); panelStep > 0 {
			tiles.addBlock(&p, panelStep)
		} else {
			p.compute(&m.buffer)
		}
		to.Consume(i, Matrix{Rows: p.rows, Cols: p.cols, Stride: PieceCols, Data: m.piece})
	}
}
