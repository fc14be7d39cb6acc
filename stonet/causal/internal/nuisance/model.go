// Package nuisance fits and evaluates the StoNets that give each row its
// propensities and its mean outcomes.
package nuisance

import (
	"context"
	"errors"
	"slices"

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
	Epochs      int
	Separate    bool
	Latent      []int // the variables whose missing cells are imputed; those of others keep their filling
	NotAtRandom bool  // also explain which of those cells are missing

	// The estimate's own, as in aipw.Table.
	Clip      float64
	OnTreated bool

	Seed    uint64
	Workers int // at least 1
	Task    *progress.Task
}

// Model is a fit. Files of effects store its fields.
type Model struct {
	fit.Networks
	Correction *Correction `json:"correction"`
	Covariates gaps.Model  `json:"covariates,omitempty"`
	Indicated  []int       `json:"indicated,omitempty"` // the variables whose missing cells Outcome explains
}

// Fit trains on s, and leaves its last imputations there. It also returns the
// aipw.Table.Widening that an estimate from these same rows needs.
func Fit(ctx context.Context, s *sample.Sample, cfg Settings) (*Model, []float64, error) {
	covariates, err := gaps.Learn(ctx, s, cfg.Latent, cfg.Seed)
	if err != nil {
		return nil, nil, err
	}
	m := &Model{Covariates: covariates}
	if cfg.NotAtRandom {
		m.Indicated = covariates.Variables()
	}
	m.indicate(s)
	c, err := m.train(ctx, s, gaps.NewChain(covariates, s, cfg.Seed), cfg)
	if err != nil {
		return nil, nil, err
	}
	values, err := m.values(ctx, s, cfg.Workers)
	if err != nil {
		return nil, nil, err
	}
	return m, c.widening(values), nil
}

// train fits the networks and then their correction. With missing cells, both
// are stochastic EM: the chain imputes under the fit so far.
func (m *Model) train(ctx context.Context, s *sample.Sample, chain *gaps.Chain, cfg Settings) (*corrector, error) {
	const moves, refitEvery, rounds = 3, 4, 4
	r := fit.CausalRequest{
		Coding: s.Coding, Rows: s.Rows, TreatmentUnits: s.Arms.Units(),
		Hidden: cfg.Hidden, Epochs: cfg.Epochs, Separate: cfg.Separate, Seed: cfg.Seed, Workers: cfg.Workers, Task: cfg.Task,
	}
	if calls := 0; !chain.Idle() {
		r.Impute = func(ctx context.Context, nets fit.Networks) error {
			err := chain.Advance(ctx, (&Model{Networks: nets}).energy(cfg.Workers), moves)
			if calls++; err != nil || calls%refitEvery != 0 {
				return err
			}
			return chain.Refit(ctx)
		}
	}
	var err error
	if m.Networks, err = fit.Causal(ctx, r); err != nil {
		return nil, err
	}
	c, err := m.correct(ctx, s, cfg)
	for round := 0; round < rounds && err == nil && !chain.Idle(); round++ {
		if err = chain.Advance(ctx, m.energy(cfg.Workers), 2*moves); err == nil {
			c, err = m.correct(ctx, s, cfg)
		}
	}
	return c, err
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
	if t.Units != units || t.Side != 0 || m.Propensity.Visible != nil || !(m.Variance > 0) || !m.Correction.fits(width, len(d.Arms.Labels)) ||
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
