package reduce

import (
	"cmp"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/data"
)

// responses returns the coded responses, with a 0/1 column for every class.
func (p *Problem) responses() *mat.Dense {
	y := widen(p.Rows.Y)
	if !p.Rows.Class || width(y) > 1 {
		return y
	}
	both := mat.NewDense(height(y), 2, nil)
	for i := range height(y) {
		both.Set(i, int(y.At(i, 0)), 1)
	}
	return both
}

// embedding returns H such that HHᵀ is the Gram matrix of the responses, up to
// centering: under the kernel that is 1 for equal classes, or for numbers under a
// Gaussian one, whose first few components are nearly all of it.
func (p *Problem) embedding(a *algebra) *mat.Dense {
	const landmarks, components = 64, 16
	y := p.responses()
	if p.Rows.Class {
		return y
	}
	return leading(kernelBasis(a, y, p.landmarksOf(y, landmarks), gammaFor(y, 0.5)).scores, components)
}

// slice cuts the given rows into classes, or into about count runs of equal size
// in each response. Ties stay together. Several responses are sliced one by one,
// so their slices overlap.
func (p *Problem) slice(rows []int, count int) [][]int {
	if p.Rows.Class {
		return runs(rows, classesOf(p.Rows.Y), 1)
	}
	var all [][]int
	y := widen(p.Rows.Y)
	for k := range width(y) {
		all = append(all, runs(rows, mat.Col(nil, k, y), max(2, (len(rows)+count-1)/count))...)
	}
	return all
}

// runs sorts rows by their values, and cuts where the value changes after size
// rows or more, or before a tie that is as long.
func runs(rows []int, values []float64, size int) [][]int {
	rows = slices.SortedStableFunc(slices.Values(rows), func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	sorted := data.Pick(values, rows)
	var cut [][]int
	start := 0
	for i := 1; i < len(rows); i++ {
		tie := i+size <= len(rows) && sorted[i+size-1] == sorted[i]
		if sorted[i] != sorted[i-1] && (i-start >= size || tie) {
			cut, start = append(cut, rows[start:i]), i
		}
	}
	return append(cut, rows[start:])
}
