package sdr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
	"github.com/stonotes/stonotes/stonet/sdr/internal/reduce"
)

// CompareConfig controls Compare. The zero value is valid.
type CompareConfig struct {
	Methods []Method // nil means StoNet, LSMIE, GSIR, GSAVE, KDR, SIR, SAVE and PCA
	Dims    []int    // the numbers of features; nil means that of Reduction

	// Reduction holds the settings of the methods, and its Epochs serve the judge too.
	// Its Method, Seed and Workers are not used.
	Reduction Config

	// LinearJudge predicts from the features by linear or logistic regression.
	// False uses a network of 50 units, trained by back-propagation.
	LinearJudge bool

	Splits    int          // random splits to average over; 0 means 5, or 1 with Test
	TestShare float64      // of the rows in each; 0 means 0.2
	Test      *stonet.Data // rows to judge on in place of a split; nil splits

	Seed    uint64 // of the first split and its fits; the others follow it
	Workers int    // 0 means all cores; affects only the times
}

// Comparison is the outcome of Compare. Its tables have a row for each of Dims and
// a column for each of Methods, and hold means over the splits.
type Comparison struct {
	Methods []Method
	Dims    []int
	Splits  int

	Measure     string      // "misclassification rate", or "MSE" of the first response in its own units
	Error, SE   [][]float64 // the measure on the test rows, and its standard error; NaN for one split
	Correlation [][]float64 // of the first response with its prediction; nil for classes
	Seconds     []float64   // for each method, the clock time to fit all Dims over their number
}

// Compare reduces the training rows by each method to each dimension, fits the same
// kind of model to each set of features, and measures its error on the test rows
// (Liang, 2024, Tables 1 to 3). Nothing is tuned on the test rows.
func Compare(ctx context.Context, d *stonet.Data, cfg CompareConfig) (*Comparison, error) {
	if err := cfg.resolve(d); err != nil {
		return nil, wrap(err)
	}
	ctx, task := progress.Start(ctx, "Comparing reductions", int64(cfg.Splits*len(cfg.Methods)))
	defer task.Finish()
	trials := make([][]trial, cfg.Splits)
	err := parallel.For(ctx, cfg.Workers, cfg.Splits, func(ctx context.Context, _, i int) (err error) {
		trials[i], err = cfg.split(ctx, d, cfg.Seed+uint64(i), task)
		return err
	})
	if err != nil {
		return nil, wrap(err)
	}
	return cfg.gather(trials, system.Set(d).Class), nil
}

// resolve checks c and fills in its defaults.
func (c *CompareConfig) resolve(d *stonet.Data) error {
	if c.Methods = slices.Clone(c.Methods); len(c.Methods) == 0 {
		c.Methods = []Method{StoNet, LSMIE, GSIR, GSAVE, KDR, SIR, SAVE, PCA}
	}
	if c.Dims = slices.Compact(slices.Sorted(slices.Values(c.Dims))); len(c.Dims) == 0 {
		c.Dims = []int{cmp.Or(c.Reduction.Dim, min(2, max(len(d.Predictors()), 1)))}
	}
	switch {
	case c.Dims[0] < 1:
		return fmt.Errorf("the Dims setting holds %d; give positive numbers of features", c.Dims[0])
	case c.Splits < 0 || c.Splits > 1e6:
		return fmt.Errorf("the Splits setting is %d; give from 1 to a million, or 0 for the default", c.Splits)
	case !(c.TestShare >= 0 && c.TestShare < 1):
		return fmt.Errorf("the TestShare setting is %v; give a share between 0 and 1", c.TestShare)
	case c.Test != nil && c.TestShare != 0:
		return errors.New("both Test and TestShare are set; leave one out")
	case c.Splits == 0 && c.Test != nil:
		c.Splits = 1
	}
	for _, m := range c.Methods {
		c.Reduction.Method, c.Reduction.Workers = m, c.Workers
		if err := c.Reduction.check(); err != nil {
			return err
		}
	}
	c.Splits, c.TestShare, c.Workers = cmp.Or(c.Splits, 5), cmp.Or(c.TestShare, 0.2), allCores(c.Workers)
	c.Reduction.Workers = max(1, c.Workers/c.Splits)
	return nil
}

// trial is how one method did on one split, at each dimension.
type trial struct {
	errors, correlations []float64
	seconds              float64
}

