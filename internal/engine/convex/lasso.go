package convex

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/linalg"
)

// Stop says when an iterative solver is done.
type Stop struct {
	Tolerance  float64 // on the violation of the optimality conditions
	Iterations int     // sweeps of Lasso, or Newton steps of Logistic
}

// Target is all that a linear regression on one Design needs to know of a response.
type Target struct {
	mean  float64
	cross []float64
}

// Targets summarizes responses, many in each pass over the inputs.
func (d *Design) Targets(ctx context.Context, ys [][]float64) ([]Target, error) {
	targets := make([]Target, 0, len(ys))
	for group := range slices.Chunk(ys, batch) {
		crosses, err := d.crosses(ctx, group, d.columns)
		if err != nil {
			return nil, err
		}
		for i, y := range group {
			targets = append(targets, Target{d.mean(y), crosses[i]})
		}
	}
	return targets, nil
}

// Lasso minimizes ‖y − b − Xw‖²/2n plus the penalty, by cyclic coordinate
// descent on the covariances (Friedman, Hastie and Tibshirani, 2010). It starts
// from w, leaves the solution there and returns b.
func (d *Design) Lasso(ctx context.Context, y, w []float64, p Penalty, stop Stop) (b float64, converged bool, err error) {
	return d.Solve(ctx, Target{d.mean(y), d.Cross(y)}, w, p, stop)
}

// Solve is Lasso for a summarized response. It passes over the rows only for
// inputs that no regression has used before.
func (d *Design) Solve(ctx context.Context, y Target, w []float64, p Penalty, stop Stop) (b float64, converged bool, err error) {
	free := d.free(w, p)
	converged = p.Lasso == 0 && d.leastSquares(ctx, y.cross, w, free, p.Ridge)
	if !converged {
		converged = d.descend(ctx, y.cross, w, free, p, stop)
	}
	return y.mean - linalg.Dot(w, d.means), converged, ctx.Err()
}

// descend solves the problem on a working set of inputs, which grows until no
// other input violates the optimality conditions.
func (d *Design) descend(ctx context.Context, cross, w []float64, free []int, p Penalty, stop Stop) bool {
	q := quadratic{rows: d.covariance, w: w, slope: slices.Clone(cross), lassos: p.lassos(len(w)), ridge: p.Ridge, sweeps: stop.Iterations}
	if !p.KeepZeros && len(free) < min(d.rows, mostInverted) {
		q.shared = func(support int) ([]int, [][]float64) { return free, d.inverseFor(ctx, free, support, p.Ridge) }
	}
	working, waiting := make([]int, 0, len(free)), make([]int, 0, len(free))
	for _, k := range free {
		if w[k] != 0 {
			working = append(working, k)
		} else {
			waiting = append(waiting, k)
		}
	}
	if d.cover(ctx, working) != nil {
		return false
	}
	for _, k := range working {
		linalg.AddScaled(q.slope, -w[k], d.covariance[k])
	}
	for reached := math.Inf(1); ; {
		var worst float64
		entering := mostViolated(&waiting, max(batch, len(working)), func(k int) float64 {
			excess := math.Abs(q.slope[k]) - q.lassos[k]
			worst = max(worst, excess)
			return excess - stop.Tolerance
		})
		if len(entering) == 0 && reached <= stop.Tolerance {
			return true
		}
		working = append(working, entering...)
		slices.Sort(working)
		// Precision is wasted while inputs still enter.
		if reached = stop.Tolerance; len(entering) > 0 {
			reached = max(reached, worst/100)
		}
		if d.cover(ctx, entering) != nil || !q.minimize(ctx, working, reached) {
			return false
		}
	}
}

// mostViolated takes out of waiting those with a positive violation, or the
// given number with the largest.
func mostViolated(waiting *[]int, most int, violation func(int) float64) []int {
	var taken []int
	*waiting = slices.DeleteFunc(*waiting, func(k int) bool {
		violated := violation(k) > 0
		if violated {
			taken = append(taken, k)
		}
		return violated
	})
	if len(taken) > most {
		slices.SortStableFunc(taken, func(k, l int) int { return cmp.Compare(violation(l), violation(k)) })
		taken, *waiting = taken[:most], append(*waiting, taken[most:]...)
	}
	return taken
}
