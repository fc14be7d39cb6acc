package causal_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/stonet/causal"
)

func TestADoubtfulControlIsNoted(t *testing.T) {
	t.Parallel()
	for levels, want := range map[string]bool{"high low": true, "1 2": true, "none placebo": true, "drug placebo": false, "0 1": false} {
		d := byHand([]float64{0, 1, 0, 1}, []float64{0, 1, 0, 1}, strings.Fields(levels)...)
		e := must(causal.AIPW(t.Context(), d, flat(4), causal.Config{}))
		named := must(causal.AIPW(t.Context(), d, flat(4), causal.Config{Treated: e.Config().Treated}))
		if strings.Contains(e.String(), "Config.Control") != want || strings.Contains(named.String(), "Config.Control") {
			t.Errorf("for the arms %s, got\n%v\nand\n%v", levels, e, named)
		}
	}
}

func TestSubgroupsOfABinaryOutcomeNeedTheSameOrder(t *testing.T) {
	t.Parallel()
	tr := newTrial(100, 1)
	tr.columns.Levels["sbp"] = []string{"low", "high"}
	for i := range tr.y {
		tr.y[i] = float64(i % 2)
	}
	e, reversed := tr.oracle(causal.Config{}), data.Indices(100)
	must(e.Subgroups(tr.data(), "sex"))
	slices.Reverse(reversed)
	_, err := e.Subgroups(must(tr.data().Subset(reversed)), "sex")
	wantError(t, err, "same rows in the same order")
}

func TestASubgroupWithinOneGroupHasNoInterval(t *testing.T) {
	t.Parallel()
	tr := newTrial(100, 1)
	for i := range tr.y {
		tr.columns.Groups = append(tr.columns.Groups, strconv.Itoa(i*int(tr.x.At(i, sex))))
	}
	c := must(tr.oracle(causal.Config{}).Subgroups(tr.data(), "sex"))
	if wantText(t, c.String(), `No interval for "sex = f",`); !math.IsNaN(c.Upper[0]) {
		t.Errorf("got %v", c)
	}
}

func TestTMLEHasSubgroups(t *testing.T) {
	t.Parallel()
	tr := newTrial(100, 1)
	e := must(causal.ATE(t.Context(), tr.data(), causal.Config{Method: causal.TMLELasso}))
	near(t, "the mean over the quarters", stat.Mean(must(e.Subgroups(tr.data(), "weight")).Estimate, nil), e.Estimate, 1e-9)
}

func TestEveryArmIsDiagnosed(t *testing.T) {
	t.Parallel()
	tr, random, cfg := newTrial(200, 1), rand.New(rand.NewPCG(1, 1)), causal.Config{Hidden: []int{3, 2}, Epochs: 5, Target: causal.TreatedRows}
	tr.columns.Levels["drug"] = []string{"placebo", "low", "high"}
	for i := range tr.y {
		if tr.x.Set(i, drug, float64(random.IntN(2))); i < 12 {
			tr.x.Set(i, drug, 2)
		}
	}
	e := must(causal.ATE(t.Context(), tr.data(), cfg))
	wantText(t, e.String(), `too narrow for "drug = high against placebo"`, "averaged over the rows with drug = low", "for placebo; ")
	wantText(t, e.Contrasts().String(), "each averaged over the rows of")
}

func TestGapsThatTrainingNeverSawAreWarnedOf(t *testing.T) {
	t.Parallel()
	_, e := fitted()
	test := newTrial(100, 2)
	test.hide(age, func([]float64) float64 { return 0.4 })
	wantText(t, must(e.On(t.Context(), test.data())).String(), `Warning: Filling in "age"`, "call ATE on these rows")
}

func TestACovariateThatAnArmLacksIsNamed(t *testing.T) {
	t.Parallel()
	tr := newTrial(100, 1)
	tr.hide(weight, func(x []float64) float64 { return 1 - x[drug] })
	tr.hide(age, func([]float64) float64 { return 0.3 })
	wantText(t, tr.oracle(causal.Config{}).String(), `no value at all of "weight", so`)
}

func TestTheEffectIsOnTheEvent(t *testing.T) {
	t.Parallel()
	for event, levels := range map[string][]string{"Yes": {"Yes", "no"}, "case": {"case", "control"}, "stroke": {"no stroke", "stroke"}, "dead": {"alive", "dead"}} {
		tr := newTrial(40, 1)
		tr.columns.Levels["sbp"], tr.truth = levels, flat(40)
		for i := range tr.y { // the treated, and only they, have the event
			tr.y[i] = math.Abs(float64(1-slices.Index(levels, event)) - tr.x.At(i, drug))
		}
		e := reloaded(t, tr.oracle(causal.Config{}))
		wantText(t, e.Estimand(), "P(sbp = "+event+")")
		near(t, "the raw difference", e.RawDifference(), 1, 0)
		must(e.Subgroups(tr.data(), "sex"))
	}
}
