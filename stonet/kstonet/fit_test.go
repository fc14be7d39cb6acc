package kstonet_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/kstonet"
)

func TestDefaultsLearnACurveAndCoverIt(t *testing.T) {
	t.Parallel()
	noisy := func(a, b, noise float64) []float64 { return wave(a, b, 2*noise) }
	train, test := simulate(150, 1, noisy), simulate(1000, 2, noisy)
	m := must(kstonet.Fit(t.Context(), train, kstonet.Config{Monitor: test}))
	near(t, "test MSE", mse(t, m, test), 0.36, 0.35)
	near(t, "the trace's last MSE", last(m.Trace().Validation), mse(t, m, test), 1e-5)
	near(t, "coverage", coverage(t, m, test, stonet.IntervalConfig{Level: 0.9}), 0.9, 0.06)
	wantText(t, m.String(), "on 150 rows held out")

	ends := must(stonet.NewData(mat.NewDense(2, 2, []float64{0, 0, 9, 9}), nil, stonet.DataConfig{}))
	if iv := must(m.Intervals(t.Context(), ends, stonet.IntervalConfig{})); iv.Upper[1]-iv.Lower[1] < 1.5*(iv.Upper[0]-iv.Lower[0]) {
		t.Errorf("intervals do not widen far from the data: %v", iv)
	}
	again := must(kstonet.Fit(t.Context(), train, m.Config()))
	if !slices.Equal(predict(t, again, test), predict(t, m, test)) {
		t.Error("the model's Config does not reproduce it")
	}
}

func TestDeepNetworksAndSeveralResponses(t *testing.T) {
	t.Parallel()
	both := func(a, b, noise float64) []float64 { return append(wave(a, b, noise), 100*a+10*noise) }
	test := simulate(300, 2, both)
	for _, activation := range []stonet.Activation{stonet.Tanh, stonet.Softplus} {
		m := must(kstonet.Fit(t.Context(), simulate(200, 1, both), kstonet.Config{Hidden: []int{8, 6}, Gamma: 0.5, C: 2, Activation: activation}))
		near(t, "first MSE", mse(t, m, test), 0.09, 0.25)
		near(t, "second RMSE", must(must(must(m.Predict(t.Context(), test)).For(test.Responses()[1])).RMSE()), 10, 15)
		near(t, "coverage", coverage(t, m, test, stonet.IntervalConfig{HeldOut: simulate(300, 3, both)}), 0.95, 0.05)
	}
}

func TestProbabilitiesAreCalibrated(t *testing.T) {
	t.Parallel()
	for _, classes := range []float64{2, 3} {
		ring := func(rows int, seed uint64) *stonet.Data {
			x, y := draw(rows, seed, func(a, b, noise float64) []float64 {
				return []float64{min(max(math.Floor((math.Hypot(a, b)+0.3*noise)*classes/2.4), 0), classes-1)}
			})
			return must(stonet.NewData(x, y, stonet.DataConfig{Response: stonet.ClassResponse}))
		}
		test := ring(1500, 2)
		m := must(kstonet.Fit(t.Context(), ring(200, 1), kstonet.Config{Gamma: 0.5, Epochs: 4, Monitor: test}))
		p, confidence := must(m.Predict(t.Context(), test)), 0.0
		for i, probabilities := 0, p.Probabilities(); i < test.Len(); i++ {
			confidence += floats.Max(probabilities.RawRowView(i)) / float64(test.Len())
		}
		accuracy := must(p.Accuracy())
		near(t, "accuracy", accuracy, 1-0.09*classes, 0.08)
		near(t, "mean confidence", confidence, accuracy, 0.06)
		near(t, "the last error rate", last(m.ErrorRates().Validation), 1-accuracy, 1e-3)
		wantError(t, errorOf(m.Intervals(t.Context(), test, stonet.IntervalConfig{})), "is a class")
	}
}

