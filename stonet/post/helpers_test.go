package post_test

import (
	"context"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/post"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func halves(d *stonet.Data, share float64, seed uint64) (first, second *stonet.Data) {
	first, second, err := d.Split(share, seed)
	return must(first, err), second
}

func errorOf[T any](_ T, err error) error { return err }

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.12g, want %.12g ± %g", what, got, want, tolerance)
	}
}

func says(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func measure(ctx context.Context, m *post.Model, d *stonet.Data) *post.Calibration {
	return must(post.Measure(must(m.Predict(ctx, d)), post.MeasureConfig{}))
}

// quick fits in a few milliseconds, where the quality of the fit is not the point.
var quick = post.Config{Epochs: 2, Hidden: 3}

var abc = []string{"a", "b", "c"}

// overconfident draws the classes a, b and c from softmax(z), with the features
// z₁, z₂ and h. Its logits are z times the given function of h.
func overconfident(rows int, seed uint64, factor func(h float64) float64) *stonet.Data {
	random := rand.New(rand.NewPCG(seed, 0))
	x, y := mat.NewDense(rows, 6, nil), mat.NewDense(rows, 1, nil)
	for i := range rows {
		z, h := []float64{2 * random.NormFloat64(), 2 * random.NormFloat64(), 0}, random.NormFloat64()
		x.SetRow(i, []float64{z[0], z[1], h, factor(h) * z[0], factor(h) * z[1], 0})
		for k := range z {
			z[k] -= math.Log(random.ExpFloat64()) // Gumbel noise makes the largest a draw from the softmax
		}
		y.Set(i, 0, float64(floats.MaxIdx(z)))
	}
	return must(stonet.NewData(x, y, stonet.DataConfig{
		Predictors: []string{"z1", "z2", "h", "logit_a", "logit_b", "logit_c"}, Levels: map[string][]string{"y": abc},
	}))
}

func twice(float64) float64 { return 2 }

// skewed has the mean 100 + 20·tanh(x1 − x2) and exponential noise of SD 5.
func skewed(rows, features int, seed uint64) *stonet.Data {
	random := rand.New(rand.NewPCG(seed, 0))
	x, y := mat.NewDense(rows, features, nil), mat.NewDense(rows, 1, nil)
	for i := range rows {
		for j := range features {
			x.Set(i, j, random.NormFloat64())
		}
		y.Set(i, 0, 100+20*math.Tanh(x.At(i, 0)-x.At(i, 1))+5*(random.ExpFloat64()-1))
	}
	return must(stonet.NewData(x, y, stonet.DataConfig{}))
}

// remade returns d after an edit of its cells or its description.
func remade(d *stonet.Data, edit func(x, y *mat.Dense, cfg *stonet.DataConfig)) *stonet.Data {
	x, y, cfg := d.X(), d.Y(), stonet.DataConfig{Predictors: d.Predictors(), Levels: map[string][]string{}}
	if levels := d.Levels("y"); levels != nil {
		cfg.Levels["y"] = levels
	}
	edit(x, y, &cfg)
	return must(stonet.NewData(x, y, cfg))
}

func rowsWhere(d *stonet.Data, keep func(x []float64, y float64) bool) *stonet.Data {
	x, y := d.X(), d.Y()
	var rows []int
	for i := range d.Len() {
		if keep(x.RawRowView(i), y.At(i, 0)) {
			rows = append(rows, i)
		}
	}
	return must(d.Subset(rows))
}

// classifiers fits a model of every kind for classes.
func classifiers(ctx context.Context, d *stonet.Data, missing stonet.Missing) []*post.Model {
	cfg := quick
	cfg.Missing = missing
	models := []*post.Model{must(post.Fit(ctx, d, cfg))}
	cfg.ScaleLogits, cfg.Penalty = true, stonet.Lasso(0.001)
	models = append(models, must(post.Fit(ctx, d, cfg)))
	for _, s := range []post.Scaling{post.TemperatureScaling, post.TemperatureForECE, post.MatrixScaling, post.NoScaling} {
		models = append(models, must(post.Baseline(ctx, d, post.BaselineConfig{Scaling: s, Missing: missing})))
	}
	return models
}
