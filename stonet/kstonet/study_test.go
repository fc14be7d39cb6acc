package kstonet_test

import (
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/internal/testenv"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/baseline"
	"github.com/stonotes/stonotes/stonet/kstonet"
)

// cut returns the first rows of a simulation and the rest.
func cut(s *datasets.Simulation, rows int) (train, test *stonet.Data) {
	all := data.Indices(s.Data.Len())
	return must(s.Data.Subset(all[:rows])), must(s.Data.Subset(all[rows:]))
}

// settled returns the epoch from which a path stays within 5% of its end.
func settled(path []float64) int {
	epoch := len(path)
	for epoch > 1 && math.Abs(path[epoch-2]/path[len(path)-1]-1) <= 0.05 {
		epoch--
	}
	return epoch
}

func last(path []float64) float64 { return path[len(path)-1] }

func TestMeasurementErrorStudy(t *testing.T) {
	testenv.Study(t)
	const seeds = 10
	for name, cfg := range map[string]kstonet.Config{"default": {}, "published": must(kstonet.Preset("intervals"))} {
		t.Run(name, func(t *testing.T) {
			var errors, ridges, covered, widths, gaps []float64
			for seed := uint64(1); seed <= seeds; seed++ {
				train, test := cut(must(datasets.SimulateMeasurementError(datasets.SimulationConfig{Rows: 2500, Seed: seed})), 500)
				cfg.Monitor, cfg.Seed = test, seed
				m := must(kstonet.Fit(t.Context(), train, cfg))
				path, c := m.Trace().Validation, must(must(m.Intervals(t.Context(), test, stonet.IntervalConfig{})).Coverage())
				errors, covered, widths = append(errors, last(path)), append(covered, c.Share), append(widths, c.MeanWidth)
				gaps = append(gaps, math.Abs(path[4]/last(path)-1))
				if name == "default" {
					ridges = append(ridges, mse(t, must(baseline.KernelRidge(t.Context(), train, baseline.KernelRidgeConfig{})), test))
				}
				t.Logf("seed %d: MSE %.2f, coverage %.3f, settled from epoch %d", seed, last(path), c.Share, settled(path))
			}
			loss, share := stat.Mean(errors, nil), stat.Mean(covered, nil)
			t.Logf("MSE %.2f (sd %.2f), coverage %.3f (sd %.3f), width %.1f, epoch 5 at most %.1f%% from the end",
				loss, stat.StdDev(errors, nil), share, stat.StdDev(covered, nil), stat.Mean(widths, nil), 100*slices.Max(gaps))
			if loss > 10.5 || share < 0.92 || share > 0.96 {
				t.Error("want an MSE of at most 10.5 and coverage of 92 to 96%")
			}
			// The published step is at the edge of the sampler's stability, and some of its paths wander.
			if name == "published" {
				return
			}
			if t.Logf("kernel ridge: MSE %.2f", stat.Mean(ridges, nil)); slices.Max(gaps) > 0.05 {
				t.Error("want epoch 5 within 5% of the end for every seed")
			}
		})
	}
}

func TestFullRankStudy(t *testing.T) {
	testenv.Study(t)
	const seeds = 5
	means := map[string]float64{}
	for seed := uint64(1); seed <= seeds; seed++ {
		train, test := cut(must(datasets.SimulateFullRank(datasets.SimulationConfig{Seed: seed})), 1000)
		ridge := mse(t, must(baseline.KernelRidge(t.Context(), train, baseline.KernelRidgeConfig{})), test)
		dnn := must(baseline.DNN(t.Context(), train, baseline.DNNConfig{
			Hidden: []int{5, 5}, Penalty: stonet.NoPenalty(), Epochs: 200, Batch: 100, Rate: 0.002, Monitor: test, Seed: seed,
		})).Trace().Validation
		got := map[string]float64{"kernel ridge": ridge, "DNN at its best": slices.Min(dnn), "DNN at its end": last(dnn)}
		for name, cfg := range map[string]kstonet.Config{"default": {Epochs: 40}, "published": must(kstonet.Preset("full rank"))} {
			cfg.Monitor, cfg.Seed = test, seed
			m := must(kstonet.Fit(t.Context(), train, cfg))
			path := m.Trace().Validation
			got[name], got[name+" at epoch 5"], got[name+" over kernel ridge"] = last(path), path[4], last(path)/ridge
			got[name+" coverage"] = coverage(t, m, test, stonet.IntervalConfig{})
		}
		t.Logf("seed %d: %s", seed, listed(got))
		for name, v := range got {
			means[name] += v / seeds
		}
	}
	t.Logf("means: %s", listed(means))
	for _, name := range []string{"default", "published"} {
		if means[name+" over kernel ridge"] > 1.06 || means[name] > 1.01*means[name+" at epoch 5"] {
			t.Errorf("%s: want at most 1.06 times kernel ridge's MSE, and no rise by epoch 40", name)
		}
	}
	if means["DNN at its end"] < 1.1*means["DNN at its best"] {
		t.Error("want the DNN to overfit")
	}
}

// The settings were chosen by training on the first 5,000 training images and
// scoring on the last 10,000 of them. The run takes minutes and about 10 GB.
func TestMNISTStudy(t *testing.T) {
	testenv.Study(t)
	t.Setenv("STONOTES_DATA", filepath.Dir(testenv.Data(t, "upstream")))
	train, test, err := must(datasets.Load(t.Context(), "mnist")).OfficialSplit()
	if err != nil {
		t.Fatal(err)
	}
	ctx := progress.With(t.Context(), func(u progress.Update) {
		if u.Stage == "epochs" {
			t.Logf("epoch %d of %d", u.Done, u.Total)
		}
	})
	m := must(kstonet.Fit(ctx, train, kstonet.Config{
		Scaling: kstonet.RangeScaling, Gamma: 0.025, C: 10, Epsilon: 0.01, Penalty: stonet.Lasso(0.03), Friction: 0.25,
		Epochs: 6, MemoryGB: 8, Monitor: test, Seed: 1,
	}))
	t.Logf("%v\n%v", m, m.ErrorRates())
	if accuracy := 1 - last(m.ErrorRates().Validation); accuracy < 0.983 {
		t.Errorf("accuracy %.4f, want at least 0.983", accuracy)
	}
}

func listed(figures map[string]float64) (text string) {
	for _, name := range slices.Sorted(maps.Keys(figures)) {
		text += fmt.Sprintf("\n%-28s %.3f", name, figures[name])
	}
	return text
}
