package convex

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/linalg"
)

// damping is added to each curvature, which vanishes where probabilities reach 0 or 1.
const damping = 1e-12

// newtonStep returns weights that about minimize the penalized quadratic model.
// Sweeps on the Hessian are far cheaper than sweeps on the rows, but it has a
// price, so the rows are tried first for as long as that would buy.
func (l *logistic) newtonStep(ctx context.Context, working []int, violation float64) []float64 {
	const weightsPerSweep, mostInHessian, mostSweeps = 24, 4000, 200
	budget := len(working) / weightsPerSweep
	if len(working) > mostInHessian {
		next, _ := l.stepByRows(ctx, working, violation/10, mostSweeps)
		return next
	}
	if budget > 3 && !l.crawls {
		next, done := l.stepByRows(ctx, working, violation/10, budget)
		if l.crawls = !done; done {
			return next
		}
	}
	q := quadratic{rows: l.hessian(ctx, working), sweeps: mostSweeps, damping: damping}
	moving := make([]int, len(working))
	for a, v := range working {
		moving[a], q.w, q.slope, q.lassos = a, append(q.w, l.w[v]), append(q.slope, l.slope[v]), append(q.lassos, l.lassos[v])
	}
	q.minimize(ctx, moving, violation/1000)
	next := slices.Clone(l.w)
	for a, v := range working {
		next[v] = q.w[a]
	}
	return next
}

// byClass splits ordered weights into those of each class.
func (l *logistic) byClass(working []int) [][]int {
	groups := make([][]int, len(l.y))
	for c := range groups {
		end, _ := slices.BinarySearch(working, (c+1)*len(l.inputs))
		groups[c], working = working[:end], working[end:]
	}
	return groups
}

// curvature sets h to each row's second derivative in the scores of two classes.
func (l *logistic) curvature(h []float64, c, d int) []float64 {
	clear(h)
	if c == d {
		copy(h, l.ones)
	}
	linalg.AddScaled(h, -1, l.probability[d])
	return linalg.MulTo(h, linalg.MulTo(h, h, l.probability[c]), l.share)
}

// hessian returns the second derivatives in the given weights, with the ridge's.
func (l *logistic) hessian(ctx context.Context, working []int) [][]float64 {
	const group = 12 // rows that are computed together
	hessian, scaled := newMatrix(len(working), len(working)), newMatrix(min(group, len(working)), l.rows)
	inputs, starts := make([][]float64, len(working)), []int{0}
	for a, v := range working {
		_, inputs[a] = l.place(v)
	}
	for c, weights := range l.byClass(working) {
		starts = append(starts, starts[c]+len(weights))
		for d := range c + 1 {
			h := l.curvature(l.scratch[0], c, d)
			for first := starts[c]; first < starts[c+1] && ctx.Err() == nil; first += group {
				end := min(first+group, starts[c+1])
				block := make([][]float64, end-first)
				for i := range block {
					block[i] = hessian[first+i][starts[d]:]
					linalg.MulTo(scaled[i], inputs[first+i], h)
				}
				linalg.AddDots(block, scaled[:len(block)], inputs[starts[d]:min(starts[d+1], end)])
			}
		}
	}
	for a, v := range working {
		for b := range a {
			hessian[b][a] = hessian[a][b]
		}
		hessian[a][a] += l.ridges[v] + damping
	}
	return hessian
}

// stepByRows runs coordinate descent on the quadratic model without forming its
// Hessian, and reports whether it met the tolerance.
func (l *logistic) stepByRows(ctx context.Context, working []int, tolerance float64, sweeps int) (next []float64, done bool) {
	next = slices.Clone(l.w)
	change, diagonal := newMatrix(len(l.y), l.rows), make([]float64, len(l.w)) // of the scores; of the Hessian
	// bent is the Hessian in the scores times their change, for one class.
	h, bent, hx := l.scratch[0], l.scratch[1], make([]float64, l.rows)
	for ; sweeps > 0 && !done; sweeps-- {
		done = true
		for c, weights := range l.byClass(working) {
			clear(bent)
			for d := range change {
				floats.Add(bent, linalg.MulTo(h, l.curvature(h, c, d), change[d]))
			}
			l.curvature(h, c, c)
			for _, v := range weights {
				if ctx.Err() != nil {
					return next, true
				}
				_, x := l.place(v)
				linalg.MulTo(hx, h, x)
				if diagonal[v] == 0 {
					diagonal[v] = linalg.Dot(hx, x) + l.ridges[v] + damping
				}
				slope := l.slope[v] - linalg.Dot(bent, x) - l.ridges[v]*(next[v]-l.w[v])
				weight := softThreshold(slope+diagonal[v]*next[v], l.lassos[v]) / diagonal[v]
				if by := weight - next[v]; by != 0 {
					linalg.AddScaled(bent, by, hx)
					linalg.AddScaled(change[c], by, x)
					next[v], done = weight, done && math.Abs(by)*diagonal[v] <= tolerance
				}
			}
		}
	}
	return next, done
}
