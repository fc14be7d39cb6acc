package kernelnet

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet/internal/svr"
)

// tuning is what cross-validation learned beside the settings.
type tuning struct {
	sharpness   float64 // the factor on the logits
	calibration []float64
	choice      string
	warnings    []string
}

// candidate is a setting of the first layer. Its slack is C.
type candidate struct {
	scaling Scaling
	place
}

// search chooses what the user left open of the scaling, γ, C and ε.
type search struct {
	*problem
	folds   map[Scaling][]fold
	usual   map[Scaling]float64 // γ
	epsilon float64
	tried   map[candidate]float64
	trials  int
}

// tune fills in the scaling, Gamma, C and Epsilon. It cross-validates unless the
// user gave both Gamma and C.
func (p *problem) tune(ctx context.Context) (tuning, error) {
	const firstEpsilon = 0.05
	s := &search{problem: p, folds: map[Scaling][]fold{}, usual: map[Scaling]float64{}, epsilon: cmp.Or(p.Epsilon, firstEpsilon), tried: map[candidate]float64{}}
	best, t := candidate{scaling: p.scalings()[0]}, tuning{sharpness: 1}
	if p.Gamma > 0 && p.C > 0 {
		return t, s.settle(ctx, best)
	}
	set := p.sample(mostTuning)
	for _, scaling := range p.scalings() {
		folds, err := p.folds(ctx, set, scaling)
		if err != nil {
			return t, err
		}
		if len(folds) == 0 {
			s.usual[best.scaling] = usualGamma(p.rows.X)
			t.warnings = []string{"There are too few rows or groups to cross-validate, so the kernel is not tuned, and intervals and probabilities are not calibrated. Add rows."}
			return t, s.settle(ctx, best)
		}
		s.folds[scaling], s.usual[scaling] = folds, usualGamma(folds[0].train.X)
	}

	p.task.Stage("cross-validating", 0)
	best, err := s.best(ctx, best)
	if err != nil {
		return t, err
	}
	if t, err = s.calibrate(ctx, best); err != nil {
		return t, err
	}
	t.choice = fmt.Sprintf("the best of %d settings on %s held out%s", s.trials, number.Count(heldRows(s.folds[best.scaling]), "row"), p.among(set))
	return t, s.settle(ctx, best)
}

// settings returns those of a candidate.
func (s *search) settings(c candidate) Settings {
	settings := s.Settings
	settings.Gamma = cmp.Or(s.Gamma, s.usual[c.scaling]*onGrid(c.gamma))
	settings.C, settings.Epsilon = cmp.Or(s.C, onGrid(c.slack)), s.epsilon
	return settings
}

func (s *search) settle(ctx context.Context, c candidate) error {
	s.Settings = s.settings(c)
	return s.adopt(ctx, c.scaling)
}

// best chooses the scaling at the usual γ and C, and then those.
func (s *search) best(ctx context.Context, c candidate) (_ candidate, err error) {
	const clearly = 0.03 // the scalings often differ by chance alone
	least := math.Inf(1)
	for _, scaling := range s.scalings() {
		loss, err := s.try(ctx, candidate{scaling: scaling})
		if err != nil {
			return c, err
		}
		if loss < (1-clearly)*least {
			c.scaling, least = scaling, loss
		}
	}
	s.narrow(least)
	c.place, err = descend(s.Gamma == 0, s.C == 0, func(gamma, slack int) (float64, error) {
		return s.try(ctx, candidate{c.scaling, place{gamma, slack}})
	})
	return c, err
}

// narrow shrinks the tube to suit a response that can be predicted with the given
// MSE. The losses so far are then out of date.
func (s *search) narrow(mse float64) {
	const share, least = 0.1, 0.002 // a unit carries about a quarter of the response
	if fitting := max(share*math.Sqrt(mse), least); s.Epsilon == 0 && !s.rows.Class && s.Scaling != Unscaled && fitting < 0.7*s.epsilon {
		s.epsilon = fitting
		clear(s.tried)
	}
}

// try returns the held-out loss after a few rough epochs.
func (s *search) try(ctx context.Context, c candidate) (float64, error) {
	const epochs = 4
	if loss, known := s.tried[c]; known {
		return loss, nil
	}
	settings := s.settings(c)
	settings.Epochs, settings.Tolerance = min(s.Epochs, epochs), max(s.Tolerance, settings.Epsilon)
	held, _, err := s.crossValidate(ctx, settings, s.folds[c.scaling], false)
	if err != nil {
		return 0, err
	}
	_, s.tried[c] = held.calibrate()
	s.trials++
	return s.tried[c], nil
}

// calibrate trains the winner in full, and measures how far its probabilities or
// intervals are off.
func (s *search) calibrate(ctx context.Context, c candidate) (tuning, error) {
	s.narrow(s.tried[c])
	held, variances, err := s.crossValidate(ctx, s.settings(c), s.folds[c.scaling], !s.rows.Class)
	if err != nil {
		return tuning{}, err
	}
	var t tuning
	if t.sharpness, _ = held.calibrate(); s.rows.Class {
		return t, nil
	}
	for k := range s.rows.Y.Cols {
		var ratios, sizes []float64
		for f, h := range held {
			ratios = append(ratios, h.mean(func(i int) float64 { return h.squaredError(i, k) / variances[f].At(i, k) }))
			sizes = append(sizes, float64(h.rows.Len()))
		}
		t.calibration = append(t.calibration, stat.Mean(ratios, sizes))
	}
	return t, nil
}

// crossValidate returns each fold's held-out outputs, and if asked their variances.
func (s *search) crossValidate(ctx context.Context, settings Settings, folds []fold, spread bool) (pooled, []*mat.Dense, error) {
	held, variances := make(pooled, len(folds)), make([]*mat.Dense, len(folds))
	return held, variances, parallel.For(ctx, s.Workers, len(folds), func(ctx context.Context, _, f int) error {
		defer s.task.Add(1)
		train, x := folds[f].train, folds[f].held.X
		r, err := newRun(ctx, settings, train, svr.NewPoints(train.X, settings.Gamma), svr.Plan(train.Len(), math.Inf(1)), 1, nil)
		if err != nil {
			return err
		}
		net, err := r.train(ctx, nil)
		if err != nil {
			return err
		}
		if held[f].rows = folds[f].held; spread {
			held[f].outputs, variances[f], err = net.spread(ctx, x, 1, nil)
			return err
		}
		sums, err := net.sums(ctx, x, 1, nil)
		held[f].outputs = forward(net.Network, sums, nil)
		return err
	})
}
