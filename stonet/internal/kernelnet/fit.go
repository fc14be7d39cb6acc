package kernelnet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet/internal/svr"
)

// KStoNet is kstonet.Fit.
func KStoNet(ctx context.Context, r Request) (*Model, error) {
	m, err := solve(ctx, r, "Fitting the K-StoNet", (*problem).kstonet)
	if errors.Is(err, engine.ErrDiverged) {
		err = fmt.Errorf("%w; lower Steps in the config, or leave it nil to have them derived", err)
	}
	return m, err
}

func (p *problem) kstonet(ctx context.Context) (*Model, error) {
	p.Settings = p.filled(p.rows)
	storage, err := p.plan()
	if err != nil {
		return nil, err
	}
	tuned, err := p.tune(ctx)
	if err != nil {
		return nil, err
	}
	points := svr.NewPoints(p.rows.X, p.Gamma)
	r, err := newRun(ctx, p.Settings, p.rows, points, storage, p.Workers, p.task)
	if err != nil {
		return nil, err
	}
	h := &history{run: r, sharpness: tuned.sharpness, monitor: p.monitor}
	net, err := r.train(ctx, h)
	if err != nil {
		return nil, err
	}
	if err := h.addMonitor(ctx, points); err != nil {
		return nil, err
	}

	m := p.model("K-StoNet", "IRO, "+number.Count(p.Epochs, "epoch"), net)
	m.Trace, m.Gram, m.Calibration, m.Choice = h.losses, storage, tuned.calibration, tuned.choice
	if p.rows.Class {
		sharpen(m.Network, tuned.sharpness)
		m.ErrorRates, m.Loss[0] = h.wrong, h.losses[len(h.losses)-1].Train
	}
	m.Warnings = tuned.warnings
	p.judge(m, r)
	return m, nil
}

// judge adds what the user should know about a finished run.
func (p *problem) judge(m *Model, r *run) {
	if r.gap > p.tolerance() {
		m.Notes = append(m.Notes, fmt.Sprintf("The last support vector regressions stopped at their limit on work, %s from optimal, above the Tolerance of %s. More Epochs take them further.",
			number.Format(r.gap), number.Format(p.tolerance())))
	}
	if p.rows.Class && m.Choice == "" {
		m.Notes = append(m.Notes, "No rows were held out to calibrate the probabilities, so trust their order more than their size. Leave Gamma or C to Fit to have them calibrated.")
	}
	const far = 20 // latents are of order 1, and bounded activations would hide their flight
	constant := scored{mat.NewDense(p.rows.Len(), p.rows.Y.Cols, nil), p.rows}.losses(1)
	if floats.Sum(m.Loss) > 1.5*floats.Sum(constant) || mat.Norm(widen(r.targets), 2) > far*math.Sqrt(float64(len(r.targets.Data))) {
		m.Warnings = append(m.Warnings, "The imputation ran away, or the model fits far worse than a constant. Lower Steps in the config, or leave it, Variances and Friction at their defaults.")
	}
}

// plan divides the memory, and refuses a fit that has too little.
func (p *problem) plan() (svr.Storage, error) {
	const usual = 8e9
	rows, first := float64(p.rows.Len()), float64(p.Hidden[0])
	rest, in := 8*rows*float64(p.rows.X.Cols), first
	for _, width := range append(p.Clone().Hidden, p.rows.Y.Cols) {
		units := float64(width)
		rest, in = rest+64*(rows+256*float64(p.Workers))*units+40*in*units, units
	}
	if p.monitor != nil {
		rest += 8 * float64(p.Epochs) * first * (rows + float64(p.monitor.Len()))
	}
	if err := memory.Check(rest, "the latent layers and the trace"); err != nil {
		return svr.Storage{}, fmt.Errorf("%w; use smaller Hidden layers, or with a Monitor fewer Epochs", err)
	}
	storage := svr.Plan(p.rows.Len(), cmp.Or(p.MemoryGB*1e9, min(usual, max(memory.Available()-rest, 0)/2)))
	if err := memory.Check(rest+storage.Bytes(), "the fit with its Gram matrix"); err != nil {
		return svr.Storage{}, fmt.Errorf("%w; lower MemoryGB in the config", err)
	}
	return storage, nil
}
