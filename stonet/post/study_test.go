package post_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/internal/pyenv"
	"github.com/stonotes/stonotes/internal/testenv"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/baseline"
	"github.com/stonotes/stonotes/stonet/post"
)

func published(t *testing.T, name string) *datasets.Dataset {
	t.Setenv("STONOTES_DATA", filepath.Dir(testenv.Data(t, "prepared")))
	return must(datasets.Load(t.Context(), name))
}

// tenSplits logs each replicate as it ends, and then every measure's mean and SD.
func tenSplits(t *testing.T, run func(ctx context.Context, seed uint64) map[string]float64) *stonet.Study {
	study := must(stonet.Replicate(t.Context(), stonet.ReplicateConfig{Count: 10, Seed: 1}, func(ctx context.Context, seed uint64) (map[string]float64, error) {
		measures := run(ctx, seed)
		t.Logf("split %d: %v", seed, measures)
		return measures, nil
	}))
	for _, name := range study.Names {
		t.Logf("%s: %.5g (%.2g)", name, study.Mean(name), study.SD(name))
	}
	return study
}

func TestTable6Study(t *testing.T) {
	testenv.Study(t)
	for _, set := range []struct {
		name   string
		length float64 // published
	}{
		{"liver", 9.4931}, {"qsar_fish", 3.1315}, {"communities_crime", 0.4657}, {"star", 840.7099}, {"abalone", 7.4187},
		{"parkinsons", 32.1171}, {"power_plant", 13.2852}, {"bike", 173.5158}, {"protein", 13.1319},
	} {
		t.Run(set.name, func(t *testing.T) {
			d := must(published(t, set.name).Data())
			study := tenSplits(t, func(ctx context.Context, seed uint64) map[string]float64 { return fourIntervals(ctx, d, seed) })
			for _, rival := range []string{"conformal", "early", "ridge"} {
				t.Log(must(study.TTest("post length", rival+" length")))
			}
			coverage, ratio := study.Mean("post coverage"), study.Mean("post length")/set.length
			t.Logf("coverage %.1f%%, at %.3f times the published length", 100*coverage, ratio)
			if !(coverage >= 0.87 && coverage <= 0.93 && ratio <= 1.08) {
				t.Error("want 87 to 93%, at no more than 1.08 times")
			}
		})
	}
}

// fourIntervals trains on 40% of the rows, calibrates on 40% and tests on the rest.
func fourIntervals(ctx context.Context, d *stonet.Data, seed uint64) map[string]float64 {
	rest, test := halves(d, 0.2, seed)
	train, held := halves(rest, 0.5, seed)
	cfg := baseline.DNNConfig{Hidden: []int{64, 32}, Penalty: stonet.NoPenalty(), Epochs: 200, Batch: 64, Rate: 0.005, Seed: seed}
	network := must(baseline.DNN(ctx, train, cfg))
	cfg.EarlyStop = true
	early := must(baseline.DNN(ctx, train, cfg))
	features, testFeatures := must(post.Features(ctx, network, held)), must(post.Features(ctx, network, test))

	own, conformal := stonet.IntervalConfig{Level: 0.9}, stonet.IntervalConfig{Level: 0.9, Method: stonet.SplitConformal, HeldOut: held}
	measures := map[string]float64{}
	for name, iv := range map[string]*stonet.Intervals{
		"post":      must(must(post.Fit(ctx, features, post.Config{Seed: seed})).Intervals(ctx, testFeatures, own)),
		"ridge":     must(must(baseline.Ridge(ctx, features, baseline.RidgeConfig{})).Intervals(ctx, testFeatures, own)),
		"conformal": must(network.Intervals(ctx, test, conformal)),
		"early":     must(early.Intervals(ctx, test, conformal)),
	} {
		c := must(iv.Coverage())
		measures[name+" coverage"], measures[name+" length"] = c.Share, c.MeanWidth
	}
	return measures
}

func TestCIFAR100Study(t *testing.T) {
	testenv.Study(t)
	table := must(published(t, "cifar100_features").Table.WithResult(published(t, "cifar100_logits").Table))
	d := must(table.Data(datasets.Columns{Response: "label", Exclude: []string{"label_2"}, Categorical: []string{"label"}}))
	study := tenSplits(t, func(ctx context.Context, seed uint64) map[string]float64 {
		held, test := halves(d, 0.5, seed)
		models := map[string]*post.Model{
			"features": must(post.Fit(ctx, held, post.Config{Seed: seed})),
			"scaled":   must(post.Fit(ctx, held, post.Config{ScaleLogits: true, Seed: seed})),
		}
		for k, name := range []string{"temperature", "tuned", "matrix", "none"} {
			models[name] = must(post.Baseline(ctx, held, post.BaselineConfig{Scaling: post.Scaling(k)}))
		}
		measures := map[string]float64{}
		for name, m := range models {
			c := measure(ctx, m, test)
			measures[name+" accuracy"], measures[name+" NLL"], measures[name+" Brier"], measures[name+" ECE"] = c.Accuracy, c.NLL, c.Brier, c.ECE
		}
		measures["chance ECE"] = measure(ctx, models["scaled"], test).ChanceECE
		return measures
	})
	for _, pair := range [][2]string{{"scaled", "temperature"}, {"scaled", "tuned"}, {"features", "temperature"}} {
		t.Log(must(study.TTest(pair[0]+" ECE", pair[1]+" ECE")))
	}
	mean := study.Mean
	if !(mean("scaled ECE") <= 0.8*mean("temperature ECE") && mean("scaled ECE") < mean("tuned ECE") && mean("scaled NLL") <= mean("temperature NLL")) {
		t.Error("with logits, want at most 0.80 of temperature scaling's ECE, less than the tuned temperature's, and no worse an NLL")
	}
	if !(mean("features accuracy") >= 0.69 && mean("features ECE") <= 0.035) {
		t.Error("from features, want an accuracy of at least 69% and an ECE of at most 0.035")
	}
}

func TestTemperatureBesideSciPyStudy(t *testing.T) {
	testenv.Study(t)
	held, test := halves(must(published(t, "cifar100_logits").Data()), 0.5, 1)
	python, err := pyenv.Spec{Name: "scikit-learn", Packages: []string{"scikit-learn"}}.Provide(t.Context(), t.Output())
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	write := func(d *stonet.Data) string {
		var cells mat.Dense
		cells.Augment(d.X(), d.Y())
		var text []byte
		for i := range d.Len() {
			for _, v := range cells.RawRowView(i) {
				text = fmt.Append(text, v, ",")
			}
			text[len(text)-1] = '\n'
		}
		path := filepath.Join(t.TempDir(), "logits.csv")
		return must(path, os.WriteFile(path, text, 0o600))
	}
	peer := python.Command(t.Context(), filepath.Join("testdata", "calibration.py"), write(held), write(test))
	peer.Stderr = t.Output()
	var theirs [5]float64
	must(fmt.Sscan(string(must(peer.Output())), &theirs[0], &theirs[1], &theirs[2], &theirs[3], &theirs[4]))

	m := must(post.Baseline(t.Context(), held, post.BaselineConfig{}))
	c := measure(t.Context(), m, test)
	for k, ours := range []float64{m.Temperature(), c.Accuracy, c.NLL, c.Brier, c.ECE} {
		name := []string{"temperature", "accuracy", "NLL", "Brier score", "ECE"}[k]
		t.Logf("%s: %.9f, against %.9f", name, ours, theirs[k])
		near(t, name, ours, theirs[k], 1e-6)
	}
}
