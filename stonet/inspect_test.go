package stonet_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/stonet"
)

func TestStructureAndDependenceOfAKnownFunction(t *testing.T) {
	d := simulate(600, 4, 1, curved)
	m := must(stonet.Fit(t.Context(), d, stonet.Config{Sparse: true}))
	s := m.Structure()
	if !slices.Equal(s.Nodes[0], []string{"x1", "x2"}) || len(s.Nodes) != 4 || s.Nodes[3][0] != "y" {
		t.Fatalf("nodes %v", s.Nodes)
	}
	for layer, nodes := range s.Nodes {
		for node, name := range nodes {
			feeds := slices.ContainsFunc(s.Connections, func(c stonet.Connection) bool { return c.Layer == layer && c.From == node })
			fed := slices.ContainsFunc(s.Connections, func(c stonet.Connection) bool { return c.Layer == layer-1 && c.To == node })
			if feeds != (layer < 3) || fed != (layer > 0) {
				t.Errorf("%s is loose in\n%v", name, s)
			}
		}
	}

	dep := must(m.PartialDependence(t.Context(), d, "x1"))
	for g, x := range dep.Grid {
		near(t, "dependence", dep.Mean[0][g], 2*math.Tanh(2*x)-stat.Mean(mat.Col(nil, 1, d.X()), nil), 0.25)
	}
	if unused := must(m.PartialDependence(t.Context(), d, "x4")).Mean[0]; len(unused) != 41 || slices.Min(unused) != slices.Max(unused) {
		t.Errorf("an unused input has the curve %v", unused)
	}
	wantError(t, errorOf(m.PartialDependence(t.Context(), d, "x11")), `did you mean "x1"`)

	sites := must(must(stonet.Train(t.Context(), trial(), ols)).PartialDependence(t.Context(), trial(), "site"))
	near(t, "site "+sites.Levels[2], sites.Mean[0][2]-sites.Mean[0][0], 3, 0.15)
}

func TestDiagnosis(t *testing.T) {
	d := simulate(400, 3, 1, curved)
	diagnose := func(cfg stonet.Config) *stonet.Diagnosis {
		return must(must(stonet.Train(t.Context(), d, cfg)).Diagnose(t.Context(), d))
	}
	good := diagnose(stonet.Config{})
	wantText(t, good.String(), "yes", "had settled", "reaches equilibrium in its 5 sweeps")
	// Where the model fits, the imputed noise is distributed as its prior.
	near(t, good.Chains[0].Name, stat.Mean(good.Chains[0].Values, nil), 1, 0.05)

	wantText(t, diagnose(stonet.Config{Epochs: 4}).String(), "still falling", "Raise Epochs")
	wantText(t, diagnose(stonet.Config{Literal: true, Epochs: 50}).String(), "short of equilibrium")
	if linear := diagnose(ols); !linear.Converged || linear.Chains != nil {
		t.Errorf("a linear model:\n%v", linear)
	}

	given := diagnose(stonet.Config{Hidden: []int{3, 2}, Penalty: stonet.NoPenalty(), Epochs: 5, Variances: []float64{1e-4, 1e-3, 0.5}})
	near(t, "layer 1", given.Assumption[0], 2*1*(2*2)*3*1e-4, 1e-12)
	near(t, "layer 2", given.Assumption[1], 2*1*2*1e-3, 1e-12)
}

// The settings that the authors give for a network of three hidden layers.
func TestTheAuthorsRawSettingsTrain(t *testing.T) {
	cfg := stonet.Config{
		Hidden: []int{6, 4, 3}, Literal: true, Penalty: stonet.NoPenalty(), Epochs: 600, Batch: 50,
		Variances: []float64{1e-3, 1e-5, 1e-7, 1e-9}, StepSizes: []float64{3e-3, 3e-4, 1e-6}, Rates: []float64{3e-4, 3e-6, 3e-8, 1e-12},
	}
	d := simulate(500, 3, 1, curved)
	m := must(stonet.Train(t.Context(), d, cfg))
	if rmse := must(must(m.Predict(t.Context(), simulate(1000, 3, 2, curved))).RMSE()); rmse > 0.9 {
		t.Errorf("RMSE = %.3f, where a constant has 1.9", rmse)
	}
	wantText(t, must(m.Diagnose(t.Context(), d)).String(), "Assumption 1(v), that", "does not hold")

	cfg.Hidden = nil
	wantError(t, errorOf(stonet.Train(t.Context(), d, cfg)), "Variances", "give 3 positive numbers")
	wantError(t, errorOf(stonet.Train(t.Context(), d, stonet.Config{StepSizes: []float64{1, 1}})), "set Literal and Variances")
}
