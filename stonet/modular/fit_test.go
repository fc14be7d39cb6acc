package modular_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/modular"
)

// The least possible errors are 5 + ¼ from X, and 5/2 + ¼ from X and Z.
func TestLinearModulesReachTheLeastErrors(t *testing.T) {
	t.Parallel()
	train, test := draw(1500, 1, linear), draw(4000, 2, linear).data()
	for name, rows := range map[string]table{"whole": train, "gaps": train.blank(2, z1).blank(3, z2)} {
		m := must(modular.Fit(t.Context(), rows.data(), exact()))
		near(t, name+", from X", mse(m.PredictFromX(t.Context(), test)), 5.25, 0.35)
		near(t, name+", from X and Z", mse(m.Predict(t.Context(), test)), 2.75, 0.2)
		ranked := m.Importance()
		near(t, name+", slope in "+ranked[0].Input, ranked[0].Mean, 3, 0.25)
		if ranked[0].Input != "x2" || ranked[2].Input != "x3" {
			t.Errorf("%s: the ranking is %v", name, ranked)
		}
	}
}

func TestTuningFindsTheVariancesAndACurve(t *testing.T) {
	t.Parallel()
	bowl := func(u1, u2 float64) float64 { return 2*math.Abs(u1) + u2 }
	cfg := modular.Config{Intermediate: []string{"z1", "z2"}, First: exact().First, Epochs: 20}
	m := must(modular.Fit(t.Context(), draw(1000, 1, bowl).data(), cfg))
	chosen := m.Config()
	near(t, "latent variance", chosen.Variances.Latent, 0.25, 0.05)
	near(t, "measurement variance", chosen.Variances.Measurement, 0.25, 0.05)
	if chosen.Second.Linear {
		t.Errorf("a linear module was chosen for a bowl:\n%v", m)
	}

	// At x = 0 the mean is 2·E|e₁|, although the second module gives about 0 there.
	origin := must(stonet.NewData(mat.NewDense(1, 3, nil), nil, stonet.DataConfig{}))
	near(t, "mean at the origin", must(m.Predict(t.Context(), origin)).Values()[0], 2*math.Sqrt(2/math.Pi), 0.4)
}

// With one unit and a small s₂, each sign of the slope is a local optimum.
func TestTheSecondModuleStartsOnTheRightSide(t *testing.T) {
	t.Parallel()
	d, cfg := draw(100, 1, func(u1, _ float64) float64 { return 3 * u1 }).data(), exact()
	cfg.Intermediate, cfg.Epochs = []string{"z1"}, 150
	for cfg.Seed = range 6 {
		if got := mse(must(modular.Fit(t.Context(), d, cfg)).Predict(t.Context(), d)); got > 7 {
			t.Errorf("seed %d: the MSE is %v, where the truth has 4.75", cfg.Seed, got)
		}
	}
}

func TestClassesAndSeveralResponses(t *testing.T) {
	t.Parallel()
	cfg := exact()
	cfg.Variances.Response = 0
	weaker := func(u1, u2 float64) float64 { return linear(u1, u2) / 3 }
	for _, cuts := range [][]float64{{0}, {-0.7, 0.7}} {
		test := draw(1000, 2, weaker).classes(cuts...).data()
		m := must(modular.Fit(t.Context(), draw(400, 1, weaker).classes(cuts...).data(), cfg))
		fromX, both := must(m.PredictFromX(t.Context(), test)), must(m.Predict(t.Context(), test))
		if a, b := must(fromX.Accuracy()), must(both.Accuracy()); a < 0.6 || b < a+0.03 {
			t.Errorf("with cuts %v the accuracy is %v from X and %v from X and Z", cuts, a, b)
		}
		confidence := 0.0
		for i := range test.Len() {
			confidence += floats.Max(fromX.Probabilities().RawRowView(i)) / float64(test.Len())
		}
		near(t, "mean confidence from X", confidence, must(fromX.Accuracy()), 0.08)
	}

	two, other := draw(400, 1, linear), draw(400, 1, func(u1, u2 float64) float64 { return u1 + 2*u2 })
	two.y = two.y.Grow(0, 1).(*mat.Dense)
	for i := range 400 {
		two.y.Set(i, 1, 1000-100*other.y.At(i, 0))
	}
	p := must(must(modular.Fit(t.Context(), two.data(), exact())).Predict(t.Context(), two.data()))
	near(t, "MSE of the first response", mse(p, nil), 2.75, 0.4)
	near(t, "MSE of the second", mse(p.For("y2")), 2.75e4, 0.4e4)
}

