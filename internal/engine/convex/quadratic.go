package convex

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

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
		if done%patience == 0 {
			q.jump(ctx, moving)
		}
	}
	return false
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
func (q *quadratic) jump(ctx context.Context, moving []int) {
	var support []int
	var w, pull []float64
	for _, k := range moving {
		if q.w[k] != 0 {
			support, w = append(support, k), append(w, q.w[k])
			pull = append(pull, q.slope[k]-q.ridge*q.w[k]-math.Copysign(q.lassos[k], q.w[k]))
		}
	}
	if len(support) == 0 {
		return
	}
	factor, err := factorize(ctx, q.rows, support, q.ridge, 1)
	if err != nil {
		return // the sweeps go on
	}
	for ctx.Err() == nil {
		step, share, blocked := factor.SolveVec(pull), 1.0, -1
		for a, k := range support {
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
		factor.Isolate(blocked)
	}
	for a, k := range support {
		q.set(k, w[a])
	}
}

// Jitter is the share by which variances are raised before a covariance matrix
// is factored, so that collinear inputs share their weight.
const Jitter = 1e-10

// factorize takes the given rows of a symmetric matrix, and the same columns.
func factorize(ctx context.Context, rows [][]float64, which []int, ridge float64, workers int) (*linalg.Cholesky, error) {
	n := len(which)
	upper := make([]float64, n*n)
	for a, k := range which {
		for b := a; b < n; b++ {
			upper[a*n+b] = rows[k][which[b]]
		}
		upper[a*n+a] *= 1 + Jitter
	}
	return linalg.NewCholesky(ctx, mat.NewSymDense(n, upper), ridge, workers)
}
