package stonet_test

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/internal/pyenv"
	"github.com/stonotes/stonotes/internal/testenv"
	"github.com/stonotes/stonotes/stonet"
)

// scikitLearn runs a script of testdata on files, and returns the numbers that it prints.
func scikitLearn(t *testing.T, script string, files []string) []float64 {
	python, err := pyenv.Spec{Name: "scikit-learn", Packages: []string{"scikit-learn"}}.Provide(t.Context(), t.Output())
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	return printedNumbers(t, python.Command(t.Context(), append([]string{filepath.Join("testdata", script)}, files...)...))
}

func printedNumbers(t *testing.T, peer *exec.Cmd) (numbers []float64) {
	peer.Env, peer.Stderr = append(peer.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"), t.Output()
	for field := range strings.FieldsSeq(string(must(peer.Output()))) {
		numbers = append(numbers, must(strconv.ParseFloat(field, 64)))
	}
	return numbers
}

func published(t *testing.T, name string) *stonet.Data {
	t.Setenv("STONOTES_DATA", filepath.Dir(testenv.Data(t, "upstream")))
	return must(must(datasets.Load(t.Context(), name)).Data())
}

func TestStudyRealTablesBesideScikitLearn(t *testing.T) {
	testenv.Study(t)
	for _, name := range []string{"abalone", "power_plant", "qsar_fish", "communities_crime", "bike"} {
		t.Run(name, func(t *testing.T) {
			d := published(t, name)
			var files []string
			var ours, covered []float64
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
			theirs := scikitLearn(t, "mlp.py", files)
			ratio, share := stat.Mean(ours, nil)/stat.Mean(theirs, nil), stat.Mean(covered, nil)
			t.Logf("RMSE %.4g, MLP %.4g, ratio %.3f, coverage of 90%% intervals %.1f%%", stat.Mean(ours, nil), stat.Mean(theirs, nil), ratio, 100*share)
			if len(theirs) != len(ours) || ratio > 1.05 || share < 0.87 || share > 0.93 {
				t.Error("want a ratio of at most 1.05 and coverage of 87 to 93%")
			}
		})
	}
}

// The training sizes are those of the benchmark of Rätsch, Onoda and Müller (2001).
func TestStudyClassesBesideScikitLearn(t *testing.T) {
	testenv.Study(t)
	for name, rows := range map[string]float64{"thyroid": 140, "breastcancer": 200, "flaresolar": 666, "heart": 170, "german": 700, "waveform": 400} {
		t.Run(name, func(t *testing.T) {
			const splits = 20
			d, ours := published(t, name), 0.0
			var files []string
			for seed := uint64(1); seed <= splits; seed++ {
				train, test, err := d.Split(1-rows/float64(d.Len()), seed)
				if err != nil {
					t.Fatal(err)
				}
				m := must(stonet.Fit(t.Context(), train, stonet.Config{Seed: seed}))
				ours += (1 - must(must(m.Predict(t.Context(), test)).Accuracy())) / splits
				files = append(files, writeIndicators(t, train), writeIndicators(t, test))
			}
			var peers [2]float64
			for k, wrong := range scikitLearn(t, "classify.py", files) {
				peers[k%2] += wrong / splits
			}
			t.Logf("error %.3f, logistic regression %.3f, MLP %.3f", ours, peers[0], peers[1])
			if ours > min(peers[0], peers[1])+0.015 {
				t.Error("want an error within 0.015 of the better peer's")
			}
		})
	}
}

func TestStudyLassoBesideGlmnet(t *testing.T) {
	testenv.Study(t)
	r, err := pyenv.Spec{Name: "glmnet", Packages: []string{"python", "r-glmnet"}, CondaOnly: true}.Provide(t.Context(), t.Output())
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	for name, d := range map[string]*stonet.Data{
		"diabetes": published(t, "diabetes"), "wisconsin": published(t, "wisconsin"), "more inputs than rows": simulate(60, 200, 1, curved),
	} {
		// Both sides give the coefficients of the standardized inputs and response.
		const tolerance = 1e-6
		unit, args := 1.0, []string{"testdata/glmnet.R", writeIndicators(t, d), "binomial"}
		if d.Levels(d.Responses()[0]) == nil {
			unit, args[2] = stat.PopStdDev(mat.Col(nil, 0, d.Y()), nil), "gaussian"
		}
		path := must(stonet.FitPath(t.Context(), d, stonet.PathConfig{Linear: true, Lambda: floats.LogSpan(make([]float64, 20), 0.005, 0.35)}))
		for _, lambda := range path.Lambda {
			args = append(args, fmt.Sprint(lambda))
		}
		peer := exec.CommandContext(t.Context(), r.Program("Rscript"), args...)
		peer.Env = append(os.Environ(), r.Path())
		ours := slices.Concat(path.Mean...)
		floats.Scale(1/unit, ours)
		gap := floats.Distance(ours, printedNumbers(t, peer), math.Inf(1))
		if t.Logf("%s: the coefficients differ by at most %.1e", name, gap); !(gap <= tolerance) {
			t.Errorf("want at most %g", tolerance)
		}
	}
}

// writeIndicators writes d as the peers' scripts read it, and returns the file's path.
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
