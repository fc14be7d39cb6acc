// Package nuisance fits and evaluates the StoNets that give each row its
// propensities and its mean outcomes.
package nuisance

import (
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/fit"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet/causal/internal/gaps"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// Settings say how to fit.
type Settings struct {
	Hidden      []int
	Separate    bool
	Latent      []int // the variables whose missing cells are imputed; those of others keep their filling
	NotAtRandom bool  // also explain which of those cells are missing
	Seed        uint64
	Workers     int // at least 1
	Task        *progress.Task
}

// Model is a fit. Files of effects store its fields.
type Model struct {
	fit.Networks
	Covariates gaps.Model `json:"covariates,omitempty"`
	Indicated  []int      `json:"indicated,omitempty"` // the variables whose missing cells Outcome explains
}

// Fit trains on s, and leaves its last imputations there.
func Fit(ctx context.Context, s *sample.Sample, cfg Settings) (*Model, error) {
	covariates, err := gaps.Learn(ctx, s, cfg.Latent, cfg.Seed)
	if err != nil {
		return nil, err
	}
	m := &Model{Covariates: covariates}
	if cfg.NotAtRandom {
		m.Indicated = covariates.Variables()
	}
	m.indicate(s)
	r := fit.CausalRequest{
		Coding: s.Coding, Rows: s.Rows, TreatmentUnits: s.Arms.Units(),
		Hidden: cfg.Hidden, Separate: cfg.Separate, Seed: cfg.Seed, Workers: cfg.Workers, Task: cfg.Task,
	}
	if chain := gaps.NewChain(covariates, s, cfg.Seed); !chain.Idle() {
		r.Impute = stochasticEM(chain, cfg.Workers)
	}
	nets, err := fit.Causal(ctx, r)
	if err != nil {
		return nil, err
	}
	m.Networks = *nets
	return m, nil
}

// stochasticEM imputes under the networks in training, and now and then refits the covariates' model.
func stochasticEM(chain *gaps.Chain, workers int) func(context.Context, *fit.Networks) error {
	const moves, refitEvery = 3, 4
	calls := 0
	return func(ctx context.Context, nets *fit.Networks) error {
		if err := chain.Advance(ctx, energy(nets, workers), moves); err != nil {
			return err
		}
		if calls++; calls%refitEvery != 0 {
			return nil
		}
		return chain.Refit(ctx)
	}
}

// energy is minus the log likelihood of a row's outcome, treatment and modelled gaps.
func energy(nets *fit.Networks, workers int) gaps.Energy {
	return func(ctx context.Context, r *engine.Rows) ([]float64, error) {
		total, err := engine.IndicatorLosses(ctx, nets.Outcome, r, workers)
		if err != nil {
			return nil, err
		}
		outcome, err := engine.Evaluate(ctx, nets.Outcome, r, workers)
		if err != nil {
			return nil, err
		}
		if !r.Class {
			floats.Scale(0.5/nets.Variance, outcome[0])
		}
		if floats.Add(total, outcome[0]); nets.Propensity == nil {
			return total, nil
		}
		treatment, err := engine.Evaluate(ctx, nets.Propensity, r.Treatments(nets.Outcome.Treatment().Units), workers)
		if err != nil {
			return nil, err
		}
		return floats.AddTo(total, total, treatment[0]), nil
	}
}

// indicate gives s, after its treatment, a column that marks the gaps of each indicated variable.
func (m *Model) indicate(s *sample.Sample) {
	units := s.Arms.Units()
	side := vec.NewMatrix(s.Len(), units+len(m.Indicated))
	for i := range side.Rows {
		copy(side.Row(i), s.Rows.Side.Row(i)[:units])
	}
	for k, j := range m.Indicated {
		for _, i := range s.Gaps[j] {
			side.Row(i)[units+k] = 1
		}
	}
	s.Rows.Side = side
}

// Check reports whether a model read from a file fits the design.
func (m *Model) Check(d sample.Design) error {
	width, units := data.Width(d.Coding.Inputs), d.Arms.Units()
	if err := errors.Join(m.Outcome.Check(width, 1), m.Propensity.Check(width, units), m.Covariates.Check(d)); err != nil {
		return err
	}
	t := m.Outcome.Treatment()
	if t.Units != units || t.Side != 0 || m.Propensity.Visible != nil || !(m.Variance > 0) ||
		slices.ContainsFunc(m.Outcome.Visible, func(v engine.Visible) bool {
			return v != t && (v.Kind != engine.Indicator || v.Side != units || v.Units != len(m.Indicated))
		}) {
		return errors.New("the networks do not match the treatment")
	}
	if slices.ContainsFunc(slices.Concat(m.Indicated, m.OfOutcome, m.OfTreatment), func(j int) bool { return j < 0 || j >= len(d.Coding.Inputs) }) {
		return errors.New("the networks name covariates that the coding does not have")
	}
	return nil
}
