package causal_test

import (
	"context"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/causal"
)

// quick has a network just large enough for a trial.
var quick = causal.Config{Hidden: []int{6, 4, 3}, Epochs: 40, Workers: 1}

// trial is an observational study. Age confounds, region steers only the drug,
// weight moves only the outcome, and noise nothing. The effect is 2 + sex, which averages 2.5.
type trial struct {
	x       *mat.Dense
	y       []float64
	columns stonet.DataConfig
	truth   causal.Nuisance
}

// The columns of a trial.
const (
	age = iota
	region
	weight
	sex
	noise
	drug
)

func newTrial(rows int, seed uint64) *trial {
	tr := &trial{x: mat.NewDense(rows, drug+1, nil), columns: stonet.DataConfig{
		Predictors: []string{"age", "region", "weight", "sex", "noise", "drug"}, Responses: []string{"sbp"}, Treatment: "drug",
		Levels: map[string][]string{"sex": {"f", "m"}},
	}}
	random := rand.New(rand.NewPCG(seed, 7))
	for i := range rows {
		x := tr.x.RawRowView(i)
		for j := range drug {
			x[j] = random.NormFloat64()
		}
		x[sex] = float64(random.IntN(2))
		p, untreated := logistic(0.8*x[age]+0.7*x[region]), 2*x[age]+x[weight]
		if random.Float64() < p {
			x[drug] = 1
		}
		tr.y = append(tr.y, untreated+(2+x[sex])*x[drug]+0.5*random.NormFloat64())
		tr.truth.Propensity = append(tr.truth.Propensity, p)
		tr.truth.MeanControl, tr.truth.MeanTreated = append(tr.truth.MeanControl, untreated), append(tr.truth.MeanTreated, untreated+2+x[sex])
	}
	return tr
}

func (tr *trial) data() *stonet.Data {
	return must(stonet.NewData(tr.x, mat.NewVecDense(len(tr.y), tr.y), tr.columns))
}

// oracle is the estimate from the true regressions.
func (tr *trial) oracle(cfg causal.Config) *causal.Effect {
	return must(causal.AIPW(context.Background(), tr.data(), tr.truth, cfg))
}

// fitted is one fit that several tests look at.
var fitted = sync.OnceValues(func() (*trial, *causal.Effect) {
	tr := newTrial(800, 1)
	return tr, must(causal.ATE(context.Background(), tr.data(), causal.Config{Hidden: quick.Hidden}))
})

func logistic(v float64) float64 { return 1 / (1 + math.Exp(-v)) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v ± %v", what, got, want, tolerance)
	}
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Errorf("no error, want one with %q", parts)
		return
	}
	wantText(t, err.Error(), parts...)
}
