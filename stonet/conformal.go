package stonet

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/number"
)

// rankGuard keeps a product such as 100·0.55 from rounding up past a whole number.
const rankGuard = 1e-9

// conformalBound returns the rising scores' element of rank ⌈(n+1)·level⌉, which a
// new score stays within with at least that probability; or +Inf if there is none.
func conformalBound(scores []float64, level float64) float64 {
	rank := max(int(math.Ceil(float64(len(scores)+1)*level-rankGuard)), 1)
	if rank > len(scores) {
		return math.Inf(1)
	}
	return scores[rank-1]
}

func tooFewRows(rows int, level float64) string {
	return fmt.Sprintf("With %s held out, nothing can be excluded at the %s level. Hold out at least %.0f, or lower the level.",
		number.Count(rows, "row"), number.Percent(level), math.Ceil(level/(1-level)-rankGuard))
}

func (m *Model) conformalIntervals(ctx context.Context, d *Data, cfg IntervalConfig) (*Intervals, error) {
	if cfg.Method != Conformal && cfg.Method != SplitConformal {
		return nil, fmt.Errorf("stonet: IntervalConfig.Method is %s; use Eve, Conformal or SplitConformal", cfg.Method)
	}
	if cfg.HeldOut == nil {
		return nil, fmt.Errorf("stonet: %s intervals need rows that the model was not fitted to; give them as IntervalConfig.HeldOut", cfg.Method)
	}
	// The guarantee needs widths that the held-out rows had no part in.
	own, deviations := IntervalConfig{Level: cfg.Level, Method: cfg.Method}, m.positiveSpread
	if cfg.Method == SplitConformal {
		deviations = m.unitSpread
	}
	iv, err := m.intervals(ctx, d, own, cfg.Method.String(), deviations)
	if err != nil {
		return nil, err
	}
	held, err := m.intervals(ctx, cfg.HeldOut, own, "", deviations)
	if err != nil {
		return nil, fmt.Errorf("%w (in IntervalConfig.HeldOut)", err)
	}
	for k, h := range held.spreads().Responses {
		var scores []float64
		for i, y := range h.Observed {
			if miss := math.Abs(y - h.Center[i]); !math.IsNaN(miss) {
				scores = append(scores, miss/h.SD[i])
			}
		}
		if scores == nil {
			return nil, fmt.Errorf("stonet: no row in IntervalConfig.HeldOut has a value of the response %q; name it in Columns.Response", h.Response)
		}
		slices.Sort(scores)
		iv.spreads().Responses[k].Scores = scores
	}
	return iv.derive(iv.Response, iv.Level)
}

// positiveSpread is the spread of Eq. 12, kept above zero for an exact fit so
// that the held-out errors can scale it.
func (m *Model) positiveSpread(ctx context.Context, rows *data.Matched, r model.Residual) ([][]float64, error) {
	const least = 1e-12 // float32 resolves no less
	r.Variance = slices.Clone(r.Variance)
	for k, v := range r.Variance {
		r.Variance[k] = max(v, least)
	}
	return m.fitted().Spread(ctx, rows, r)
}

func (m *Model) unitSpread(_ context.Context, rows *data.Matched, _ model.Residual) ([][]float64, error) {
	sds := make([][]float64, len(m.fitted().Coding.Outputs))
	for k := range sds {
		sds[k] = slices.Repeat([]float64{1}, rows.Rows)
	}
	return sds, nil
}