func TestZMayBeMissingInPrediction(t *testing.T) {
	t.Parallel()
	rows := draw(100, 1, linear)
	m := must(modular.Fit(t.Context(), rows.data(), rough()))
	values := func(d *stonet.Data) []float64 { return must(m.Predict(t.Context(), d)).Values() }
	fromX, both := must(m.PredictFromX(t.Context(), rows.data())).Values(), values(rows.data())
	for i, v := range values(rows.blank(2, z1, z2).data()) {
		near(t, "with Z in every other row", v, [][]float64{fromX, both}[i%2][i], 0)
	}
	if !slices.Equal(values(must(rows.data().Only("x1", "x2", "x3"))), fromX) {
		t.Error("rows without the columns of Z are not predicted from X")
	}
	partial := must(m.Predict(t.Context(), must(rows.data().Only("x1", "x2", "x3", "z2"))))
	if wantText(t, partial.String(), "lack some intermediate", "z1"); !slices.Equal(partial.Values(), values(rows.blank(1, z1).data())) {
		t.Error("an absent column differs from an empty one")
	}
	if !slices.Equal(values(must(stonet.NewData(rows.x, nil, rows.DataConfig))), both) {
		t.Error("the response changes its own prediction")
	}
	wantError(t, errorOf(m.Predict(t.Context(), must(rows.data().Only("x1", "z1", "z2")))), `"x2"`)
}

func TestZMayBeMissingInAllTrainingRows(t *testing.T) {
	t.Parallel()
	cfg, test := exact(), draw(2000, 2, linear).data()
	cfg.Variances, cfg.Epochs = modular.Variances{}, 50
	for _, columns := range [][]int{{z1}, {z1, z2}} {
		m := must(modular.Fit(t.Context(), draw(300, 1, linear).blank(1, columns...).data(), cfg))
		wantText(t, m.String(), "learned from the response alone")
		near(t, "from X", mse(m.PredictFromX(t.Context(), test)), 5.25, 0.6)
		if len(columns) == 2 {
			near(t, "with a Z that was never seen", mse(m.Predict(t.Context(), test)), mse(m.PredictFromX(t.Context(), test)), 0)
		}
	}
}

func TestARarelyMeasuredColumnIsNamed(t *testing.T) {
	t.Parallel()
	rows, cfg := draw(60, 1, linear), rough()
	for i := 5; i < 60; i++ {
		rows.x.Set(i, z1, math.NaN())
	}
	wantText(t, must(modular.Fit(t.Context(), rows.data(), cfg)).String(), `fewer than 20 training rows: "z1".`)
}

func TestDroppedRowsKeepZAligned(t *testing.T) {
	t.Parallel()
	rows, cfg := draw(60, 1, linear).blank(3, x3), rough()
	wantError(t, errorOf(modular.Fit(t.Context(), rows.data(), cfg)), `"x3"`, "DropMissing")
	rows.Weights, cfg.Missing = slices.Repeat([]float64{1}, 60), stonet.DropMissing
	rows.Weights[1] = 0
	var kept []int
	for i := 2; i < 60; i++ {
		if i%3 != 0 {
			kept = append(kept, i)
		}
	}
	whole := must(rows.data().Subset(kept))
	m, want := must(modular.Fit(t.Context(), rows.data(), cfg)), must(modular.Fit(t.Context(), whole, cfg))
	near(t, "MSE", mse(m.Predict(t.Context(), whole)), mse(want.Predict(t.Context(), whole)), 0)
	if im := must(m.Impute(t.Context(), rows.data(), modular.ImputeConfig{Draws: 2})).Mean(); !math.IsNaN(im.At(3, 0)) || math.IsNaN(im.At(4, 0)) {
		t.Error("the imputation is not NaN in just the dropped rows")
	}
}

