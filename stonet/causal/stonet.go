package causal

import (
	"context"
	"fmt"

	"github.com/stonotes/stonotes/internal/engine/fit"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet/causal/internal/aipw"
	"github.com/stonotes/stonotes/stonet/causal/internal/nuisance"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// fitStoNet fits the networks to all rows, and judges the rows by those or by cross-fitting.
func (r *record) fitStoNet(ctx context.Context, s *sample.Sample, task *progress.Task) (err error) {
	cfg := nuisance.Settings{
		Hidden: r.Config.Hidden, Epochs: r.Config.Epochs, Separate: r.Config.Method == SeparateStoNets, NotAtRandom: r.Config.Missing == MissingNotAtRandom,
		Clip: r.Table.Clip, OnTreated: r.Table.OnTreated, Seed: r.Config.Seed, Workers: r.Config.workers(), Task: task,
	}
	if r.Config.imputes() {
		cfg.Latent = s.Incomplete()
	}
	task.Stage("", int64((1+min(r.Config.Folds, s.Len()))*fit.CausalSteps(s.Rows, cfg.Epochs)))
	var completions []aipw.Values
	if r.Config.Folds > 0 {
		if completions, r.Config.Folds, err = crossFit(ctx, s, r.Config.Folds, cfg); err != nil {
			return err
		}
	}
	var widening []float64
	if r.Model, widening, err = nuisance.Fit(ctx, s, cfg); err != nil {
		return err
	}
	if completions == nil {
		r.Table.Widening = widening
		if completions, err = r.Model.Values(ctx, s, cfg.Seed, cfg.Workers); err != nil {
			return err
		}
	}
	r.conclude(s, completions)
	return nil
}

// crossFit returns each row's values under networks that were fitted to the
// other folds, and the number of folds that the rows or groups allowed.
func crossFit(ctx context.Context, s *sample.Sample, folds int, cfg nuisance.Settings) ([]aipw.Values, int, error) {
	held, rest := s.Folds(folds, cfg.Seed)
	parts := make([][]aipw.Values, len(held))
	err := parallel.For(ctx, cfg.Workers, len(held), func(ctx context.Context, _, f int) error {
		train, own := s.Subset(rest[f]), cfg
		own.Seed, own.Workers = cfg.Seed+uint64(f+1)<<32, max(cfg.Workers/len(held), 1)
		train.Groups = nil // they only matter to the standard error
		if err := train.Require(leastArm / 2); err != nil {
			return fmt.Errorf("without fold %d, %w; or set Folds to 0", f+1, err)
		}
		m, _, err := nuisance.Fit(ctx, train, own)
		if err == nil {
			parts[f], err = m.Values(ctx, s.Subset(held[f]), own.Seed, own.Workers)
		}
		return err
	})
	if err != nil {
		return nil, 0, err
	}
	return aipw.Gather(parts, held, s.Len()), len(held), nil
}
