package modular_test

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/modular"
)

// From Z alone the least possible error is 5·¾ + ¼.
func TestEveryMethodReachesItsLeastError(t *testing.T) {
	t.Parallel()
	train, test, cfg := draw(500, 1, linear), draw(500, 2, linear), exact()
	cfg.Epochs = 30
	c := must(modular.Compare(t.Context(), train.data(), test.data(), cfg))
	errors := c.Errors()
	for name, want := range map[string]float64{"modular from X": 5.25, "modular from X and Z": 2.75, "DNN from X": 5.25, "DNN from Z": 4, "DNN from X and Z": 2.75} {
		near(t, name, errors[name], want, 0.2*want)
	}
	y := mat.Col(nil, 0, test.y)
	near(t, "constant", errors["constant"], stat.MomentAbout(2, y, stat.Mean(mat.Col(nil, 0, train.y), nil), nil), 1e-4)

	m := must(modular.Fit(t.Context(), train.data(), cfg))
	near(t, "Fit's error from X", errors["modular from X"], mse(m.PredictFromX(t.Context(), test.data())), 1e-4)
	fitting, prediction := c.FittingPaths(), c.PredictionPaths()
	last := len(prediction.Epoch) - 1
	near(t, "last epoch", prediction.Epoch[last], 30, 0.2)
	near(t, "last fitting error", fitting.Errors[1][last], mse(m.Predict(t.Context(), train.data())), 1e-4)
	for k, name := range prediction.Methods {
		near(t, "end of the path of "+name, prediction.Errors[k][last], errors[name], 1e-9)
	}
	if !reflect.DeepEqual(c.Model().Trace().Train, fitting.Errors[1]) {
		t.Error("the model's trace is not its fitting path")
	}
}

func TestCrossValidateAveragesItsFolds(t *testing.T) {
	t.Parallel()
	folds := must(draw(24, 1, linear).blank(4, z1).classes(-2, 2).data().Folds(stonet.FoldConfig{Count: 2}))
	c := must(modular.CrossValidate(t.Context(), folds, brief()))
	wantText(t, c.String(), "test cross-entropy", "standard error", "fold 2")
	a, b := must(modular.Compare(t.Context(), folds[0].Train, folds[0].Test, brief())), must(modular.Compare(t.Context(), folds[1].Train, folds[1].Test, brief()))
	for name, got := range c.Errors() {
		near(t, name, got, (a.Errors()[name]+b.Errors()[name])/2, 1e-12)
	}
	wantError(t, errorOf(modular.CrossValidate(t.Context(), nil, brief())), "no folds")
	wantError(t, errorOf(modular.Compare(t.Context(), folds[0].Train, nil, brief())), "the test rows", "no rows")
}

func TestComparisonsWarnOfWhatTheTestRowsLack(t *testing.T) {
	t.Parallel()
	rows, cfg := draw(12, 1, linear), brief()
	wantText(t, must(modular.Compare(t.Context(), rows.data(), must(rows.data().Only("x1", "x2", "x3")), cfg)).String(), "no cell of Z")

	rows.x.SetCol(x3, []float64{2, 1, 0, 1, 0, 1, 0, 1, 0, 1, 0, 1})
	rows.x.SetCol(z1, []float64{0, 2, 1, 1, 0, 0, 1, 1, 0, 0, 1, 1})
	rows.Levels = map[string][]string{"x3": {"a", "b", "rare"}, "z1": {"a", "b", "rare"}}
	train, test := must(rows.data().Subset([]int{4, 5, 6, 7, 8, 9, 10, 11})), must(rows.data().Subset([]int{0, 1, 2, 3}))
	c := must(modular.Compare(t.Context(), train, test, cfg))
	wantText(t, c.String(), "Left out 2 of 4 test rows")
	near(t, "error", c.Errors()["modular from X and Z"], mse(c.Model().Predict(t.Context(), must(test.Subset([]int{2, 3})))), 1e-3)

	rows.Levels["x3"] = []string{"a", "B", "rare"}
	wantError(t, errorOf(modular.Compare(t.Context(), train, rows.data(), cfg)), "not in the training rows")
}

// Among 300 columns of noise, the best 10 on all rows would seem to explain most
// of the response, also on the rows held out for tuning.
func TestScreeningIsRepeatedInsideTheTuning(t *testing.T) {
	t.Parallel()
	random, x, y := rand.New(rand.NewPCG(1, 1)), mat.NewDense(60, 301, nil), mat.NewDense(60, 1, nil)
	for _, m := range []*mat.Dense{x, y} {
		m.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, m)
	}
	cfg := exact()
	cfg.Intermediate, cfg.Screen, cfg.Variances, cfg.Epochs = nil, 10, modular.Variances{}, 100
	for j := range 300 {
		cfg.Intermediate = append(cfg.Intermediate, "x"+strconv.Itoa(j+2))
	}
	m := must(modular.Fit(t.Context(), must(stonet.NewData(x, y, stonet.DataConfig{})), cfg))
	if left := m.Config().Variances.Response; left < 0.7 {
		t.Errorf("tuning believes that only %v of pure noise is noise", left)
	}
}
