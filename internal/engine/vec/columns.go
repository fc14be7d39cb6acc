package vec

// The functions here take a matrix as a slice of whole rows with no gaps, and one
// row that holds a number for each of its columns.

// rowsOf reports whether m has any rows, and panics if they are not whole.
func rowsOf(m, row []float32) bool {
	if len(m) > 0 && uint32(len(m))%uint32(len(row)) != 0 {
		panic("vec: the matrix does not consist of such rows")
	}
	return len(m) > 0
}

// ScaleColumns multiplies each column of m by its factor.
func ScaleColumns(m, factors []float32) {
	if rowsOf(m, factors) {
		active.scaleColumns(m, factors, 0)
	}
}

// AddColumnSquares adds a times each column's sum of squares to sums.
func AddColumnSquares(sums, m []float32, a float32) {
	if rowsOf(m, sums) {
		active.columnSquares(m, sums, a)
	}
}

// Softmax turns each column of logits into probabilities, in p. The row scratch
// gives the number of columns.
func Softmax(p, logits, scratch []float32) {
	if !rowsOf(p, scratch) {
		return
	}
	copy(p, like(p, logits))
	copy(scratch, p)
	active.columnMaxima(p, scratch, 0)
	active.shiftColumns(p, scratch, -1)
	Exp(p, p)
	clear(scratch)
	active.columnSums(p, scratch, 0)
	for i, sum := range scratch {
		scratch[i] = 1 / sum
	}
	active.scaleColumns(p, scratch, 0)
}
