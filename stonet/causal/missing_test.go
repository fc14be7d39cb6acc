package causal_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stonotes/stonotes/stonet/causal"
)

// hide makes cells of a column missing, each with the chance that its row gives.
func (tr *trial) hide(column int, chance func(x []float64) float64) {
	random := rand.New(rand.NewPCG(uint64(column), 11))
	for i := range tr.y {
		if random.Float64() < chance(tr.x.RawRowView(i)) {
			tr.x.Set(i, column, math.NaN())
		}
	}
}

func TestImputingRemovesTheConfoundingThatFillingLeaves(t *testing.T) {
	t.Parallel()
	tr := newTrial(1000, 1)
	complete := tr.oracle(causal.Config{})
	tr.hide(age, func([]float64) float64 { return 0.35 })
	tr.hide(sex, func([]float64) float64 { return 0.1 })
	e := must(causal.ATE(t.Context(), tr.data(), quick))
	near(t, "the estimate", e.Estimate, complete.Estimate, 0.12)
	if e.SE <= complete.SE {
		t.Errorf("the standard error is %v, and %v with nothing missing", e.SE, complete.SE)
	}
	wantText(t, e.String(), `Missing cells in "age", "sex" were imputed as latent variables`)

	filled := must(causal.ATE(t.Context(), tr.data(), causal.Config{Method: causal.LassoAIPW}))
	if filled.Estimate < complete.Estimate+0.3 {
		t.Errorf("filling gives %v against %v, so the gaps do no harm", filled.Estimate, complete.Estimate)
	}
	wantText(t, filled.String(), "filled with the training median", `Warning: Filling in "age", "sex"`)

	// A prediction must not look at the outcome.
	before := must(e.Predict(t.Context(), tr.data()))
	slices.Reverse(tr.y)
	if !slices.Equal(before.Effect, must(e.Predict(t.Context(), tr.data())).Effect) {
		t.Error("the outcomes changed the predictions")
	}
}

func TestCellsMissingNotAtRandom(t *testing.T) {
	t.Parallel()
	tr, cfg := newTrial(1000, 2), quick
	complete := tr.oracle(causal.Config{})
	tr.hide(age, func(x []float64) float64 { return logistic(1.5*x[age] - x[drug] - 0.5) })
	cfg.Missing = causal.MissingNotAtRandom
	e := must(causal.ATE(t.Context(), tr.data(), cfg))
	near(t, "the estimate", e.Estimate, complete.Estimate, 0.15)
	wantText(t, e.String(), "missing not at random")
	near(t, "the estimate from complete rows", must(e.On(t.Context(), newTrial(1000, 3).data())).Estimate, 2.5, 0.15)
}

func TestRowsThatCannotBeUsed(t *testing.T) {
	t.Parallel()
	tr := newTrial(50, 1)
	tr.x.Set(1, drug, math.NaN())
	tr.x.Set(3, age, math.NaN())
	tr.y[2] = math.NaN()
	e := tr.oracle(causal.Config{})
	wantText(t, e.String(), "Dropped 1 row whose treatment is missing", `missing cells in "sbp"`)
	if rows := e.Rows(); !slices.Equal(rows.Row[:3], []int{0, 3, 4}) || rows.Propensity[1] != tr.truth.Propensity[3] {
		t.Errorf("the rows are %v", rows.Row)
	}
	if rows := tr.oracle(causal.Config{Missing: causal.DropMissing}).Rows().Row; !slices.Equal(rows[:3], []int{0, 4, 5}) {
		t.Errorf("after dropping, the rows are %v", rows)
	}
	_, err := causal.ATE(t.Context(), tr.data(), causal.Config{Missing: causal.RefuseMissing})
	wantError(t, err, `row 4, column "age"`)
}