// split tries every method on the split of the given seed.
func (c CompareConfig) split(ctx context.Context, d *stonet.Data, seed uint64, task *progress.Task) (trials []trial, err error) {
	train, test := d, c.Test
	if test == nil {
		if train, test, err = d.Split(c.TestShare, seed); err != nil {
			return nil, err
		}
	}
	c.Reduction.Seed = seed
	p, coding, err := c.Reduction.pose(ctx, system.Set(train))
	if err != nil {
		return nil, err
	}
	held, err := engine.NewRows(ctx, coding.Coding, system.Set(test))
	if err != nil {
		return nil, fmt.Errorf("the test rows: %w", err)
	}
	for _, m := range c.Methods {
		verdicts, elapsed, err := m.judge(ctx, p, c.Dims, held, c.LinearJudge)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", m, err)
		}
		t := trial{seconds: elapsed.Seconds() / float64(len(c.Dims))}
		for _, v := range verdicts {
			measure := v.Wrong
			if !held.Class {
				unit := coding.Outputs[0].Scale[0]
				measure = v.Losses.ByResponse()[0] * unit * unit
			}
			t.errors, t.correlations = append(t.errors, measure), append(t.correlations, v.Correlation)
		}
		trials = append(trials, t)
		task.Add(1)
	}
	return trials, nil
}

// judge reduces p to each dimension and tries the features on held. It also
// returns how long the reductions took.
func (m Method) judge(ctx context.Context, p *reduce.Problem, dims []int, held *engine.Rows, linear bool) ([]reduce.Verdict, time.Duration, error) {
	start := time.Now()
	all, err := m.run(ctx, p, dims)
	elapsed, verdicts := time.Since(start), make([]reduce.Verdict, len(all))
	for k := 0; k < len(all) && err == nil; k++ {
		verdicts[k], err = reduce.Judge(ctx, p, &all[k].Map, held, linear)
	}
	return verdicts, elapsed, err
}

// gather averages the trials, which are by split and then by method.
func (c CompareConfig) gather(trials [][]trial, class bool) *Comparison {
	over := func(m int, value func(trial) float64) (mean, se float64) {
		values := make([]float64, len(trials))
		for i := range trials {
			values[i] = value(trials[i][m])
		}
		mean, sd := stat.MeanStdDev(values, nil)
		return mean, sd / math.Sqrt(float64(len(values)))
	}
	r := &Comparison{Methods: c.Methods, Dims: c.Dims, Splits: c.Splits, Measure: "MSE", Seconds: make([]float64, len(c.Methods))}
	for k := range c.Dims {
		means, ses, correlations := make([]float64, len(c.Methods)), make([]float64, len(c.Methods)), make([]float64, len(c.Methods))
		for m := range c.Methods {
			means[m], ses[m] = over(m, func(t trial) float64 { return t.errors[k] })
			correlations[m], _ = over(m, func(t trial) float64 { return t.correlations[k] })
			r.Seconds[m], _ = over(m, func(t trial) float64 { return t.seconds })
		}
		r.Error, r.SE, r.Correlation = append(r.Error, means), append(r.SE, ses), append(r.Correlation, correlations)
	}
	if class {
		r.Measure, r.Correlation = "misclassification rate", nil
	}
	return r
}

// Ranks returns each method's mean rank over Dims. The least error has rank 1,
// and ties share their ranks.
func (c *Comparison) Ranks() []float64 {
	if c == nil {
		return nil
	}
	ranks := make([]float64, len(c.Methods))
	for _, row := range c.Error {
		for m, own := range row[:min(len(row), len(ranks))] {
			rank := 0.5
			for _, other := range row {
				if math.Abs(other-own) <= 1e-12*own {
					rank += 0.5
				} else if other < own {
					rank++
				}
			}
			ranks[m] += rank / float64(len(c.Error))
		}
	}
	return ranks
}

// Summary tabulates the errors.
func (c *Comparison) Summary() stonet.Summary {
	if c == nil || len(c.Error) == 0 {
		return stonet.Summary{Title: "Empty comparison"}
	}
	s := stonet.Summary{
		Title: "Test " + c.Measure + " from q features", Facts: []stonet.Fact{{Name: "Splits", Value: strconv.Itoa(c.Splits)}},
		Table: []stonet.Column{{Name: "q", Numbers: toFloats(c.Dims)}},
	}
	for m, method := range c.Methods {
		column := stonet.Column{Name: method.String(), Numbers: slices.Repeat([]float64{math.NaN()}, len(c.Dims))}
		for k, row := range c.Error[:min(len(c.Error), len(c.Dims))] {
			if m < len(row) {
				column.Numbers[k] = row[m]
			}
		}
		s.Table = append(s.Table, column)
	}
	if most := slices.Max(append(slices.Concat(c.SE...), 0)); most > 0 {
		s.Facts = append(s.Facts, stonet.Fact{Name: "Largest standard error", Value: number.Format(most)})
	}
	return s
}

func (c *Comparison) String() string { return c.Summary().String() }

func toFloats(whole []int) []float64 {
	values := make([]float64, len(whole))
	for i, v := range whole {
		values[i] = float64(v)
	}
	return values
}
