package convex

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/linalg"
)

// quadratic is the problem of minimizing wᵀHw/2 − cᵀw plus a penalty.
type quadratic struct {
	rows   [][]float64 // of H; only those of moving weights are read
	w      []float64
	slope  []float64 // c − Hw
	lassos []float64
	ridge  float64
	sweeps int // that may still be spent

	damping float64 // what was added to H's diagonal to keep it positive

	// shared, if not nil, may offer the inverse of H plus the ridge, on some inputs
	// that include all moving ones, for a support of the given size.
	shared func(support int) (inputs []int, inverse [][]float64)
}

// minimize moves the given weights, and reports whether they met the tolerance.
// Coordinate descent soon finds the signs, but crawls on correlated inputs. So
// once the sweeps have cost as much as solving for those signs would, it does.
func (q *quadratic) minimize(ctx context.Context, moving []int, tolerance float64) bool {
	patience := 10 + len(moving)*len(moving)/(32*len(q.w)+1)
	for done := 1; q.sweeps > 0 && ctx.Err() == nil; done++ {
		q.sweeps--
		if !(q.sweep(moving) > tolerance) {
			return true
		}
		if !q.jumpByInverse(ctx, moving) && done%patience == 0 {
			q.jumpByFactor(ctx, moving)
		}
	}
	return false
}

// jumpByInverse costs about one sweep, and reports whether an inverse was on offer.
func (q *quadratic) jumpByInverse(ctx context.Context, moving []int) bool {
	if q.shared == nil {
		return false
	}
	support := 0
	for _, k := range moving {
		if q.w[k] != 0 {
			support++
		}
	}
	inputs, inverse := q.shared(support)
	if inverse != nil {
		q.jump(ctx, inputs, &byInverse{inverse: inverse})
	}
	return inverse != nil
}

func (q *quadratic) jumpByFactor(ctx context.Context, moving []int) {
	support := slices.DeleteFunc(slices.Clone(moving), func(k int) bool { return q.w[k] == 0 })
	if len(support) == 0 {
		return
	}
	factor, err := factorize(ctx, q.rows, support, q.ridge, 1)
	switch {
	case err != nil: // the sweeps go on
	case slices.ContainsFunc(support, func(k int) bool { return q.lassos[k] > 0 }):
		q.jump(ctx, support, factor) // without curvature, the Lasso leads on to where a weight is zero
	default:
		q.jump(ctx, support, newLeastNorm(factor, q.rows, support, q.damping))
	}
}

// sweep minimizes over each weight in turn, and returns the worst violation that it met.
func (q *quadratic) sweep(moving []int) (worst float64) {
	for _, k := range moving {
		curvature := q.rows[k][k]
		next := softThreshold(q.slope[k]+curvature*q.w[k], q.lassos[k]) / (curvature + q.ridge)
		worst = max(worst, math.Abs(next-q.w[k])*(curvature+q.ridge))
		q.set(k, next)
	}
	return worst
}

func (q *quadratic) set(k int, weight float64) {
	if weight != q.w[k] {
		linalg.AddScaled(q.slope, q.w[k]-weight, q.rows[k])
		q.w[k] = weight
	}
}

// jump goes to the minimum among weights of the present signs, by an active-set
// method (Osborne, Presnell and Turlach, 2000): it heads for the solution of the
// linear equations, and drops each weight that reaches zero on the way.
func (q *quadratic) jump(ctx context.Context, inputs []int, e equations) {
	w, pull := make([]float64, len(inputs)), make([]float64, len(inputs))
	for a, k := range inputs {
		if w[a] = q.w[k]; w[a] == 0 {
			e.Isolate(a)
		} else {
			pull[a] = q.slope[k] - q.ridge*w[a] - math.Copysign(q.lassos[k], w[a])
		}
	}
	for ctx.Err() == nil {
		step, share, blocked := e.SolveVec(pull), 1.0, -1
		for a, k := range inputs {
			if q.lassos[k] > 0 && w[a]*step[a] < 0 && -w[a]/step[a] < share {
				share, blocked = -w[a]/step[a], a
			}
		}
		linalg.AddScaled(w, share, step)
		if blocked < 0 {
			break
		}
		floats.Scale(1-share, pull)
		w[blocked], pull[blocked] = 0, 0
		e.Isolate(blocked)
	}
	for a, k := range inputs {
		q.set(k, w[a])
	}
}
