package sdr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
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

// Compare reduces the training rows by each method to each dimension, fits the same
// kind of model to each set of features, and measures its error on the test rows
// (Liang, 2024, Tables 1 to 3). Nothing is tuned on the test rows.
//
// A test row of a class that the training rows lack counts as misclassified. One
// that has no response, or that DropMissing leaves out, does not count.
func Compare(ctx context.Context, d *stonet.Data, cfg CompareConfig) (*Comparison, error) {
	if err := cfg.resolve(); err != nil {
		return nil, wrap(err)
	}
	if err := cfg.admit(ctx, d); err != nil {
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
func (c *CompareConfig) resolve() error {
	if c.Methods = slices.Clone(c.Methods); len(c.Methods) == 0 {
		c.Methods = []Method{StoNet, LSMIE, GSIR, GSAVE, KDR, SIR, SAVE, PCA}
	}
	c.Dims = slices.Compact(slices.Sorted(slices.Values(c.Dims)))
	switch {
	case len(c.Dims) > 0 && c.Dims[0] < 1:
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

// admit fills in Dims, and refuses before any work what a method would refuse later.
// It looks at d whole, so that an error counts the rows as the user does.
func (c *CompareConfig) admit(ctx context.Context, d *stonet.Data) error {
	p, _, err := c.Reduction.pose(ctx, system.Set(d))
	if err != nil {
		return err
	}
	if len(c.Dims) == 0 {
		c.Dims = []int{c.Reduction.dim(p)}
	}
	for _, m := range c.Methods {
		if err := m.admit(p, c.Dims); err != nil {
			return err
		}
	}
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
			return nil, errors.New(strings.TrimPrefix(err.Error(), "stonet: "))
		}
	}
	c.Reduction.Seed = seed
	p, coding, err := c.Reduction.pose(ctx, system.Set(train))
	if err != nil {
		return nil, err
	}
	held, unknown, err := testRows(ctx, coding.Coding, system.Set(test))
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
			measure := unknown + (1-unknown)*v.Wrong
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

// testRows codes the rows that can be judged. It also returns the weighted share of
// those that no judge can get right, since their class was not trained on.
func testRows(ctx context.Context, coding *data.Coding, s *data.Set) (held *engine.Rows, unknown float64, err error) {
	if held, err = engine.NewRows(ctx, coding, s); err != nil || !held.Class {
		return held, 0, err
	}
	m, err := coding.Match(s)
	if err != nil {
		return nil, 0, err
	}
	total := 0.0
	for _, i := range m.Usable {
		weight := 1.0
		if s.Weights != nil {
			weight = s.Weights[i]
		}
		if class := m.Observed[0][i]; class == data.UnknownClass {
			unknown, total = unknown+weight, total+weight
		} else if !math.IsNaN(class) {
			total += weight
		}
	}
	return held, unknown / max(total, math.SmallestNonzeroFloat64), nil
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