func TestUnitsWorkersAndBudgetChangeNothing(t *testing.T) {
	t.Parallel()
	x, y := draw(120, 1, wave)
	d := must(stonet.NewData(x, y, stonet.DataConfig{}))
	want := predict(t, must(kstonet.Fit(t.Context(), d, kstonet.Config{C: 1, Epochs: 2, Workers: 1})), d)

	cached := must(kstonet.Fit(t.Context(), d, kstonet.Config{C: 1, Epochs: 2, Workers: 3, MemoryGB: 2e-5}))
	wantText(t, cached.String(), "a row cache of 41 of its 120 rows")
	if !slices.Equal(predict(t, cached, d), want) {
		t.Error("the workers or the budget change the fit")
	}

	x.Apply(func(_, j int, v float64) float64 { return 1e9*float64(j)*v + 1e-6*v + float64(j) }, x)
	y.Scale(1e7, y)
	d = must(stonet.NewData(x, y, stonet.DataConfig{}))
	got := predict(t, must(kstonet.Fit(t.Context(), d, kstonet.Config{C: 1, Epochs: 2})), d)
	floats.Scale(1e-7, got)
	near(t, "the change with the units", floats.Distance(got, want, math.Inf(1)), 0, 0.05)
}

func TestWeightsDecideBetweenConflictingRows(t *testing.T) {
	t.Parallel()
	x, y := draw(160, 1, func(a, _, noise float64) []float64 { return []float64{a + 0.1*noise} })
	weights := slices.Repeat([]float64{1}, 160)
	for i := range 100 {
		y.Set(i, 0, -y.At(i, 0))
		weights[i] = 0.01
	}
	m := must(kstonet.Fit(t.Context(), must(stonet.NewData(x, y, stonet.DataConfig{Weights: weights})), quick))
	near(t, "MSE for the heavy rows' law", mse(t, m, simulate(200, 2, func(a, _, _ float64) []float64 { return []float64{a} })), 0, 0.2)
}

// Twins in other folds would make the held-out errors, and so the intervals, far too small.
func TestGroupsStayWholeInCrossValidation(t *testing.T) {
	t.Parallel()
	noise := func(_, _, noise float64) []float64 { return []float64{noise} }
	x, y := draw(40, 1, noise)
	var twice, labels mat.Dense
	twice.Stack(x, x)
	labels.Stack(y, y)
	var groups []string
	for i := range 80 {
		groups = append(groups, strconv.Itoa(i%40))
	}
	m := must(kstonet.Fit(t.Context(), must(stonet.NewData(&twice, &labels, stonet.DataConfig{Groups: groups})), kstonet.Config{Epochs: 3}))
	near(t, "coverage", coverage(t, m, simulate(1000, 2, noise), stonet.IntervalConfig{}), 0.93, 0.07)
}

func TestAwkwardTables(t *testing.T) {
	t.Parallel()
	tiny := must(kstonet.Fit(t.Context(), simulate(3, 1, wave), kstonet.Config{}))
	wantText(t, tiny.String(), "too few rows")
	must(tiny.Intervals(t.Context(), simulate(5, 2, wave), stonet.IntervalConfig{}))

	x, y := draw(40, 1, wave)
	x.Set(4, 1, math.NaN())
	gappy, cfg := must(stonet.NewData(x, y, stonet.DataConfig{})), quick
	wantError(t, errorOf(kstonet.Fit(t.Context(), gappy, cfg)), "row 5")
	for missing, predicted := range map[stonet.Missing]bool{stonet.DropMissing: false, stonet.ImputeMissing: true} {
		cfg.Missing = missing
		iv := must(must(kstonet.Fit(t.Context(), gappy, cfg)).Intervals(t.Context(), gappy, stonet.IntervalConfig{}))
		if math.IsNaN(iv.Lower[4]) == predicted || math.IsNaN(iv.Lower[5]) {
			t.Errorf("%s gives the lower ends %v", missing, iv.Lower[4:6])
		}
	}

	far := must(stonet.NewData(mat.NewDense(1, 2, []float64{1e300, -1e300}), nil, stonet.DataConfig{}))
	wantText(t, must(tiny.Predict(t.Context(), far)).String(), "far outside the training range")
}

