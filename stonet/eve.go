package stonet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/engine/outcome"
	"github.com/stonotes/stonotes/internal/number"
)

// IntervalConfig controls Model.Intervals. The zero value is valid.
type IntervalConfig struct {
	Level float64 // the share of new observations to cover; 0 means 0.95

	// HeldOut holds rows that the model was not fitted to, to estimate the residual
	// variance from. That mends the intervals of an overfitted model. Nil uses the
	// model's own estimate.
	HeldOut *Data

	Method IntervalMethod // zero is Eve; the conformal methods need HeldOut
}

// IntervalMethod is a way to set the width of prediction intervals.
type IntervalMethod int

// The methods. The conformal ones cover with at least the promised probability,
// whatever the model and the noise, if the held-out rows and the new ones are
// drawn alike (Lei, G'Sell, Rinaldo, Tibshirani and Wasserman, 2018).
const (
	Eve            IntervalMethod = iota // Eq. 12
	Conformal                            // the widths of Eq. 12, scaled to cover the held-out rows
	SplitConformal                       // one width for all rows, from the held-out errors: the usual baseline
)

func (m IntervalMethod) String() string {
	return choiceName([]string{"prediction", "conformal", "split conformal"}, int(m))
}

const meanKind = "mean"

// Intervals returns a prediction interval for a new observation at each row of d,
//
//	μ(x) ± t·√(Σ(x) + s²)   (Eq. 12).
//
// Σ is the variance that estimating the weights leaves in μ, found by Eve's law
// from one imputation at the final weights. s² is the residual variance, and t is
// Student's quantile for its degrees of freedom, or after a dense fit to 2,000 rows
// or more the quantile of its held-out errors. Without hidden layers or a penalty
// this is the textbook interval of linear regression.
//
// Coverage is approximate and on average over rows: it assumes noise that is
// roughly normal and of constant variance. For a guarantee, see IntervalMethod.
// The summary warns when the model is too overfitted for them to hold.
func (m *Model) Intervals(ctx context.Context, d *Data, cfg IntervalConfig) (*Intervals, error) {
	if cfg.Method == Eve {
		return m.intervals(ctx, d, cfg, Eve.String(), m.fitted().Spread)
	}
	return m.conformalIntervals(ctx, d, cfg)
}

// MeanIntervals returns a confidence interval for the mean response at each row
// of d, by the delta method in all connections, cut or not, among the inputs and
// units that the model kept. Eq. 12's Σ alone
// would be about half as wide, as it takes the imputed latents for observed.
//
// They allow for neither the choice of those inputs and units nor any bias of the
// network, so they cover somewhat less than their level.
// With hidden layers they serve up to 800 parameters.
func (m *Model) MeanIntervals(ctx context.Context, d *Data, cfg IntervalConfig) (*Intervals, error) {
	if cfg.Method != Eve {
		return nil, errors.New("stonet: a mean is never observed, so its intervals cannot be conformal; leave out IntervalConfig.Method")
	}
	return m.intervals(ctx, d, cfg, meanKind, m.fitted().MeanSpread)
}

// spreader gives the standard deviations that intervals are multiples of.
type spreader func(context.Context, *data.Matched, model.Residual) ([][]float64, error)

func (m *Model) intervals(ctx context.Context, d *Data, cfg IntervalConfig, kind string, deviations spreader) (*Intervals, error) {
	level := cmp.Or(cfg.Level, 0.95)
	if err := checkLevel(level); err != nil {
		return nil, err
	}
	rows, err := m.match(d)
	if err != nil {
		return nil, err
	}
	f := m.fitted()
	residual, err := residualFor(ctx, f, cfg)
	if err != nil {
		return nil, wrap(err)
	}
	centers, err := f.Predict(ctx, rows)
	if err != nil {
		return nil, wrap(err)
	}
	sds, err := deviations(ctx, rows, residual)
	if err != nil {
		return nil, wrap(err)
	}

	made := outcome.Spreads{Notes: rows.Notes, Warnings: slices.Clone(rows.Warnings)}
	if warning := overfitted(f); warning != "" && !residual.HeldOut && cfg.Method == Eve {
		made.Warnings = append(made.Warnings, warning)
	}
	for k, name := range responseNames(f) {
		s := outcome.Spread{Response: name, Center: centers[k], SD: sds[k], Freedom: float64(residual.Freedom), Conformal: cfg.Method != Eve}
		if kind != meanKind {
			if s.Observed = rows.Observed[k]; len(residual.Misses) > 0 {
				s.Scores = residual.Misses[k]
			}
		}
		made.Responses = append(made.Responses, s)
	}
	iv := &Intervals{Kind: kind}
	*iv.spreads() = made
	return iv.derive(made.Responses[0].Response, level)
}

func residualFor(ctx context.Context, f *model.Model, cfg IntervalConfig) (model.Residual, error) {
	switch {
	case f.Coding.Class():
		return model.Residual{}, fmt.Errorf("the response %q is a class, and intervals are for numbers; use Sets, or Predict and its Probabilities, or list the response in Columns.Numeric", f.Coding.Outputs[0].Name)
	case cfg.HeldOut != nil:
		r, err := f.ResidualOn(ctx, cfg.HeldOut.set())
		if err != nil {
			return r, fmt.Errorf("the rows in IntervalConfig.HeldOut: %w", err)
		}
		return r, nil
	case f.Residual.Freedom == 0 && cfg.Method == Eve: // conformal intervals need only the widths' shape
		return model.Residual{}, fmt.Errorf("%s leave none of the %d rows to estimate the noise from; raise the penalty, or give IntervalConfig.HeldOut", number.Count(f.Network.Size(), "parameter"), f.Rows)
	}
	return f.Residual, nil
}

// overfitted warns when the residual variance comes from rows that the network
// had room to memorize. With k free parameters the training MSE is too low by
// about 2k/n, which at k = n/5 costs a 95% interval six points.
func overfitted(f *model.Model) string {
	size, rowsEach := f.Network.Size()/len(f.Loss), 5
	if f.Residual.Freedom < f.Rows { // already corrected for them
		rowsEach = 2
	}
	if f.Coding.Class() || f.Residual.HeldOut || f.Network.Depth() == 0 || rowsEach*size <= f.Rows {
		return ""
	}
	return fmt.Sprintf("With %s for %s the model is likely overfitted: its training error understates the noise, and prediction intervals "+
		"will be too narrow. Use Fit, raise the penalty, or give IntervalConfig.HeldOut.", number.Count(f.Network.Size(), "parameter"), number.Count(f.Rows, "row"))
}
