package nuisance

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/stonet/causal/internal/aipw"
	"github.com/stonotes/stonotes/stonet/causal/internal/gaps"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// Values returns m's values for each completion of s: one if it has no cell to
// impute. The cells are drawn given the rows' treatments and outcomes too.
func (m *Model) Values(ctx context.Context, s *sample.Sample, seed uint64, workers int) ([]aipw.Values, error) {
	const count, warmUp, between = 30, 30, 4 // completions, and moves of the chain
	m.indicate(s)
	chain := gaps.NewChain(m.Covariates, s, seed)
	if chain.Idle() {
		v, err := m.values(ctx, s, workers)
		return []aipw.Values{v}, err
	}
	if err := memory.Check(2*8*count*float64(s.Len())*float64(len(s.Arms.Labels)), fmt.Sprintf("imputing %d rows %d times", s.Len(), count)); err != nil {
		return nil, fmt.Errorf("%w; use fewer rows, or set Missing to FillMissing", err)
	}
	completions := make([]aipw.Values, count)
	err := chain.Advance(ctx, m.energy(workers), warmUp)
	for k := 0; k < count && err == nil; k++ {
		if err = chain.Advance(ctx, m.energy(workers), between); err == nil {
			completions[k], err = m.values(ctx, s, workers)
		}
	}
	return completions, err
}

// Predict returns m's values from the covariates alone.
func (m *Model) Predict(ctx context.Context, s *sample.Sample, workers int) (aipw.Values, error) {
	m.indicate(s)
	m.Covariates.Expect(s)
	return m.values(ctx, s, workers)
}

func (m *Model) values(ctx context.Context, s *sample.Sample, workers int) (v aipw.Values, err error) {
	if v.Propensity, err = m.propensities(ctx, s.Rows, workers); err != nil {
		return v, err
	}
	assigned, outcome := *s.Rows, s.Coding.Outputs[0]
	assigned.Side = vec.NewMatrix(s.Len(), s.Rows.Side.Cols)
	for arm := range s.Arms.Labels {
		for i := range s.Len() {
			s.Arms.Encode(assigned.Side.Row(i), arm)
		}
		means, err := m.means(ctx, &assigned, v.Propensity, workers)
		if err != nil {
			return v, err
		}
		floats.Scale(outcome.Scale[0], means)
		floats.AddConst(outcome.Center[0], means)
		v.Mean = append(v.Mean, means)
	}
	return v, nil
}

// propensities returns a column for each arm.
func (m *Model) propensities(ctx context.Context, r *engine.Rows, workers int) ([][]float64, error) {
	columns, err := engine.Values(ctx, m.Propensity, r, m.Propensity.Depth(), workers)
	if err != nil {
		return nil, err
	}
	if len(columns) == 1 {
		columns = [][]float64{make([]float64, r.Len()), columns[0]}
	}
	row := make([]float64, len(columns))
	for i := range r.Len() {
		for arm, logits := range columns {
			row[arm] = logits[i]
		}
		convex.Probabilities(row)
		for arm, p := range row {
			columns[arm][i] = p
		}
	}
	return columns, nil
}

// means returns those of the standardized outcome, or its probabilities, under the arms in r.Side.
func (m *Model) means(ctx context.Context, r *engine.Rows, propensity [][]float64, workers int) ([]float64, error) {
	outputs, err := engine.Values(ctx, m.Outcome, r, m.Outcome.Depth(), workers)
	if err != nil {
		return nil, err
	}
	means := outputs[0]
	for i := 0; i < len(means) && r.Class; i++ {
		convex.Probabilities(means[i : i+1])
	}
	if c := m.Correction; c != nil {
		z := make([]float64, c.width())
		for i := range means {
			if means[i] += floats.Dot(c.Weights, c.regressors(z, r.X.Row(i), propensity, i, armOf(r, i, c.Arms))); r.Class {
				means[i] = max(0, min(means[i], 1))
			}
		}
	}
	return means, nil
}

// armOf undoes sample.Arms.Encode.
func armOf(r *engine.Rows, i, arms int) int {
	if arms == 2 {
		return int(r.Side.Row(i)[0])
	}
	return slices.Index(r.Side.Row(i), 1)
}

// energy is minus the log likelihood of a row's outcome, treatment and modelled gaps.
func (m *Model) energy(workers int) gaps.Energy {
	const unlikely = 1e-3 // a corrected probability can be 0
	return func(ctx context.Context, r *engine.Rows) ([]float64, error) {
		total, err := engine.IndicatorLosses(ctx, m.Outcome, r, workers)
		var propensity [][]float64
		if err == nil && m.Propensity != nil {
			propensity, err = m.propensities(ctx, r, workers)
		}
		if err != nil {
			return nil, err
		}
		means, err := m.means(ctx, r, propensity, workers)
		for i, mean := range means {
			if miss := float64(r.Y.Row(i)[0]) - mean; r.Class {
				total[i] -= math.Log(max(1-math.Abs(miss), unlikely))
			} else {
				total[i] += miss * miss / (2 * m.Variance)
			}
			if propensity != nil {
				total[i] -= math.Log(max(propensity[armOf(r, i, len(propensity))][i], unlikely))
			}
		}
		return total, err
	}
}
