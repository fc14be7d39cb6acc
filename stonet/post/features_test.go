package post_test

import (
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"codeberg.org/sbinet/npyio/npz"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/baseline"
	"github.com/stonotes/stonotes/stonet/post"
)

var smallNetwork = baseline.DNNConfig{Hidden: []int{5, 4}, Penalty: stonet.NoPenalty(), Epochs: 10}

func TestFeaturesAreWhatTheLastLayerReads(t *testing.T) {
	t.Parallel()
	network, rows := must(baseline.DNN(t.Context(), skewed(100, 3, 1), smallNetwork)), skewed(30, 3, 2)
	features := must(post.Features(t.Context(), network, rows))
	if !slices.Equal(features.Predictors(), []string{"h1", "h2", "h3", "h4"}) || !mat.Equal(features.Y(), rows.Y()) {
		t.Fatal(features)
	}
	var design, weights, fitted mat.Dense
	predicted := column(must(network.Predict(t.Context(), rows)).Values()...)
	design.Augment(features.X(), column(slices.Repeat([]float64{1}, 30)...))
	if err := weights.Solve(&design, predicted); err != nil {
		t.Fatal(err)
	}
	if fitted.Mul(&design, &weights); !mat.EqualApprox(&fitted, predicted, 1e-9) {
		t.Error("the predictions are not linear in the features")
	}
	refused(t, errorOf(post.Features(t.Context(), nil, rows)), "not fitted")
	refused(t, errorOf(post.Features(t.Context(), must(baseline.Ridge(t.Context(), rows, baseline.RidgeConfig{})), rows)), "no hidden layer")
}

// The calibration rows come from a file of their own, which knows fewer classes and in another order.
func TestLogitsAndClassesAreTheNetworks(t *testing.T) {
	t.Parallel()
	all := must(overconfident(200, 1, twice).Only("z1", "z2"))
	rows := remade(rowsWhere(must(overconfident(200, 2, twice).Only("z1", "z2")), func(_ []float64, y float64) bool { return y < 2 }),
		func(_, y *mat.Dense, cfg *stonet.DataConfig) {
			y.Apply(func(_, _ int, v float64) float64 { return 1 - v }, y)
			cfg.Levels["y"] = []string{"b", "a"}
		})
	for _, train := range []*stonet.Data{all, rowsWhere(all, func(_ []float64, y float64) bool { return y < 2 })} {
		network := must(baseline.DNN(t.Context(), train, smallNetwork))
		features, own := must(post.Features(t.Context(), network, rows)), must(network.Predict(t.Context(), rows))
		same := must(must(post.Baseline(t.Context(), features, post.BaselineConfig{Scaling: post.NoScaling})).Predict(t.Context(), features))
		if !mat.EqualApprox(same.Probabilities(), own.Probabilities(), 1e-12) || must(same.Accuracy()) != must(own.Accuracy()) {
			t.Error("the logits do not give the network's probabilities")
		}
		m := must(post.Fit(t.Context(), features, quick))
		if got := must(m.Predict(t.Context(), features)).Classes(); !slices.Equal(got, own.Classes()) {
			t.Errorf("the classes are %v, want %v", got, own.Classes())
		}
		if warned := strings.Contains(strings.Join(m.Summary().Warnings, ""), `class "c"`); warned != (train == all) {
			t.Errorf("with the classes %v, the warnings are %v", own.Classes(), m.Summary().Warnings)
		}
	}
}

func TestTheNetworksTrainingRowsAreRecognized(t *testing.T) {
	t.Parallel()
	continuous := skewed(400, 10, 1)
	rounded := remade(continuous, func(x, _ *mat.Dense, _ *stonet.DataConfig) {
		x.Apply(func(_, _ int, v float64) float64 { return math.Round(v) }, x)
	})
	for _, all := range []*stonet.Data{continuous, rounded} {
		train, other := halves(all, 0.5, 1)
		network := must(baseline.DNN(t.Context(), train, smallNetwork))
		for rows, want := range map[*stonet.Data]bool{train: true, other: false, all: all == continuous} {
			warnings := must(post.Fit(t.Context(), must(post.Features(t.Context(), network, rows)), quick)).Summary().Warnings
			if strings.Contains(strings.Join(warnings, ""), "own training rows") != want {
				t.Errorf("on %d rows the warnings are %v", rows.Len(), warnings)
			}
		}
	}
}

func TestArraysFromAnotherFramework(t *testing.T) {
	t.Parallel()
	d, path := overconfident(150, 1, twice), filepath.Join(t.TempDir(), "calibration.npz")
	var labels []int64
	for _, y := range mat.Col(nil, 0, d.Y()) {
		labels = append(labels, int64(y))
	}
	w := must(npz.Create(path))
	for _, err := range []error{
		w.Write("features.npy", mat.DenseCopyOf(d.X().Slice(0, 150, 0, 3))), w.Write("logits.npy", mat.DenseCopyOf(d.X().Slice(0, 150, 3, 6))),
		w.Write("label.npy", labels), w.Close(),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	read := must(must(datasets.Read(t.Context(), path, datasets.ReadConfig{})).Data(datasets.Columns{Response: "label"}))
	direct := classifiers(t.Context(), d, 0)
	for k, m := range classifiers(t.Context(), read, 0) {
		near(t, m.Summary().Title, measure(t.Context(), m, read).NLL, measure(t.Context(), direct[k], d).NLL, 1e-9)
	}
	says(t, must(post.Fit(t.Context(), must(read.Only("features1", "features2")), quick)).String(), "list it in Columns.Categorical")
}
