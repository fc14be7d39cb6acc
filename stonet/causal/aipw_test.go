package causal_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/causal"
)

// byHand is a table of the given arms and outcomes, with one covariate that counts the rows.
func byHand(arms, y []float64, levels ...string) *stonet.Data {
	x := mat.NewDense(len(y), 2, nil)
	for i, arm := range arms {
		x.SetRow(i, []float64{float64(i), arm})
	}
	return must(stonet.NewData(x, mat.NewVecDense(len(y), y), stonet.DataConfig{
		Predictors: []string{"age", "drug"}, Treatment: "drug", Levels: map[string][]string{"drug": levels}, Response: stonet.NumberResponse,
	}))
}

// flat has even odds and means of zero, so that a row's score is ±2y.
func flat(rows int) causal.Nuisance {
	return causal.Nuisance{Propensity: slices.Repeat([]float64{0.5}, rows), MeanTreated: make([]float64, rows), MeanControl: make([]float64, rows)}
}

func TestTheStandardErrorIsThatOfTheScores(t *testing.T) {
	t.Parallel()
	e := must(causal.AIPW(t.Context(), byHand([]float64{1, 0, 1, 0}, []float64{0.5, -1, 1.5, -3}), flat(4), causal.Config{}))
	if scores := e.Rows().Score; !slices.Equal(scores, []float64{1, 2, 3, 6}) {
		t.Fatalf("the scores are %v", scores)
	}
	near(t, "the estimate", e.Estimate, 3, 1e-12)
	near(t, "the standard error", e.SE, 1.080, 5e-4)
	near(t, "the upper end", e.Upper, 3+1.95996*e.SE, 1e-4)
	wantText(t, e.String(), "worth only 2 rows")
}

func TestIntervalsCoverAZeroEffect(t *testing.T) {
	t.Parallel()
	for _, target := range []causal.Target{causal.AllRows, causal.TreatedRows} {
		covered := 0.0
		for seed := range uint64(200) {
			tr := newTrial(150, seed)
			for i := range tr.y {
				tr.y[i] -= tr.x.At(i, drug) * (2 + tr.x.At(i, sex))
			}
			tr.truth.MeanTreated = tr.truth.MeanControl
			if e := tr.oracle(causal.Config{Target: target}); e.Lower <= 0 && 0 <= e.Upper {
				covered++
			}
		}
		near(t, fmt.Sprint("the coverage for ", target), covered/200, 0.95, 3*math.Sqrt(0.95*0.05/200))
	}
}

func TestBothPropensitiesAreAvailable(t *testing.T) {
	t.Parallel()
	given := flat(3)
	given.Propensity = []float64{0.001, 0.4, 0.999}
	e := must(causal.AIPW(t.Context(), byHand([]float64{1, 1, 0}, []float64{1, 2, 3}), given, causal.Config{Clip: 0.02}))
	if rows := e.Rows(); !slices.Equal(rows.Propensity, given.Propensity) || !slices.Equal(rows.Clipped, []float64{0.02, 0.4, 0.98}) {
		t.Errorf("the propensities are %v, and clipped %v", rows.Propensity, rows.Clipped)
	}
	near(t, "the estimate", e.Estimate, (1/0.02+2/0.4-3/0.02)/3, 1e-9)
	wantText(t, e.String(), "2 of 3 clipped at 0.02", "Warning: The arms overlap poorly")
}

func TestEitherRegressionSuffices(t *testing.T) {
	t.Parallel()
	tr := newTrial(8000, 1)
	truth, wrong := tr.truth, flat(len(tr.y))
	for _, given := range []causal.Nuisance{
		{Propensity: truth.Propensity, MeanTreated: wrong.MeanTreated, MeanControl: wrong.MeanControl},
		{Propensity: wrong.Propensity, MeanTreated: truth.MeanTreated, MeanControl: truth.MeanControl},
	} {
		for _, target := range []causal.Target{causal.AllRows, causal.TreatedRows} {
			tr.truth = given
			e := tr.oracle(causal.Config{Target: target})
			near(t, fmt.Sprint("the effect on ", target), e.Estimate, 2.5, min(3*e.SE, 0.2))
		}
	}
	wantText(t, tr.oracle(causal.Config{}).String(), `still differ in "age", "region"`)
}

