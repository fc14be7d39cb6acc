package sdr

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
	"github.com/stonotes/stonotes/stonet/sdr/internal/reduce"
)

// DimChoice is the outcome of ChooseDim.
type DimChoice struct {
	Dim    int // the fewest features whose error is within one standard error of the least
	Method Method
	Loss   string // "MSE", "standardized MSE" for several responses, or "cross-entropy"

	Dims      []int     // those tried, rising
	Error, SE []float64 // the cross-validated loss at each, and its standard error
}

// ChooseDim finds how many features cfg.Method needs, up to cfg.Dim; 0 means up to
// 4, or as many as the predictors span. It tries each number to 6, and doubles from
// there. In 5-fold cross-validation it reduces the rows, fits a small network to the
// features, and measures its loss.
//
// The mean of one number, or the probability of one of two classes, is itself a
// function of the predictors, so a nonlinear method should need one feature for it.
// To ask how many linear combinations matter, use a linear method such as KDR.
// A StoNet with Linear set may take several features to follow one curve.
func ChooseDim(ctx context.Context, d *stonet.Data, cfg Config) (*DimChoice, error) {
	p, coding, err := cfg.pose(ctx, system.Set(d))
	if err != nil {
		return nil, wrap(err)
	}
	folds := p.Folds(5)
	if len(folds) < 2 {
		return nil, errors.New("sdr: there are too few rows or groups to cross-validate; give more, or choose Dim yourself")
	}
	ctx, task := progress.Start(ctx, "Choosing the dimension", int64(len(folds)))
	defer task.Finish()
	c := &DimChoice{Method: cfg.Method, Dims: dimsUpTo(mostDim(cfg, p, folds))}
	losses := make([][][]float64, len(c.Dims)) // by dimension, fold and row
	for k := range losses {
		losses[k] = make([][]float64, len(folds))
	}
	workers := p.Workers
	p.Workers = max(1, workers/len(folds))
	err = parallel.For(ctx, workers, len(folds), func(ctx context.Context, _, f int) error {
		verdicts, _, err := cfg.Method.judge(ctx, p.Subset(folds[f].Train), c.Dims, p.Rows.Subset(folds[f].Held), false)
		if err != nil {
			return err
		}
		for k, v := range verdicts {
			losses[k][f] = v.Losses.ByRow()
		}
		task.Add(1)
		return nil
	})
	if err != nil {
		return nil, wrap(err)
	}
	var unit float64
	c.Loss, unit = model.LossUnit(coding.Coding)
	for _, byFold := range losses {
		all := slices.Concat(byFold...)
		mean, sd := stat.MeanStdDev(all, nil)
		c.Error, c.SE = append(c.Error, unit*mean), append(c.SE, unit*sd/math.Sqrt(float64(len(all))))
	}
	best := floats.MinIdx(c.Error)
	c.Dim = c.Dims[slices.IndexFunc(c.Error, func(e float64) bool { return !(e > c.Error[best]+c.SE[best]) })]
	return c, nil
}

// mostDim returns cfg.Dim, or a default that every fold can give.
func mostDim(cfg Config, p *reduce.Problem, folds []reduce.Fold) int {
	if cfg.Dim > 0 {
		return cfg.Dim
	}
	most := 4
	for _, f := range folds {
		most = p.Subset(f.Train).Span(most)
	}
	return most
}

func dimsUpTo(most int) []int {
	var dims []int
	for dim := 1; dim > 0 && dim < most; dim++ {
		if dims = append(dims, dim); dim >= 6 {
			dim = 2*dim - 1
		}
	}
	return append(dims, most)
}

// Summary gives the choice, and tabulates the errors.
func (c *DimChoice) Summary() stonet.Summary {
	if c == nil || len(c.Dims) == 0 || len(c.Error) != len(c.Dims) || len(c.SE) != len(c.Dims) {
		return stonet.Summary{Title: "Empty choice of dimension"}
	}
	s := stonet.Summary{
		Title: "Choice of dimension for " + c.Method.String(),
		Facts: []stonet.Fact{{Name: "Features", Value: strconv.Itoa(c.Dim) + ", the fewest within one standard error of the least error"}},
		Table: []stonet.Column{
			{Name: "q", Numbers: toFloats(c.Dims)},
			{Name: "cross-validated " + c.Loss, Numbers: slices.Clone(c.Error)},
			{Name: "standard error", Numbers: slices.Clone(c.SE)},
		},
	}
	if len(c.Dims) > 1 && c.Dim == c.Dims[len(c.Dims)-1] {
		s.Notes = append(s.Notes, "That is the most that were tried. If there are more predictors, raise Dim to try further.")
	}
	return s
}

func (c *DimChoice) String() string { return c.Summary().String() }
