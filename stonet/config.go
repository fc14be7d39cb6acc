package stonet

import (
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/fit"
	"github.com/stonotes/stonotes/internal/engine/model"
)

// Config controls Fit and Train. The zero value is a valid configuration.
type Config struct {
	Hidden     []int      // units in each hidden layer; nil chooses
	Linear     bool       // no hidden layer: a linear or logistic regression, solved outright
	Activation Activation // zero is Tanh
	Trainer    Trainer    // zero is SGHMC
	Penalty    Penalty    // zero has Fit tune a Lasso, and Train use λ = 0.1·√(ln p / n)
	Missing    Missing    // zero refuses missing cells
	Keep       []string   // predictors that must stay in, and are not penalized; nil for none
	Sparse     bool       // has Fit try no dense network, so that its inputs are always a selection

	Epochs int // passes over the rows in each run, or iterations of IRO; 0 chooses
	Batch  int // rows in a mini-batch; 0 means 128
	Sweeps int // sampler steps in each imputation; 0 means 5, and with Literal 1, or 15 for IRO

	Rate  float64 // learning rate at the start of a run; 0 means 0.02
	Decay float64 // a in Theorem 5's rate C/(c + kᵃ), up to 1; 0 falls geometrically to a tenth

	// Noise is each hidden layer's variance over the output's, which follows the
	// training MSE. 0 means 0.01, or 0.1 for SGHMC and SGLD with Literal. IRO moves
	// in proportion to it, so from a random start 0 means 0.3, or 0.1 for classes.
	Noise float64

	// Literal samples the latent values themselves and steps with momentum, as
	// published. The default samples their standardized noise and steps by
	// proximal Adam: the same model, with far less Monte Carlo error.
	Literal bool

	// Variances, StepSizes and Rates are the authors' raw settings, for the
	// standardized response; nil derives each. Variances holds σᵢ² for every layer
	// and the output, in place of Noise. With those and Literal, StepSizes holds the
	// sampler's εᵢ for every hidden layer. With all three, Rates holds γᵢ for every
	// layer and the output, in place of Rate.
	Variances, StepSizes, Rates []float64

	// ColdStart has Fit start IRO from a random network, not from an SGHMC fit.
	// Train always does.
	ColdStart bool

	// Monitor holds rows whose error is traced beside the training error. They
	// never influence the fit, so test rows may serve. Nil traces none.
	Monitor *Data

	// Checkpoint names a file that keeps the state of the fit, every ten seconds
	// and when it is stopped. The same call then resumes from it, to the same
	// result. "" keeps none.
	Checkpoint string

	Seed    uint64 // 0 is an ordinary seed, never the clock
	Workers int    // 0 means all cores; does not affect the result
}

func (c Config) request(d *Data) fit.Request {
	r := fit.Request{Data: d.set(), Checkpoint: c.Checkpoint, Workers: c.Workers, Settings: model.Settings{
		Hidden: c.Hidden, Linear: c.Linear, Activation: engine.Activation(c.Activation.String()),
		Trainer: model.Trainer(c.Trainer.String()), Literal: c.Literal, ColdStart: c.ColdStart,
		Epochs: c.Epochs, Batch: c.Batch, Sweeps: c.Sweeps, Rate: c.Rate, Decay: c.Decay, Noise: c.Noise,
		Missing: data.Policy(c.Missing.String()), Seed: c.Seed,
		Keep: c.Keep, Sparse: c.Sparse, Variances: c.Variances, StepSizes: c.StepSizes, Rates: c.Rates,
	}}
	r.Lambda, r.Prior = model.Penalty(c.Penalty).Parts()
	if c.Monitor != nil {
		r.Monitor = c.Monitor.set()
	}
	return r
}

// Config returns the settings that m was fitted with, with the hidden layers
// that it started from and its penalty filled in.
func (m *Model) Config() Config {
	if m.fitted() == nil {
		return Config{}
	}
	s := m.fitted().Settings.Clone()
	return Config{
		Hidden: s.Hidden, Linear: s.Linear, Activation: Activation(slices.Index(activations, s.Activation)),
		Trainer: Trainer(max(slices.Index(trainers, s.Trainer), 0)), Literal: s.Literal, ColdStart: s.ColdStart,
		Epochs: s.Epochs, Batch: s.Batch, Sweeps: s.Sweeps, Rate: s.Rate, Decay: s.Decay, Noise: s.Noise,
		Missing: Missing(slices.Index(policies, s.Missing)), Seed: s.Seed, Penalty: Penalty(model.NewPenalty(s.Lambda, s.Prior)),
		Keep: s.Keep, Sparse: s.Sparse, Variances: s.Variances, StepSizes: s.StepSizes, Rates: s.Rates,
	}
}