func TestTheEffectOnTheTreated(t *testing.T) {
	t.Parallel()
	tr := newTrial(4000, 1)
	var effects []float64
	for i := range tr.y {
		if tr.truth.MeanTreated[i] += 2 * tr.x.At(i, age); tr.x.At(i, drug) == 1 {
			tr.y[i] += 2 * tr.x.At(i, age)
			effects = append(effects, tr.truth.MeanTreated[i]-tr.truth.MeanControl[i])
		}
	}
	e := tr.oracle(causal.Config{Target: causal.TreatedRows})
	near(t, "the estimate", e.Estimate, stat.Mean(effects, nil), 0.06)
	near(t, "the mean score", stat.Mean(e.Rows().Score, nil), e.Estimate, 1e-10)
	if all := tr.oracle(causal.Config{}); e.Estimate < all.Estimate+0.4 {
		t.Errorf("the treated are older and gain more, yet their effect is %v against %v for all", e.Estimate, all.Estimate)
	}
	if b := e.Balance(); b.Before[age] < 0.5 || math.Abs(b.After[age]) > 0.1 || b.Covariates[sex] != "sex = m" {
		t.Errorf("weighting did not balance age:\n%v", b)
	}
}

func TestARareTreatmentIsNotClippedForTheTreated(t *testing.T) {
	t.Parallel()
	d, given := byHand([]float64{1, 0, 0}, []float64{1, 2, 3}), flat(3)
	given.Propensity[2] = 0.001
	wantText(t, must(causal.AIPW(t.Context(), d, given, causal.Config{})).String(), "1 of 3 clipped", "set Target to TreatedRows")
	e := must(causal.AIPW(t.Context(), d, given, causal.Config{Target: causal.TreatedRows}))
	near(t, "the estimate", e.Estimate, 1-2-3*0.001/0.999, 1e-12)
	wantText(t, e.String(), "0 of 3 clipped")
}

func TestWeightsAndGroups(t *testing.T) {
	t.Parallel()
	tr := newTrial(100, 1)
	plain := tr.oracle(causal.Config{})
	again := func(rows []int) *causal.Effect {
		given := causal.Nuisance{Propensity: data.Pick(tr.truth.Propensity, rows), MeanTreated: data.Pick(tr.truth.MeanTreated, rows), MeanControl: data.Pick(tr.truth.MeanControl, rows)}
		return must(causal.AIPW(t.Context(), must(tr.data().Subset(rows)), given, causal.Config{}))
	}
	repeated := again(slices.Concat(data.Indices(90), data.Indices(30)))
	tr.columns.Weights = slices.Concat(slices.Repeat([]float64{2}, 30), slices.Repeat([]float64{1}, 60), make([]float64, 10))
	near(t, "the weighted estimate", tr.oracle(causal.Config{}).Estimate, repeated.Estimate, 1e-12)

	// Copies of a row in its own group add no information.
	tr.columns.Weights = nil
	for i := range tr.y {
		tr.columns.Groups = append(tr.columns.Groups, fmt.Sprint(i))
	}
	near(t, "the standard error of doubled rows", again(slices.Repeat(data.Indices(100), 2)).SE, plain.SE, 1e-12)
}

func TestSpellingsOfATreatment(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		levels  []string
		cfg     causal.Config
		treated int
	}{
		{nil, causal.Config{}, 1},
		{[]string{"false", "true"}, causal.Config{}, 1},
		{[]string{"Yes", "No"}, causal.Config{}, 0},
		{[]string{"drug", "Placebo"}, causal.Config{}, 0},
		{[]string{"treated", "untreated"}, causal.Config{}, 0},
		{[]string{"smoker", "non-smoker"}, causal.Config{}, 0},
		{[]string{"aspirin", "no treatment"}, causal.Config{}, 0},
		{[]string{"Active arm", "Placebo arm"}, causal.Config{}, 0},
		{[]string{"active", "inactive"}, causal.Config{}, 0},
		{[]string{"with", "without"}, causal.Config{}, 0},
		{[]string{"birth control", "no birth control"}, causal.Config{}, 0},
		{[]string{"10 mg", "0 mg"}, causal.Config{}, 0},
		{[]string{"T", "F"}, causal.Config{}, 0},
		{[]string{"A", "B"}, causal.Config{}, 1},
		{[]string{"", "x"}, causal.Config{}, 1},
		{[]string{"A", "B"}, causal.Config{Treated: "A"}, 0},
		{nil, causal.Config{Control: "1"}, 0},
		{nil, causal.Config{Treated: "0.0"}, 0},
		{[]string{"false", "true"}, causal.Config{Control: "TRUE"}, 0},
	} {
		e := must(causal.AIPW(t.Context(), byHand([]float64{0, 1, 0, 1}, []float64{0, 1, 0, 1}, c.levels...), flat(4), c.cfg))
		near(t, fmt.Sprint("the estimate for ", c), e.Estimate, float64(2*c.treated-1), 0)
		if c.levels != nil {
			wantText(t, e.Estimand(), fmt.Sprintf("drug = %s against %s", c.levels[c.treated], c.levels[1-c.treated]))
		}
	}
}
