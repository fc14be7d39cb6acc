package post_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/post"
)

// labelled has the given logits, and rows that take the labels in turn, as text or as numbers.
func labelled(logits, labels []string, text bool) *stonet.Data {
	const rows = 12
	x, y, cfg := mat.NewDense(rows, len(logits), nil), mat.NewDense(rows, 1, nil), stonet.DataConfig{Predictors: logits}
	x.Apply(func(i, k int, _ float64) float64 { return float64(i*(k+1)%7 - 3) }, x)
	for i := range rows {
		if y.Set(i, 0, float64(i%len(labels))); !text {
			y.Set(i, 0, must(strconv.ParseFloat(labels[i%len(labels)], 64)))
		}
	}
	if text {
		cfg.Levels = map[string][]string{"y": labels}
	}
	return must(stonet.NewData(x, y, cfg))
}

func TestEachLogitFindsItsClass(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ logits, labels, want string }{
		{"logits1 logits2 logits3", "2 0 1", "0 1 2"},
		{"logits1 logits2 logits3", "1 2", "0 1 2"},
		{"logits1 logits2 logits3", "1 3", "1 2 3"},
		{"logits1 logits3 logits2", "0 1 2", "0 2 1"},
		{"logit_2 logit_0 logit_1", "0 1", "2 0 1"},
		{"logit_1 logit_2 logit_3", "0 1", "0 1 2"},
		{"logit_1 logit_2 logit_3", "1 2", "1 2 3"},
		{"logit1 logit2 logit5", "1 2", "1 2 5"},
		{"logit_dog logit_cat", "0 1", "0 1"},
		{"logit_dog logit_cat logit_ant", "cat dog", "dog cat ant"},
		{"logits2 logits1", "cat dog", "dog cat"},
		{"logits", "1 0", "0 1"},
		{"logits", "cat dog", "cat dog"},
		{"logit_cat", "cat dog", "dog cat"},
		{"logit_cat logit_dog logit_Ant", "ant cat dog", ""},
	} {
		for _, text := range []bool{true, strings.Contains(c.labels, "cat")} {
			d := labelled(strings.Fields(c.logits), strings.Fields(c.labels), text)
			m, err := post.Baseline(t.Context(), d, post.BaselineConfig{Scaling: post.NoScaling})
			if c.want == "" {
				refused(t, err, "cannot tell which class")
			} else if got := must(must(m, err).Predict(t.Context(), d)).Classes(); !slices.Equal(got, strings.Fields(c.want)) {
				t.Errorf("%s with the labels %s are the classes %v, want %s", c.logits, c.labels, got, c.want)
			}
		}
	}
}

func TestAnAbsentClassHasANumberOfItsOwn(t *testing.T) {
	t.Parallel()
	d := labelled([]string{"logit_a", "logit_b", "logit_c"}, abc[1:], true)
	p := must(must(post.Baseline(t.Context(), d, post.BaselineConfig{Scaling: post.NoScaling})).Predict(t.Context(), d))
	for i, label := range p.Labels() {
		near(t, label, p.Values()[i], map[string]float64{"b": 0, "c": 1, "a": 2}[label], 0)
	}
}

// The features are noise, so only the logits can show that the network knows these rows.
func TestUnusedLogitsStillGiveTrainingRowsAway(t *testing.T) {
	t.Parallel()
	easy := rowsWhere(overconfident(200, 1, twice), func(x []float64, y float64) bool { return floats.MaxIdx(x[3:]) == int(y) })
	says(t, must(post.Fit(t.Context(), must(easy.Only("h", "logit_a", "logit_b", "logit_c")), quick)).String(), "own training rows: its logits")
}

func TestProbabilitiesAreNotTakenForLogitsInSilence(t *testing.T) {
	t.Parallel()
	d := overconfident(100, 1, twice)
	network := must(post.Baseline(t.Context(), d, post.BaselineConfig{Scaling: post.NoScaling}))
	if w := network.Summary().Warnings; len(w) > 0 {
		t.Errorf("real logits gave %v", w)
	}
	mistaken := remade(d, func(x, _ *mat.Dense, _ *stonet.DataConfig) {
		for k := range abc {
			x.SetCol(3+k, mat.Col(nil, k, must(network.Predict(t.Context(), d)).Probabilities()))
		}
	})
	says(t, must(post.Baseline(t.Context(), mistaken, post.BaselineConfig{})).String(), "look like probabilities")
}
