package model

import (
	"context"
	"fmt"
	"math"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
)

// Predict returns a column for each response, in the user's units, or for each
// class, of probabilities. Rows that are not usable hold NaN.
func (m *Model) Predict(ctx context.Context, rows *data.Matched) ([][]float64, error) {
	width := max(len(m.Coding.Outputs), len(m.Coding.Classes))
	return m.eachRow(ctx, "Predicting", rows, width, func(b batch) {
		for r, to := range b.results {
			m.decode(to, b.outputs[r])
		}
	})
}

func (m *Model) decode(to, outputs []float64) {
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
}

// Spread returns a column for each response: the standard deviation of a new
// observation about its prediction, in the user's units.
func (m *Model) Spread(ctx context.Context, rows *data.Matched, r Residual) ([][]float64, error) {
	eve, err := engine.NewEve(ctx, m.Network, m.Moments, m.Rows, r.Variance)
	if err != nil {
		return nil, err
	}
	return m.eachRow(ctx, "Computing intervals", rows, len(r.Variance), func(b batch) {
		eve.Variances(b.results, b.passes)
		for _, to := range b.results {
			for k, sigma := range to {
				to[k] = m.Coding.Outputs[k].Scale[0] * math.Sqrt(sigma+r.Variance[k])
			}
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
	return m.eachRow(ctx, "Computing intervals", rows, len(r.Variance), func(b batch) {
		for i, p := range b.passes {
			for k, v := range variance(p) {
				if own := m.Residual.Variance[k]; own > 0 {
					v *= r.Variance[k] / own
				}
				b.results[i][k] = m.Coding.Outputs[k].Scale[0] * math.Sqrt(v)
			}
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
