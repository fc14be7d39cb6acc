package kernelnet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/store"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet/internal/svr"
)

// Model is a Net with all that is needed to use it on the user's data. Losses are
// on the coded scale. Its fields are the content of a model file.
type Model struct {
	Title    string       `json:"title"`
	Settings Settings     `json:"settings"`
	Coding   *data.Coding `json:"coding"`
	Net

	// Calibration holds, for each response, the factor that takes the intervals'
	// variances to the size of held-out errors. It is empty if none were held out.
	Calibration []float64 `json:"calibration,omitempty"`

	Trace      []engine.Mark `json:"trace,omitempty"`
	ErrorRates []engine.Mark `json:"errorRates,omitempty"` // of a K-StoNet for classes
	Monitored  bool          `json:"monitored,omitempty"`

	Gram     svr.Storage `json:"gram,omitzero"`
	Training string      `json:"training"`
	Choice   string      `json:"choice,omitempty"` // how the settings were tuned
	Notes    []string    `json:"notes,omitempty"`
	Warnings []string    `json:"warnings,omitempty"`
}

// Handle is the underlying type of kstonet.Model; see data.Handle.
type Handle struct{ model *Model }

// Seal wraps m for the public API.
func Seal(m *Model) *Handle { return &Handle{m} }

// Open returns the Model of h, or nil if h is nil or zero.
func Open(h *Handle) *Model {
	if h == nil {
		return nil
	}
	return h.model
}

// File is the format of model files.
var File = store.Format[Model]{Kind: "kernel-model", Version: 1}

// Load reads and checks the model file at path.
func Load(path string) (*Model, error) {
	m, err := File.Load(path)
	if err != nil {
		return nil, err
	}
	if err := m.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", path, store.Damaged(err))
	}
	return m, nil
}

func (m *Model) check() error {
	if err := cmp.Or(m.Settings.check(), m.Coding.Check()); err != nil {
		return err
	}
	if c := m.Calibration; len(c) > 0 && (len(c) != len(m.Coding.Outputs) || slices.Min(c) < 0) {
		return errors.New("the calibration does not match the responses")
	}
	return m.Net.check(m.Coding)
}

// Predict returns a column for each response, in the user's units, or for each
// class, of probabilities. Rows that are not usable hold NaN.
func (m *Model) Predict(ctx context.Context, rows *data.Matched) ([][]float64, error) {
	ctx, task := progress.Start(ctx, "Predicting", int64(len(rows.Usable)))
	defer task.Finish()
	sums, err := m.sums(ctx, encode(rows), runtime.GOMAXPROCS(0), task)
	if err != nil {
		return nil, err
	}
	return m.decode(rows, forward(m.Network, sums, nil))
}

// Spread returns, for each response in the user's units, the predictions and the
// standard deviations of new observations about them, before any Calibration.
func (m *Model) Spread(ctx context.Context, rows *data.Matched) (centers, sds [][]float64, err error) {
	ctx, task := progress.Start(ctx, "Computing intervals", int64(len(rows.Usable)))
	defer task.Finish()
	means, variances, err := m.spread(ctx, encode(rows), runtime.GOMAXPROCS(0), task)
	if err != nil {
		return nil, nil, err
	}
	variances.Apply(func(_, k int, v float64) float64 { return m.Coding.Outputs[k].Scale[0] * math.Sqrt(v) }, variances)
	if centers, err = m.decode(rows, means); err != nil {
		return nil, nil, err
	}
	sds, err = scatter(rows, variances)
	return centers, sds, err
}

// encode codes the usable rows. A value beyond float32 is as far as any.
func encode(rows *data.Matched) vec.Matrix {
	x := vec.NewMatrix(len(rows.Usable), data.Width(rows.Inputs))
	coded := make([]float64, x.Cols)
	for i, row := range rows.Usable {
		rows.EncodeInputs(coded, row)
		for k, v := range coded {
			x.Row(i)[k] = float32(max(-math.MaxFloat32, min(v, math.MaxFloat32)))
		}
	}
	return x
}

func (m *Model) decode(rows *data.Matched, outputs *mat.Dense) ([][]float64, error) {
	if !m.Coding.Class() {
		outputs.Apply(func(_, k int, v float64) float64 {
			return m.Coding.Outputs[k].Center[0] + m.Coding.Outputs[k].Scale[0]*v
		}, outputs)
		return scatter(rows, outputs)
	}
	probabilities := mat.NewDense(len(rows.Usable), len(m.Coding.Classes), nil)
	for i := range rows.Usable {
		probabilities.SetRow(i, allLogits(outputs.RawRowView(i)))
		convex.Probabilities(probabilities.RawRowView(i))
	}
	return scatter(rows, probabilities)
}

// scatter spreads the results of the usable rows over columns that hold all rows.
func scatter(rows *data.Matched, results *mat.Dense) ([][]float64, error) {
	columns := make([][]float64, results.RawMatrix().Cols)
	for k := range columns {
		columns[k] = slices.Repeat([]float64{math.NaN()}, rows.Rows)
		for i, row := range rows.Usable {
			if columns[k][row] = results.At(i, k); !finite(columns[k][row]) {
				return nil, fmt.Errorf("the result for row %d overflows; check its values and their units", row+1)
			}
		}
	}
	return columns, nil
}
