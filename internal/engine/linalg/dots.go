package linalg

import "gonum.org/v1/gonum/mat"

// MulVec returns a·x.
func MulVec(a mat.Matrix, x []float64) []float64 {
	if s, ok := a.(*mat.SymDense); ok {
		raw := s.RawSymmetric()
		y := make([]float64, raw.N)
		for i := range like(y, x) {
			addSymmetricRow(y[i:], raw.Data[i*raw.Stride+i:][:raw.N-i], x[i:])
		}
		return y
	}
	v := viewOf(a)
	if len(x) != v.cols {
		panic("linalg: a vector does not fit its matrix")
	}
	y := make([]float64, v.rows)
	if v.colStep == 1 {
		for i := range y {
			y[i] = Dot(v.row(i), x)
		}
		return y
	}
	for j, factor := range x {
		AddScaled(y, factor, v.t().row(j))
	}
	return y
}

// addSymmetricRow adds to y what the first row and column of a symmetric matrix
// contribute to its product with x.
func addSymmetricRow(y, row, x []float64) {
	y[0] += Dot(row, x)
	AddScaled(y[1:], x[0], row[1:])
}

// A block of b's vectors takes 256 KiB, and a tile of a's stays in the first-level cache.
const (
	dotBlockDepth = 512
	dotBlockCols  = 64
)

// AddDots adds to each c[i][j] the dot product of a[i] and b[j], which need not
// be adjacent in memory. A product has the same bits whichever others are
// computed with it, and whichever of its vectors is in a.
func AddDots(c, a, b [][]float64) {
	if len(a) == 0 || len(b) == 0 {
		return
	}
	for i := range a {
		like(a[i], b[0])
		_ = c[i][len(b)-1]
	}
	for j := range b {
		like(b[j], b[0])
	}
	whole, length := len(b)-len(b)%dotWidth, len(b[0])
	for left := 0; left < whole; left += dotBlockCols {
		for from := 0; from < length; from += dotBlockDepth {
			depth := min(dotBlockDepth, length-from)
			for i := 0; i < len(a); i += len(active.dots) {
				tile := active.dots[min(len(active.dots), len(a)-i)-1]
				for j := left; j < min(left+dotBlockCols, whole); j += dotWidth {
					tile(c[i:], j, a[i:], b[j:], from, depth)
				}
			}
		}
	}
	if whole < len(b) {
		addLastDots(c, whole, a, b[whole:])
	}
}

// addLastDots fills a tile up by repeating a vector, and keeps the columns asked for.
func addLastDots(c [][]float64, col int, a, b [][]float64) {
	padded := [dotWidth][]float64{b[0], b[0], b[0], b[0]}
	copy(padded[:], b)
	sums := newView(len(a), dotWidth).rowList()
	for i := range sums {
		copy(sums[i], c[i][col:][:len(b)])
	}
	AddDots(sums, a, padded[:])
	for i := range sums {
		copy(c[i][col:][:len(b)], sums[i])
	}
}
