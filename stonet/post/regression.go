package post

import (
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/number"
)

// fitRegression is the published form for numbers.
func (s *sample) fitRegression(ctx context.Context) error {
	t := &search{
		sample: s, rows: s.rows, hidden: max(clamp(s.Rows/100, 8, 32), 2*s.rows.Y.Cols), outputs: s.rows.Y.Cols,
		multiples: []float64{0.003, 0.0125, 0.05, 0.1, 0.2, 0.4}, steps: clamp(s.Rows/5, 200, 4000), rate: 0.02, enough: manyRows,
	}
	if err := t.walk(ctx); err != nil {
		return err
	}
	held, weights := t.held(), t.heldWeights()
	best, outputs, _, err := t.choose(ctx, func(outputs [][]float64) (float64, error) {
		return floats.Sum(meanSquares(s.errors(outputs, held), weights)), nil
	})
	if err != nil {
		return err
	}
	if err := t.settle(ctx, best); err != nil {
		return err
	}
	errors := s.errors(outputs, held)
	s.Residual = model.Residual{Variance: meanSquares(errors, weights), Freedom: len(held), HeldOut: true}
	s.describeRegression()
	s.task.Stage("preparing the intervals", 0)
	if err := s.imputeMoments(ctx, t); err != nil || weights != nil {
		return err
	}
	return s.rankMisses(ctx, held, errors)
}

// errors returns the standardized responses of the given rows less their outputs.
func (s *sample) errors(outputs [][]float64, rows []int) [][]float64 {
	errors := make([][]float64, len(outputs))
	for k, column := range outputs {
		for i, row := range rows {
			errors[k] = append(errors[k], float64(s.rows.Y.Row(row)[k])-column[i])
		}
	}
	return errors
}

func meanSquares(columns [][]float64, weights []float64) []float64 {
	const least = 1e-12 // float32 resolves no less
	means := make([]float64, len(columns))
	for k, column := range columns {
		means[k] = max(stat.MomentAbout(2, column, 0, weights), least)
	}
	return means
}

// imputeMoments keeps what Eq. 12 needs to know of the rows.
func (s *sample) imputeMoments(ctx context.Context, t *search) (err error) {
	j := t.job(s.Network, s.rows.Subset(data.Spaced(s.Rows, 4*manyRows)), 0, 0)
	j.Sampler.Sweeps = 8 // one draw has to stand for the posterior
	if s.Moments, err = j.Moments(ctx, stat.Mean(s.Residual.Variance, nil)); err != nil {
		return err
	}
	// The hidden units' own variance is a small part of Σ, whose cost is the square of their inputs.
	s.Moments[0].Most = 64
	return nil
}

// rankMisses keeps the held-out errors over Eq. 12's standard deviation. Their
// quantiles replace the normal ones, which few real errors follow.
func (s *sample) rankMisses(ctx context.Context, held []int, errors [][]float64) error {
	matched, err := s.Coding.Match(s.set.Subset(held))
	if err != nil {
		return err
	}
	spreads, err := s.network().Spread(ctx, matched, s.Residual)
	if err != nil {
		return err
	}
	for k, misses := range errors {
		for i, e := range misses {
			misses[i] = math.Abs(e) * s.Coding.Outputs[k].Scale[0] / spreads[k][i]
		}
		slices.Sort(misses)
	}
	s.Residual.Misses = errors
	return nil
}

func (s *sample) describeRegression() {
	const tooExact = 0.02 // of the response's standard deviation
	var rmse []string
	for k, v := range s.Residual.Variance {
		rmse = append(rmse, number.Format(s.Coding.Outputs[k].Scale[0]*math.Sqrt(v)))
	}
	s.Title = publishedTitle
	s.fact("Held-out RMSE", strings.Join(rmse, ", "))
	if slices.Min(s.Residual.Variance) < tooExact*tooExact {
		s.suspect("the features give the response almost exactly")
	}
	if values := s.set.Responses[0].Distinct(); wholeResponse(s.set) && values[0] == 0 && values[len(values)-1] == float64(len(values)-1) {
		s.note("The response runs from 0 to %d and was taken for a number. If it is a class, list it in Columns.Categorical.", len(values)-1)
	}
}

// network is the StoNet of a regression, as package stonet predicts with it.
func (f *fitted) network() *model.Model {
	return &model.Model{Coding: f.Coding, Network: f.Network, Rows: f.Rows, Loss: f.Residual.Variance, Moments: f.Moments, Residual: f.Residual}
}
