package kstonet

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/kernelnet"
	"github.com/stonotes/stonotes/stonet/internal/svr"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Summary gives the settings of m, how they were chosen, and how its Gram matrix was held.
func (m *Model) Summary() stonet.Summary {
	f := m.fitted()
	if f == nil {
		return stonet.Summary{Title: "A model that is not fitted"}
	}
	s := stonet.Summary{Title: f.Title, Notes: slices.Clone(f.Notes), Warnings: slices.Clone(f.Warnings)}
	add := func(name, value string) {
		if value != "" {
			s.Facts = append(s.Facts, stonet.Fact{Name: name, Value: value})
		}
	}
	add("Response", describeResponses(f))
	add("Rows", fmt.Sprintf("%d, of which the model keeps %d", f.Rows, f.Centers.Rows))
	add("Network", describeNetwork(f))
	add("Kernel", "Gaussian, γ = "+number.Format(f.Gamma))
	add("Scaling", string(f.Settings.Scaling))
	add("Penalty", m.describePenalty())
	add("Chosen as", f.Choice)
	add("Trained by", f.Training)
	add("Gram matrix", describeGram(f.Gram))
	add(trainingError(f))
	add("Seed", strconv.FormatUint(f.Settings.Seed, 10))
	return s
}

func (m *Model) String() string { return m.Summary().String() }

func describeResponses(f *kernelnet.Model) string {
	var names []string
	for _, v := range f.Coding.Outputs {
		names = append(names, v.Name)
	}
	if f.Coding.Class() {
		return fmt.Sprintf("%s (%d classes)", names[0], len(f.Coding.Classes))
	}
	return strings.Join(names, ", ")
}

func describeNetwork(f *kernelnet.Model) string {
	if f.Network.Depth() == 0 {
		return ""
	}
	shape := strconv.Itoa(f.Centers.Cols) + "-kernel"
	for _, width := range f.Network.Widths()[1:] {
		shape += "-" + strconv.Itoa(width)
	}
	return shape + ", " + string(f.Network.Activation)
}

func (m *Model) describePenalty() string {
	switch s := m.fitted().Settings; {
	case s.Ridge > 0:
		return "ridge, λ = " + number.Format(s.Ridge)
	case s.C > 0:
		return fmt.Sprintf("C = %s and ε = %s in the kernel layer; above it %s", number.Format(s.C), number.Format(s.Epsilon), m.Config().Penalty)
	}
	return m.Config().Penalty.String()
}

func describeGram(g svr.Storage) string {
	size := fmt.Sprintf("%.3g MB", g.Bytes()/1e6)
	if g.Bytes() >= 999.5e6 {
		size = fmt.Sprintf("%.3g GB", g.Bytes()/1e9)
	}
	if g.Compact {
		size += ", at 16 bits a value"
	}
	switch {
	case g.Rows == 0:
		return ""
	case g.Kept < g.Rows:
		return fmt.Sprintf("a row cache of %d of its %d rows in %s; the others were computed as needed", g.Kept, g.Rows, size)
	}
	return "held whole in " + size
}

func trainingError(f *kernelnet.Model) (name, value string) {
	if f.Coding.Class() {
		return "Training cross-entropy", number.Format(f.Loss[0])
	}
	rmse := make([]string, len(f.Loss))
	for k, v := range f.Coding.Outputs {
		rmse[k] = number.Format(v.Scale[0] * math.Sqrt(f.Loss[k]))
	}
	return "Training RMSE", strings.Join(rmse, ", ")
}

// A Predictor is a fitted model, such as a *Model or a *stonet.Model.
type Predictor interface {
	stonet.Result
	Predict(ctx context.Context, d *stonet.Data) (*stonet.Prediction, error)
}

// Compare tabulates the models' errors on the same test rows, one line for each:
// the MSE of the first response, or the accuracy for a class.
func Compare(ctx context.Context, test *stonet.Data, models ...Predictor) (stonet.Summary, error) {
	if len(models) == 0 || slices.Contains(models, nil) {
		return stonet.Summary{}, wrap(errors.New("there is no model to compare, or one is nil; list fitted models after the test rows"))
	}
	s := stonet.Summary{Facts: []stonet.Fact{{Name: "Test rows", Value: strconv.Itoa(test.Len())}}}
	names, scores := stonet.Column{Name: "model"}, stonet.Column{}
	for i, m := range models {
		p, err := m.Predict(ctx, test)
		if err != nil {
			return stonet.Summary{}, err
		}
		measure, score, err := testError(p)
		if err != nil {
			return stonet.Summary{}, err
		}
		made := system.Predictions(p)
		title := "Models of " + made.Coding.Outputs[0].Name
		if i > 0 && (measure != scores.Name || title != s.Title) {
			return stonet.Summary{}, wrap(fmt.Errorf("models 1 and %d differ in their response or its kind; compare models of one response", i+1))
		}
		s.Title, s.Warnings = title, slices.Compact(append(s.Warnings, made.Warnings...))
		names.Text, scores = append(names.Text, m.Summary().Title), stonet.Column{Name: measure, Numbers: append(scores.Numbers, score)}
	}
	s.Table = []stonet.Column{names, scores}
	return s, nil
}

func testError(p *stonet.Prediction) (measure string, value float64, err error) {
	if p.Classes() != nil {
		value, err = p.Accuracy()
		return "test accuracy", value, err
	}
	value, err = p.RMSE()
	return "test MSE", value * value, err
}
