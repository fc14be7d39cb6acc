package stonet_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stonotes/stonotes/stonet"
)

// awkward draws a small table that may have rare levels and classes, gaps,
// groups, weights and several responses.
func awkward(random *rand.Rand) *stonet.Data {
	n, kind := []int{2, 3, 7, 24, 64}[random.IntN(5)], random.IntN(4)
	cfg := stonet.DataConfig{Levels: map[string][]string{"x2": {"a", "b", "rare"}}}
	x, y := draw(n, 3, random.Uint64(), func(x []float64, noise func() float64) []float64 {
		x[1] = float64(random.IntN(2))
		y := x[0] + x[1] + noise()
		if random.IntN(10) == 0 {
			x[2] = math.NaN()
		}
		cfg.Groups, cfg.Weights = append(cfg.Groups, fmt.Sprint(random.IntN(6))), append(cfg.Weights, float64(1+random.IntN(3)*random.IntN(30)))
		return [][]float64{{y}, {y, noise()}, {0}, {float64(random.IntN(2))}}[kind]
	})
	x.Set(0, 1, 2)
	if kind >= 2 {
		cfg.Response = stonet.ClassResponse
		y.Set(0, 0, 2) // a class with one row
	}
	if random.IntN(2) == 0 {
		cfg.Groups = nil
	}
	if random.IntN(2) == 0 {
		cfg.Weights = nil
	}
	return must(stonet.NewData(x, y, cfg))
}

func anyConfig(random *rand.Rand) stonet.Config {
	sometimes := func() bool { return random.IntN(4) == 0 }
	cfg := stonet.Config{
		Activation: stonet.Activation(random.IntN(4)), Trainer: stonet.Trainer(random.IntN(3)), Missing: stonet.ImputeMissing,
		Linear: sometimes(), Sparse: sometimes(), Literal: sometimes(), Epochs: 1 + random.IntN(3), Seed: random.Uint64(),
		Penalty: []stonet.Penalty{{}, {}, stonet.NoPenalty(), stonet.Lasso(5)}[random.IntN(4)],
	}
	if !cfg.Linear {
		cfg.Hidden = [][]int{{1}, {3, 2}, {2, 2, 2}}[random.IntN(3)]
		if cfg.Trainer != stonet.IRO && sometimes() {
			cfg.Penalty = stonet.Mixture(stonet.MixtureConfig{})
		}
	}
	if sometimes() {
		cfg.Keep = []string{"x1"}
	}
	return cfg
}

func TestAnySettingsServeAwkwardTables(t *testing.T) {
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 1))
		d, cfg, fit := awkward(random), anyConfig(random), stonet.Train
		if cfg.Trainer != stonet.IRO && seed%2 == 0 { // with IRO, Epochs does not shorten Fit's other runs
			fit = stonet.Fit
		}
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			cfg.Checkpoint = filepath.Join(t.TempDir(), "checkpoint")
			m, err := fit(t.Context(), d, cfg)
			if err != nil {
				t.Fatalf("%+v: %v", cfg, err)
			}
			if again := must(fit(t.Context(), d, cfg)); again.String() != m.String() {
				t.Errorf("from its checkpoint the fit is\n%v\nwant\n%v", again, m)
			}
			path := filepath.Join(t.TempDir(), "model")
			if err := m.Save(path); err != nil {
				t.Fatal(err)
			}
			useFully(t, must(stonet.Load(path)), d)
		})
	}
}

func useFully(t *testing.T, m *stonet.Model, d *stonet.Data) {
	t.Helper()
	ctx := t.Context()
	p := must(m.Predict(ctx, d))
	results := []stonet.Result{m, p, m.Trace(), m.Structure(), must(m.Diagnose(ctx, d)), must(m.PartialDependence(ctx, d, "x1"))}
	if p.Classes() != nil {
		results = append(results, must(m.Sets(ctx, d, stonet.SetConfig{HeldOut: d})))
	} else {
		results = append(results, must(m.MeanIntervals(ctx, d, stonet.IntervalConfig{HeldOut: d})))
		for _, method := range []stonet.IntervalMethod{stonet.Eve, stonet.Conformal, stonet.SplitConformal} {
			results = append(results, must(m.Intervals(ctx, d, stonet.IntervalConfig{HeldOut: d, Method: method})))
		}
	}
	for _, r := range results {
		s := r.Summary()
		hasNaN := func(c stonet.Column) bool { return slices.ContainsFunc(c.Numbers, math.IsNaN) }
		if slices.ContainsFunc(s.Table, hasNaN) || strings.Contains(s.String(), "NaN") {
			t.Errorf("NaN in\n%v", s)
		}
	}
}
