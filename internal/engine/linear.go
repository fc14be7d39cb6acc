package engine

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

// FinalTolerance is that of the linear fits that users see.
const FinalTolerance = 1e-9

// LinearSolver fits networks without hidden layers to one set of rows, sharing
// their covariances from one penalty to the next.
type LinearSolver struct {
	regression
	responses [][]float64
	targets   []convex.Target // of the responses, from the first fit on
	class     bool
}

// NewLinearSolver prepares to fit networks that read the same inputs as like.
// tolerance bounds the violation of the optimality conditions.
func NewLinearSolver(like *Network, r *Rows, tolerance float64, workers int) *LinearSolver {
	stop := convex.Stop{Tolerance: tolerance, Iterations: 100_000}
	if r.Class {
		stop.Iterations = 200
	}
	design := r.design(r.inputColumns(like))
	design.Workers = workers
	return &LinearSolver{regression: regression{design: design, stop: stop, workers: workers}, responses: r.responseColumns(), class: r.Class}
}

// Solve returns the penalized fit, searching from start.
func (s *LinearSolver) Solve(ctx context.Context, start *Network, p convex.Penalty) (fitted *Network, converged bool, err error) {
	s.penalty, fitted = p, start.Clone()
	if s.class {
		fit := s.regression
		if p.Lasso == 0 {
			const rounding = 1e-7 // bounds the slope that float32 leaves among collinear inputs
			fit.stop.Tolerance = max(fit.stop.Tolerance, rounding)
		}
		converged, err = fit.refit(ctx, fitted.Layers[0], s.responses, true)
		return fitted, converged, err
	}
	if s.targets == nil {
		if s.targets, err = s.design.Targets(ctx, s.responses); err != nil {
			return nil, false, err
		}
	}
	converged, err = s.refitLinear(ctx, fitted.Layers[0], s.targets)
	return fitted, converged, err
}

// LargestCovariance is the least Lasso penalty at which a linear model keeps no input.
func (r *Rows) LargestCovariance() float64 {
	design, largest := r.design(r.columnsOf(r.input, data.Indices(r.X.Cols))), 0.0
	for _, y := range r.responseColumns() {
		largest = max(largest, floats.Norm(design.Cross(y), math.Inf(1)))
	}
	return largest
}

// solve is Job.Run for a network without hidden layers.
func (j *Job) solve(ctx context.Context, _ State, _ Keeper) (State, error) {
	fitted, converged, err := NewLinearSolver(j.Start, j.Rows, FinalTolerance, j.Workers).Solve(ctx, j.Start, j.firstPenalty())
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

// EvaluateEach calls visit with the errors of each network on r, in order. Linear
// networks must read the same inputs, since many share each pass over the rows.
func EvaluateEach(ctx context.Context, nets []*Network, r *Rows, workers int, visit func(i int, losses Losses)) error {
	const together = 32 // outputs
	for first := 0; first < len(nets); {
		group := nets[first:min(first+max(together/r.Y.Cols, 1), len(nets))]
		scores, err := linearScores(ctx, group, r, workers)
		if err != nil {
			return err
		}
		for i, n := range group {
			rows := r
			if scores != nil {
				n, rows = passThrough(scores[i*r.Y.Cols:][:r.Y.Cols], r)
			}
			losses, err := Evaluate(ctx, n, rows, workers)
			if err != nil {
				return err
			}
			visit(first+i, losses)
		}
		first += len(group)
	}
	return nil
}

// linearScores returns the outputs of all the networks, or nil if they have hidden layers.
func linearScores(ctx context.Context, nets []*Network, r *Rows, workers int) ([][]float64, error) {
	if nets[0].Depth() > 0 {
		return nil, nil
	}
	all := nets[0].Clone()
	for _, n := range nets[1:] {
		all.Layers[0].W, all.Layers[0].B = append(all.Layers[0].W, n.Layers[0].W...), append(all.Layers[0].B, n.Layers[0].B...)
	}
	return Values(ctx, all, r, 0, workers)
}

// passThrough returns r with scores for its inputs, and a network that outputs them.
func passThrough(scores [][]float64, r *Rows) (*Network, *Rows) {
	n, rows := NewNetwork(data.Indices(len(scores)), nil, len(scores), Identity, 0), *r
	rows.X = vec.NewMatrix(r.Len(), len(scores))
	for k, column := range scores {
		n.Layers[0].Row(k)[k] = 1
		for i, score := range column {
			rows.X.Row(i)[k] = float32(score)
		}
	}
	return n, &rows
}

// setLinear is InputGradient for a network without hidden layers, whose slopes are its weights.
func (g Gradient) setLinear(n *Network, class bool) {
	l := n.Layers[0]
	center := make([]float64, l.In)
	if class && len(l.B) > 1 {
		for k := range l.B {
			floats.AddScaled(center, 1/float64(len(l.B)), l.Row(k))
		}
	}
	for j, column := range n.Inputs {
		g.Mean[column] = l.W[j] - center[j]
		for k := range l.B {
			g.RMS[column] = math.Hypot(g.RMS[column], l.Row(k)[j]-center[j])
		}
	}
}