func TestWeightsAreHonored(t *testing.T) {
	t.Parallel()
	rows := draw(600, 1, linear)
	rows.Weights = slices.Repeat([]float64{1, 1e-6}, 300)
	for i := 1; i < 600; i += 2 {
		rows.y.Set(i, 0, -rows.y.At(i, 0))
		rows.x.Set(i, z1, -rows.x.At(i, z1))
	}
	near(t, "MSE", mse(must(modular.Fit(t.Context(), rows.data(), exact())).Predict(t.Context(), draw(2000, 2, linear).data())), 2.75, 0.3)
}

func TestScreeningAndCategoriesInZ(t *testing.T) {
	t.Parallel()
	rows, cfg := draw(200, 1, linear), rough()
	for i := range 200 {
		level, _ := slices.BinarySearch([]float64{-1, 1}, rows.x.At(i, z1))
		rows.x.Set(i, z1, float64(level))
	}
	rows.Levels = map[string][]string{"z1": {"low", "middle", "high"}}
	cfg.Intermediate, cfg.Screen = []string{"x3", "z1", "z2"}, 2
	d := rows.blank(4, z1).data()
	m := must(modular.Fit(t.Context(), d, cfg))
	wantText(t, fmt.Sprint(m.Intermediate(), m.Summary().Table[1].Numbers, m), "[z1 z2] [150 200]", "Kept the 2 of 3")
	wantText(t, fmt.Sprint(must(m.Impute(t.Context(), d, modular.ImputeConfig{IgnoreResponse: true})).Names()), "[z1=low z1=middle z1=high z2]")
}

func TestOneSeedGivesOneModel(t *testing.T) {
	t.Parallel()
	d, cfg := draw(30, 1, linear).blank(5, z2).data(), brief()
	cfg.Activation, cfg.Missing, cfg.Workers = stonet.ReLU, stonet.ImputeMissing, 1
	m := must(modular.Fit(t.Context(), d, cfg))
	same := func(cfg modular.Config) bool {
		return mse(must(modular.Fit(t.Context(), d, cfg)).Predict(t.Context(), d)) == mse(m.Predict(t.Context(), d))
	}
	many, other := cfg, m.Config()
	many.Workers, other.Seed = 7, 1
	if !same(many) || !same(m.Config()) || same(other) {
		t.Errorf("the same with more workers: %v; from its own config: %v; with another seed: %v", same(many), same(m.Config()), same(other))
	}
}

func TestUnitsChangeNothingElse(t *testing.T) {
	t.Parallel()
	rows := draw(100, 1, linear)
	want := mse(must(modular.Fit(t.Context(), rows.data(), rough())).Predict(t.Context(), rows.data()))
	rows.x.Apply(func(_, j int, v float64) float64 { return (v + 5) * math.Pow(1000, float64(j-2)) }, rows.x)
	rows.y.Scale(1000, rows.y)
	near(t, "MSE", mse(must(modular.Fit(t.Context(), rows.data(), rough())).Predict(t.Context(), rows.data()))/1e6, want, 1e-3)
}

func TestTooLittleToTuneOrToKeep(t *testing.T) {
	t.Parallel()
	wantText(t, must(modular.Fit(t.Context(), draw(4, 1, linear).data(), brief())).String(), "nothing was tuned")
	rows := draw(40, 1, linear)
	rows.Groups = slices.Repeat([]string{"one"}, 40)
	wantText(t, must(modular.Fit(t.Context(), rows.data(), brief())).String(), "nothing was tuned")

	cfg := exact()
	cfg.First, cfg.Variances = modular.Module{Hidden: []int{3}, Penalty: stonet.Lasso(100)}, modular.Variances{Latent: 0.75, Measurement: 0.25, Response: 0.1}
	m := must(modular.Fit(t.Context(), rows.data(), cfg))
	wantText(t, m.String(), "erased every input")
	if fromX, both := mse(m.PredictFromX(t.Context(), rows.data())), mse(m.Predict(t.Context(), rows.data())); both > 0.7*fromX {
		t.Errorf("the first module's penalty reached the second: the MSE is %v from X and %v with Z", fromX, both)
	}
	cfg.First, cfg.Second = cfg.Second, cfg.First
	wantText(t, must(modular.Fit(t.Context(), rows.data(), cfg)).String(), "erased the second module")
}

