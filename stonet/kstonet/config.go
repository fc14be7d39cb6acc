package kstonet

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/kernelnet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Config controls Fit. The zero value is a valid configuration.
type Config struct {
	// Hidden holds the units in each hidden layer, those of the kernel layer first.
	// Nil means one layer of 5 units, or of two for each output if that is more.
	Hidden []int

	// Gamma is γ in the kernel exp(−γ‖x − x′‖²) on the scaled inputs, and C bounds each
	// row's coefficient. A larger value of either fits the training rows more closely.
	// 0 chooses it by cross-validation; with both given, nothing is cross-validated.
	Gamma, C float64

	// Epsilon is the half-width of the tube within which a unit's errors cost
	// nothing. 0 means 0.05, or less if cross-validation finds little noise.
	Epsilon float64

	Scaling    Scaling           // zero is AutoScaling
	Activation stonet.Activation // zero is Tanh
	Penalty    stonet.Penalty    // of each regression above the kernel layer; zero is a Lasso, of 0.0001 or for classes up to 0.02
	Missing    stonet.Missing    // zero refuses missing cells

	Epochs   int     // iterations of IRO; 0 means 10
	Sweeps   int     // sampler steps in each imputation; 0 means 25 for each hidden layer
	Friction float64 // share of the sampler's momentum that a step loses; 0 means 0.5, and 1 is SGLD

	// Variances holds σᵢ² for each layer above the kernel layer, the output's last;
	// for classes that one divides the cross-entropy. Nil means 0.0001 for each.
	Variances []float64

	// Steps holds the sampler's a in v ← (1−α)v + a∇log π + √(2αa)·N(0, I), for each
	// hidden layer. Nil derives them from the weights in every epoch.
	Steps []float64

	// PublishedStart starts from an ordinary random network, as the authors do. False
	// shrinks its first layer, whose noise lingers, and fits its output to the response's spread.
	PublishedStart bool

	// Tolerance is how far the support vector regressions may stay from optimal, as
	// LIBSVM measures it. 0 means a fifth of Epsilon, but at least 0.001.
	Tolerance float64

	// MemoryGB is the budget for the Gram matrix, in gigabytes. Its rows that do not
	// fit are computed whenever they are needed, which is slower but gives the same
	// result. Cross-validation's own, of about 16 MB each, are not counted. 0 means 8,
	// or half of the free memory if that is less.
	MemoryGB float64

	// Monitor holds rows whose error is traced beside the training error. They
	// never influence the fit, so test rows may serve. Nil traces none.
	Monitor *stonet.Data

	Seed    uint64 // 0 is an ordinary seed, never the clock
	Workers int    // 0 means all cores; does not affect the result
}

// Scaling is how the inputs are brought to comparable sizes before the kernel
// measures distances between rows.
type Scaling int

// The scalings. All but NoScaling standardize the response, and give the same
// fit in any units.
const (
	AutoScaling     Scaling = iota // the better of the next two on held-out rows; StandardScaling if Gamma is given
	StandardScaling                // give each input, be it a number or a category, a variance of 1
	RangeScaling                   // divide each by its range, which suits pixels and rare indicators
	NoScaling                      // keep the units of the inputs and of the response
)

func (s Scaling) String() string {
	if s < 0 || int(s) >= len(kernelnet.Scalings) {
		return fmt.Sprintf("unknown (%d)", int(s))
	}
	return string(kernelnet.Scalings[s])
}

func (c Config) request(d *stonet.Data) kernelnet.Request {
	r := kernelnet.Request{Data: system.Set(d), Workers: c.Workers, Settings: kernelnet.Settings{
		Hidden: c.Hidden, Gamma: c.Gamma, C: c.C, Epsilon: c.Epsilon, Scaling: kernelnet.Scaling(c.Scaling.String()),
		Activation: engine.Activation(c.Activation.String()), Missing: data.Policy(c.Missing.String()),
		Epochs: c.Epochs, Sweeps: c.Sweeps, Friction: c.Friction, Variances: c.Variances, Steps: c.Steps,
		PublishedStart: c.PublishedStart, Tolerance: c.Tolerance, MemoryGB: c.MemoryGB, Seed: c.Seed,
	}}
	r.Lambda, r.Prior = system.Penalty(c.Penalty).Parts()
	if c.Monitor != nil {
		r.Monitor = system.Set(c.Monitor)
	}
	return r
}

