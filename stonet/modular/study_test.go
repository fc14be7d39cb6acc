package modular_test

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/internal/testenv"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/baseline"
	"github.com/stonotes/stonotes/stonet/modular"
)

// inputsOf returns d without the columns of Z.
func inputsOf(d *stonet.Data, z []string) *stonet.Data {
	return must(d.Only(slices.DeleteFunc(d.Predictors(), func(name string) bool { return slices.Contains(z, name) })...))
}

func list(errors map[string]float64) string {
	var items []string
	for _, name := range slices.Sorted(maps.Keys(errors)) {
		items = append(items, fmt.Sprintf("%s %.2f", name, errors[name]))
	}
	return strings.Join(items, "; ")
}

// The modular model has to beat the better of two tuned networks from X, the
// better being judged on the test rows.
func TestSimulationStudy(t *testing.T) {
	testenv.Study(t)
	const seeds = 10
	wins, means := 0, map[string]float64{}
	for seed := uint64(1); seed <= seeds; seed++ {
		sample := must(datasets.SimulateModular(datasets.SimulationConfig{Seed: seed}))
		fresh := must(datasets.SimulateModular(datasets.SimulationConfig{Seed: seed + 100, Rows: 2000}))
		errors := must(modular.Compare(t.Context(), sample.Data, fresh.Data, modular.Config{Intermediate: sample.Intermediate, Seed: seed})).Errors()
		x := inputsOf(sample.Data, sample.Intermediate)
		errors["baseline.DNN from X"] = mse(must(baseline.DNN(t.Context(), x, baseline.DNNConfig{Seed: seed})).Predict(t.Context(), fresh.Data))
		errors["Lasso from X"] = mse(must(baseline.Lasso(t.Context(), x, baseline.LassoConfig{Seed: seed})).Predict(t.Context(), fresh.Data))
		for i, y := range fresh.Data.Y().RawMatrix().Data {
			errors["true mean given X"] += (y - fresh.Mean[i]) * (y - fresh.Mean[i]) / float64(len(fresh.Mean))
		}
		if errors["modular from X"] < min(errors["DNN from X"], errors["baseline.DNN from X"]) {
			wins++
		}
		for name, e := range errors {
			means[name] += e / seeds
		}
		t.Logf("seed %d: %s", seed, list(errors))
	}
	if t.Logf("%d wins of %d; mean test MSE: %s", wins, seeds, list(means)); wins < 8 {
		t.Error("want at least 8 wins")
	}
}

// Which method wins is only reported. The modular model must beat a constant.
func TestCellLinesStudy(t *testing.T) {
	testenv.Study(t)
	t.Setenv("STONOTES_DATA", filepath.Dir(testenv.Data(t, "prepared")))
	lines := must(datasets.Load(t.Context(), "ccle_expression"))
	folds := must(must(lines.Data()).Folds(stonet.FoldConfig{Seed: 1}))
	c := must(modular.CrossValidate(t.Context(), folds, modular.Config{Intermediate: lines.Intermediate, Screen: 96, Seed: 1}))
	t.Logf("\n%v\n%v\n%v", c, c.Model(), c.Model().Importance()[:3])
	if errors := c.Errors(); !(errors["modular from X and Z"] < errors["constant"]) {
		t.Error("the modular model is no better than a constant")
	}

	var fromX, fromBoth float64
	for _, fold := range folds {
		lasso := func(d *stonet.Data) float64 {
			return mse(must(baseline.Lasso(t.Context(), d, baseline.LassoConfig{Folds: 3, Seed: 1})).Predict(t.Context(), fold.Test)) / float64(len(folds))
		}
		fromX, fromBoth = fromX+lasso(inputsOf(fold.Train, lines.Intermediate)), fromBoth+lasso(fold.Train)
	}
	t.Logf("the linear Lasso: %.4f from X, %.4f from X and all genes", fromX, fromBoth)
}
