package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
)

// Trainer names a training method. Model files store the name.
type Trainer string

// The trainers. The last two serve the baselines and impute nothing.
const (
	SGHMC    Trainer = "SGHMC"
	SGLD     Trainer = "SGLD"
	IRO      Trainer = "IRO"
	Backprop Trainer = "back-propagation"
	Convex   Trainer = "convex solver"
)

// Settings are the choices that decide a result; stonet.Config explains them.
// Zero leaves a choice to the estimator. Model files store the fields.
type Settings struct {
	Hidden     []int             `json:"hidden,omitempty"`
	Linear     bool              `json:"linear,omitempty"`
	Activation engine.Activation `json:"activation"`
	Trainer    Trainer           `json:"trainer"`
	Literal    bool              `json:"literal,omitempty"`
	ColdStart  bool              `json:"coldStart,omitempty"`
	Lambda     *float64          `json:"lambda,omitempty"`
	Prior      *engine.Mixture   `json:"prior,omitempty"`
	Keep       []string          `json:"keep,omitempty"`
	Sparse     bool              `json:"sparse,omitempty"`
	Variances  []float64         `json:"variances,omitempty"`
	StepSizes  []float64         `json:"stepSizes,omitempty"`
	Rates      []float64         `json:"rates,omitempty"`
	Epochs     int               `json:"epochs,omitempty"`
	Batch      int               `json:"batch,omitempty"`
	Sweeps     int               `json:"sweeps,omitempty"`
	Rate       float64           `json:"rate,omitempty"`
	Decay      float64           `json:"decay,omitempty"`
	Noise      float64           `json:"noise,omitempty"`
	Missing    data.Policy       `json:"missing"`
	Seed       uint64            `json:"seed,string"`
}

// Check returns an error about the first setting that makes no sense.
func (s Settings) Check() error {
	const mostEpochs = 1 << 31
	switch {
	case s.Linear && len(s.Hidden) > 0:
		return errors.New("both Linear and Hidden are set; a linear model has no hidden layer, so leave one out")
	case s.Hidden != nil && len(s.Hidden) == 0 && !s.Linear:
		return errors.New("the Hidden setting is empty; leave it nil to have the layers chosen, or set Linear for none")
	case len(s.Hidden) > 0 && slices.Min(s.Hidden) < 1:
		return fmt.Errorf("the Hidden setting is %v; every layer needs at least one unit", s.Hidden)
	case !slices.Contains([]engine.Activation{engine.Tanh, engine.ReLU, engine.Sigmoid, engine.Softplus}, s.Activation):
		return fmt.Errorf("the Activation setting is %s; use Tanh, ReLU, Sigmoid or Softplus", s.Activation)
	case !slices.Contains([]Trainer{SGHMC, SGLD, IRO, Backprop, Convex}, s.Trainer):
		return fmt.Errorf("the Trainer setting is %s; use SGHMC, SGLD or IRO", s.Trainer)
	case s.ColdStart && s.Trainer != IRO:
		return errors.New("ColdStart applies to IRO alone; set Trainer to IRO, or leave it out")
	case s.Epochs < 0 || int64(s.Epochs) >= mostEpochs || s.Batch < 0 || s.Sweeps < 0:
		return fmt.Errorf("the settings Epochs, Batch and Sweeps are %d, %d and %d; each must be positive and below 2³¹, or 0 for its default", s.Epochs, s.Batch, s.Sweeps)
	case !(s.Decay >= 0 && s.Decay <= 1):
		return fmt.Errorf("the Decay setting is %v; give an exponent between 0 and 1, such as 0.6", s.Decay)
	}
	if s.Lambda != nil {
		if err := CheckSize("the penalty λ", *s.Lambda); err != nil {
			return err
		}
	}
	return errors.Join(CheckSize("the Rate setting", s.Rate), CheckSize("the Noise setting", s.Noise), s.Missing.Check(), s.checkPrior(), s.checkLayers())
}

func (s Settings) checkPrior() error {
	switch p := s.Prior; {
	case p == nil:
		return nil
	case s.Linear || s.Trainer == IRO || s.Trainer == Convex:
		return errors.New("the Mixture penalty is not convex, so IRO and linear models cannot use it; use SGHMC or SGLD with hidden layers, or a Lasso")
	case !(p.Spike > 0 && p.Slab > p.Spike && !math.IsInf(p.Slab, 0) && p.Share > 0 && p.Share <= 0.5):
		return fmt.Errorf("the Mixture has Spike %v, Slab %v and Share %v; give 0 < Spike < Slab and 0 < Share ≤ 0.5", p.Spike, p.Slab, p.Share)
	}
	return nil
}

// checkLayers judges the settings that have a number for each layer.
func (s Settings) checkLayers() error {
	depth := len(s.Hidden)
	if s.Hidden == nil && !s.Linear {
		depth = 2
	}
	for _, c := range []struct {
		name   string
		values []float64
		want   int
	}{{"Variances", s.Variances, depth + 1}, {"StepSizes", s.StepSizes, depth}, {"Rates", s.Rates, depth + 1}} {
		if c.values != nil && (len(c.values) != c.want || slices.ContainsFunc(c.values, func(v float64) bool { return !(v > 0) || math.IsInf(v, 0) })) {
			return fmt.Errorf("the %s setting is %v; with %d hidden layers, give %d positive numbers", c.name, c.values, depth, c.want)
		}
	}
	switch {
	case s.Variances != nil && s.Noise != 0:
		return errors.New("both Variances and Noise are set; leave one out")
	case s.StepSizes != nil && (!s.Literal || s.Variances == nil):
		return errors.New("StepSizes are those of the literal sampler at given variances; set Literal and Variances too")
	case s.Rates != nil && (s.StepSizes == nil || s.Trainer == IRO || s.Rate != 0):
		return errors.New("the Rates setting replaces Rate in SGHMC or SGLD, and needs StepSizes; set those, or use Rate alone")
	}
	return nil
}

// Clone returns a copy that shares no list with s. An empty list means none.
func (s Settings) Clone() Settings {
	s.Hidden, s.Keep = slices.Clone(s.Hidden), append([]string(nil), s.Keep...)
	s.Variances, s.StepSizes, s.Rates = append([]float64(nil), s.Variances...), append([]float64(nil), s.StepSizes...), append([]float64(nil), s.Rates...)
	return s
}

// CheckSize returns an error unless v is finite and not negative.
func CheckSize(what string, v float64) error {
	if !(v >= 0) || math.IsInf(v, 0) {
		return fmt.Errorf("%s is %v; give a finite number that is not negative", what, v)
	}
	return nil
}
