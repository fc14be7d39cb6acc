package engine

import (
	"context"
	"math"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
)

// regression fits a layer to observed or imputed values.
type regression struct {
	design  *convex.Design
	penalty convex.Penalty
	stop    convex.Stop
	workers int
}

// refit starts from the weights of l and leaves the solution there.
func (r regression) refit(ctx context.Context, l Layer, targets [][]float64, class bool) (converged bool, err error) {
	if class {
		return r.design.Logistic(ctx, targets, l.W, l.B, r.penalty, r.stop)
	}
	const worthSharing = 1 << 20 // multiplications
	if len(l.W)*len(targets[0]) < worthSharing {
		r.workers = 1
	}
	var stalled atomic.Bool
	err = parallel.For(ctx, r.workers, len(targets), func(ctx context.Context, _, unit int) error {
		b, converged, err := r.design.Lasso(ctx, targets[unit], l.Row(unit), r.penalty, r.stop)
		l.B[unit] = b
		if !converged {
			stalled.Store(true)
		}
		return err
	})
	return !stalled.Load(), err
}

// LinearSolver fits networks without hidden layers to one set of rows, sharing
// their covariances from one penalty to the next.
type LinearSolver struct {
	regression
	responses [][]float64
	class     bool
}

// NewLinearSolver prepares to fit networks that read the same inputs as like.
// tolerance bounds the violation of the optimality conditions.
func NewLinearSolver(like *Network, r *Rows, tolerance float64, workers int) *LinearSolver {
	stop := convex.Stop{Tolerance: tolerance, Iterations: 100_000}
	if r.Class {
		stop.Iterations = 5000 // each costs a pass over the rows, and separable classes have no solution
	}
	design := r.design(r.inputColumns(like))
	return &LinearSolver{regression{design: design, stop: stop, workers: workers}, r.responseColumns(), r.Class}
}

// Solve returns the penalized fit, searching from start.
func (s *LinearSolver) Solve(ctx context.Context, start *Network, p convex.Penalty) (fitted *Network, converged bool, err error) {
	fit := s.regression
	fit.penalty, fitted = p, start.Clone()
	converged, err = fit.refit(ctx, fitted.Layers[0], s.responses, s.class)
	return fitted, converged, err
}

// LargestCovariance is the least Lasso penalty at which a linear model keeps no input.
func (r *Rows) LargestCovariance() float64 {
	design, largest := r.design(columnsOf(r.X, data.Indices(r.X.Cols))), 0.0
	for _, y := range r.responseColumns() {
		largest = max(largest, floats.Norm(design.Cross(y), math.Inf(1)))
	}
	return largest
}

// solve is Job.Run for a network without hidden layers.
func (j *Job) solve(ctx context.Context, _ State, _ Keeper) (State, error) {
	tolerance := 1e-9
	if j.Rows.Class {
		tolerance = 1e-7
	}
	fitted, converged, err := NewLinearSolver(j.Start, j.Rows, tolerance, j.Workers).Solve(ctx, j.Start, j.firstPenalty())
	if err != nil {
		return State{}, err
	}
	s, t := State{Step: j.Steps, Network: fitted, Done: true, Stalled: !converged}, j.newTracer()
	for step, n := range []*Network{j.Start, fitted} {
		if s.Trace, err = t.mark(ctx, s.Trace, n, step); err != nil {
			return State{}, err
		}
	}
	j.Task.Add(int64(j.Steps))
	return s, nil
}
