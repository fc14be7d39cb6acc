package causal_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet/causal"
)

func TestTheJointModelFindsTheEffectAndBothSets(t *testing.T) {
	t.Parallel()
	tr, e := fitted()
	oracle := tr.oracle(causal.Config{})
	near(t, "the estimate", e.Estimate, oracle.Estimate, oracle.SE)
	near(t, "the standard error", e.SE, oracle.SE, 0.2*oracle.SE)
	if e.RawDifference() < 3.5 {
		t.Errorf("the raw difference is %v, so the trial is not confounded", e.RawDifference())
	}
	wantSets(t, e)
	if warnings := e.Summary().Warnings; warnings != nil {
		t.Errorf("a sound study has warnings: %q", warnings)
	}
}

func wantSets(t *testing.T, e *causal.Effect) {
	t.Helper()
	if got := e.TreatmentCovariates(); !slices.Equal(got, []string{"age", "region"}) {
		t.Errorf("selected %v for the treatment", got)
	}
	if got := e.OutcomeCovariates(); !slices.Equal(got, []string{"age", "weight", "sex"}) {
		t.Errorf("selected %v for the outcome", got)
	}
}

func TestSeparateNetworksAgreeWithTheJointOne(t *testing.T) {
	t.Parallel()
	tr, joint := fitted()
	cfg := quick
	cfg.Method = causal.SeparateStoNets
	e := must(causal.ATE(t.Context(), tr.data(), cfg))
	near(t, "the estimate", e.Estimate, joint.Estimate, joint.SE)
	wantSets(t, e)
}

func TestThereIsOneHeadlineNumber(t *testing.T) {
	t.Parallel()
	_, e := fitted()
	wantText(t, e.String(), "drug = 1 against 0 on sbp, averaged over all rows",
		number.Format(e.Estimate), number.Format(e.SE), number.Format(e.Lower)+" to "+number.Format(e.Upper))
	c, rows := e.Contrasts(), e.Rows()
	if c.Estimate[0] != e.Estimate || c.SE[0] != e.SE || c.Lower[0] != e.Lower || c.Upper[0] != e.Upper {
		t.Errorf("the contrasts differ from the fields:\n%v", c)
	}
	near(t, "the mean score", stat.Mean(rows.Score, nil), e.Estimate, 1e-12)
	wantText(t, rows.String(), "plug-in effect", "not doubly robust")

	// The exported columns are the ones that the estimate used.
	sum := floats.Sum(rows.Effect)
	for i, treated := range rows.Treated {
		if treated {
			sum += (rows.Outcome[i] - rows.MeanTreated[i]) / rows.Clipped[i]
		} else {
			sum -= (rows.Outcome[i] - rows.MeanControl[i]) / (1 - rows.Clipped[i])
		}
	}
	near(t, "the estimate by hand", sum/float64(len(rows.Row)), e.Estimate, 1e-10)
}

func TestOtherRowsAreJudgedByTheSameFit(t *testing.T) {
	t.Parallel()
	_, e := fitted()
	test := newTrial(2000, 2)
	out, oracle := must(e.On(t.Context(), test.data())), test.oracle(causal.Config{})
	near(t, "the estimate", out.Estimate, oracle.Estimate, 1.5*oracle.SE)
	wantText(t, out.String(), "out of sample")

	predicted := must(e.Predict(t.Context(), must(test.data().Only("age", "region", "weight", "sex", "noise"))))
	rms := func(a, b []float64) float64 { return floats.Distance(a, b, 2) / math.Sqrt(float64(len(a))) }
	near(t, "the error of the propensities", rms(predicted.Propensity, test.truth.Propensity), 0, 0.07)
	near(t, "the error of the effects", rms(predicted.Effect, oracle.Rows().Effect), 0, 0.35)
	if !slices.Equal(predicted.Effect, out.Rows().Effect) {
		t.Error("Predict and On disagree")
	}
}

func TestSubgroups(t *testing.T) {
	t.Parallel()
	tr, e := fitted()
	bySex := must(e.Subgroups(tr.data(), "sex"))
	if !slices.Equal(bySex.Names, []string{"sex = f", "sex = m"}) {
		t.Fatalf("the subgroups are %q", bySex.Names)
	}
	near(t, "the effect on women", bySex.Estimate[0], 2, 3*bySex.SE[0])
	near(t, "the effect on men", bySex.Estimate[1], 3, 3*bySex.SE[1])
	byAge := must(e.Subgroups(tr.data(), "age"))
	if !slices.Equal(byAge.Rows, []int{200, 200, 200, 200}) {
		t.Errorf("the quarters have %v rows", byAge.Rows)
	}
	near(t, "the mean over the quarters", stat.Mean(byAge.Estimate, nil), e.Estimate, 1e-12)

	_, err := e.Subgroups(tr.data(), "sx")
	wantError(t, err, `no column "sx"`, "sex")
	_, err = e.Subgroups(tr.data(), "drug")
	wantError(t, err, "name a covariate")
	_, err = e.Subgroups(newTrial(800, 2).data(), "sex")
	wantError(t, err, "same rows in the same order")
	_, err = e.Subgroups(newTrial(80, 1).data(), "sex")
	wantError(t, err, "80 rows", "800")
}

