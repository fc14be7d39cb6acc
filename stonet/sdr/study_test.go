package sdr_test

import (
	"context"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/testenv"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/sdr"
)

func published(t *testing.T, name string) *datasets.Dataset {
	t.Setenv("STONOTES_DATA", filepath.Dir(testenv.Data(t, "upstream")))
	return must(datasets.Load(t.Context(), name))
}

func TestValidatingExampleStudy(t *testing.T) {
	testenv.Study(t)
	samples := map[string]datasets.CosineConfig{
		"n = 100": {Rows: 100}, "n = 300": {Rows: 300}, "noise, n = 100": {Rows: 100, PureNoise: true}, "noise, n = 300": {Rows: 300, PureNoise: true},
	}
	study := must(stonet.Replicate(t.Context(), stonet.ReplicateConfig{Count: 10, Seed: 1}, func(ctx context.Context, seed uint64) (map[string]float64, error) {
		fresh, measures := must(datasets.SimulateCosine(datasets.CosineConfig{Rows: 500, Seed: seed + 500})), map[string]float64{}
		for name, cfg := range samples {
			cfg.Seed = seed
			m := must(sdr.Fit(ctx, must(datasets.SimulateCosine(cfg)).Data, sdr.Config{Dim: 1, Seed: seed}))
			measures[name] = must(sdr.DistanceCorrelation(ctx, features(ctx, m, fresh.Data), mat.NewVecDense(500, fresh.Mean)))
		}
		t.Log(seed, measures)
		return measures, nil
	}))
	t.Log(study)
	if !(study.Mean("n = 100") >= 0.45 && study.Mean("n = 300") >= 0.7 && max(study.Mean("noise, n = 100"), study.Mean("noise, n = 300")) <= 0.2) {
		t.Error("want a distance correlation of at least 0.45 at n = 100 and 0.70 at n = 300, and at most 0.20 for noise")
	}
}

func TestTable1Study(t *testing.T) {
	testenv.Study(t)
	all, excess := &sdr.Comparison{}, 0.0
	for _, c := range []struct {
		name      string
		train     float64
		dims      []int
		published []float64
	}{
		{"thyroid", 140, []int{1, 2}, []float64{0.0687, 0.0693}},
		{"breastcancer", 200, []int{2, 4}, []float64{0.2578, 0.2682}},
		{"flaresolar", 666, []int{2, 4}, []float64{0.3236, 0.3239}},
		{"heart", 170, []int{3, 6}, []float64{0.1625, 0.1625}},
		{"german", 700, []int{5, 10}, []float64{0.2368, 0.2356}},
		{"waveform", 400, []int{5, 10}, []float64{0.1091, 0.1079}},
	} {
		d := must(published(t, c.name).Data())
		// The splits of seeds 1 to 20 had a part in choosing the defaults.
		own := must(sdr.Compare(t.Context(), d, sdr.CompareConfig{Dims: c.dims, LinearJudge: true, Splits: 20, TestShare: 1 - c.train/float64(d.Len()), Seed: 21}))
		t.Logf("%s\n%v", c.name, own)
		all.Methods, all.Error = own.Methods, append(all.Error, own.Error...)
		for k, want := range c.published {
			excess += (own.Error[k][0] - want) / 12
		}
	}
	ranks := all.Ranks()
	t.Logf("StoNet's error less the published one: %+.4f; mean ranks of %v: %.2f", excess, all.Methods, ranks)
	if better := floats.Count(func(rank float64) bool { return rank < ranks[0] }, ranks); excess > 0.01 || better > 1 {
		t.Error("want an excess of at most 0.01, and the first or second mean rank")
	}
}

func TestTable2Study(t *testing.T) {
	testenv.Study(t)
	train, test, err := published(t, "mnist").OfficialSplit()
	if err != nil {
		t.Fatal(err)
	}
	train = must(train.Subset(data.Indices(20_000)))
	dims, errors := []int{10, 49, 98, 196, 392}, []float64{0.0825, 0.0520, 0.0503, 0.0484, 0.0456}
	run := func(t *testing.T, method sdr.Method, sameUnits bool) {
		c := must(sdr.Compare(t.Context(), train, sdr.CompareConfig{Methods: []sdr.Method{method}, Dims: dims, Test: test, Reduction: sdr.Config{SameUnits: sameUnits}, Seed: 1}))
		t.Log(c)
		for k, got := range slices.Concat(c.Error...) {
			if method == sdr.StoNet && got > errors[k] {
				t.Errorf("at q = %d the error is %.4f, above the published %.4f", dims[k], got, errors[k])
			}
		}
	}
	t.Run("defaults", func(t *testing.T) { run(t, sdr.StoNet, false) })
	for _, method := range []sdr.Method{sdr.StoNet, sdr.GSIR, sdr.GSAVE, sdr.Autoencoder, sdr.PCA} {
		t.Run(method.String(), func(t *testing.T) { run(t, method, true) })
	}
}
