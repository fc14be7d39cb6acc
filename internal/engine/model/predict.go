package model

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/progress"
)

// Predict returns a column for each response, in the user's units, or for each
// class, of probabilities. Rows that are not usable hold NaN.
func (m *Model) Predict(ctx context.Context, rows *data.Matched) ([][]float64, error) {
	width := max(len(m.Coding.Outputs), len(m.Coding.Classes))
	return m.eachRow(ctx, "Predicting", rows, width, func(_ *engine.Pass, outputs, to []float64) {
		switch {
		case !m.Coding.Class():
			for k, v := range m.Coding.Outputs {
				to[k] = v.Center[0] + v.Scale[0]*outputs[k]
			}
			return
		case len(outputs) == 1:
			to[0], to[1] = 0, outputs[0]
		default:
			copy(to, outputs)
		}
		convex.Probabilities(to)
	})
}

// Spread returns a column for each response: the standard deviation of a new
// observation about its prediction, in the user's units.
func (m *Model) Spread(ctx context.Context, rows *data.Matched, r Residual) ([][]float64, error) {
	eve, err := engine.NewEve(ctx, m.Network, m.Moments, m.Rows, r.Variance)
	if err != nil {
		return nil, err
	}
	return m.eachRow(ctx, "Computing intervals", rows, len(r.Variance), func(p *engine.Pass, _, to []float64) {
		for k, sigma := range eve.Variance(p) {
			to[k] = m.Coding.Outputs[k].Scale[0] * math.Sqrt(sigma+r.Variance[k])
		}
	})
}

// MeanSpread is Spread for the fitted mean rather than a new observation.
func (m *Model) MeanSpread(ctx context.Context, rows *data.Matched, r Residual) ([][]float64, error) {
	var variance func(*engine.Pass) []float64
	switch {
	case m.Network.Depth() == 0 && len(m.Information) == 0: // with nothing imputed, Eve's law is the delta method
		eve, err := engine.NewEve(ctx, m.Network, m.Moments, m.Rows, m.Residual.Variance)
		if err != nil {
			return nil, err
		}
		variance = eve.Variance
	case len(m.Information) == 0:
		return nil, fmt.Errorf("the delta method serves networks of up to %d parameters, and this one has %d; fit with Sparse or smaller Hidden layers", MostForDelta, m.Network.Parameters())
	default:
		delta, err := engine.NewDelta(m.Network, m.Information)
		if err != nil {
			return nil, err
		}
		variance = delta.Variance
	}
	return m.eachRow(ctx, "Computing intervals", rows, len(r.Variance), func(p *engine.Pass, _, to []float64) {
		for k, v := range variance(p) {
			if own := m.Residual.Variance[k]; own > 0 {
				v *= r.Variance[k] / own
			}
			to[k] = m.Coding.Outputs[k].Scale[0] * math.Sqrt(v)
		}
	})
}

// ResidualOn estimates the residual variances from rows that m was not fitted to.
func (m *Model) ResidualOn(ctx context.Context, s *data.Set) (Residual, error) {
	rows, err := m.Coding.Match(s)
	if err != nil {
		return Residual{}, err
	}
	labelled, err := rows.Labelled()
	if err != nil {
		return Residual{}, err
	}
	predicted, err := m.Predict(ctx, rows)
	if err != nil {
		return Residual{}, err
	}
	r := Residual{Variance: make([]float64, len(predicted)), Freedom: len(labelled), HeldOut: true}
	for k, v := range m.Coding.Outputs {
		for _, i := range labelled {
			miss := (rows.Observed[k][i] - predicted[k][i]) / v.Scale[0]
			r.Variance[k] += miss * miss / float64(len(labelled))
		}
	}
	return r, nil
}

// eachRow takes every usable row forward and gathers what compute makes of it.
// A row's result depends on no other row.
func (m *Model) eachRow(ctx context.Context, task string, rows *data.Matched, width int, compute func(p *engine.Pass, outputs, to []float64)) ([][]float64, error) {
	if err := memory.Check(8*float64(width)*float64(rows.Rows), "the results for "+number.Count(rows.Rows, "row")); err != nil {
		return nil, fmt.Errorf("%w; take a Subset of the rows at a time", err)
	}
	ctx, report := progress.Start(ctx, task, int64(len(rows.Usable)))
	defer report.Finish()
	columns := make([][]float64, width)
	for k := range columns {
		columns[k] = slices.Repeat([]float64{math.NaN()}, rows.Rows)
	}
	chunks := slices.Collect(slices.Chunk(rows.Usable, 256))
	err := parallel.For(ctx, runtime.GOMAXPROCS(0), len(chunks), func(ctx context.Context, _, c int) error {
		pass, x, results := m.Network.NewPass(), make([]float64, data.Width(m.Coding.Inputs)), make([]float64, width)
		for _, i := range chunks[c] {
			if err := ctx.Err(); err != nil {
				return err
			}
			rows.EncodeInputs(x, i)
			compute(pass, pass.Forward(x), results)
			for k, v := range results {
				if math.IsNaN(v) || math.IsInf(v, 0) {
					return fmt.Errorf("row %d lies so far from the training rows that its result overflows; check its values and their units", i+1)
				}
				columns[k][i] = v
			}
		}
		report.Add(int64(len(chunks[c])))
		memory.Tidy()
		return nil
	})
	return columns, err
}
