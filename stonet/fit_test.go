package stonet_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/stonet"
)

func TestFitRecoversTheSparseNetwork(t *testing.T) {
	train := must(datasets.SimulateNetwork(datasets.SimulationConfig{Seed: 1}))
	test := must(datasets.SimulateNetwork(datasets.SimulationConfig{Seed: 2, Rows: 4000}))
	m := must(stonet.Fit(t.Context(), train.Data, stonet.Config{}))
	if !slices.Equal(m.Selected(), train.TrueInputs) {
		t.Errorf("selected %v", m.Selected())
	}
	near(t, "excess MSE", must(test.ExcessMSE(predict(t, m, test.Data))), 0, 0.15)
	near(t, "coverage", coverage(t, m, test.Data, stonet.IntervalConfig{}), 0.95, 0.025)
	wantText(t, m.String(), "Sparse StoNet", "5 of 20", "adaptive SGHMC")
}

func TestADenseFitWinsWhereEightUnitsAreTooFew(t *testing.T) {
	wavy := func(x []float64, noise func() float64) []float64 {
		return []float64{math.Sin(2*x[0])*x[1] + math.Sin(2*x[2])*x[3] + x[0]*x[2] + x[1]*x[3] + 0.1*noise()}
	}
	m := must(stonet.Fit(t.Context(), simulate(2000, 4, 1, wavy), stonet.Config{}))
	wantText(t, m.String(), "Dense StoNet", "not a selection")
	if rmse := must(must(m.Predict(t.Context(), simulate(2000, 4, 2, wavy))).RMSE()); rmse > 0.5 {
		t.Errorf("RMSE = %.3f, where a constant has 1.7", rmse)
	}
}

func TestEveryTrainerAndActivationLearns(t *testing.T) {
	train, test := simulate(400, 4, 1, curved), simulate(2000, 4, 2, curved)
	for name, cfg := range map[string]stonet.Config{
		"SGLD":         {Trainer: stonet.SGLD},
		"IRO":          {Trainer: stonet.IRO, Epochs: 300},
		"literal":      {Literal: true},
		"literal SGLD": {Literal: true, Trainer: stonet.SGLD, Sweeps: 5},
		"literal IRO":  {Literal: true, Trainer: stonet.IRO, Epochs: 300},
		"Theorem 5":    {Literal: true, Decay: 0.6},
		"ReLU":         {Activation: stonet.ReLU},
		"sigmoid":      {Activation: stonet.Sigmoid, Penalty: stonet.Lasso(0.001)},
		"softplus":     {Activation: stonet.Softplus, Penalty: stonet.Lasso(0.001)},
		"one layer":    {Hidden: []int{6}},
		"four layers":  {Hidden: []int{6, 6, 5, 4}},
	} {
		m := must(stonet.Train(t.Context(), train, cfg))
		// The noise is 0.5, and a straight line reaches 0.82.
		if rmse := must(must(m.Predict(t.Context(), test)).RMSE()); rmse > 0.62 {
			t.Errorf("%s: RMSE = %.3f", name, rmse)
		}
	}
}

