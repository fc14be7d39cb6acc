package kstonet_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/kstonet"
)

// quick skips the cross-validation.
var quick = kstonet.Config{Gamma: 0.3, C: 1, Epochs: 3}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errorOf[T any](_ T, err error) error { return err }

// draw returns two standard normal inputs and the responses that f makes of them.
func draw(rows int, seed uint64, f func(a, b, noise float64) []float64) (x, y *mat.Dense) {
	random := rand.New(rand.NewPCG(seed, 99))
	var inputs, responses []float64
	for range rows {
		a, b := random.NormFloat64(), random.NormFloat64()
		inputs, responses = append(inputs, a, b), append(responses, f(a, b, random.NormFloat64())...)
	}
	return mat.NewDense(rows, 2, inputs), mat.NewDense(rows, len(responses)/rows, responses)
}

func simulate(rows int, seed uint64, f func(a, b, noise float64) []float64) *stonet.Data {
	x, y := draw(rows, seed, f)
	return must(stonet.NewData(x, y, stonet.DataConfig{}))
}

// wave has noise of variance 0.09 and a signal of variance 1.5, of which no line explains a tenth.
func wave(a, b, noise float64) []float64 {
	return []float64{math.Sin(2*a) + math.Abs(b)*1.66 + 0.3*noise}
}

func predict(t *testing.T, m kstonet.Predictor, d *stonet.Data) []float64 {
	t.Helper()
	return must(m.Predict(t.Context(), d)).Values()
}

func mse(t *testing.T, m kstonet.Predictor, d *stonet.Data) float64 {
	t.Helper()
	rmse := must(must(m.Predict(t.Context(), d)).RMSE())
	return rmse * rmse
}

func coverage(t *testing.T, m *kstonet.Model, d *stonet.Data, cfg stonet.IntervalConfig) float64 {
	t.Helper()
	return must(must(m.Intervals(t.Context(), d, cfg)).Coverage()).Share
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.8g, want %.8g ± %.2g", what, got, want, tolerance)
	}
}

func wantText(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is not in:\n%s", part, text)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil {
		t.Errorf("no error, want one that says %q", part)
		return
	}
	wantText(t, err.Error(), part)
}
