package modular

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Config controls Fit, Compare and CrossValidate. Only Intermediate is needed.
type Config struct {
	// Intermediate names the predictors that make up Z; the others are X. Each gets
	// a latent unit, and a category one for each indicator. Any of their cells may
	// be missing, whatever Missing says.
	Intermediate []string

	// Screen keeps only this many of Intermediate: those whose correlation with
	// the response in the training rows is most significant. 0 keeps all.
	Screen int

	First, Second Module    // from X to the latent layer, and from there to the response; zero tunes
	Variances     Variances // zero estimates them on held-out rows

	Activation stonet.Activation // inside the modules; zero is Tanh
	Missing    stonet.Missing    // for cells of X and of the response; zero refuses them

	Epochs int     // passes over the rows in each run; 0 chooses
	Batch  int     // rows in a mini-batch; 0 means 64
	Sweeps int     // sampler steps in each imputation; 0 means 5, or more if a precise Z has gaps
	Rate   float64 // learning rate at the start of a run; 0 means 0.02

	Seed    uint64 // 0 is an ordinary seed, never the clock
	Workers int    // 0 means all cores; does not affect the result
}

// Module describes one of the two networks. The zero value leaves all to Fit.
type Module struct {
	Hidden []int // units in each hidden layer; nil chooses between one hidden layer and none
	Linear bool  // no hidden layer

	// Penalty is a Lasso or NoPenalty; zero tunes a Lasso. Its λ stands beside half
	// the squared error of the module's own standardized outputs, as in stonet.Lasso.
	Penalty stonet.Penalty
}

// Variances are those of the three noises of Eq. 20, for standardized Z and y.
// Give all of them or none.
type Variances struct {
	Latent      float64 `json:"latent"`      // of e₁: what X leaves open in the latent layer
	Response    float64 `json:"response"`    // of e₂; a class has none, so leave it 0
	Measurement float64 `json:"measurement"` // of e₃: the error in Z
}

// ofZ is the variance of Z given X.
func (v Variances) ofZ() float64 { return v.Latent + v.Measurement }

// trust is the share of the way from μ₁(x) to Z at which the latent layer is expected.
func (v Variances) trust() float64 { return v.Latent / v.ofZ() }

// output is the variance that the engine divides the response's loss by.
func (v Variances) output() float64 { return cmp.Or(v.Response, 1) }

func (v Variances) check(class bool) error {
	usable := func(s float64) bool { return s >= 1e-6 && s <= 1e3 }
	switch {
	case class && v.Response != 0:
		return fmt.Errorf("the Variances.Response setting is %v, but a class has no such variance; leave it at 0", v.Response)
	case !usable(v.Latent) || !usable(v.Measurement) || !class && !usable(v.Response):
		return fmt.Errorf("the Variances setting is %+v; give each for the standardized columns, from 1e-6 to 1000, or leave all at 0 to have them estimated", v)
	}
	return nil
}

func (m Module) check(name string) error {
	lambda, prior := system.Penalty(m.Penalty).Parts()
	if prior != nil {
		return fmt.Errorf("in %s, the Penalty is a Mixture, which a module cannot have; use a Lasso", name)
	}
	settings := model.Settings{Hidden: m.Hidden, Linear: m.Linear, Lambda: lambda, Activation: engine.Tanh, Trainer: model.SGHMC, Missing: data.Refuse}
	if err := settings.Check(); err != nil {
		return fmt.Errorf("in %s, %w", name, err)
	}
	return nil
}

// settings returns the choices that all estimators share.
func (c Config) settings() model.Settings {
	return model.Settings{
		Activation: engine.Activation(c.Activation.String()), Trainer: model.SGHMC, Missing: data.Policy(c.Missing.String()),
		Epochs: c.Epochs, Batch: c.Batch, Sweeps: c.Sweeps, Rate: c.Rate, Seed: c.Seed,
	}
}

func (c Config) check(class bool) error {
	switch {
	case len(c.Intermediate) == 0:
		return errors.New("no intermediate column is named; list the columns of Z in Config.Intermediate, or use stonet.Fit if there are none")
	case c.Screen < 0:
		return fmt.Errorf("the Screen setting is %d; give how many intermediate columns to keep, or 0 for all", c.Screen)
	case c.Variances != Variances{}:
		if err := c.Variances.check(class); err != nil {
			return err
		}
	}
	return cmp.Or(checkWorkers(c.Workers), c.First.check("First"), c.Second.check("Second"), c.settings().Check())
}

func checkWorkers(workers int) error {
	if workers < 0 {
		return fmt.Errorf("the Workers setting is %d; give a positive number, or 0 for all cores", workers)
	}
	return nil
}

// wrap names this package in an error from below.
func wrap(err error) error { return fmt.Errorf("modular: %w", err) }

func finite(values []float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
}
