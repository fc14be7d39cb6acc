package vec

// Matrix is a row-major view of float32 values: element (i, j) is
// Data[i*Stride+j].
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float32
}

// NewMatrix returns a matrix of zeros with no gaps between its rows.
func NewMatrix(rows, cols int) Matrix {
	return Matrix{Rows: rows, Cols: cols, Stride: cols, Data: make([]float32, rows*cols)}
}

// Row returns row i, which shares the matrix's storage.
func (m Matrix) Row(i int) []float32 {
	start := i * m.Stride
	return m.Data[start : start+m.Cols : start+m.Cols]
}

// valid reports whether every element lies within Data.
func (m *Matrix) valid() bool {
	if m.Rows <= 0 || m.Cols <= 0 {
		return m.Rows >= 0 && m.Cols >= 0
	}
	return m.Stride >= 0 && (m.Rows-1)*m.Stride+m.Cols <= len(m.Data)
}

// RowRange returns a view of rows from to to-1.
func (m Matrix) RowRange(from, to int) Matrix {
	m.Rows, m.Data = to-from, m.Data[min(from*m.Stride, len(m.Data)):]
	return m
}

// ColRange returns a view of columns from to to-1.
func (m Matrix) ColRange(from, to int) Matrix {
	m.Cols, m.Data = to-from, m.Data[min(from, len(m.Data)):]
	return m
}
