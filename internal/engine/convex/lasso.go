package convex

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Stop says when an iterative solver is done.
type Stop struct {
	Tolerance  float64 // on the violation of the optimality conditions
	Iterations int
}

// Lasso minimizes ‖y − b − Xw‖²/2n plus the penalty, by cyclic coordinate
// descent on the covariances (Friedman, Hastie and Tibshirani, 2010). It starts
// from w, leaves the solution there and returns b.
func (d *Design) Lasso(ctx context.Context, y, w []float64, p Penalty, stop Stop) (b float64, converged bool, err error) {
	free := d.free(w, p)
	cross := d.Cross(y)
	converged = p.Lasso == 0 && d.leastSquares(ctx, cross, w, free, p.Ridge)
	if !converged {
		converged = d.descend(ctx, cross, w, free, p, stop)
	}
	return stat.Mean(y, d.weights) - floats.Dot(w, d.means), converged, ctx.Err()
}

func (d *Design) descend(ctx context.Context, cross, w []float64, free []int, p Penalty, stop Stop) bool {
	slope := slices.Clone(cross) // covariance of each input with the residual
	for k, weight := range w {
		if weight != 0 && ctx.Err() == nil {
			floats.AddScaled(slope, -weight, d.Covariance(k))
		}
	}
	lassos := p.lassos(len(w))
	for range stop.Iterations {
		worst := 0.0
		for _, k := range free {
			next := softThreshold(slope[k]+d.variance[k]*w[k], lassos[k]) / (d.variance[k] + p.Ridge)
			if change := next - w[k]; change != 0 {
				if ctx.Err() != nil {
					return false
				}
				floats.AddScaled(slope, -change, d.Covariance(k))
				w[k], worst = next, max(worst, math.Abs(change)*d.variance[k])
			}
		}
		if !(worst > stop.Tolerance) {
			return true
		}
	}
	return false
}

// leastSquares solves the normal equations directly, since coordinate descent
// crawls on correlated inputs without a Lasso. It reports whether it could.
func (d *Design) leastSquares(ctx context.Context, cross, w []float64, free []int, ridge float64) bool {
	if len(free) == 0 {
		return true
	}
	gram, target := mat.NewSymDense(len(free), nil), mat.NewVecDense(len(free), nil)
	for a, k := range free {
		if ctx.Err() != nil {
			return false
		}
		row := d.Covariance(k)
		for b, l := range free[:a] {
			gram.SetSym(a, b, row[l])
		}
		gram.SetSym(a, a, row[k]*(1+Jitter)+ridge)
		target.SetVec(a, cross[k])
	}
	var factor mat.Cholesky
	if !factor.Factorize(gram) || factor.SolveVecTo(target, target) != nil {
		return false
	}
	for a, k := range free {
		w[k] = target.AtVec(a)
	}
	return true
}

// Jitter is the share by which variances are raised before a covariance matrix
// is factored, so that collinear inputs share their weight.
const Jitter = 1e-10
