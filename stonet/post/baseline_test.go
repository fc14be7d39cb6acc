package post_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/post"
)

// byDefinition returns the NLL and the top-label ECE of overconfident's logits at a temperature.
func byDefinition(d *stonet.Data, temperature float64) (nll, ece float64) {
	x, y, n := d.X(), d.Y(), float64(d.Len())
	gaps := make([]float64, 16)
	for i := range d.Len() {
		l := floats.ScaleTo(make([]float64, 3), 1/temperature, x.RawRowView(i)[3:])
		nll += (floats.LogSumExp(l) - l[int(y.At(i, 0))]) / n
		confidence, right := math.Exp(floats.Max(l)-floats.LogSumExp(l)), 0.0
		if floats.MaxIdx(l) == int(y.At(i, 0)) {
			right = 1
		}
		gaps[int(math.Ceil(15*confidence))] += (right - confidence) / n
	}
	return nll, floats.Norm(gaps, 1)
}

func TestTemperatureScalingAgreesWithATernarySearch(t *testing.T) {
	t.Parallel()
	d := overconfident(500, 1, twice)
	low, high := 0.1, 10.0
	for high-low > 1e-7 {
		a, b := (2*low+high)/3, (low+2*high)/3
		atA, _ := byDefinition(d, a)
		if atB, _ := byDefinition(d, b); atA < atB {
			high = b
		} else {
			low = a
		}
	}
	m := must(post.Baseline(t.Context(), d, post.BaselineConfig{}))
	near(t, "the temperature", m.Temperature(), low, 1e-5)
	nll, ece := byDefinition(d, low)
	c := measure(t.Context(), m, d)
	near(t, "the NLL", c.NLL, nll, 1e-9)
	near(t, "the ECE", c.ECE, ece, 1e-6)

	tuned := measure(t.Context(), must(post.Baseline(t.Context(), d, post.BaselineConfig{Scaling: post.TemperatureForECE})), d)
	if tuned.ECE >= c.ECE || tuned.NLL <= c.NLL {
		t.Errorf("tuned for the ECE, the ECE is %v and the NLL %v; for the NLL, %v and %v", tuned.ECE, tuned.NLL, c.ECE, c.NLL)
	}
	for _, unit := range []float64{1e-4, 1e4} {
		other := overconfident(500, 1, func(float64) float64 { return 2 * unit })
		near(t, "the temperature in other units", must(post.Baseline(t.Context(), other, post.BaselineConfig{})).Temperature()/unit, low, 1e-5)
	}
}

func TestAWeightOfTwoIsARepeatedRow(t *testing.T) {
	t.Parallel()
	d := overconfident(60, 1, twice)
	rows, weights := []int{}, slices.Repeat([]float64{1}, 60)
	for i := range 90 {
		if rows = append(rows, i%60); i >= 60 {
			weights[i%60] = 2
		}
	}
	weighted := remade(d, func(_, _ *mat.Dense, cfg *stonet.DataConfig) { cfg.Weights = weights })
	for _, s := range []post.Scaling{post.TemperatureScaling, post.MatrixScaling} {
		nll := func(fitTo *stonet.Data) float64 {
			return measure(t.Context(), must(post.Baseline(t.Context(), fitTo, post.BaselineConfig{Scaling: s})), d).NLL
		}
		near(t, s.String(), nll(weighted), nll(must(d.Subset(rows))), 1e-5)
	}
}

// At the least NLL, the errors y − p sum to zero and are orthogonal to every logit.
func TestMatrixScalingReachesTheLeastNLL(t *testing.T) {
	t.Parallel()
	d := overconfident(400, 1, twice)
	m := must(post.Baseline(t.Context(), d, post.BaselineConfig{Scaling: post.MatrixScaling}))
	errors, x, y := must(m.Predict(t.Context(), d)).Probabilities(), d.X(), d.Y()
	for i := range d.Len() {
		errors.RawRowView(i)[int(y.At(i, 0))]--
		x.Set(i, 5, 1)
	}
	var gradient mat.Dense
	gradient.Mul(errors.T(), x.Slice(0, d.Len(), 3, 6))
	near(t, "the gradient", mat.Norm(&gradient, 2)/float64(d.Len()), 0, 1e-5)
}

func TestLogitsFindTheirClasses(t *testing.T) {
	t.Parallel()
	d := overconfident(120, 1, twice)
	want := measure(t.Context(), must(post.Baseline(t.Context(), d, post.BaselineConfig{})), d).NLL
	for name, c := range map[string]struct {
		logits, levels []string
		cfg            post.BaselineConfig
	}{
		"an array's columns, for classes from 0": {logits: []string{"logits1", "logits2", "logits3"}},
		"in the order of the levels":             {logits: []string{"logits1", "logits2", "logits3"}, levels: abc},
		"by name":                                {logits: []string{"Logit 2", "Logit 0", "Logit 1"}, levels: []string{"2", "0", "1"}},
		"by the config": {
			logits: []string{"u", "v", "w"}, levels: abc,
			cfg: post.BaselineConfig{Logits: []string{"w", "u", "v"}, Classes: []string{"c", "a", "b"}},
		},
	} {
		renamed := remade(d, func(_, _ *mat.Dense, cfg *stonet.DataConfig) {
			copy(cfg.Predictors[3:], c.logits)
			cfg.Levels["y"] = c.levels
		})
		near(t, name, measure(t.Context(), must(post.Baseline(t.Context(), renamed, c.cfg)), renamed).NLL, want, 1e-9)
	}
	wrong := post.BaselineConfig{Classes: []string{"b", "c", "a"}}
	says(t, must(post.Baseline(t.Context(), d, wrong)).String(), "about as a guess would")
}

func TestOneLogitIsTheLogOddsOfTwoClasses(t *testing.T) {
	t.Parallel()
	two := remade(rowsWhere(overconfident(300, 1, twice), func(_ []float64, y float64) bool { return y < 2 }), func(x, _ *mat.Dense, cfg *stonet.DataConfig) {
		for i := range x.RawMatrix().Rows {
			x.Set(i, 4, x.At(i, 4)-x.At(i, 3))
			x.Set(i, 3, 0)
		}
		cfg.Levels["y"] = abc[:2]
	})
	pair, lone := must(two.Only("z1", "z2", "logit_a", "logit_b")), must(two.Only("z1", "z2", "logit_b"))
	fromPair := classifiers(t.Context(), pair, 0)
	for k, m := range classifiers(t.Context(), lone, 0) {
		near(t, m.Summary().Title, measure(t.Context(), m, lone).NLL, measure(t.Context(), fromPair[k], pair).NLL, 1e-9)
	}
}
