package kernelnet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
)

// Scaling is how the inputs are brought to comparable sizes. Model files store its name.
type Scaling string

// The scalings.
const (
	Automatic Scaling = "automatic"
	Standard  Scaling = "standard deviation"
	Range     Scaling = "range"
	Unscaled  Scaling = "none"
)

// Scalings lists them in the order of kstonet's constants.
var Scalings = []Scaling{Automatic, Standard, Range, Unscaled}

// Settings are those of kstonet.Config and the baselines' configs, which describe
// them. Model files store the fields.
type Settings struct {
	Hidden     []int             `json:"hidden,omitempty"`
	Activation engine.Activation `json:"activation"`
	Scaling    Scaling           `json:"scaling"`
	Missing    data.Policy       `json:"missing"`

	Gamma   float64         `json:"gamma"`
	C       float64         `json:"c,omitempty"`
	Epsilon float64         `json:"epsilon,omitempty"`
	Ridge   float64         `json:"ridge,omitempty"`
	Lambda  *float64        `json:"lambda,omitempty"`
	Prior   *engine.Mixture `json:"-"` // only to be refused

	Epochs    int       `json:"epochs,omitempty"`
	Batch     int       `json:"batch,omitempty"`
	Rate      float64   `json:"rate,omitempty"`
	Sweeps    int       `json:"sweeps,omitempty"`
	Friction  float64   `json:"friction,omitempty"`
	Variances []float64 `json:"variances,omitempty"`
	Steps     []float64 `json:"steps,omitempty"`
	Tolerance float64   `json:"tolerance,omitempty"`
	MemoryGB  float64   `json:"memoryGB,omitempty"`
	Seed      uint64    `json:"seed"`

	PublishedStart bool `json:"publishedStart,omitempty"`
}

// Clone returns a copy that shares no list with s.
func (s Settings) Clone() Settings {
	s.Hidden, s.Variances, s.Steps = slices.Clone(s.Hidden), slices.Clone(s.Variances), slices.Clone(s.Steps)
	return s
}

// check returns an error about the first setting that makes no sense.
func (s Settings) check() error {
	switch {
	case s.Hidden != nil && len(s.Hidden) == 0:
		return errors.New("the Hidden setting is empty; give at least the units of the kernel layer, or leave it nil")
	case !slices.Contains(Scalings, s.Scaling):
		return fmt.Errorf("the Scaling setting is %s; use AutoScaling, StandardScaling, RangeScaling or NoScaling", s.Scaling)
	case s.Prior != nil:
		return errors.New("the Mixture penalty does not apply to kernel networks; use a Lasso")
	case !(s.Friction >= 0 && s.Friction <= 1):
		return fmt.Errorf("the Friction setting is %v; give a share between 0 and 1", s.Friction)
	case s.Ridge > 0 && s.Ridge < 1e-6:
		return fmt.Errorf("the Ridge setting is %v, at which rounding would swamp the predictions; give at least 1e-6, or 0 to have it chosen", s.Ridge)
	case s.C > 1e6 || s.Epsilon > 1e6 || s.C > 0 && s.C < 1e-6:
		return fmt.Errorf("the settings C and Epsilon are %v and %v; give a C between 1e-6 and 1e6 and an Epsilon below 1e6, or 0 to have them chosen", s.C, s.Epsilon)
	}
	shared := model.Settings{
		Hidden: s.Hidden, Activation: s.Activation, Trainer: model.IRO, Missing: s.Missing, Lambda: s.Lambda,
		Epochs: s.Epochs, Batch: s.Batch, Sweeps: s.Sweeps, Rate: s.Rate,
	}
	return cmp.Or(shared.Check(), s.checkLayers("Variances", s.Variances), s.checkLayers("Steps", s.Steps),
		model.CheckSize("the Gamma setting", s.Gamma), model.CheckSize("the C setting", s.C),
		model.CheckSize("the Epsilon setting", s.Epsilon), model.CheckSize("the Ridge setting", s.Ridge),
		model.CheckSize("the Tolerance setting", s.Tolerance), model.CheckSize("the MemoryGB setting", s.MemoryGB))
}

func (s Settings) checkLayers(name string, values []float64) error {
	depth := max(len(s.Hidden), 1)
	if values != nil && (len(values) != depth || slices.ContainsFunc(values, func(v float64) bool { return v <= 0 || !finite(v) })) {
		return fmt.Errorf("the %s setting is %v; give as many positive numbers as there are hidden layers (%d)", name, values, depth)
	}
	return nil
}

// widths returns the user's hidden layers, or else one with room for the outputs.
func (s Settings) widths(outputs int) []int {
	if s.Hidden != nil {
		return s.Hidden
	}
	return []int{max(5, 2*outputs)}
}
