package modular

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/stonet"
)

// Comparison holds the errors of a modular StoNet and of its rivals: the MSE, for
// several responses the standardized MSE, or the cross-entropy. Its model and
// paths are those of the first fold.
type Comparison struct{ rounds []*round }

func (c *Comparison) empty() bool { return c == nil || len(c.rounds) == 0 }

func methods() []string {
	names := []string{"modular from X", "modular from X and Z"}
	for _, v := range rivals {
		names = append(names, v.name)
	}
	return append(names, "constant")
}

// Errors returns each method's error on the test rows, averaged over the folds.
// The methods are "modular from X", "modular from X and Z", "DNN from X",
// "DNN from Z", "DNN from X and Z" and "constant".
func (c *Comparison) Errors() map[string]float64 {
	if c.empty() {
		return nil
	}
	errors := map[string]float64{}
	for k, name := range methods() {
		errors[name] = stat.Mean(c.byFold(k), nil)
	}
	return errors
}

func (c *Comparison) byFold(method int) []float64 {
	errors := make([]float64, len(c.rounds))
	for f, r := range c.rounds {
		errors[f] = r.errors[method]
	}
	return errors
}

// Model returns the modular StoNet. After CrossValidate it is the first fold's,
// which has not seen all rows; use Fit for one that has.
func (c *Comparison) Model() *Model {
	if c.empty() {
		return nil
	}
	return &Model{c.rounds[0].model}
}

// FittingPaths returns the errors on the training rows (Figure 10).
func (c *Comparison) FittingPaths() Paths {
	if c.empty() {
		return Paths{}
	}
	return c.rounds[0].paths("Fitting error", c.rounds[0].fitting)
}

// PredictionPaths returns the errors on the test rows (Figure 11).
func (c *Comparison) PredictionPaths() Paths {
	if c.empty() {
		return Paths{}
	}
	return c.rounds[0].paths("Prediction error", c.rounds[0].prediction)
}

func (r *round) paths(title string, errors [][]float64) Paths {
	p := Paths{Title: title, Methods: methods()[:len(errors)], Epoch: slices.Clone(r.epoch)}
	p.Loss, _ = model.LossUnit(r.model.Coding)
	for _, path := range errors {
		p.Errors = append(p.Errors, slices.Clone(path))
	}
	return p
}

// Summary tabulates the errors on the test rows, and with several folds their
// standard errors and each fold's own.
func (c *Comparison) Summary() stonet.Summary {
	if c.empty() {
		return stonet.Summary{}
	}
	coding, rows := c.rounds[0].model.Coding, 0
	name, _ := model.LossUnit(coding)
	s := stonet.Summary{Title: "Models of " + responses(coding), Table: []stonet.Column{{Name: "method", Text: methods()}, {Name: "test " + name}, {Name: "standard error"}}}
	for k := range methods() {
		mean, sd := stat.MeanStdDev(c.byFold(k), nil)
		s.Table[1].Numbers, s.Table[2].Numbers = append(s.Table[1].Numbers, mean), append(s.Table[2].Numbers, sd/math.Sqrt(float64(len(c.rounds))))
	}
	for f, r := range c.rounds {
		rows += r.rows
		s.Table = append(s.Table, stonet.Column{Name: fmt.Sprint("fold ", f+1), Numbers: slices.Clone(r.errors)})
		for _, warning := range slices.Concat(r.model.Warnings, r.warnings) {
			if len(c.rounds) > 1 {
				warning = fmt.Sprintf("Fold %d: %s", f+1, warning)
			}
			s.Warnings = append(s.Warnings, warning)
		}
	}
	s.Facts = []stonet.Fact{{Name: "Test rows", Value: strconv.Itoa(rows)}}
	if len(c.rounds) == 1 {
		s.Table = s.Table[:2]
	}
	return s
}

func (c *Comparison) String() string { return c.Summary().String() }

// Paths are several methods' errors during training, each on at most 500 rows.
// viz.MSEPath draws them.
type Paths struct {
	Title   string
	Loss    string // names the error, as in stonet.Trace
	Methods []string
	Epoch   []float64   // passes over the training rows so far
	Errors  [][]float64 // Errors[k][i] is that of Methods[k] at Epoch[i]
}

// Summary tabulates the paths.
func (p Paths) Summary() stonet.Summary {
	s := stonet.Summary{Title: p.Title, Facts: []stonet.Fact{{Name: "Error", Value: p.Loss}}, Table: []stonet.Column{{Name: "epoch", Numbers: slices.Clone(p.Epoch)}}}
	for k, errors := range p.Errors[:min(len(p.Errors), len(p.Methods))] {
		s.Table = append(s.Table, stonet.Column{Name: p.Methods[k], Numbers: slices.Clone(errors)})
	}
	return s
}

func (p Paths) String() string { return p.Summary().String() }
