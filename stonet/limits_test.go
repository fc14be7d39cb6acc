package stonet_test

import (
	"math"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
)

// vast is a matrix that takes no memory until it is copied.
type vast struct{ mat.Matrix }

func (vast) Dims() (rows, cols int) { return 1e9, 1000 }

func TestWhatWouldExhaustMemoryIsRefused(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(1e9))
	const rows, levels = 50_000, 20_000
	x, y, labels := mat.NewDense(rows, 1, nil), mat.NewDense(rows, 1, nil), make([]string, levels)
	for i := range rows {
		x.Set(i, 0, float64(i%levels))
		y.Set(i, 0, float64(i))
		labels[i%levels] = strconv.Itoa(i % levels)
	}
	d := must(stonet.NewData(x, y, stonet.DataConfig{Predictors: []string{"postcode"}, Levels: map[string][]string{"postcode": labels}}))
	wantError(t, errorOf(stonet.Fit(t.Context(), d, stonet.Config{})), `"postcode" has 20000 levels`, "4.0 GB", "Columns.Exclude")
	wantError(t, errorOf(d.Folds(stonet.FoldConfig{Count: rows})), "40.0 GB", "lower FoldConfig.Count")
	wide := stonet.Config{Hidden: []int{1}, Penalty: stonet.NoPenalty(), Epochs: 1, Rate: 1e-6}
	wantError(t, errorOf(stonet.Train(t.Context(), simulate(4, 31_000, 1, curved), wide)), "kept 31000 inputs", "raise the penalty")
	latents := stonet.Config{Trainer: stonet.IRO, Hidden: []int{5000}}
	long := simulate(20_000, 2, 1, curved)
	wantError(t, errorOf(stonet.Train(t.Context(), long, latents)), "20000 rows would need about 1.6 GB", "use SGHMC")
	kept := stonet.PathConfig{Hidden: []int{2000, 2000}, Folds: 4, Workers: 2}
	wantError(t, errorOf(stonet.FitPath(t.Context(), long, kept)), "would need about", "use smaller Hidden")
	wantError(t, errorOf(stonet.NewData(vast{}, nil, stonet.DataConfig{})), "8000.0 GB", "fewer rows")
	wantError(t, errorOf(simulate(2, 1000, 1, curved).Subset(make([]int, 200_000))), "a copy of 200000 rows", "1.6 GB")
}

func TestAGapIsPlacedAmongRowsOfWeightZeroToo(t *testing.T) {
	d := must(stonet.NewData(column(1, 2, 3, math.NaN()), column(1, 2, 4, 3), stonet.DataConfig{Weights: []float64{0, 1, 1, 1}}))
	wantError(t, errorOf(stonet.Train(t.Context(), d, ols)), `row 4, column "x1"`)
}

func TestConformalIntervalsOfAModelThatInterpolates(t *testing.T) {
	m := must(stonet.Train(t.Context(), simulate(4, 3, 1, curved), ols))
	fresh := simulate(2000, 3, 2, curved)
	wantError(t, errorOf(m.Intervals(t.Context(), fresh, stonet.IntervalConfig{})), "leave none of the 4 rows")
	cfg := stonet.IntervalConfig{Level: 0.8, Method: stonet.Conformal, HeldOut: simulate(2000, 3, 3, curved)}
	near(t, "coverage", coverage(t, m, fresh, cfg), 0.8, 0.045)
}

func TestEBICChoosesNoneOfFitsThatOutnumberTheRows(t *testing.T) {
	p := must(stonet.FitPath(t.Context(), simulate(12, 3, 1, curved), stonet.PathConfig{Lambda: []float64{0, 1e-6}, Epochs: 2}))
	if !math.IsInf(slices.Min(p.EBIC), 1) || !math.IsNaN(p.LambdaEBIC) {
		t.Errorf("EBIC %v chose λ = %v", p.EBIC, p.LambdaEBIC)
	}
}

func TestPruningSparesKeptInputs(t *testing.T) {
	cfg := stonet.Config{Penalty: stonet.Mixture(stonet.MixtureConfig{}), Hidden: []int{2}, Keep: []string{"x3"}, Epochs: 300}
	m := must(stonet.Train(t.Context(), simulate(400, 4, 1, curved), cfg))
	if !slices.Equal(m.Selected(), []string{"x1", "x2", "x3"}) {
		t.Errorf("selected %v", m.Selected())
	}
}

func TestResamplesResumeOnlyAtTheirOwnShare(t *testing.T) {
	d := simulate(40, 2, 1, curved)
	cfg := stonet.StabilityConfig{Resamples: 2, Fit: stonet.Config{Linear: true, Checkpoint: filepath.Join(t.TempDir(), "checkpoint")}}
	first := must(stonet.Stability(t.Context(), d, cfg))
	if again := must(stonet.Stability(t.Context(), d, cfg)); again.String() != first.String() {
		t.Errorf("resumed to\n%v\nwant\n%v", again, first)
	}
	cfg.Share = 0.8
	wantError(t, errorOf(stonet.Stability(t.Context(), d, cfg)), "other settings")
}

func TestDivergenceNamesTheSettingsInUse(t *testing.T) {
	cfg := stonet.Config{Literal: true, Hidden: []int{3}, Variances: []float64{1e-3, 1e-2}, StepSizes: []float64{0.01}, Rates: []float64{1e3, 1e3}, Epochs: 20}
	wantError(t, errorOf(stonet.Train(t.Context(), simulate(60, 2, 1, curved), cfg)), "diverged", "lower Rates or StepSizes")
}
