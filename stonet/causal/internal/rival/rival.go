// Package rival holds the estimators of the average treatment effect that the
// Causal-StoNet is compared with. Each is fitted to one sample, and can then
// estimate the effect from that sample or from another.
package rival

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/progress"
)

// Sample is a table of two arms without missing cells. It must not change while
// an Estimator that was fitted to it is in use.
type Sample struct {
	X       *mat.Dense // coded and standardized covariates
	Treated []bool
	Y       []float64 // in the user's units, or 0 and 1
	Binary  bool
}

// Config holds the settings that all estimators share.
type Config struct {
	Seed    uint64
	Workers int     // 0 means one
	Clip    float64 // propensities are kept this far from 0 and 1; 0 keeps them just inside
}

// An Estimator is a fitted method. It is safe for concurrent use.
type Estimator interface {
	Estimate(ctx context.Context, s Sample) (Result, error)
}

// Result is an estimate with what lies behind it. A slice has a number for each
// row, or is nil if the method has no such thing.
type Result struct {
	Estimate, SE float64 // SE is NaN if the method defines none

	Propensity []float64 // not clipped
	Mu0, Mu1   []float64 // the mean outcome without and with the treatment
	Scores     []float64 // Estimate is their mean, and SE its standard error
	Weights    []float64 // that balance the covariates; they add up to 1 in each arm
}

// withScores sets the estimate and its standard error.
func (r Result) withScores(scores []float64) Result {
	mean, sd := stat.MeanStdDev(scores, nil)
	r.Scores, r.Estimate, r.SE = scores, mean, stat.StdErr(sd, float64(len(scores)))
	return r
}

// estimator checks a sample before a method sees it.
type estimator struct {
	train Sample

	// estimate is told whether s is the training sample, for which a method may
	// have held-out predictions.
	estimate func(ctx context.Context, s Sample, trained bool) (Result, error)
}

func (e estimator) Estimate(ctx context.Context, s Sample) (Result, error) {
	if err := s.checkArms(2); err != nil {
		return Result{}, err
	}
	r, err := e.estimate(ctx, s, s.X == e.train.X || mat.Equal(s.X, e.train.X))
	if err == nil && (math.IsNaN(r.Estimate) || math.IsInf(r.Estimate, 0)) {
		return Result{}, errors.New("the estimate overflowed; look for absurd values in the outcome and the covariates")
	}
	return r, err
}

// folds is the number of parts in every cross-validation.
const folds = 5

// start checks that s can be fitted, and begins a task of the given number of parts.
func start(ctx context.Context, s Sample, method string, parts int64) (context.Context, *progress.Task, error) {
	if err := s.checkArms(folds); err != nil {
		return nil, nil, err
	}
	// Each fold keeps a copy of its rows, and the covariances of its active columns.
	rows, columns := s.X.Dims()
	if err := memory.Check(8*float64(columns)*(folds+1)*float64(rows+min(rows, columns)), method); err != nil {
		return nil, nil, fmt.Errorf("%w; use fewer rows or covariates", err)
	}
	ctx, task := progress.Start(ctx, "Fitting "+method, parts)
	return ctx, task, nil
}

func (s Sample) checkArms(fewest int) error {
	if arms := s.arms(); min(len(arms[0]), len(arms[1])) < fewest {
		return fmt.Errorf("there are %d treated and %d control rows; this method needs at least %d of each", len(arms[1]), len(arms[0]), fewest)
	}
	return nil
}

// arms returns the control rows and the treated rows.
func (s Sample) arms() (rows [2][]int) {
	for i, a := range s.treatment() {
		rows[int(a)] = append(rows[int(a)], i)
	}
	return rows
}

// treatment returns 1 for the treated rows and 0 for the others.
func (s Sample) treatment() []float64 {
	a := make([]float64, len(s.Treated))
	for i, treated := range s.Treated {
		if treated {
			a[i] = 1
		}
	}
	return a
}

// propensity is the regression of the treatment on the covariates.
func (s Sample) propensity(cfg Config) regression {
	a := s.treatment()
	return regression{Config: cfg, x: s.X, y: a, binary: true, strata: a}
}

// outcome is the regression of the outcome on the covariates, in the given rows.
func (s Sample) outcome(cfg Config, rows []int) regression {
	_, columns := s.X.Dims()
	r := regression{Config: cfg, x: mat.NewDense(len(rows), columns, nil), y: data.Pick(s.Y, rows), binary: s.Binary}
	for i, row := range rows {
		r.x.SetRow(i, s.X.RawRowView(row))
	}
	r.strata = r.y
	return r
}

// clipped keeps a propensity away from 0 and 1.
func (c Config) clipped(propensity float64) float64 {
	least := max(c.Clip, 1e-9)
	return max(least, min(propensity, 1-least))
}
