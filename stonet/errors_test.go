package stonet_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
)

func TestNewDataErrors(t *testing.T) {
	three := column(1, 2, 3)
	for _, c := range []struct {
		x, y mat.Matrix
		cfg  stonet.DataConfig
		want string
	}{
		{nil, three, stonet.DataConfig{}, "empty"},
		{&mat.Dense{}, nil, stonet.DataConfig{}, "empty"},
		{(*mat.Dense)(nil), nil, stonet.DataConfig{}, "empty"},
		{three, column(1, 2), stonet.DataConfig{}, "x has 3 rows but y has 2"},
		{column(1, math.Inf(1), 3), three, stonet.DataConfig{}, `row 2, column "x1": +Inf is infinite`},
		{three, column(1, 2, math.Inf(-1)), stonet.DataConfig{}, `row 3, column "y": -Inf`},
		{three, three, stonet.DataConfig{Predictors: []string{"a", "b"}}, "2 names for the 1 columns"},
		{three, three, stonet.DataConfig{Predictors: []string{"y"}}, `two columns are named "y"`},
		{three, three, stonet.DataConfig{Levels: map[string][]string{"x2": {"a"}}}, `no column "x2"; did you mean "x1"?`},
		{three, three, stonet.DataConfig{Levels: map[string][]string{"x1": {"a", "b", "c"}}}, "3 is not an index"},
		{three, three, stonet.DataConfig{Treatment: "drug"}, `no column "drug"`},
		{three, three, stonet.DataConfig{Groups: []string{"a"}}, "1 labels for 3 rows"},
		{three, mat.NewDense(3, 2, nil), stonet.DataConfig{Response: stonet.ClassResponse}, "several responses must all be numbers"},
	} {
		wantError(t, errorOf(stonet.NewData(c.x, c.y, c.cfg)), "stonet: ", c.want)
	}
}

func TestUnfittableData(t *testing.T) {
	data := func(x, y mat.Matrix) *stonet.Data { return must(stonet.NewData(x, y, stonet.DataConfig{})) }
	for want, d := range map[string]*stonet.Data{
		"the data are empty":                       nil,
		"they have no rows":                        {},
		"no response":                              data(column(1, 2, 3), nil),
		"1 complete row":                           data(column(1), column(1)),
		`the response "y" is constant: it is 4`:    data(column(1, 2, 3), column(4, 4, 4)),
		"no predictor is left":                     data(column(7, 7, 7), column(1, 2, 4)),
		`row 2, column "x1": the value is missing`: data(column(1, math.NaN(), 3), column(1, 2, 4)),
		"DropMissing or stonet.ImputeMissing":      data(column(1, 2, 3), column(1, 2, math.NaN())),
	} {
		wantError(t, errorOf(stonet.Fit(t.Context(), d, stonet.Config{})), want)
		wantError(t, errorOf(stonet.Train(t.Context(), d, stonet.Config{})), want)
		wantError(t, errorOf(stonet.FitPath(t.Context(), d, stonet.PathConfig{})), want)
	}
}

func TestBadSettings(t *testing.T) {
	d := simulate(60, 2, 1, curved)
	for want, cfg := range map[string]stonet.Config{
		"at least one unit":      {Hidden: []int{4, 0}},
		"set Linear for none":    {Hidden: []int{}},
		"both Linear and Hidden": {Hidden: []int{4}, Linear: true},
		"smaller Hidden":         {Hidden: []int{1e6, 1e6}},
		"Activation":             {Activation: 9},
		"Trainer":                {Trainer: -1},
		"Missing":                {Missing: 3},
		"λ is -1":                {Penalty: stonet.Lasso(-1)},
		"λ is NaN":               {Penalty: stonet.Lasso(math.NaN())},
		"Epochs":                 {Epochs: -1},
		"Rate":                   {Rate: math.Inf(1)},
		"Decay":                  {Decay: 2},
		"Workers":                {Workers: -2},
		"IRO alone":              {ColdStart: true},
		"Monitor":                {Monitor: simulate(5, 1, 1, func([]float64, func() float64) []float64 { return []float64{1} })},
	} {
		wantError(t, errorOf(stonet.Fit(t.Context(), d, cfg)), want)
	}
	wantError(t, errorOf(stonet.FitPath(t.Context(), d, stonet.PathConfig{Lambda: []float64{0.1, -1}})), "Lambda is -1")
	m := must(stonet.Train(t.Context(), d, quick))
	wantError(t, errorOf(m.Intervals(t.Context(), d, stonet.IntervalConfig{Level: 95})), "such as 0.95")
	wantError(t, errorOf(m.Coefficients()), "hidden layers")
}

func TestDivergenceIsAnError(t *testing.T) {
	d := simulate(200, 3, 1, curved)
	for _, cfg := range []stonet.Config{
		{Rate: 1e3}, {Rate: 1e30}, {Rate: 1e300}, {Rate: 100, Activation: stonet.ReLU}, {Rate: 50, Literal: true},
		{Noise: 1e60, Trainer: stonet.IRO, Activation: stonet.ReLU},
	} {
		cfg.Epochs = 20
		wantError(t, errorOf(stonet.Train(t.Context(), d, cfg)), "diverged", "lower Rate or Noise")
		wantError(t, errorOf(stonet.Fit(t.Context(), d, cfg)), "diverged")
	}
}

// A cell that ignores an error goes on with a nil result.
func TestNilResultsDoNotPanic(t *testing.T) {
	var (
		d  *stonet.Data
		m  *stonet.Model
		p  *stonet.Prediction
		iv *stonet.Intervals
	)
	for _, r := range []stonet.Result{d, m, p, iv, (*stonet.Path)(nil), m.Trace(), &stonet.Model{}, &stonet.Intervals{}} {
		_ = r.Summary().String()
	}
	if d.X() != nil || len(m.Selected()) > 0 || m.Importance() != nil || p.Values() != nil || p.Labels() != nil || p.Probabilities() != nil {
		t.Error("a nil result has content")
	}
	_, _, err := d.Split(0.2, 1)
	wantError(t, err, "empty")
	wantError(t, errorOf(m.Predict(t.Context(), d)), "not fitted")
	wantError(t, errorOf(m.Intervals(t.Context(), d, stonet.IntervalConfig{})), "not fitted")
	wantError(t, m.Save(t.TempDir()+"/m"), "not fitted")
	wantError(t, errorOf(p.RMSE()), "no predicted row")
	wantError(t, errorOf(iv.Coverage()), "no model")
}
