package linalg

import "gonum.org/v1/gonum/mat"

// view is a matrix or its transpose, so one of its steps is 1.
type view struct {
	data             []float64
	rows, cols       int
	rowStep, colStep int
}

func newView(rows, cols int) view { return view{make([]float64, rows*cols), rows, cols, cols, 1} }

// viewOf shares the memory of a dense matrix or its transpose, and copies any other.
func viewOf(m mat.Matrix) view {
	switch m := m.(type) {
	case mat.Untransposer:
		return viewOf(m.Untranspose()).t()
	case mat.RawMatrixer:
		raw := m.RawMatrix()
		return view{raw.Data, raw.Rows, raw.Cols, raw.Stride, 1}
	case *mat.SymDense:
		v := upperOf(m)
		v.mirror()
		return v
	}
	return viewOf(mat.DenseCopyOf(m))
}

// upperOf copies the triangle that gonum keeps, and leaves the other zero.
func upperOf(m *mat.SymDense) view {
	raw := m.RawSymmetric()
	v := newView(raw.N, raw.N)
	for i := range raw.N {
		copy(v.row(i)[i:], raw.Data[i*raw.Stride+i:])
	}
	return v
}

func (v view) t() view { return view{v.data, v.cols, v.rows, v.colStep, v.rowStep} }

func (v view) at(i, j int) float64 { return v.data[i*v.rowStep+j*v.colStep] }

// row and rowList need a colStep of 1.
func (v view) row(i int) []float64 { return v.data[i*v.rowStep:][:v.cols] }

func (v view) rowList() [][]float64 {
	rows := make([][]float64, v.rows)
	for i := range rows {
		rows[i] = v.row(i)
	}
	return rows
}

// rowRange and colRange stop at the matrix's edge, and must not be empty.
func (v view) rowRange(from, to int) view {
	v.data, v.rows = v.data[from*v.rowStep:], min(to, v.rows)-from
	return v
}

func (v view) colRange(from, to int) view { return v.t().rowRange(from, to).t() }

// square returns a block on the diagonal.
func (v view) square(from, to int) view { return v.rowRange(from, to).colRange(from, to) }

// copyBlock is the side of the squares in which a matrix is transposed, so that
// both of them stay in the cache.
const copyBlock = 32

func (v view) copyFrom(src view) {
	for first := 0; first < v.cols; first += copyBlock {
		for i := range v.rows {
			for j := first; j < min(first+copyBlock, v.cols); j++ {
				v.data[i*v.rowStep+j*v.colStep] = src.at(i, j)
			}
		}
	}
}

func (v view) clone() view {
	c := newView(v.rows, v.cols)
	c.copyFrom(v)
	return c
}

// mirror copies the upper triangle to the lower.
func (v view) mirror() {
	for first := 0; first < v.cols; first += copyBlock {
		for i := first + 1; i < v.rows; i++ {
			for j := first; j < min(first+copyBlock, i); j++ {
				v.data[i*v.rowStep+j*v.colStep] = v.at(j, i)
			}
		}
	}
}

// dense and symmetric need a contiguous view. gonum spells empty as the zero value.
func (v view) dense() *mat.Dense {
	if len(v.data) == 0 {
		return new(mat.Dense)
	}
	return mat.NewDense(v.rows, v.cols, v.data)
}

func (v view) symmetric() *mat.SymDense {
	if len(v.data) == 0 {
		return new(mat.SymDense)
	}
	return mat.NewSymDense(v.rows, v.data)
}