func TestBadConfigs(t *testing.T) {
	t.Parallel()
	d := draw(30, 1, linear).data()
	for want, change := range map[string]func(*modular.Config){
		"Config.Intermediate":    func(c *modular.Config) { c.Intermediate = nil },
		`no predictor "z3"`:      func(c *modular.Config) { c.Intermediate = []string{"z3"} },
		"listed twice":           func(c *modular.Config) { c.Intermediate = []string{"z1", "z1"} },
		"is a response":          func(c *modular.Config) { c.Intermediate = []string{"y"} },
		"none for X":             func(c *modular.Config) { c.Intermediate = d.Predictors() },
		"Screen":                 func(c *modular.Config) { c.Screen = -1 },
		"in First, both Linear":  func(c *modular.Config) { c.First.Hidden = []int{2} },
		"in Second, the penalty": func(c *modular.Config) { c.Second.Penalty = stonet.Lasso(-1) },
		"Mixture":                func(c *modular.Config) { c.First.Penalty = stonet.Mixture(stonet.MixtureConfig{}) },
		"leave all at 0":         func(c *modular.Config) { c.Variances.Latent = 0 },
		"Activation":             func(c *modular.Config) { c.Activation = 99 },
		"Workers":                func(c *modular.Config) { c.Workers = -1 },
		"GB":                     func(c *modular.Config) { c.First = modular.Module{Hidden: []int{1e7, 1e7}} },
		"lower Rate":             func(c *modular.Config) { c.Rate = 1e30 },
	} {
		cfg := exact()
		change(&cfg)
		wantError(t, errorOf(modular.Fit(t.Context(), d, cfg)), "modular: ", want)
	}
	wantError(t, errorOf(modular.Fit(t.Context(), draw(30, 1, linear).classes(0).data(), exact())), "a class has no such variance")
	wantError(t, errorOf(modular.Fit(t.Context(), nil, exact())), "no rows")
}

func TestFitReportsProgressAndStops(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ctx = progress.With(ctx, func(u progress.Update) {
		if u.Done > 0 {
			cancel()
		}
	})
	cfg := brief()
	cfg.Epochs = 1e9
	if _, err := modular.Fit(ctx, draw(30, 1, linear).data(), cfg); !errors.Is(err, context.Canceled) {
		t.Errorf("a canceled fit gives %v", err)
	}
}

func TestZeroResultsAreSafe(t *testing.T) {
	t.Parallel()
	d := draw(3, 1, linear).data()
	for _, m := range []*modular.Model{nil, {}} {
		wantText(t, fmt.Sprint(m.String(), m.Config(), m.Importance(), m.Intermediate(), m.Trace()), "not fitted")
		wantError(t, errorOf(m.Predict(t.Context(), d)), "not fitted")
		wantError(t, errorOf(m.Impute(t.Context(), d, modular.ImputeConfig{})), "not fitted")
		wantError(t, m.Save("unused"), "not fitted")
	}
	for _, im := range []*modular.Imputation{nil, {}} {
		if im.Mean() != nil || im.SD() != nil || im.Names() != nil || im.Summary().Table != nil {
			t.Errorf("an empty imputation holds %v", im)
		}
	}
	for _, c := range []*modular.Comparison{nil, {}} {
		if c.Errors() != nil || c.Model() != nil || c.FittingPaths().Errors != nil || c.PredictionPaths().Errors != nil || c.Summary().Table != nil {
			t.Errorf("an empty comparison holds %v", c)
		}
	}
}
