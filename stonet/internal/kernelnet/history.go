package kernelnet

import (
	"context"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/stonet/internal/svr"
)

// history is the engine.Keeper that traces a run. The kernel between the monitored
// rows and the training rows can cost more than an epoch, so it keeps every epoch's
// coefficients and computes that kernel once, at the end.
type history struct {
	*run
	sharpness     float64
	losses, wrong []engine.Mark
	monitor       *engine.Rows // may be nil
	networks      []*engine.Network
	coefficients  []float32
}

// Due implements engine.Keeper.
func (h *history) Due() bool { return true }

// Keep implements engine.Keeper.
func (h *history) Keep(s engine.State) error {
	if s.Step <= len(h.losses) { // the last state comes twice
		return nil
	}
	net := h.network(s.Network)
	loss, wrong := h.errors(net, h.solver.Sums, h.rows)
	h.losses = append(h.losses, engine.Mark{Epoch: float64(s.Step), Train: loss})
	h.wrong = append(h.wrong, engine.Mark{Epoch: float64(s.Step), Train: wrong})
	if h.monitor != nil {
		h.networks, h.coefficients = append(h.networks, net), append(h.coefficients, h.solver.Beta.Data...)
	}
	return nil
}

func (h *history) errors(net *engine.Network, sums vec.Matrix, rows *engine.Rows) (loss, wrong float64) {
	s := scored{forward(net, sums, nil), rows}
	if rows.Class {
		wrong = s.errorRate()
	}
	return stat.Mean(s.losses(h.sharpness), nil), wrong
}

// addMonitor fills in the errors on the monitored rows.
func (h *history) addMonitor(ctx context.Context, points svr.Points) error {
	if h.monitor == nil {
		return nil
	}
	h.job.Task.Stage("monitored rows", int64(h.monitor.Len()))
	units := h.solver.Beta.Rows
	all := vec.Matrix{Rows: units * len(h.networks), Cols: points.Len(), Stride: points.Len(), Data: h.coefficients}
	sums, err := expand(ctx, all, points, h.monitor.X, h.Gamma, h.job.Workers, h.job.Task)
	for epoch := 0; epoch < len(h.networks) && err == nil; epoch++ {
		own := vec.Matrix{Rows: units, Cols: sums.Cols, Stride: sums.Stride, Data: sums.Data[epoch*units*sums.Stride:]}
		h.losses[epoch].Monitor, h.wrong[epoch].Monitor = h.errors(h.networks[epoch], own, h.monitor)
		err = ctx.Err()
	}
	return err
}
