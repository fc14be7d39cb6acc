package causal

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/causal/internal/aipw"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// leastArm is the fewest rows of an arm that anything is fitted to.
const leastArm = 10

// ATE estimates the average effect of d's treatment on its response, adjusting
// for its predictors. The response is a number, or has two classes, and then
// the effect is on the probability of the second, unless that one reads like "no"
// or "control". [Effect.Estimand] names the arms and the class.
//
// With p the propensity and μ₁, μ₀ the mean outcomes, the estimate is the mean of
//
//	φ = μ₁ − μ₀ + A(y − μ₁)/p − (1 − A)(y − μ₀)/(1 − p),
//
// which is consistent if either p or μ is, and its standard error is sd(φ)/√n.
// That is widened for rows that the networks were fitted to, and for missing
// covariates. Weights enter both, as sampling weights and not as counts of rows.
// With groups, the error allows for dependence within each. A StoNet's μ includes
// a linear term for the confounders that are too weak to select.
//
// The interval is for the effect in the population that the rows were drawn
// from, and is too narrow if both regressions miss a confounder.
//
// Every arm needs ten rows. If ctx is canceled, ATE returns promptly with an
// error wrapping ctx.Err().
func ATE(ctx context.Context, d *stonet.Data, cfg Config) (*Effect, error) {
	ctx, task := progress.Start(ctx, "Estimating the effect", 0)
	defer task.Finish()
	if cfg.Method == GivenValues {
		return seal(nil, errors.New("ATE has no given values to work from; call AIPW with them, or choose another Method"))
	}
	r, s, err := begin(ctx, d, cfg, leastArm)
	if err != nil {
		return seal(nil, err)
	}
	if r.Config.Method.stoNet() {
		err = r.fitStoNet(ctx, s, task)
	} else {
		err = r.fitBaseline(ctx, s)
	}
	return seal(r, err)
}

// begin checks and codes the training rows.
func begin(ctx context.Context, d *stonet.Data, cfg Config, least int) (*record, *sample.Sample, error) {
	cfg, err := cfg.resolve()
	if err != nil {
		return nil, nil, err
	}
	s, err := sample.Learn(ctx, system.Set(d), cfg.Missing.policy(), cfg.Treated, cfg.Control)
	if err != nil {
		return nil, nil, err
	}
	cfg.Treated, cfg.Control = s.Arms.Labels[sample.Treated], s.Arms.Labels[sample.Control]
	r := &record{Config: cfg, Design: s.Design}
	r.open(s)
	return r, s, s.Require(least)
}

// open starts the record of an estimate from s.
func (r *record) open(s *sample.Sample) {
	r.Table = aipw.NewTable(s, r.Config.Clip, r.Config.Target == TreatedRows)
	r.Notes, r.Warnings = slices.Clone(s.Notes), slices.Clone(s.Warnings)
}

// On estimates the effect out of sample: from the treatments and outcomes of
// other rows, judged by e's fit. A baseline can do so only before it is saved.
func (e *Effect) On(ctx context.Context, d *stonet.Data) (*Effect, error) {
	ctx, task := progress.Start(ctx, "Estimating the effect", 0)
	defer task.Finish()
	f := e.fitted()
	if f == nil {
		return nil, errNoEffect
	}
	if f.Model == nil && f.baseline == nil {
		return seal(nil, fmt.Errorf("this estimate by %s holds no fit to judge other rows by; estimate it anew with ATE", f.Config.Method))
	}
	s, err := f.Design.Read(ctx, system.Set(d))
	if err == nil {
		err = s.Require(2)
	}
	if err != nil {
		return seal(nil, err)
	}
	r := &record{Config: f.Config, Design: f.Design, Model: f.Model, baseline: f.baseline, OutOfSample: true}
	if r.open(s); r.Model == nil {
		return seal(r, r.judgeByBaseline(ctx, s))
	}
	completions, err := r.Model.Values(ctx, s, r.Config.Seed, r.Config.workers())
	if err != nil {
		return seal(nil, err)
	}
	r.conclude(s, completions)
	return seal(r, nil)
}

// conclude computes the scores and the diagnostics.
func (r *record) conclude(s *sample.Sample, completions []aipw.Values) {
	r.Table.Fill(completions)
	r.diagnose(s, r.Table.Inverses(sample.Treated))
}
