package kstonet

import (
	"context"
	"errors"
	"fmt"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/kernelnet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Model is a fitted K-StoNet, or one of the kernel baselines. It never changes, and
// is safe for concurrent use.
type Model kernelnet.Handle

// Fit trains a K-StoNet on d by IRO. Each epoch imputes the hidden layers of all
// rows, fits each unit f of the first to its imputed values Y by
//
//	minimize ‖f‖²/2 + C Σₖ max(|Yₖ − f(xₖ)| − ε, 0),
//
// and each unit above it by the Lasso. A row's weight multiplies its C.
//
// Unless Gamma and C are both given, they are cross-validated on up to 2,500 rows,
// with groups kept whole and copies of a row kept together. The same held-out rows
// calibrate the class probabilities or the widths of the prediction intervals.
//
// Time grows with the square of the rows, as does memory up to Config.MemoryGB. If
// ctx is canceled, Fit returns promptly with an error wrapping ctx.Err().
func Fit(ctx context.Context, d *stonet.Data, cfg Config) (*Model, error) {
	return seal(kernelnet.KStoNet(ctx, cfg.request(d)))
}

// Load reads a model that this or an earlier release saved.
func Load(path string) (*Model, error) { return seal(kernelnet.Load(path)) }

func seal(m *kernelnet.Model, err error) (*Model, error) {
	if err != nil {
		return nil, wrap(err)
	}
	return (*Model)(kernelnet.Seal(m)), nil
}

func (m *Model) fitted() *kernelnet.Model { return kernelnet.Open((*kernelnet.Handle)(m)) }

func wrap(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("kstonet: %w", err)
}

var errNoModel = errors.New("the model is not fitted; get one from Fit or Load")

// Save writes m to one file. The file holds the predictors of most training rows,
// its support vectors, and coefficients from which their responses can be worked out:
// for kernel ridge exactly. So guard it as you would the data. A failed save leaves
// an older file whole.
func (m *Model) Save(path string) error {
	if m.fitted() == nil {
		return wrap(errNoModel)
	}
	return wrap(kernelnet.File.Save(path, m.fitted()))
}

// Predict runs the noise-free network on d. Columns are matched by name and levels
// by label. Far from all training rows, the prediction tends to a constant.
func (m *Model) Predict(ctx context.Context, d *stonet.Data) (*stonet.Prediction, error) {
	rows, err := m.match(d)
	if err != nil {
		return nil, wrap(err)
	}
	columns, err := m.fitted().Predict(ctx, rows)
	if err != nil {
		return nil, wrap(err)
	}
	return system.Prediction(m.fitted().Coding, rows, columns), nil
}

func (m *Model) match(d *stonet.Data) (*data.Matched, error) {
	if m.fitted() == nil {
		return nil, errNoModel
	}
	if d.Len() == 0 {
		return nil, data.ErrNoRows
	}
	return m.fitted().Coding.Match(system.Set(d))
}

// Trace returns the errors after each epoch, on all training rows and on
// Config.Monitor: the MSE path. Kernel ridge has none.
func (m *Model) Trace() stonet.Trace {
	f := m.fitted()
	if f == nil {
		return stonet.Trace{}
	}
	name, factor := model.LossUnit(f.Coding)
	if len(f.Coding.Outputs) > 1 && f.Settings.Scaling == kernelnet.Unscaled {
		name = "MSE"
	}
	return m.trace(name, factor, f.Trace)
}

// ErrorRates is Trace for the share of wrong labels. It is empty unless m is a
// K-StoNet for classes.
func (m *Model) ErrorRates() stonet.Trace {
	if m.fitted() == nil {
		return stonet.Trace{}
	}
	return m.trace("error rate", 1, m.fitted().ErrorRates)
}

func (m *Model) trace(loss string, factor float64, marks []engine.Mark) stonet.Trace {
	t := stonet.Trace{Loss: loss}
	for _, mark := range marks {
		t.Epoch, t.Train = append(t.Epoch, mark.Epoch), append(t.Train, factor*mark.Train)
		if m.fitted().Monitored {
			t.Validation = append(t.Validation, factor*mark.Monitor)
		}
	}
	return t
}