func TestClasses(t *testing.T) {
	for classes, f := range map[int]func([]float64, func() float64) []float64{
		2: func(x []float64, noise func() float64) []float64 {
			return []float64{map[bool]float64{false: 1, true: 5}[math.Abs(x[0]-0.4)+0.1*noise() > 0.8]}
		},
		3: func(x []float64, noise func() float64) []float64 {
			return []float64{float64(floats.MaxIdx([]float64{x[0] + 0.1*noise(), -x[0], 0.7}))}
		},
	} {
		x, y := draw(500, 4, 1, f)
		train, test := must(stonet.NewData(x, y, stonet.DataConfig{Response: stonet.ClassResponse})), simulate(1000, 4, 2, f)
		fitted := must(stonet.Fit(t.Context(), train, stonet.Config{Epochs: 60, Hidden: []int{6, 4}}))
		if !slices.Equal(fitted.Selected(), []string{"x1"}) {
			t.Errorf("%d classes: selected %v", classes, fitted.Selected())
		}
		for _, m := range []*stonet.Model{fitted, must(stonet.Train(t.Context(), train, stonet.Config{Trainer: stonet.IRO, Epochs: 150}))} {
			p, right := must(m.Predict(t.Context(), test)), 0.0
			for i, value := range p.Values() {
				near(t, "sum of probabilities", floats.Sum(p.Probabilities().RawRowView(i)), 1, 1e-12)
				if value == test.Y().At(i, 0) && p.Labels()[i] == fmt.Sprint(value) {
					right += 0.001
				}
			}
			near(t, "accuracy", must(p.Accuracy()), right, 1e-9)
			if right < 0.85 || len(p.Classes()) != classes {
				t.Errorf("%v: accuracy %.3f in classes %v", m.Config().Trainer, right, p.Classes())
			}
		}
		wantError(t, errorOf(fitted.Intervals(t.Context(), test, stonet.IntervalConfig{})), "is a class", "Probabilities")
	}
}

func TestSeveralResponses(t *testing.T) {
	two := func(x []float64, noise func() float64) []float64 {
		return []float64{curved(x, noise)[0], 1000 + 100*x[2] + 40*noise()}
	}
	m, test := must(stonet.Fit(t.Context(), simulate(500, 5, 1, two), stonet.Config{})), simulate(3000, 5, 2, two)
	if !slices.Equal(m.Selected(), []string{"x1", "x2", "x3"}) {
		t.Errorf("selected %v", m.Selected())
	}
	p, iv := must(m.Predict(t.Context(), test)), must(m.Intervals(t.Context(), test, stonet.IntervalConfig{Level: 0.9}))
	for name, noise := range map[string]float64{"y1": 0.5, "y2": 40} {
		near(t, "RMSE of "+name, must(must(p.For(name)).RMSE()), noise, 0.1*noise)
		near(t, "coverage of "+name, must(must(iv.For(name)).Coverage()).Share, 0.9, 0.04)
	}
	wantError(t, errorOf(p.For("y3")), `"y3"`)
}

func TestOneSeedGivesOneResult(t *testing.T) {
	d, test := simulate(300, 4, 1, curved), simulate(50, 4, 2, curved)
	fit := func(cfg stonet.Config) []float64 {
		cfg.Epochs, cfg.Batch = quick.Epochs, quick.Batch
		return must(must(stonet.Fit(t.Context(), d, cfg)).Intervals(t.Context(), test, stonet.IntervalConfig{})).Upper
	}
	want := fit(stonet.Config{Seed: 7, Workers: 1})
	if slices.Equal(fit(stonet.Config{Seed: 8}), want) {
		t.Error("another seed gives the same result")
	}
	for _, cfg := range []stonet.Config{{Seed: 7, Workers: 2}, {Seed: 7, Workers: 7, Monitor: test}} {
		if !slices.Equal(fit(cfg), want) {
			t.Errorf("%d workers, monitored %t: another result", cfg.Workers, cfg.Monitor != nil)
		}
	}
}

func TestUnitsChangeNothingElse(t *testing.T) {
	x, y := draw(300, 3, 1, curved)
	fit := func() (*stonet.Model, *stonet.Intervals) {
		d := must(stonet.NewData(x, y, stonet.DataConfig{}))
		m := must(stonet.Fit(t.Context(), d, quick))
		return m, must(m.Intervals(t.Context(), d, stonet.IntervalConfig{}))
	}
	m, want := fit()
	x.Apply(func(_, j int, v float64) float64 { return []float64{1e-200 * v, 1.8*v + 32, 1e200 * v}[j] }, x)
	y.Apply(func(_, _ int, v float64) float64 { return 1000*v - 5 }, y)
	scaled, got := fit()
	if !slices.Equal(m.Selected(), scaled.Selected()) {
		t.Errorf("selected %v, then %v", m.Selected(), scaled.Selected())
	}
	near(t, "importance", scaled.Importance()[0].RMS, 1000*m.Importance()[0].RMS, 1e-6)
	for i := range want.Upper {
		near(t, "upper end", got.Upper[i], 1000*want.Upper[i]-5, 1e-6)
	}
}

