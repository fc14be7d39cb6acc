package post

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Model is a calibrated network's last part: it takes features or logits to
// predictions. It never changes, and is safe for concurrent use.
type Model struct{ fitted *fitted }

var errNoModel = errors.New("post: the model is not fitted; get one from Fit, Baseline or Load")

func (m *Model) empty() bool { return m == nil || m.fitted == nil }

// Predict returns the means, or the probabilities of every class of the network,
// at each row of d. Columns are matched by name, and the response need not be there.
func (m *Model) Predict(ctx context.Context, d *stonet.Data) (*stonet.Prediction, error) {
	if m.empty() {
		return nil, errNoModel
	}
	f := m.fitted
	if !f.Coding.Class() {
		return system.Model(f.network()).Predict(ctx, d)
	}
	if d.Len() == 0 {
		return nil, wrap(data.ErrNoRows)
	}
	rows, err := f.Coding.Match(system.Set(d))
	if err != nil {
		return nil, wrap(err)
	}
	columns, err := eachRow(ctx, rows, len(f.Coding.Classes), f.probabilities)
	if err != nil {
		return nil, wrap(err)
	}
	return system.Prediction(f.Coding, rows, columns), nil
}

// Intervals returns a prediction interval for a new observation at each row of d,
//
//	μ(x) ± t·√(Σ(x) + s²)   (Eq. 12),
//
// as stonet.Model.Intervals does. s² and t come from the errors on the rows that
// Fit held out; with row weights, t is Student's quantile. Coverage is approximate,
// and on average over rows.
func (m *Model) Intervals(ctx context.Context, d *stonet.Data, cfg stonet.IntervalConfig) (*stonet.Intervals, error) {
	if m.empty() {
		return nil, errNoModel
	}
	if c := m.fitted.Coding; c.Class() {
		return nil, fmt.Errorf("post: the response %q is a class, and intervals are for numbers; use Predict and its Probabilities", c.Outputs[0].Name)
	}
	return system.Model(m.fitted.network()).Intervals(ctx, d, cfg)
}

// Temperature returns the number that the logits are divided by, before any
// scaling row by row. It is 1 for a model that has none.
func (m *Model) Temperature() float64 {
	if m.empty() {
		return 1
	}
	return m.fitted.Temperature
}

// probabilities returns a function that sets p to those of the coded row x.
func (f *fitted) probabilities() func(p, x []float64) {
	var pass *engine.Pass
	if f.Network != nil {
		pass = f.Network.NewPass()
	}
	logits, inputs := make([]float64, len(f.Coding.Classes)), []float64(nil)
	return func(p, x []float64) {
		features, given := x[:len(x)-f.Logits], x[len(x)-f.Logits:]
		if f.Form == direct {
			given = pass.Forward(features)
		}
		copy(logits[len(logits)-len(given):], given) // a lone logit is the second class's against 0
		switch {
		case f.Form == mapped:
			softmax(p, pass.Forward(logits), f.Temperature)
		case f.Form == scaled && pass != nil:
			inputs = append(inputs[:0], features...)
			for k, v := range lead(floats.ScaleTo(p, 1/f.Temperature, logits))[:len(f.Lead)] {
				inputs = append(inputs, f.Lead[k].apply(v))
			}
			softmax(p, logits, f.Temperature/factor(pass.Forward(inputs)[0]))
		default:
			softmax(p, logits, f.Temperature)
		}
	}
}

// eachRow returns the columns of what a worker makes of each coded row. Rows that
// are not usable hold NaN.
func eachRow(ctx context.Context, rows *data.Matched, width int, newWorker func() func(to, x []float64)) ([][]float64, error) {
	if err := memory.Check(8*float64(rows.Rows)*float64(width), "the results"); err != nil {
		return nil, fmt.Errorf("%w; give fewer rows at a time", err)
	}
	ctx, task := progress.Start(ctx, "Predicting", int64(len(rows.Usable)))
	defer task.Finish()
	columns := make([][]float64, width)
	for k := range columns {
		columns[k] = slices.Repeat([]float64{math.NaN()}, rows.Rows)
	}
	chunks := slices.Collect(slices.Chunk(rows.Usable, 256))
	return columns, parallel.For(ctx, runtime.GOMAXPROCS(0), len(chunks), func(_ context.Context, _, c int) error {
		work, x, results := newWorker(), make([]float64, data.Width(rows.Inputs)), make([]float64, width)
		for _, i := range chunks[c] {
			rows.EncodeInputs(x, i)
			work(results, x)
			for k, v := range results {
				if columns[k][i] = v; math.IsNaN(v) || math.IsInf(v, 0) {
					return fmt.Errorf("row %d lies so far from the fitted rows that its result overflows; check its values and their units", i+1)
				}
			}
		}
		task.Add(int64(len(chunks[c])))
		return nil
	})
}

// Summary says which method made m, from what, and what there is to doubt.
func (m *Model) Summary() stonet.Summary {
	if m.empty() {
		return stonet.Summary{Title: "A model that is not fitted"}
	}
	f := m.fitted
	var responses []string
	for _, v := range f.Coding.Outputs {
		responses = append(responses, v.Name)
	}
	if f.Coding.Class() {
		responses[0] += fmt.Sprintf(" (%d classes)", len(f.Coding.Classes))
	}
	facts := []stonet.Fact{{Name: "Response", Value: strings.Join(responses, ", ")}, {Name: "Rows", Value: strconv.Itoa(f.Rows)}}
	if features := len(f.Coding.Inputs) - f.Logits; features > 0 {
		facts = append(facts, stonet.Fact{Name: "Features", Value: strconv.Itoa(features)})
	}
	for _, fact := range f.Facts {
		facts = append(facts, stonet.Fact(fact))
	}
	return stonet.Summary{Title: f.Title, Facts: facts, Notes: slices.Clone(f.Notes), Warnings: slices.Clone(f.Warnings)}
}

func (m *Model) String() string { return m.Summary().String() }
