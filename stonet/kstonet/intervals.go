package kstonet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/outcome"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Intervals returns a prediction interval for a new observation at each row of d,
//
//	μ(x) ± t·κ·√(Σ(x) + MSE).
//
// MSE is the training error. Σ starts from each kernel unit's variance 1 − kᵀK⁻¹k,
// over the support vectors on the edge of its tube, and rises through the layers by
// Eve's law, so the intervals widen away from the training rows.
//
// With κ = 1 that is the published interval, which can be far too wide or too narrow
// at other settings. So κ makes the widths match held-out errors: those of
// cfg.HeldOut, or else those of Fit's cross-validation. Coverage is approximate and
// on average over rows; for a guarantee, see stonet.IntervalMethod.
func (m *Model) Intervals(ctx context.Context, d *stonet.Data, cfg stonet.IntervalConfig) (*stonet.Intervals, error) {
	if err := m.checkIntervals(cfg); err != nil {
		return nil, wrap(err)
	}
	s, err := m.spreads(ctx, d, cfg.Method)
	if err != nil {
		return nil, wrap(err)
	}
	switch calibration := m.fitted().Calibration; {
	case cfg.HeldOut != nil:
		if err := m.calibrate(ctx, s, cfg); err != nil {
			return nil, wrap(fmt.Errorf("the rows in IntervalConfig.HeldOut: %w", err))
		}
	case len(calibration) > 0:
		for k, r := range s.Responses {
			floats.Scale(math.Sqrt(calibration[k]), r.SD)
		}
	case len(m.fitted().Moments) == 0:
		s.Warnings = append(s.Warnings, "No rows were held out, so these widths rest on the training error alone and are likely too narrow. Give IntervalConfig.HeldOut.")
	default:
		s.Notes = append(s.Notes, "No rows were held out to calibrate these widths, so they rest on the published formula alone. "+
			"Leave Gamma or C to Fit, or give IntervalConfig.HeldOut.")
	}
	return system.Intervals(cfg.Method.String(), cmp.Or(cfg.Level, 0.95), s)
}

func (m *Model) checkIntervals(cfg stonet.IntervalConfig) error {
	switch f := m.fitted(); {
	case f == nil:
		return errNoModel
	case f.Coding.Class():
		return fmt.Errorf("the response %q is a class, and intervals are for numbers; use Predict and its Probabilities, or list the response in Columns.Numeric", f.Coding.Outputs[0].Name)
	case cfg.Method != stonet.Eve && cfg.Method != stonet.Conformal && cfg.Method != stonet.SplitConformal:
		return fmt.Errorf("IntervalConfig.Method is %s; use Eve, Conformal or SplitConformal", cfg.Method)
	case cfg.Method != stonet.Eve && cfg.HeldOut == nil:
		return errors.New("conformal intervals need rows that the model was not fitted to; give them as IntervalConfig.HeldOut")
	}
	return nil
}

// spreads returns the centers and the widths' shape for the rows of d.
func (m *Model) spreads(ctx context.Context, d *stonet.Data, method stonet.IntervalMethod) (outcome.Spreads, error) {
	rows, err := m.match(d)
	if err != nil {
		return outcome.Spreads{}, err
	}
	f := m.fitted()
	centers, sds, err := f.Spread(ctx, rows)
	if err != nil {
		return outcome.Spreads{}, err
	}
	s := outcome.Spreads{Notes: rows.Notes, Warnings: rows.Warnings}
	for k, v := range f.Coding.Outputs {
		if method == stonet.SplitConformal {
			sds[k] = slices.Repeat([]float64{1}, rows.Rows)
		}
		s.Responses = append(s.Responses, outcome.Spread{Response: v.Name, Center: centers[k], SD: sds[k], Observed: rows.Observed[k], Freedom: float64(f.Rows - 1)})
	}
	return s, nil
}

// calibrate sizes the widths in s by the errors on cfg.HeldOut.
func (m *Model) calibrate(ctx context.Context, s outcome.Spreads, cfg stonet.IntervalConfig) error {
	held, err := m.spreads(ctx, cfg.HeldOut, cfg.Method)
	if err != nil {
		return err
	}
	for k, h := range held.Responses {
		scores, r := misses(h), &s.Responses[k]
		switch r.Freedom = float64(len(scores)); {
		case len(scores) == 0:
			return fmt.Errorf("no row has a value of the response %q; name it in Columns.Response", h.Response)
		case cfg.Method == stonet.Eve:
			floats.Scale(floats.Norm(scores, 2)/math.Sqrt(r.Freedom), r.SD)
		default:
			r.Scores, r.Conformal = scores, true
		}
	}
	return nil
}

// misses returns the observed errors over their standard deviations, rising.
func misses(s outcome.Spread) (scores []float64) {
	for i, y := range s.Observed {
		if miss := math.Abs(y-s.Center[i]) / s.SD[i]; !math.IsNaN(miss) {
			scores = append(scores, miss)
		}
	}
	slices.Sort(scores)
	return scores
}