func TestASinglePredictor(t *testing.T) {
	x, y := mat.NewDense(30, 1, nil), mat.NewDense(30, 1, nil)
	x.Apply(func(i, _ int, _ float64) float64 { return float64(i + 1) }, x)
	y.Apply(func(_, _ int, v float64) float64 { return math.Sin(v / 5) }, x)
	d := must(stonet.NewData(x, y, stonet.DataConfig{}))
	m := must(stonet.Fit(t.Context(), d, stonet.Config{}))
	near(t, "RMSE", must(must(m.Predict(t.Context(), d)).RMSE()), 0, 0.1)
	near(t, "coverage", coverage(t, m, d, stonet.IntervalConfig{}), 1, 0.1)
	if path := must(stonet.FitPath(t.Context(), d, stonet.PathConfig{})); path.RMS[0][0] == 0 {
		t.Errorf("the path starts without its input:\n%v", path)
	}
}

func TestPathKeepsTheTrueInputsLongest(t *testing.T) {
	d := simulate(300, 6, 1, curved)
	for name, cfg := range map[string]stonet.PathConfig{
		"SGHMC": {Epochs: 100}, "linear": {Linear: true}, "IRO": {Trainer: stonet.IRO, Epochs: 100, Lambda: []float64{0.03, 0.003, 0, 1}},
	} {
		p := must(stonet.FitPath(t.Context(), d, cfg))
		last := len(p.Lambda) - 1
		if !slices.IsSorted(p.Lambda) || len(p.Validation) != last+1 || floats.Max(p.RMS[last]) > 0.01 {
			t.Fatalf("%s:\n%v", name, p)
		}
		near(t, name+": the constant's MSE", p.Train[last], 3.8, 0.6)
		if mid := last / 2; min(p.RMS[mid][0], p.RMS[mid][1]) < 5*floats.Max(p.RMS[mid][2:]) || p.Mean[mid][0] < 0 || p.Mean[mid][1] > 0 {
			t.Errorf("%s: at λ = %g the gradients are %v and %v", name, p.Lambda[mid], p.RMS[mid], p.Mean[mid])
		}
	}
}

func TestTraceEndsAtTheModelsError(t *testing.T) {
	train, test := simulate(256, 3, 1, curved), simulate(100, 3, 2, curved)
	m := must(stonet.Train(t.Context(), train, stonet.Config{Epochs: 40, Monitor: test}))
	trace := m.Trace()
	if len(trace.Epoch) != 41 || trace.Epoch[40] != 40 || trace.Loss != "MSE" {
		t.Fatalf("trace:\n%v", trace)
	}
	near(t, "training MSE", math.Sqrt(trace.Train[40]), must(must(m.Predict(t.Context(), train)).RMSE()), 1e-5)
	near(t, "test MSE", math.Sqrt(trace.Validation[40]), must(must(m.Predict(t.Context(), test)).RMSE()), 1e-5)

	cfg := m.Config()
	cfg.Monitor = test
	if again := must(stonet.Train(t.Context(), train, cfg)); !reflect.DeepEqual(again.Trace(), trace) {
		t.Error("the recorded config does not repeat the run")
	}
}

func TestStoppingAFit(t *testing.T) {
	d := simulate(300, 3, 1, curved)
	for _, trainer := range []stonet.Trainer{stonet.SGHMC, stonet.IRO} {
		ctx, cancel := context.WithCancel(t.Context())
		var last stonet.Progress
		ctx = stonet.WithProgress(ctx, func(p stonet.Progress) {
			if last = p; p.Done > 0 {
				cancel()
			}
		})
		_, err := stonet.Fit(ctx, d, stonet.Config{Trainer: trainer, Epochs: 1e9})
		if !errors.Is(err, context.Canceled) || !last.Finished {
			t.Errorf("%v: err = %v, last report %+v", trainer, err, last)
		}
	}
}
