package sdr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
	"github.com/stonotes/stonotes/stonet/sdr/internal/reduce"
)

// Config controls Fit and ChooseDim. The zero value is a valid configuration. A
// method ignores the settings of the others, so one Config can serve them all.
type Config struct {
	Dim     int            // the number of features, q; 0 means 2, or 1 if the predictors vary along one line
	Method  Method         // zero is StoNet
	Missing stonet.Missing // zero refuses missing cells

	// SameUnits scales all numeric predictors alike, as suits pixels or spectra.
	// False gives each a standard deviation of 1.
	SameUnits bool

	// For the networks: StoNet, Autoencoder and Bottleneck.
	Hidden  []int          // the layers before the features, or for Bottleneck after them; nil chooses one
	Linear  bool           // no layer before the features, which are then linear in the predictors
	Penalty stonet.Penalty // zero tunes a Lasso and a ridge; or stonet.Lasso(λ), stonet.NoPenalty()
	Epochs  int            // passes over the rows at each penalty; 0 chooses
	Batch   int            // rows in a mini-batch; 0 means 128

	// For SIR, SAVE and the kernel methods: GSIR, GSAVE, KDR and LSMIE.
	Slices    int     // of a numeric response; 0 tunes it for SIR and SAVE, and means 5 for GSAVE
	Ridge     float64 // 0 tunes it; SIR and SAVE then take none if there are ten rows for each predictor
	Width     float64 // of the kernel, over the root mean square distance between rows; 0 tunes it
	Landmarks int     // rows that the kernel is expanded on; 0 means 100 for KDR and LSMIE, and else n/10 within 200 to 1,000

	Seed    uint64 // 0 is an ordinary seed, never the clock
	Workers int    // 0 means all cores; does not affect the result
}

func (c Config) check() error {
	lambda, prior := system.Penalty(c.Penalty).Parts()
	switch {
	case !c.Method.known():
		return fmt.Errorf("the Method setting is %s; use one of the package's, such as sdr.StoNet or sdr.SIR", c.Method)
	case c.Dim < 0:
		return fmt.Errorf("the Dim setting is %d; give a positive number of features, or 0 for the default", c.Dim)
	case c.Workers < 0:
		return fmt.Errorf("the Workers setting is %d; give a positive number, or 0 for all cores", c.Workers)
	case prior != nil:
		return errors.New("the Penalty is a Mixture, which a reduction cannot use; give a Lasso, or leave it out")
	case c.Slices < 0 || c.Slices == 1 || c.Landmarks < 0 || c.Landmarks == 1:
		return fmt.Errorf("the settings Slices and Landmarks are %d and %d; each must be at least 2, or 0 for its default", c.Slices, c.Landmarks)
	case c.Width != 0 && !(c.Width >= 0.01 && c.Width <= 100):
		return fmt.Errorf("the Width setting is %v; it is a multiple of the typical distance between rows, so give from 0.01 to 100, or 0 to have it tuned", c.Width)
	case c.Ridge != 0 && !(c.Ridge >= 1e-12 && c.Ridge <= 1e6):
		return fmt.Errorf("the Ridge setting is %v; give from 1e-12 to 1e6, or 0 to have it tuned", c.Ridge)
	}
	return model.Settings{
		Hidden: c.Hidden, Linear: c.Linear, Activation: engine.Tanh, Trainer: model.SGHMC, Lambda: lambda,
		Epochs: c.Epochs, Batch: c.Batch, Missing: c.policy(),
	}.Check()
}

func (c Config) policy() data.Policy { return data.Policy(c.Missing.String()) }

func allCores(workers int) int { return min(cmp.Or(workers, runtime.GOMAXPROCS(0)), 1024) }

// pose checks c and codes the training rows s.
func (c Config) pose(ctx context.Context, s *data.Set) (*reduce.Problem, *data.Learned, error) {
	if err := cmp.Or(ctx.Err(), c.check()); err != nil {
		return nil, nil, err
	}
	if s.Rows == 0 {
		return nil, nil, data.ErrNoRows
	}
	coding, err := data.Learn(ctx, s, c.policy(), false)
	if err != nil {
		return nil, nil, err
	}
	if c.SameUnits {
		shareScale(coding.Inputs)
	}
	p := &reduce.Problem{Groups: coding.Set.Groups, Settings: reduce.Settings{
		Hidden: slices.Clone(c.Hidden), Linear: c.Linear, Epochs: c.Epochs, Batch: c.Batch, Slices: min(c.Slices, s.Rows),
		Landmarks: c.Landmarks, Width: c.Width, Ridge: c.Ridge, Seed: c.Seed, Workers: allCores(c.Workers),
	}}
	if len(p.Hidden) == 0 {
		p.Hidden = nil
	}
	p.Lambda, _ = system.Penalty(c.Penalty).Parts()
	p.Rows, err = engine.NewRows(ctx, coding.Coding, coding.Set)
	return p, coding, err
}

// shareScale gives the numeric variables the root mean square of their scales.
func shareScale(variables []data.Variable) {
	numeric := slices.DeleteFunc(slices.Clone(variables), func(v data.Variable) bool { return v.Levels != nil })
	norm := 0.0
	for _, v := range numeric {
		norm = math.Hypot(norm, v.Scale[0])
	}
	for _, v := range numeric {
		v.Scale[0] = norm / math.Sqrt(float64(len(numeric)))
	}
}

// dim returns the number of features.
func (c Config) dim(p *reduce.Problem) int { return cmp.Or(c.Dim, p.Span(2)) }

// admit reports whether m can reduce p to each of the rising dimensions.
func (m Method) admit(p *reduce.Problem, dims []int) error {
	if dim, columns := dims[len(dims)-1], p.Rows.X.Cols; dim > columns {
		return fmt.Errorf("%d features would be no reduction, since the usable predictors give %s; ask for fewer", dim, number.Count(columns, "column"))
	}
	if weights := p.Rows.Weights; weights != nil && slices.Min(weights) != slices.Max(weights) && !methods[m].network {
		return fmt.Errorf("%s cannot honour row weights; leave out the weights, or use StoNet, Autoencoder or Bottleneck", m)
	}
	return nil
}

// run reduces p to each of the rising dimensions.
func (m Method) run(ctx context.Context, p *reduce.Problem, dims []int) ([]*reduce.Reduction, error) {
	if err := m.admit(p, dims); err != nil {
		return nil, err
	}
	return methods[m].fit(ctx, p, dims)
}

// wrap names this package in an error from below.
func wrap(err error) error { return fmt.Errorf("sdr: %w", err) }