// Config returns the settings that m was fitted with, with all that was chosen
// filled in. A fit with them skips the cross-validation, and so the calibration.
func (m *Model) Config() Config {
	if m.fitted() == nil {
		return Config{}
	}
	s := m.fitted().Settings.Clone()
	return Config{
		Hidden: s.Hidden, Gamma: s.Gamma, C: s.C, Epsilon: s.Epsilon, Scaling: named[Scaling](string(s.Scaling)),
		Activation: named[stonet.Activation](string(s.Activation)), Missing: named[stonet.Missing](string(s.Missing)),
		Epochs: s.Epochs, Sweeps: s.Sweeps, Friction: s.Friction, Variances: s.Variances, Steps: s.Steps,
		PublishedStart: s.PublishedStart, Tolerance: s.Tolerance, MemoryGB: s.MemoryGB, Seed: s.Seed, Penalty: stonet.Penalty(model.NewPenalty(s.Lambda, nil)),
	}
}

// named returns the constant whose String is name, or zero.
func named[T interface {
	~int
	fmt.Stringer
}](name string) T {
	const most = 16
	for choice := range T(most) {
		if choice.String() == name {
			return choice
		}
	}
	return 0
}

// Preset returns the settings of Sun and Liang (2022) for one of their examples:
//
//	"full rank"                Figure 5, for datasets.SimulateFullRank
//	"measurement error"        Figure 6, for datasets.SimulateMeasurementError
//	"deep measurement error"   the same with three hidden layers
//	"intervals"                Figure 7, for the same data
//	"mnist"                    Figure 8
//
// They suit those data alone. Each of the authors' learning rates is twice our
// step, and each σ of a normal layer twice our variance.
func Preset(name string) (Config, error) {
	const pixelSD = 0.3081 // of MNIST, on the range 0 to 1
	presets := map[string]Config{
		"full rank": {
			Hidden: []int{5}, Gamma: 1.0 / 1000, C: 1, Epsilon: 0.1, Scaling: NoScaling,
			Epochs: 40, Variances: []float64{5e-4}, Steps: []float64{2.5e-7},
		},
		"measurement error": {
			Hidden: []int{5}, Gamma: 1.0 / 5, C: 1, Epsilon: 0.05, Scaling: NoScaling,
			Epochs: 1000, Variances: []float64{5e-3}, Steps: []float64{2.5e-5},
		},
		"deep measurement error": {
			Hidden: []int{20, 20, 20}, Gamma: 1.0 / 5, C: 1, Epsilon: 0.05, Scaling: NoScaling,
			Epochs: 1000, Variances: []float64{5e-4, 5e-4, 5e-3}, Steps: []float64{2.5e-5, 2.5e-5, 2.5e-5},
		},
		"intervals": {
			Hidden: []int{5}, Gamma: 1.0 / 5, C: 1, Epsilon: 0.05, Scaling: NoScaling,
			Epochs: 50, Friction: 1, Variances: []float64{5e-4}, Steps: []float64{2.5e-5},
		},
		"mnist": {
			Hidden: []int{20}, Gamma: 1 / (784 * pixelSD * pixelSD), C: 10, Epsilon: 0.001, Scaling: RangeScaling,
			Epochs: 10, Variances: []float64{1e-5}, Steps: []float64{2.5e-8}, Penalty: stonet.Lasso(1e-4 / 60000),
		},
	}
	c, ok := presets[name]
	if !ok {
		return c, fmt.Errorf("kstonet: there is no preset %q; %s", name, spell.Hint(name, slices.Sorted(maps.Keys(presets))))
	}
	c.Sweeps, c.Friction, c.PublishedStart, c.Tolerance = 25, cmp.Or(c.Friction, 0.1), true, 1e-3
	c.Penalty = cmp.Or(c.Penalty, stonet.Lasso(1e-4))
	return c, nil
}
