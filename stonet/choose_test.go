package stonet_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/stonet"
)

func noiseOnly(_ []float64, noise func() float64) []float64 { return []float64{noise()} }

// With a fold for each row and no penalty, the errors are the PRESS residuals eᵢ/(1 − hᵢ).
func TestCrossValidationMatchesLeaveOneOut(t *testing.T) {
	const n = 30
	d := simulate(n, 1, 1, func(x []float64, noise func() float64) []float64 { return []float64{x[0] + noise()} })
	x, y := mat.Col(nil, 0, d.X()), mat.Col(nil, 0, d.Y())
	intercept, slope := stat.LinearRegression(x, y, nil, false)
	mean, variance := stat.PopMeanVariance(x, nil)
	press := make([]float64, n)
	for i := range press {
		leverage := (1 + (x[i]-mean)*(x[i]-mean)/variance) / n
		miss := (y[i] - intercept - slope*x[i]) / (1 - leverage)
		press[i] = miss * miss
	}
	p := must(stonet.FitPath(t.Context(), d, stonet.PathConfig{Linear: true, Folds: n, Lambda: []float64{0, 0.05, 0.1, 0.2, 0.4, 1}}))
	near(t, "error", p.Validation[0], stat.Mean(press, nil), 1e-5)
	near(t, "standard error", p.ValidationSE[0], stat.StdErr(stat.StdDev(press, nil), n), 1e-5)

	least, oneSE := slices.Index(p.Lambda, p.LambdaMin), slices.Index(p.Lambda, p.LambdaOneSE)
	bound := p.Validation[least] + p.ValidationSE[least]
	if least != floats.MinIdx(p.Validation) || p.Validation[oneSE] > bound || p.Validation[oneSE+1] <= bound || p.LambdaEBIC != 0 {
		t.Errorf("the rules choose wrongly:\n%v", p)
	}
}

func TestResamplingIsTheSameForAnyWorkers(t *testing.T) {
	d := simulate(400, 4, 1, curved)
	classes := simulate(200, 3, 1, func(x []float64, noise func() float64) []float64 {
		return []float64{math.Copysign(1, x[0]+noise())}
	})
	var want []any
	for _, workers := range []int{1, 2, 7} {
		frequencies := must(stonet.Stability(t.Context(), d, stonet.StabilityConfig{Resamples: 4, Fit: stonet.Config{Epochs: 30, Batch: 32}, Workers: workers}))
		got := []any{
			frequencies,
			must(stonet.FitPath(t.Context(), d, stonet.PathConfig{Folds: 3, Epochs: 5, Lambda: []float64{0.001, 0.01}, Workers: workers})),
			predict(t, must(stonet.Fit(t.Context(), classes, stonet.Config{Epochs: 4, Workers: workers})), classes),
			predict(t, must(stonet.Fit(t.Context(), d, stonet.Config{Epochs: 6, Penalty: stonet.Mixture(stonet.MixtureConfig{}), Workers: workers})), d),
		}
		if want == nil {
			want = got
			if !slices.Equal(frequencies.Inputs[:2], []string{"x1", "x2"}) || frequencies.Share[1] != 1 || frequencies.Share[2] > 0.5 {
				t.Errorf("frequencies:\n%v", frequencies)
			}
		} else if !reflect.DeepEqual(got, want) {
			t.Errorf("%d workers give other results than one", workers)
		}
	}
}

func TestMixtureSelectsAndPrunes(t *testing.T) {
	cfg := stonet.Config{Penalty: stonet.Mixture(stonet.MixtureConfig{}), Sparse: true}
	m := must(stonet.Fit(t.Context(), simulate(400, 8, 1, curved), cfg))
	if !slices.Equal(m.Selected(), []string{"x1", "x2"}) || m.Config().Penalty != cfg.Penalty {
		t.Errorf("the fit is\n%v", m)
	}
	wantText(t, m.String(), "pruned below 0.1804") // as its authors give it
	for _, c := range must(stonet.Train(t.Context(), simulate(400, 8, 1, curved), cfg)).Structure().Connections {
		if math.Abs(c.Weight) < 0.1804 {
			t.Errorf("%+v was not pruned", c)
		}
	}
	cfg.Trainer = stonet.IRO
	wantError(t, errorOf(stonet.Fit(t.Context(), trial(), cfg)), "not convex")
}