func TestABinaryOutcomeGivesARiskDifference(t *testing.T) {
	t.Parallel()
	tr, random := newTrial(1000, 3), rand.New(rand.NewPCG(3, 3))
	tr.columns.Levels["sbp"], tr.columns.Levels["drug"] = []string{"low", "high"}, []string{"placebo", "active"}
	for i := range tr.y {
		x := tr.x.RawRowView(i)
		tr.truth.MeanControl[i], tr.truth.MeanTreated[i] = logistic(1.5*x[age]-0.5), logistic(1.5*x[age]+0.5)
		if tr.y[i] = 0; random.Float64() < logistic(1.5*x[age]-0.5+x[drug]) {
			tr.y[i] = 1
		}
	}
	e, oracle := must(causal.ATE(t.Context(), tr.data(), quick)), tr.oracle(causal.Config{})
	near(t, "the estimate", e.Estimate, oracle.Estimate, oracle.SE)
	wantText(t, e.String(), "drug = active against placebo on P(sbp = high)")
	if means := e.Rows().MeanTreated; slices.Min(means) < 0 || slices.Max(means) > 1 {
		t.Error("a fitted risk is not a probability")
	}
}

func TestSeveralArmsAreContrastedWithTheControl(t *testing.T) {
	t.Parallel()
	tr, random := newTrial(900, 4), rand.New(rand.NewPCG(4, 4))
	tr.columns.Levels["drug"] = []string{"high", "low", "placebo"}
	for i := range tr.y {
		x := tr.x.RawRowView(i)
		x[drug] = float64(floats.MaxIdx([]float64{0.5*x[age] + random.NormFloat64(), random.NormFloat64(), random.NormFloat64() - 0.5*x[age]}))
		tr.y[i] = 2*x[age] + []float64{3, 1, 0}[int(x[drug])] + 0.5*random.NormFloat64()
	}
	cfg := quick
	cfg.Treated = "low"
	e := must(causal.ATE(t.Context(), tr.data(), cfg))
	c := e.Contrasts()
	if !slices.Equal(c.Names, []string{"drug = low against placebo", "drug = high against placebo"}) {
		t.Fatalf("the contrasts are %q", c.Names)
	}
	near(t, "the low dose's effect", e.Estimate, 1, 0.15)
	near(t, "the high dose's effect", c.Estimate[1], 3, 0.15)
	wantText(t, e.String(), "drug = high against placebo")
}

func TestCrossFittingDoesNotDependOnWorkers(t *testing.T) {
	t.Parallel()
	tr, cfg := newTrial(300, 5), causal.Config{Hidden: []int{3, 2}, Epochs: 30, Folds: 2, Workers: 1}
	tr.x.Set(0, age, math.NaN())
	e := must(causal.ATE(t.Context(), tr.data(), cfg))
	near(t, "the estimate", e.Estimate, 2.5, 3*e.SE)
	wantText(t, e.String(), "cross-fitted in 2 folds")
	cfg.Workers = 3
	if again := must(causal.ATE(t.Context(), tr.data(), cfg)); !reflect.DeepEqual(again.Rows(), e.Rows()) {
		t.Error("three workers give other values than one")
	}
}

func TestNothingToFind(t *testing.T) {
	t.Parallel()
	tr, random := newTrial(60, 6), rand.New(rand.NewPCG(6, 6))
	for i := range tr.y {
		tr.y[i] = 1e6 * random.NormFloat64()
		tr.x.Set(i, drug, float64(i%2))
	}
	e := must(causal.ATE(t.Context(), tr.data(), quick))
	near(t, "the estimate", e.Estimate, 0, 3*e.SE)
	near(t, "the standard error", e.SE, 2e6/math.Sqrt(60), 0.7e5)
	wantText(t, e.String(), "An empty selection does not rule out confounding")
}

func TestCancelingStopsTheFit(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := causal.ATE(ctx, newTrial(100, 1).data(), causal.Config{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
