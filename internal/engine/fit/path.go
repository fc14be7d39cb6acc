package fit

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/number"
)

// PathResult is a stonet.Path.
type PathResult struct {
	Inputs            []string
	Lambda            []float64
	RMS, Mean         [][]float64
	Loss              string
	Train, Validation []float64
	Notes             []string
}

// Path is stonet.FitPath. Nil lambdas are chosen.
func Path(ctx context.Context, r Request, lambdas []float64) (*PathResult, error) {
	if lambdas != nil && len(lambdas) == 0 {
		return nil, errors.New("the Lambda setting is empty; give penalties, or leave it nil to have them chosen")
	}
	for _, lambda := range lambdas {
		if err := model.CheckSize("a penalty in Lambda", lambda); err != nil {
			return nil, err
		}
	}
	return within(ctx, r, "Fitting the path", func(s *session, ctx context.Context) (*PathResult, error) {
		return s.path(ctx, slices.Compact(slices.Sorted(slices.Values(lambdas))))
	})
}

func (s *session) path(ctx context.Context, lambdas []float64) (*PathResult, error) {
	chosen := lambdas == nil
	if chosen {
		// No standardized input can outlast a penalty of 1, as its correlation is less.
		lambdas = floats.LogSpan(make([]float64, 28), 0.005*s.unit(), 1)
	}
	p := &PathResult{Notes: slices.Clone(s.coding.Notes)}

	// The importances come from all rows, so errors on unseen rows need a second walk.
	walks, held := []*engine.Rows{s.rows}, s.monitor
	if held == nil && s.holdOut() {
		walks, held = append(walks, s.train), s.held
		p.Notes = append(p.Notes, "The held-out error is that of a second walk, which left out "+number.Count(held.Len(), "row")+".")
	}
	s.task.Stage("", int64(len(walks)*len(lambdas)*s.pathSteps()))
	fits := make([][]candidate, len(walks))
	err := parallel.For(ctx, s.Workers, len(walks), func(ctx context.Context, _, w int) (err error) {
		fits[w], err = s.pathWalk(ctx, []string{"path", "held-out path"}[w], walks[w], lambdas)
		return err
	})
	if err != nil {
		return nil, err
	}

	for _, v := range s.coding.Inputs {
		p.Inputs = append(p.Inputs, v.Name)
	}
	for l, c := range fits[0] {
		if err := s.addPoint(ctx, p, c, fits[len(fits)-1][l], held); err != nil {
			return nil, err
		}
		if chosen && floats.Max(p.RMS[l]) == 0 {
			break
		}
	}
	return p, nil
}

// pathSteps is the length of each fit, but for IRO's first, which is a cold start.
func (s *session) pathSteps() int {
	if s.Trainer == model.IRO {
		return cmp.Or(s.Epochs, 200)
	}
	return s.sparseSteps()
}

func (s *session) pathWalk(ctx context.Context, name string, rows *engine.Rows, lambdas []float64) ([]candidate, error) {
	c := s.fresh("path", nil, s.widths(8, 4))
	if s.Trainer != model.IRO || s.Linear {
		return s.walk(ctx, name, c, rows, lambdas, s.sparseSteps())
	}
	fits := make([]candidate, len(lambdas))
	for l, lambda := range lambdas {
		// IRO moves in proportion to the hidden noise, so it keeps the noise of a cold start.
		j := s.iroJob(rows, lambda, true)
		if l > 0 {
			j.Ramp, j.Steps = false, s.pathSteps()
		}
		var err error
		if c, err = s.run(ctx, name+"/"+number.Exact(lambda), c, j); err != nil {
			return nil, err
		}
		fits[l] = c
	}
	return fits, nil
}

// addPoint records the fit c, and the error of its twin on the held-out rows, which may be nil.
func (s *session) addPoint(ctx context.Context, p *PathResult, c, twin candidate, held *engine.Rows) error {
	gradient, err := engine.InputGradient(ctx, c.net, s.rows, s.Workers)
	if err != nil {
		return err
	}
	losses, err := s.evaluate(ctx, c, s.rows)
	if err != nil {
		return err
	}
	name, factor := model.LossUnit(s.coding.Coding)
	rms, mean := model.Importance(gradient, s.coding.Coding)
	p.Loss, p.Lambda, p.Train = name, append(p.Lambda, c.lambda), append(p.Train, factor*losses.Mean())
	p.RMS, p.Mean = append(p.RMS, rms), append(p.Mean, mean)
	if held == nil {
		return nil
	}
	losses, err = s.evaluate(ctx, twin, held)
	p.Validation = append(p.Validation, factor*losses.Mean())
	return err
}