func TestKeptInputsStayIn(t *testing.T) {
	for name, c := range map[string]struct {
		d    *stonet.Data
		cfg  stonet.Config
		want []string
	}{
		"a network":       {simulate(300, 5, 1, curved), stonet.Config{Keep: []string{"x4"}, Sparse: true}, []string{"x1", "x2", "x4"}},
		"a linear model":  {simulate(300, 5, 1, curved), stonet.Config{Keep: []string{"x4"}, Linear: true}, []string{"x1", "x2", "x4"}},
		"beside nothing":  {simulate(300, 5, 1, noiseOnly), stonet.Config{Keep: []string{"x5", "x2"}, Epochs: 30}, []string{"x2", "x5"}},
		"under a penalty": {simulate(300, 5, 1, curved), stonet.Config{Keep: []string{"x3"}, Penalty: stonet.Lasso(5), Epochs: 30, Trainer: stonet.IRO}, []string{"x3"}},
		"a category":      {trial(), stonet.Config{Keep: []string{"grade"}, Sparse: true}, []string{"dose", "site", "grade"}},
	} {
		if got := must(stonet.Fit(t.Context(), c.d, c.cfg)).Selected(); !slices.Equal(got, c.want) {
			t.Errorf("%s: selected %v, want %v", name, got, c.want)
		}
	}
	// An overwhelming penalty leaves the kept input its least-squares slope.
	d := simulate(100, 3, 1, curved)
	got := must(must(stonet.Train(t.Context(), d, stonet.Config{Linear: true, Penalty: stonet.Lasso(9), Keep: []string{"x2"}})).Coefficients())
	_, slope := stat.LinearRegression(mat.Col(nil, 1, d.X()), mat.Col(nil, 0, d.Y()), nil, false)
	near(t, got[len(got)-1].Term, got[1].Value, slope, 1e-6)
	wantError(t, errorOf(stonet.Fit(t.Context(), d, stonet.Config{Keep: []string{"x22"}})), `did you mean "x2"`)
}

func TestWholeWeightsAreRepeatedRows(t *testing.T) {
	sign := func(x []float64, noise func() float64) []float64 {
		return []float64{math.Copysign(1, x[0]-x[1]+2*noise())}
	}
	for _, d := range []*stonet.Data{simulate(80, 3, 1, curved), simulate(80, 3, 1, sign)} {
		var weights []float64
		var repeated []int
		for i := range d.Len() {
			weights, repeated = append(weights, float64(i%4)), append(repeated, slices.Repeat([]int{i}, i%4)...)
		}
		cfg := stonet.Config{Linear: true, Penalty: stonet.Lasso(0.02)}
		got := must(stonet.Train(t.Context(), must(stonet.NewData(d.X(), d.Y(), stonet.DataConfig{Weights: weights})), cfg))
		want := must(stonet.Train(t.Context(), must(d.Subset(repeated)), cfg))
		for k, c := range must(want.Coefficients()) {
			near(t, c.Term, must(got.Coefficients())[k].Value, c.Value, 1e-4)
		}
	}
	wantError(t, errorOf(stonet.NewData(column(1, 2), nil, stonet.DataConfig{Weights: []float64{1, -1}})), "row 2", "not negative")
}

// Rows of two opposite slopes, weighted 9 to 1, have the mean slope 0.8.
func TestNetworksFollowTheWeights(t *testing.T) {
	var weights []float64
	x, y := draw(1000, 1, 1, func(x []float64, noise func() float64) []float64 {
		side := len(weights) % 2
		weights = append(weights, []float64{9, 1}[side])
		return []float64{[]float64{1, -1}[side]*x[0] + 0.1*noise()}
	})
	d := must(stonet.NewData(x, y, stonet.DataConfig{Weights: weights}))
	for _, cfg := range []stonet.Config{{}, {Trainer: stonet.IRO, Epochs: 150}} {
		near(t, cfg.Trainer.String(), must(stonet.Train(t.Context(), d, cfg)).Importance()[0].Mean, 0.8, 0.12)
	}
}

func TestMoreInputsThanRows(t *testing.T) {
	d := simulate(200, 600, 1, curved)
	for _, cfg := range []stonet.Config{{}, {Linear: true}} {
		m := must(stonet.Fit(t.Context(), d, cfg))
		if !slices.Equal(m.Selected(), []string{"x1", "x2"}) {
			t.Errorf("linear %t: selected %v", cfg.Linear, m.Selected())
		}
		near(t, "coverage", coverage(t, m, simulate(1000, 600, 2, curved), stonet.IntervalConfig{}), 0.95, 0.04)
	}
}
