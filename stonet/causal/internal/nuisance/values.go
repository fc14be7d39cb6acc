package nuisance

import (
	"context"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/stonet/causal/internal/aipw"
	"github.com/stonotes/stonotes/stonet/causal/internal/gaps"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// Completions is how often the missing cells are imputed for an estimate.
const Completions = 40

// Values returns m's values for each completion of s: one if it has no cell to
// impute. The cells are drawn given the rows' treatments and outcomes too.
func (m *Model) Values(ctx context.Context, s *sample.Sample, seed uint64, workers int) ([]aipw.Values, error) {
	const warmUp, between = 40, 5 // moves of the chain
	m.indicate(s)
	chain := gaps.NewChain(m.Covariates, s, seed)
	if chain.Idle() {
		v, err := m.values(ctx, s, workers)
		return []aipw.Values{v}, err
	}
	completions := make([]aipw.Values, Completions)
	err := chain.Advance(ctx, energy(&m.Networks, workers), warmUp)
	for k := 0; k < Completions && err == nil; k++ {
		if err = chain.Advance(ctx, energy(&m.Networks, workers), between); err == nil {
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

func (m *Model) values(ctx context.Context, s *sample.Sample, workers int) (aipw.Values, error) {
	logits, err := engine.Values(ctx, m.Propensity, s.Rows, m.Propensity.Depth(), workers)
	if err != nil {
		return aipw.Values{}, err
	}
	v := aipw.Values{Propensity: probabilities(logits)}
	assigned, outcome := *s.Rows, s.Coding.Outputs[0]
	assigned.Side = vec.NewMatrix(s.Len(), s.Rows.Side.Cols)
	for arm := range s.Arms.Labels {
		for i := range s.Len() {
			s.Arms.Encode(assigned.Side.Row(i), arm)
		}
		outputs, err := engine.Values(ctx, m.Outcome, &assigned, m.Outcome.Depth(), workers)
		if err != nil {
			return aipw.Values{}, err
		}
		mean := outputs[0]
		for i, output := range mean {
			if mean[i] = outcome.Center[0] + outcome.Scale[0]*output; s.Rows.Class {
				convex.Probabilities(mean[i : i+1])
			}
		}
		v.Mean = append(v.Mean, mean)
	}
	return v, nil
}

// probabilities turns a column of logits for each unit into one of probabilities for each arm.
func probabilities(logits [][]float64) [][]float64 {
	if len(logits) == 1 {
		logits = [][]float64{make([]float64, len(logits[0])), logits[0]}
	}
	row := make([]float64, len(logits))
	for i := range logits[0] {
		for arm := range row {
			row[arm] = logits[arm][i]
		}
		convex.Probabilities(row)
		for arm, p := range row {
			logits[arm][i] = p
		}
	}
	return logits
}
