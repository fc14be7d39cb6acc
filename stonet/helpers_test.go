package stonet_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
)

// quick keeps a fit short where its quality is not what is tested.
var quick = stonet.Config{Epochs: 15, Batch: 32}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// draw returns standard normal inputs and the responses that f makes of each row.
func draw(n, p int, seed uint64, f func(x []float64, noise func() float64) []float64) (x, y *mat.Dense) {
	random := rand.New(rand.NewPCG(seed, 99))
	x = mat.NewDense(n, p, nil)
	x.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, x)
	var values []float64
	for i := range n {
		values = append(values, f(x.RawRowView(i), random.NormFloat64)...)
	}
	return x, mat.NewDense(n, len(values)/n, values)
}

// curved depends on x1 and x2, with noise of variance 0.25.
func curved(x []float64, noise func() float64) []float64 {
	return []float64{2*math.Tanh(2*x[0]) - x[1] + 0.5*noise()}
}

func simulate(n, p int, seed uint64, f func([]float64, func() float64) []float64) *stonet.Data {
	x, y := draw(n, p, seed, f)
	return must(stonet.NewData(x, y, stonet.DataConfig{}))
}

func column(values ...float64) *mat.Dense { return mat.NewDense(len(values), 1, values) }

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Errorf("no error, want one that says %q", parts)
		return
	}
	wantText(t, err.Error(), parts...)
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.8g, want %.8g ± %.2g", what, got, want, tolerance)
	}
}

func predict(t *testing.T, m *stonet.Model, d *stonet.Data) []float64 {
	t.Helper()
	return must(m.Predict(t.Context(), d)).Values()
}

func coverage(t *testing.T, m *stonet.Model, d *stonet.Data, cfg stonet.IntervalConfig) float64 {
	t.Helper()
	return must(must(m.Intervals(t.Context(), d, cfg)).Coverage()).Share
}