func TestConformalIntervalsCover(t *testing.T) {
	t.Parallel()
	m, held, test := must(kstonet.Fit(t.Context(), simulate(60, 1, wave), quick)), simulate(1000, 2, wave), simulate(2000, 3, wave)
	for _, method := range []stonet.IntervalMethod{stonet.Conformal, stonet.SplitConformal} {
		near(t, method.String(), coverage(t, m, test, stonet.IntervalConfig{Level: 0.8, Method: method, HeldOut: held}), 0.8, 0.04)
		wantError(t, errorOf(m.Intervals(t.Context(), test, stonet.IntervalConfig{Method: method})), "HeldOut")
	}
	wantError(t, errorOf(m.Intervals(t.Context(), test, stonet.IntervalConfig{Level: 95})), "between 0 and 1")
}

func TestBadSettingsAreNamed(t *testing.T) {
	t.Parallel()
	d := simulate(30, 1, wave)
	for want, cfg := range map[string]kstonet.Config{
		"Hidden setting is empty": {Hidden: []int{}},
		"at least one unit":       {Hidden: []int{3, 0}},
		"smaller Hidden":          {Hidden: []int{1 << 30}},
		"Gamma setting is NaN":    {Gamma: math.NaN()},
		"kernel is zero":          {Gamma: 1e9},
		"C setting is -1":         {C: -1},
		"Friction":                {Friction: 2},
		"Variances":               {Variances: []float64{1, 1}},
		"Steps":                   {Steps: []float64{0}},
		"lower Steps":             {Gamma: 1, C: 1, Steps: []float64{1e35}},
		"MemoryGB":                {MemoryGB: -1},
		"Scaling":                 {Scaling: 9},
		"Mixture":                 {Penalty: stonet.Mixture(stonet.MixtureConfig{})},
		"Workers":                 {Workers: -1},
		"Monitor":                 {Monitor: must(d.Only("x1"))},
	} {
		wantError(t, errorOf(kstonet.Fit(t.Context(), d, cfg)), want)
	}
	wantError(t, errorOf(kstonet.Fit(t.Context(), nil, quick)), "no rows")
	wantError(t, errorOf(kstonet.Preset("minst")), "mnist")
}

func TestAnUnstableSamplerIsReported(t *testing.T) {
	t.Parallel()
	m := must(kstonet.Fit(t.Context(), simulate(30, 1, wave), kstonet.Config{Gamma: 1, C: 1, Steps: []float64{1}, Epochs: 3}))
	wantText(t, m.String(), "Lower Steps")
}

func TestModelsThatAreNotFitted(t *testing.T) {
	d := simulate(5, 1, wave)
	for _, m := range []*kstonet.Model{nil, {}} {
		wantText(t, m.String(), "not fitted")
		for _, err := range []error{
			m.Save("unused"), errorOf(m.Predict(t.Context(), d)), errorOf(m.Intervals(t.Context(), d, stonet.IntervalConfig{})), errorOf(kstonet.Compare(t.Context(), d, m)),
		} {
			wantError(t, err, "not fitted")
		}
		if m.Trace().Epoch != nil || m.ErrorRates().Epoch != nil || m.Config().Hidden != nil {
			t.Error("it has a trace or settings")
		}
	}
}

func TestFitStopsWhenCanceled(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ctx = progress.With(ctx, func(u progress.Update) {
		if u.Stage == "epochs" && u.Done > 0 {
			cancel()
		}
	})
	if _, err := kstonet.Fit(ctx, simulate(50, 1, wave), kstonet.Config{Gamma: 1, C: 1, Epochs: 1e6}); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}
