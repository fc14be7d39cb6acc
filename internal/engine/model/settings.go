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
	return errors.Join(CheckSize("the Rate setting", s.Rate), CheckSize("the Noise setting", s.Noise), s.Missing.Check())
}

// CheckSize returns an error unless v is finite and not negative.
func CheckSize(what string, v float64) error {
	if !(v >= 0) || math.IsInf(v, 0) {
		return fmt.Errorf("%s is %v; give a finite number that is not negative", what, v)
	}
	return nil
}
