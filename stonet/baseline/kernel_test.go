package baseline_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/baseline"
	"github.com/stonotes/stonotes/stonet/kstonet"
)

// bump draws y = 3·exp(−x²) with noise of variance 0.04.
func bump(rows int, seed uint64, cfg stonet.DataConfig) *stonet.Data {
	random := rand.New(rand.NewPCG(seed, 7))
	x, y := mat.NewDense(rows, 1, nil), mat.NewDense(rows, 1, nil)
	for i := range rows {
		at := random.NormFloat64()
		x.Set(i, 0, at)
		if y.Set(i, 0, 3*math.Exp(-at*at)+0.2*random.NormFloat64()); cfg.Response == stonet.ClassResponse {
			y.Set(i, 0, math.Floor(math.Abs(y.At(i, 0))/1.5))
		}
	}
	return must(stonet.NewData(x, y, cfg))
}

func TestKernelRidgeSolvesItsEquations(t *testing.T) {
	t.Parallel()
	const rows, gamma, ridge = 20, 0.7, 0.3
	weights := slices.Repeat([]float64{0.5, 1.5}, rows/2)
	d := bump(rows, 1, stonet.DataConfig{Weights: weights})
	x, y := d.X(), d.Y()
	system, right := mat.NewDense(rows+1, rows+1, nil), mat.NewVecDense(rows+1, append(mat.Col(nil, 0, y), 0))
	for i := range rows {
		for j := range rows {
			system.Set(i, j, math.Exp(-gamma*(x.At(i, 0)-x.At(j, 0))*(x.At(i, 0)-x.At(j, 0))))
		}
		system.Set(i, i, 1+ridge/weights[i])
		system.Set(i, rows, 1)
		system.Set(rows, i, 1)
	}
	if err := right.SolveVec(system, right); err != nil {
		t.Fatal(err)
	}
	m := must(baseline.KernelRidge(t.Context(), d, baseline.KernelRidgeConfig{Gamma: gamma, Ridge: ridge, Scaling: kstonet.NoScaling}))
	for i, got := range must(m.Predict(t.Context(), d)).Values() {
		if want := y.At(i, 0) - ridge/weights[i]*right.AtVec(i); math.Abs(got-want) > 1e-4 {
			t.Errorf("row %d is fitted as %v, want %v", i, got, want)
		}
	}
}

func TestKernelRidgeIntervalsRestOnTheLeftOutError(t *testing.T) {
	t.Parallel()
	const rows, student = 21, 2.085963
	cfg := baseline.KernelRidgeConfig{Gamma: 1, Ridge: 0.1, Scaling: kstonet.NoScaling}
	for size, groups := range map[int][]string{1: nil, 7: slices.Sorted(slices.Values(slices.Repeat([]string{"a", "b", "c"}, 7)))} {
		d := bump(rows, 1, stonet.DataConfig{Groups: groups})
		var misses []float64
		for from := 0; from < rows; from += size {
			m := must(baseline.KernelRidge(t.Context(), must(d.Subset(slices.Delete(data.Indices(rows), from, from+size))), cfg))
			for i, v := range must(m.Predict(t.Context(), d)).Values()[from : from+size] {
				misses = append(misses, v-d.Y().At(from+i, 0))
			}
		}
		iv := must(must(baseline.KernelRidge(t.Context(), d, cfg)).Intervals(t.Context(), d, stonet.IntervalConfig{}))
		if got, want := (iv.Upper[0]-iv.Center[0])/student, floats.Norm(misses, 2)/math.Sqrt(rows); math.Abs(got-want) > 1e-4 {
			t.Errorf("groups of %d: the standard deviation is %v, and refitting gives %v", size, got, want)
		}
	}
}

func TestKernelNetworkWarnsOfIntervalsFromTheTrainingError(t *testing.T) {
	t.Parallel()
	d := bump(20, 1, stonet.DataConfig{})
	m := must(baseline.KernelNetwork(t.Context(), d, baseline.KernelNetworkConfig{Epochs: 5, Penalty: stonet.NoPenalty()}))
	if text := must(m.Intervals(t.Context(), d, stonet.IntervalConfig{})).String(); !strings.Contains(text, "training error alone") {
		t.Errorf("no warning in:\n%s", text)
	}
}

func TestKernelBaselinesLearnAndLoad(t *testing.T) {
	t.Parallel()
	for _, kind := range []stonet.DataConfig{{}, {Response: stonet.ClassResponse}} {
		train, test := bump(100, 1, kind), bump(500, 2, kind)
		network := must(baseline.KernelNetwork(t.Context(), train, baseline.KernelNetworkConfig{Epochs: 200, Penalty: stonet.NoPenalty(), Monitor: test}))
		for _, m := range []*kstonet.Model{must(baseline.KernelRidge(t.Context(), train, baseline.KernelRidgeConfig{})), network} {
			path := filepath.Join(t.TempDir(), "model")
			if err := m.Save(path); err != nil {
				t.Fatal(err)
			}
			score := must(kstonet.Compare(t.Context(), test, must(kstonet.Load(path)))).Table[1]
			if v := score.Numbers[0]; score.Name == "test MSE" && v > 0.08 || score.Name != "test MSE" && v < 0.82 {
				t.Errorf("%s has a %s of %v", m.Summary().Title, score.Name, v)
			}
			// The trace comes from the DNN, before its first layer is folded into the kernel.
			if traced := m.Trace().Validation; traced != nil && score.Name == "test MSE" && math.Abs(traced[len(traced)-1]-score.Numbers[0]) > 1e-4 {
				t.Errorf("the trace ends at %v, and the model has %v", traced[len(traced)-1], score.Numbers[0])
			}
		}
	}
}

func TestKernelRidgeRefusesASingleGroup(t *testing.T) {
	d := bump(3, 1, stonet.DataConfig{Groups: []string{"a", "a", "a"}})
	if _, err := baseline.KernelRidge(t.Context(), d, baseline.KernelRidgeConfig{}); err == nil || !strings.Contains(err.Error(), "one group") {
		t.Errorf("the error is %v", err)
	}
}
