package stonet_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/internal/pyenv"
	"github.com/stonotes/stonotes/internal/testenv"
	"github.com/stonotes/stonotes/stonet"
)

type simulator func(datasets.SimulationConfig) (*datasets.Simulation, error)

// replicate fits samples 1 to seeds and scores each fit on 5,000 fresh rows.
func replicate(t *testing.T, simulate simulator, seeds int, cfg stonet.Config) (exact int, excess, covered float64) {
	for i := range seeds {
		cfg.Seed = uint64(i + 1)
		train := must(simulate(datasets.SimulationConfig{Seed: cfg.Seed}))
		test := must(simulate(datasets.SimulationConfig{Seed: cfg.Seed + 500, Rows: 5000}))
		m := must(stonet.Fit(t.Context(), train.Data, cfg))
		if slices.Equal(m.Selected(), train.TrueInputs) {
			exact++
		}
		excess += must(test.ExcessMSE(predict(t, m, test.Data))) / float64(seeds)
		covered += coverage(t, m, test.Data, stonet.IntervalConfig{}) / float64(seeds)
	}
	t.Logf("exact in %d of %d, excess MSE %.3f, coverage of 95%% intervals %.1f%%", exact, seeds, excess, 100*covered)
	return exact, excess, covered
}

func TestStudySelection(t *testing.T) {
	testenv.Study(t)
	for _, c := range []struct {
		name         string
		simulate     simulator
		cfg          stonet.Config
		seeds, exact int
		excess       float64
	}{
		{"defaults", datasets.SimulateNetwork, stonet.Config{}, 20, 18, 0.10},
		{"IRO", datasets.SimulateNetwork, stonet.Config{Trainer: stonet.IRO}, 10, 9, 0.12},
		{"cold IRO", datasets.SimulateNetwork, stonet.Config{Trainer: stonet.IRO, ColdStart: true}, 10, 7, 0.30},
		{"pure noise", datasets.SimulateNoise, stonet.Config{}, 20, 17, 0.02},
	} {
		t.Run(c.name, func(t *testing.T) {
			exact, excess, covered := replicate(t, c.simulate, c.seeds, c.cfg)
			if exact < c.exact || excess > c.excess || covered < 0.93 || covered > 0.96 {
				t.Errorf("want exact in at least %d, excess MSE at most %v and coverage of 93 to 96%%", c.exact, c.excess)
			}
		})
	}
}

func TestStudyRealTablesBesideScikitLearn(t *testing.T) {
	testenv.Study(t)
	t.Setenv("STONOTES_DATA", filepath.Dir(testenv.Data(t, "upstream")))
	python, err := pyenv.Spec{Name: "scikit-learn", Packages: []string{"scikit-learn"}}.Provide(t.Context(), t.Output())
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	for _, name := range []string{"abalone", "power_plant", "qsar_fish", "communities_crime", "bike"} {
		t.Run(name, func(t *testing.T) {
			d, files := must(must(datasets.Load(t.Context(), name)).Data()), []string{"testdata/mlp.py"}
			var ours, theirs, covered []float64
			for seed := uint64(1); seed <= 5; seed++ {
				train, test, err := d.Split(0.2, seed)
				if err != nil {
					t.Fatal(err)
				}
				m := must(stonet.Fit(t.Context(), train, stonet.Config{Seed: seed}))
				ours = append(ours, must(must(m.Predict(t.Context(), test)).RMSE()))
				covered = append(covered, coverage(t, m, test, stonet.IntervalConfig{Level: 0.9}))
				files = append(files, writeIndicators(t, train), writeIndicators(t, test))
			}
			peer := python.Command(t.Context(), files...)
			peer.Env, peer.Stderr = append(peer.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"), t.Output()
			for field := range strings.FieldsSeq(string(must(peer.Output()))) {
				theirs = append(theirs, must(strconv.ParseFloat(field, 64)))
			}
			ratio, share := stat.Mean(ours, nil)/stat.Mean(theirs, nil), stat.Mean(covered, nil)
			t.Logf("RMSE %.4g, MLP %.4g, ratio %.3f, coverage of 90%% intervals %.1f%%", stat.Mean(ours, nil), stat.Mean(theirs, nil), ratio, 100*share)
			if len(theirs) != len(ours) || ratio > 1.05 || share < 0.87 || share > 0.93 {
				t.Error("want a ratio of at most 1.05 and coverage of 87 to 93%")
			}
		})
	}
}

// writeIndicators writes d as mlp.py reads it, and returns the file's path.
func writeIndicators(t *testing.T, d *stonet.Data) string {
	var levels []int
	for _, name := range d.Predictors() {
		levels = append(levels, len(d.Levels(name)))
	}
	var file []byte
	x, y := d.X(), d.Y()
	for i := range d.Len() {
		for j, v := range x.RawRowView(i) {
			if levels[j] == 0 {
				file = fmt.Append(file, v, ",")
			}
			for level := range levels[j] {
				file = fmt.Append(file, map[bool]int{true: 1}[v == float64(level)], ",")
			}
		}
		file = fmt.Appendln(file, y.At(i, 0))
	}
	path := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
