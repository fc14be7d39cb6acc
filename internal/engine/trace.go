package engine

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/number"
)

// ErrDiverged is wrapped by the error of a run whose loss blew up.
var ErrDiverged = errors.New("training diverged")

// Mark is a point of a training trace. Model files store its fields.
type Mark struct {
	Epoch   float64 `json:"epoch"`
	Train   float64 `json:"train"`
	Monitor float64 `json:"monitor"`
}

// tracer records the losses of a run and notices when it diverges.
type tracer struct {
	rows, monitor *Rows
	epochsPerStep float64
	workers       int
	measured      bool // the noise-free loss then says little of the fit
}

func (j *Job) newTracer() tracer {
	const mostRows = 4096 // so that tracing costs little beside training
	t := tracer{rows: j.Rows.spaced(mostRows), monitor: j.Monitor, epochsPerStep: 1, workers: j.Workers}
	t.measured = slices.ContainsFunc(j.Start.Visible, func(v Visible) bool { return v.Kind == Measured })
	if !j.IRO && j.Start.Depth() > 0 {
		t.epochsPerStep = float64(j.batch()) / float64(j.Rows.Len())
	}
	return t
}

// mark returns trace with the losses of n added, or as it was after an error.
func (t tracer) mark(ctx context.Context, trace []Mark, n *Network, step int) ([]Mark, error) {
	losses, err := Evaluate(ctx, n, t.rows, t.workers)
	if err != nil {
		return trace, err
	}
	m := Mark{Epoch: float64(step) * t.epochsPerStep, Train: losses.Mean()}
	if t.monitor != nil {
		if losses, err = Evaluate(ctx, n, t.monitor, t.workers); err != nil {
			return trace, err
		}
		m.Monitor = losses.Mean()
	}
	if !finite(m.Train, m.Monitor) {
		return trace, fmt.Errorf("%w: the loss was no longer finite after %s epochs", ErrDiverged, number.Format(m.Epoch))
	}
	return append(trace, m), nil
}

// checkEnd catches a divergence that bounded activations keep finite: a run that
// ends far worse than both its start and a constant prediction.
func (t tracer) checkEnd(trace []Mark) error {
	constant := 1.0
	if t.rows.Class {
		constant = math.Log(float64(max(t.rows.Y.Cols, 2)))
	}
	if first, last := trace[0].Train, trace[len(trace)-1].Train; last > 2*max(first, constant) && !t.measured {
		return fmt.Errorf("%w: the loss on the standardized data rose from %s to %s", ErrDiverged, number.Format(first), number.Format(last))
	}
	return nil
}

func finite(values ...float64) bool {
	for _, v := range values {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return false
		}
	}
	return true
}
