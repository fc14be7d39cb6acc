package post_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/post"
)

// The noise is exponential with SD 5, for which the shortest symmetric 80% interval is 9.2 long, and the normal one 12.8.
func TestIntervalsCoverSkewedNoise(t *testing.T) {
	t.Parallel()
	m := must(post.Fit(t.Context(), skewed(800, 4, 1), post.Config{Epochs: 15}))
	c := must(must(m.Intervals(t.Context(), skewed(3000, 4, 2), stonet.IntervalConfig{Level: 0.8})).Coverage())
	near(t, "the coverage", c.Share, 0.8, 0.045)
	near(t, "the length", c.MeanWidth, 10, 1.2)
	if w := m.Summary().Warnings; len(w) > 0 {
		t.Errorf("warned: %v", w)
	}
}

func TestIntervalsHoldWithMoreFeaturesThanRows(t *testing.T) {
	t.Parallel()
	m := must(post.Fit(t.Context(), skewed(100, 120, 1), post.Config{Epochs: 60}))
	near(t, "the coverage", must(must(m.Intervals(t.Context(), skewed(500, 120, 2), stonet.IntervalConfig{Level: 0.9})).Coverage()).Share, 0.9, 0.08)
}

func TestFeaturesAloneGiveNearlyTheTrueProbabilities(t *testing.T) {
	t.Parallel()
	exact := overconfident(3000, 2, func(float64) float64 { return 1 })
	truth := measure(t.Context(), must(post.Baseline(t.Context(), exact, post.BaselineConfig{Scaling: post.NoScaling})), exact)
	m := must(post.Fit(t.Context(), overconfident(1000, 1, twice), post.Config{Epochs: 8}))
	near(t, "the NLL", measure(t.Context(), m, exact).NLL, truth.NLL, 0.02)
	says(t, m.String(), "adaptive SGHMC", "The logits were left out")
}

func TestScalingLogitsLearnsEachRowsTemperature(t *testing.T) {
	t.Parallel()
	uneven := func(h float64) float64 { return 2 * math.Exp(math.Tanh(2*h)) }
	fitTo, test := overconfident(1200, 1, uneven), overconfident(3000, 2, uneven)
	m, one := must(post.Fit(t.Context(), fitTo, post.Config{ScaleLogits: true, Epochs: 10})), must(post.Baseline(t.Context(), fitTo, post.BaselineConfig{}))
	if !slices.Equal(must(m.Predict(t.Context(), test)).Labels(), must(one.Predict(t.Context(), test)).Labels()) {
		t.Error("the labels changed")
	}
	truth, _ := byDefinition(overconfident(3000, 2, twice), 2)
	if left := (measure(t.Context(), m, test).NLL - truth) / (measure(t.Context(), one, test).NLL - truth); !(left < 0.4) {
		t.Errorf("%.2f of temperature scaling's excess NLL is left", left)
	}
	says(t, m.String(), "an extension of the published method")
}

func TestAClassAbsentFromTheRowsKeepsItsColumn(t *testing.T) {
	t.Parallel()
	all := overconfident(200, 1, twice)
	for _, m := range classifiers(t.Context(), rowsWhere(all, func(_ []float64, y float64) bool { return y != 2 }), 0) {
		p := must(m.Predict(t.Context(), all))
		if row := p.Probabilities().RawRowView(0); !slices.Equal(p.Classes(), abc) || len(row) != 3 || math.Abs(floats.Sum(row)-1) > 1e-12 {
			t.Errorf("%s gives %v for %v", m.Summary().Title, row, p.Classes())
		}
		says(t, m.String(), `no case of the class "c"`)
	}
}

func TestRowsWithoutMistakesAreSuspectAndHarmless(t *testing.T) {
	t.Parallel()
	all := overconfident(300, 1, twice)
	easy := rowsWhere(all, func(x []float64, y float64) bool { return floats.MaxIdx(x[3:]) == int(y) })
	m := must(post.Baseline(t.Context(), easy, post.BaselineConfig{}))
	says(t, m.String(), "look like the network's own training rows")
	if nll := measure(t.Context(), m, all).NLL; math.IsInf(nll, 0) {
		t.Errorf("the temperature %v rules classes out", m.Temperature())
	}
}

func TestTheResultDependsOnTheSeedAlone(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		d     *stonet.Data
		scale bool
	}{{skewed(150, 3, 1), false}, {overconfident(150, 1, twice), false}, {overconfident(150, 1, twice), true}} {
		text := func(seed uint64, workers int) string {
			cfg := post.Config{ScaleLogits: c.scale, Epochs: 2, Penalty: stonet.Lasso(0.001), Seed: seed, Workers: workers}
			return everything(t.Context(), must(post.Fit(t.Context(), c.d, cfg)), c.d)
		}
		if first := text(1, 1); first != text(1, 7) || first == text(2, 1) {
			t.Errorf("with ScaleLogits %v, the workers matter or the seed does not", c.scale)
		}
	}
}

