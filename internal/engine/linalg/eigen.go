package linalg

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// EigenSym returns the k largest eigenvalues of a, largest first, and their
// eigenvectors as columns. A k of 0, or above a's size, means all. The largest
// element of each eigenvector is positive. It needs memory for four more
// matrices like a.
func EigenSym(ctx context.Context, a *mat.SymDense, k, workers int) ([]float64, *mat.Dense, error) {
	v := viewOf(a)
	if k <= 0 || k > v.rows {
		k = v.rows
	}
	unit, err := normalize(v.data)
	if err != nil {
		return nil, nil, err
	}
	pairs, err := leadingByKrylov(ctx, v, k, workers)
	if pairs == nil && err == nil {
		pairs, err = leadingByQR(ctx, v, k, workers)
	}
	if err != nil {
		return nil, nil, err
	}
	floats.Scale(unit, pairs.values)
	for _, vector := range pairs.vectors.rowList() {
		if -floats.Min(vector) > floats.Max(vector) {
			floats.Scale(-1, vector)
		}
	}
	return pairs.values, pairs.vectors.t().clone().dense(), nil
}

// eigenpairs holds falling eigenvalues, and their eigenvectors as rows.
type eigenpairs struct {
	values  []float64
	vectors view
}

// normalize divides x by the power of two that brings its largest element near
// 1, so that no square overflows, and returns that power.
func normalize(x []float64) (float64, error) {
	largest := 0.0
	for _, v := range x {
		largest = max(largest, math.Abs(v))
	}
	if !isFinite(largest) {
		return 0, ErrNotFinite
	}
	_, exponent := math.Frexp(largest)
	unit := math.Ldexp(1, max(exponent-1, -1022))
	floats.Scale(1/unit, x)
	return unit, nil
}

// negligible is far below the rounding of a normalized matrix, and far above underflow.
const negligible = 1e-60

// leadingByQR reduces a to a tridiagonal matrix, in place, and that to a diagonal
// one. Only then does it take the wanted unit vectors back through both
// reductions, so the vectors cost in proportion to their number.
func leadingByQR(ctx context.Context, a view, k, workers int) (*eigenpairs, error) {
	n := a.rows
	diagonal, beside, err := tridiagonalize(ctx, a)
	if err != nil {
		return nil, err
	}
	sweeps, err := diagonalize(ctx, diagonal, beside)
	if err != nil {
		return nil, err
	}
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(diagonal[j], diagonal[i]) })

	pairs, width := &eigenpairs{make([]float64, k), newView(k, n)}, active.panelWidth
	return pairs, share(ctx, workers, blocks(k, width), float64(n)*float64(n)*float64(k), func(block int) error {
		first, panel := block*width, newView(n, width)
		vectors := pairs.vectors.rowRange(first, first+width)
		for j, i := range order[first:][:vectors.rows] {
			pairs.values[first+j], panel.row(i)[j] = diagonal[i], 1
		}
		for _, s := range slices.Backward(sweeps) {
			active.rotate(panel.data[:(s.last+1)*width], s.rotations)
		}
		vectors.copyFrom(panel.t())
		for i := n - 3; i >= 0 && ctx.Err() == nil; i-- {
			mirror := a.row(i)[i+1:]
			for j := range vectors.rows {
				x := vectors.row(j)[i+1:]
				AddScaled(x, -Dot(mirror, x), mirror)
			}
		}
		return ctx.Err()
	})
}

// tridiagonalize applies Householder's reflections I − v·vᵀ to a's upper triangle,
// and leaves each v in the row that it cleared. A row takes one reflection and
// meets the next while it is in the cache.
func tridiagonalize(ctx context.Context, a view) (diagonal, beside []float64, err error) {
	n := a.rows
	diagonal, beside = make([]float64, n), make([]float64, n)
	v, w, next := make([]float64, n), make([]float64, n), make([]float64, n) // a −= v·wᵀ + w·vᵀ is pending
	update := func(i int) []float64 {
		row := a.row(i)[i:]
		AddScaled(row, -v[i], w[i:])
		AddScaled(row, -w[i], v[i:])
		return row
	}
	for i := 0; i < n && ctx.Err() == nil; i++ {
		diagonal[i] = update(i)[0]
		mirror := a.row(i)
		beside[i] = householder(mirror[i+1:])
		clear(next)
		for j := i + 1; j < n; j++ {
			addSymmetricRow(next[j:], update(j), mirror[j:])
		}
		AddScaled(next[i+1:], -Dot(next[i+1:], mirror[i+1:])/2, mirror[i+1:])
		v, w, next = mirror, next, w
	}
	return diagonal, beside, ctx.Err()
}

// householder replaces x by the v whose reflection clears all of x but its first
// element, and returns what that becomes. If nothing needs clearing, v is zero.
func householder(x []float64) (first float64) {
	if len(x) == 0 {
		return 0
	}
	first, rest := x[0], Dot(x[1:], x[1:])
	if rest < negligible*negligible {
		clear(x)
		return first
	}
	length := math.Copysign(math.Sqrt(first*first+rest), first)
	x[0] += length
	floats.Scale(1/math.Sqrt(length*x[0]), x)
	return -length
}

// sweep undoes one step of diagonalize, as the kernel rotate takes it.
type sweep struct {
	last      int
	rotations [][2]float64
}

// diagonalize replaces a tridiagonal matrix's diagonal by its eigenvalues, by
// implicit steps with Wilkinson's shift (Golub and Van Loan, 2013, section 8.3).
func diagonalize(ctx context.Context, d, e []float64) ([]sweep, error) {
	var sweeps []sweep
	small := max(0x1p-53*max(floats.Norm(d, math.Inf(1)), floats.Norm(e, math.Inf(1))), negligible)
	for last := len(d) - 1; last > 0 && ctx.Err() == nil; {
		first := last
		for first > 0 && math.Abs(e[first-1]) > small {
			first--
		}
		if first == last {
			last--
		} else {
			sweeps = append(sweeps, sweep{last, chase(d[first:last+1], e[first:last])})
		}
	}
	return sweeps, ctx.Err()
}

// chase takes one step on a block with no zero in e, and returns its rotations, last first.
func chase(d, e []float64) [][2]float64 {
	n := len(e)
	gap := (d[n-1] - d[n]) / 2
	shift := d[n] - e[n-1]*e[n-1]/(gap+math.Copysign(math.Hypot(gap, e[n-1]), gap))
	rotations := make([][2]float64, n)
	x, bulge := d[0]-shift, e[0]
	for i := range n {
		c, s, r := 1.0, 0.0, math.Hypot(x, bulge)
		if r > 0 {
			c, s = x/r, -bulge/r
		}
		rotations[n-1-i] = [2]float64{c, s}
		if i > 0 {
			e[i-1] = r
		}
		t := s*(d[i]-d[i+1]) + 2*c*e[i]
		d[i], d[i+1], e[i] = d[i]-s*t, d[i+1]+s*t, c*t-e[i]
		if i+1 < n {
			x, bulge = e[i], -s*e[i+1]
			e[i+1] *= c
		}
	}
	return rotations
}
