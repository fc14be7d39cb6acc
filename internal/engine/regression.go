package engine

import (
	"context"
	"sync/atomic"

	"github.com/stonotes/stonotes/internal/engine/convex"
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
	summaries, err := r.design.Targets(ctx, targets)
	if err != nil {
		return false, err
	}
	return r.refitLinear(ctx, l, summaries)
}

func (r regression) refitLinear(ctx context.Context, l Layer, targets []convex.Target) (converged bool, err error) {
	const worthSharing = 1 << 16 // multiplications in a sweep over all units
	if len(l.W)*l.In < worthSharing {
		r.workers = 1
	}
	var stalled atomic.Bool
	err = parallel.For(ctx, r.workers, len(targets), func(ctx context.Context, _, unit int) error {
		b, converged, err := r.design.Solve(ctx, targets[unit], l.Row(unit), r.penalty, r.stop)
		l.B[unit] = b
		if !converged {
			stalled.Store(true)
		}
		return err
	})
	return !stalled.Load(), err
}
