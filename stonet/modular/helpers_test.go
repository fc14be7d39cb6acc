package modular_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/modular"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errorOf[T any](_ T, err error) error { return err }

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.10g, want %.10g ± %.2g", what, got, want, tolerance)
	}
}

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

// table is a sample that a test can still change.
type table struct {
	x, y *mat.Dense
	stonet.DataConfig
}

// The columns of a table.
const x1, x2, x3, z1, z2 = 0, 1, 2, 3, 4

// draw samples u = (x1 + x2, x1 − x2) + e₁, z = u + e₃ and y = f(u) + e₂, with
// variances 1, 1 and ¼ in that order.
func draw(rows int, seed uint64, f func(u1, u2 float64) float64) table {
	normal := rand.New(rand.NewPCG(seed, 99)).NormFloat64
	t := table{mat.NewDense(rows, 5, nil), mat.NewDense(rows, 1, nil), stonet.DataConfig{Predictors: []string{"x1", "x2", "x3", "z1", "z2"}}}
	for i := range rows {
		a, b := normal(), normal()
		u1, u2 := a+b+normal(), a-b+normal()
		t.x.SetRow(i, []float64{a, b, normal(), u1 + normal(), u2 + normal()})
		t.y.Set(i, 0, f(u1, u2)+normal()/2)
	}
	return t
}

func linear(u1, u2 float64) float64 { return 2*u1 - u2 }

func (t table) data() *stonet.Data { return must(stonet.NewData(t.x, t.y, t.DataConfig)) }

// blank makes the cells of some columns missing in every so many rows.
func (t table) blank(every int, columns ...int) table {
	t.x = mat.DenseCopyOf(t.x)
	for i := 0; i < t.y.RawMatrix().Rows; i += every {
		for _, j := range columns {
			t.x.Set(i, j, math.NaN())
		}
	}
	return t
}

// classes cuts the response at the given values.
func (t table) classes(cuts ...float64) table {
	t.y, t.Response = mat.DenseCopyOf(t.y), stonet.ClassResponse
	t.y.Apply(func(_, _ int, y float64) float64 {
		class, _ := slices.BinarySearch(cuts, y)
		return float64(class)
	}, t.y)
	return t
}

// exact is the model that draw samples with the response linear: nothing is left
// to tune, and the variances are the true ones after standardizing.
func exact() modular.Config {
	free := modular.Module{Linear: true, Penalty: stonet.NoPenalty()}
	return modular.Config{Intermediate: []string{"z1", "z2"}, First: free, Second: free, Variances: modular.Variances{Latent: 0.25, Measurement: 0.25, Response: 0.25 / 15.25}}
}

// rough is exact in a run too short to be any good.
func rough() modular.Config {
	cfg := exact()
	cfg.Epochs = 3
	return cfg
}

// brief tunes everything, in runs too short to be any good.
func brief() modular.Config { return modular.Config{Intermediate: []string{"z1", "z2"}, Epochs: 3} }

func mse(p *stonet.Prediction, err error) float64 { return math.Pow(must(must(p, err).RMSE()), 2) }