func TestMissingCellsFollowThePolicy(t *testing.T) {
	t.Parallel()
	d := remade(overconfident(120, 1, twice), func(x, y *mat.Dense, _ *stonet.DataConfig) {
		x.Set(0, 0, math.NaN())
		x.Set(0, 3, math.NaN())
		y.Set(1, 0, math.NaN())
	})
	refused(t, errorOf(post.Fit(t.Context(), d, quick)), `row 1, column "z1"`)
	for policy, rows := range map[stonet.Missing]int{stonet.DropMissing: 118, stonet.ImputeMissing: 119} {
		for _, m := range classifiers(t.Context(), d, policy) {
			if says(t, m.String(), strconv.Itoa(rows)); measure(t.Context(), m, d).Rows != rows {
				t.Errorf("under %s, %s does not predict %d labelled rows", policy, m.Summary().Title, rows)
			}
		}
	}
}

func TestWeightsAndSeveralResponses(t *testing.T) {
	t.Parallel()
	d := skewed(300, 2, 1)
	y, weights := mat.NewDense(300, 2, nil), make([]float64, 300)
	for i, v := range mat.Col(nil, 0, d.Y()) {
		if y.SetRow(i, []float64{v, -v}); i%2 == 0 {
			weights[i] = 1
		} else {
			y.Set(i, 0, v+40)
			weights[i] = 1e-4
		}
	}
	m := must(post.Fit(t.Context(), must(stonet.NewData(d.X(), y, stonet.DataConfig{Weights: weights})), post.Config{Epochs: 20}))
	first := must(m.Intervals(t.Context(), d, stonet.IntervalConfig{}))
	near(t, "the mean where the weight is", floats.Sum(first.Center)/300, mat.Sum(d.Y())/300, 2)
	near(t, "the second mean", floats.Sum(must(first.For("y2")).Center)/300, -mat.Sum(d.Y())/300, 2)
}

func TestBadInputIsNamed(t *testing.T) {
	t.Parallel()
	ctx, classes, numbers := t.Context(), overconfident(40, 1, twice), skewed(40, 2, 1)
	fit := func(d *stonet.Data, cfg post.Config) error { return errorOf(post.Fit(ctx, d, cfg)) }
	oneGroup := remade(numbers, func(_, _ *mat.Dense, cfg *stonet.DataConfig) { cfg.Groups = make([]string, 40) })
	var none *post.Model
	for want, err := range map[string]error{
		"no rows":                       fit(nil, quick),
		"no response":                   fit(must(stonet.NewData(numbers.X(), nil, stonet.DataConfig{})), quick),
		"too little to calibrate":       fit(skewed(5, 2, 1), quick),
		"at least two groups":           fit(oneGroup, quick),
		"Hidden setting is -1":          fit(numbers, post.Config{Hidden: -1}),
		"the penalty λ is -1":           fit(numbers, post.Config{Penalty: stonet.Lasso(-1)}),
		"no Mixture":                    fit(numbers, post.Config{Penalty: stonet.Mixture(stonet.MixtureConfig{})}),
		"needs a classifier's logits":   fit(numbers, post.Config{ScaleLogits: true}),
		"logits are for classes":        fit(numbers, post.Config{Logits: []string{"x1"}}),
		`no predictor "logit_d"`:        fit(classes, post.Config{Logits: []string{"logit_d"}}),
		"cannot tell which class":       fit(classes, post.Config{Logits: []string{"z1", "z2"}}),
		"2 Classes for 3 logits":        fit(classes, post.Config{Classes: abc[:2]}),
		`the class "c", which is not`:   fit(classes, post.Config{Classes: []string{"a", "b", "d"}}),
		"Scaling setting is unknown":    errorOf(post.Baseline(ctx, classes, post.BaselineConfig{Scaling: 9})),
		"intervals are for numbers":     errorOf(must(post.Fit(ctx, classes, quick)).Intervals(ctx, classes, stonet.IntervalConfig{})),
		`column "z1", which these data`: errorOf(must(post.Fit(ctx, classes, quick)).Predict(ctx, numbers)),
		"not fitted":                    errors.Join(errorOf(none.Predict(ctx, numbers)), none.Save("")),
	} {
		refused(t, err, want)
	}
	says(t, none.String()+new(post.Model).String()+(*post.Calibration)(nil).String(), "not fitted")
}

func TestACanceledFitReturns(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := post.Fit(ctx, skewed(200, 2, 1), post.Config{Epochs: 1e6}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
}
