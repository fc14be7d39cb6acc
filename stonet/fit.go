package stonet

import (
	"context"

	"github.com/stonotes/stonotes/internal/engine/fit"
)

// Fit trains a StoNet on d, selects its inputs and needs no settings.
//
// It minimizes the mean loss plus λ‖w‖₁ along a rising grid of λ, cuts the small
// weights (Theorem 3), refits what is left and keeps the network of least
// extended BIC. Then it trains wider, dense networks, and lets one take over
// only if it predicts held-out rows better by two standard errors. For classes
// in up to 2,000 rows, cross-validation decides at a smaller margin. The summary
// says which kind won.
//
// The search is local, so another seed may select other inputs where the
// evidence is weak, and a selected input need not be a cause. If ctx is
// canceled, Fit returns promptly with an error wrapping ctx.Err().
func Fit(ctx context.Context, d *Data, cfg Config) (*Model, error) {
	return sealModel(fit.Select(ctx, cfg.request(d)))
}

// Train is one run of one trainer from a random network, on the objective of
// Fit. Nothing is tuned or refitted, and only a Mixture prunes. The penalty rises
// from a tenth to its value over the first third of the run, since it would erase
// the small starting weights. IRO returns the mean of its last iterates.
func Train(ctx context.Context, d *Data, cfg Config) (*Model, error) {
	return sealModel(fit.Train(ctx, cfg.request(d)))
}

// PathConfig controls FitPath. The zero value is valid. Fields without a comment
// mean what they do in Config.
type PathConfig struct {
	Lambda []float64 // the penalties; nil rises from 0.005·√(ln p / n) until no input is left

	Hidden                []int
	Linear                bool
	Activation            Activation
	Trainer               Trainer
	Missing               Missing
	Keep                  []string
	Epochs, Batch, Sweeps int
	Rate, Noise           float64
	Literal               bool

	// The held-out error comes from cross-validation with this many Folds, or from
	// the rows in Monitor. With 0 and nil, a second walk holds out a fifth of the rows.
	Folds   int
	Monitor *Data

	Seed    uint64
	Workers int
}

// FitPath fits a StoNet at each of a rising sequence of Lasso penalties, each fit
// starting from the last, and records every input's Importance (Figures 2 and 3).
// Nothing is thresholded or refitted, so the errors include the Lasso's shrinkage.
func FitPath(ctx context.Context, d *Data, cfg PathConfig) (*Path, error) {
	p, err := fit.Path(ctx, Config{
		Hidden: cfg.Hidden, Linear: cfg.Linear, Activation: cfg.Activation, Trainer: cfg.Trainer, Missing: cfg.Missing,
		Epochs: cfg.Epochs, Batch: cfg.Batch, Sweeps: cfg.Sweeps, Rate: cfg.Rate, Noise: cfg.Noise, Literal: cfg.Literal,
		Keep: cfg.Keep, Monitor: cfg.Monitor, Seed: cfg.Seed, Workers: cfg.Workers,
	}.request(d), cfg.Lambda, cfg.Folds)
	if err != nil {
		return nil, wrap(err)
	}
	return &Path{
		Inputs: p.Inputs, Lambda: p.Lambda, RMS: p.RMS, Mean: p.Mean, notes: p.Notes, warnings: p.Warnings,
		Loss: p.Loss, Train: p.Train, Validation: p.Validation, ValidationSE: p.ValidationSE, EBIC: p.EBIC,
		LambdaMin: p.LambdaMin, LambdaOneSE: p.LambdaOneSE, LambdaEBIC: p.LambdaEBIC,
	}, nil
}
