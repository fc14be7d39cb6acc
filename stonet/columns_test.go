package stonet_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
)

var ols = stonet.Config{Linear: true, Penalty: stonet.NoPenalty()}

// trial has y = dose + 3·[site is c] + noise, and a category that has no effect.
func trial() *stonet.Data {
	row := 0
	x, y := draw(300, 3, 1, func(x []float64, noise func() float64) []float64 {
		row++
		x[1], x[2] = float64(row%3), float64(row%4)
		return []float64{x[0] + map[float64]float64{2: 3}[x[1]] + 0.3*noise()}
	})
	return must(stonet.NewData(x, y, stonet.DataConfig{
		Predictors: []string{"dose", "site", "grade"},
		Levels:     map[string][]string{"site": {"a", "b", "c"}, "grade": {"01", "2", "3", "none"}},
	}))
}

func rowsToPredict(names []string, levels map[string][]string, cells ...float64) *stonet.Data {
	return must(stonet.NewData(mat.NewDense(len(cells)/len(names), len(names), cells), nil, stonet.DataConfig{Predictors: names, Levels: levels}))
}

func TestPredictionMatchesByNameAndLabel(t *testing.T) {
	m := must(stonet.Fit(t.Context(), trial(), stonet.Config{Epochs: 100}))
	if !slices.Equal(m.Selected(), []string{"dose", "site"}) || len(m.Importance()) != 3 {
		t.Errorf("selected %v of %v", m.Selected(), m.Importance())
	}
	// Another order of columns and of levels, an extra column, and grades that look like numbers.
	names := []string{"grade", "extra", "site", "dose"}
	got := predict(t, m, rowsToPredict(names, map[string][]string{"site": {"c", "unused", "a"}}, 1, math.NaN(), 0, 0.5, 3, 0, 2, 0.5))
	near(t, "at site c", got[0], 3.5, 0.2)
	near(t, "at site a", got[1], 0.5, 0.2)

	inGrams := rowsToPredict(names, map[string][]string{"site": {"a"}}, 2, 0, 0, 1, 2, 0, 0, 500)
	wantText(t, must(m.Predict(t.Context(), inGrams)).String(), `Warning: Values lie far outside the training range in "dose" (row 2 has 500`)

	sites := map[string][]string{"site": {"a", "d"}}
	for want, d := range map[string]*stonet.Data{
		`row 2, column "site": the level "d" was not in the training rows`: rowsToPredict(names, sites, 2, 0, 0, 1, 2, 0, 1, 1),
		`column "dose", which these data lack; add it`:                     rowsToPredict(names[:3], sites, 2, 0, 0),
		`if that is "Dose", rename it`:                                     rowsToPredict([]string{"grade", "site", "Dose"}, sites, 2, 0, 0),
		`column "dose": "n.d." is not a finite number`:                     rowsToPredict(names, map[string][]string{"site": {"a"}, "dose": {"n.d."}}, 2, 0, 0, 0),
		"the data are empty":                                               nil,
	} {
		wantError(t, errorOf(m.Predict(t.Context(), d)), want)
	}
}

func TestCoefficientsOfACategory(t *testing.T) {
	want := map[string]float64{"dose": 1, "site=c": 3}
	var terms []string
	for _, c := range must(must(stonet.Train(t.Context(), trial(), ols)).Coefficients()) {
		near(t, c.Term, c.Value, want[c.Term], 0.15)
		terms = append(terms, c.Term)
	}
	if got := fmt.Sprint(terms); got != "[(intercept) dose site=b site=c grade=2 grade=3 grade=none]" {
		t.Errorf("terms = %s", got)
	}
}

func TestOnePolicyForMissingCells(t *testing.T) {
	nan := math.NaN()
	names := stonet.DataConfig{Predictors: []string{"age"}}
	train := must(stonet.NewData(column(1, 2, nan, 4, 9, 5), column(2, 4, 8, 8, 18, nan), names))
	fresh := rowsToPredict(names.Predictors, nil, 3, nan)
	fit := func(d *stonet.Data, policy stonet.Missing) *stonet.Model {
		cfg := ols
		cfg.Missing = policy
		return must(stonet.Train(t.Context(), d, cfg))
	}

	refusing := fit(must(train.Subset([]int{0, 1, 3})), stonet.RefuseMissing)
	wantError(t, errorOf(refusing.Predict(t.Context(), fresh)), `row 2, column "age": the value is missing`)

	dropping := fit(train, stonet.DropMissing)
	wantText(t, dropping.String(), "Dropped 2 of 6 rows")
	p, iv := must(dropping.Predict(t.Context(), fresh)), must(dropping.Intervals(t.Context(), fresh, stonet.IntervalConfig{}))
	near(t, "the complete row", p.Values()[0], 6, 1e-5)
	if !math.IsNaN(p.Values()[1]) || !math.IsNaN(iv.Lower[1]) {
		t.Errorf("the dropped row has %v from %v", p.Values()[1], iv.Lower[1])
	}
	wantText(t, p.String()+iv.String(), "Warning: No prediction (NaN) for 1 of 2 rows")

	// The median age of the rows with a response is 3.
	imputing := fit(train, stonet.ImputeMissing)
	wantText(t, imputing.String(), "training median", "Dropped 1 of 6 rows")
	if got := predict(t, imputing, fresh); got[0] != got[1] {
		t.Errorf("age 3 gives %v, and a missing age %v", got[0], got[1])
	}
	if !math.IsNaN(train.X().At(2, 0)) {
		t.Error("fitting changed the data")
	}
}

func TestUselessColumnsAreSetAside(t *testing.T) {
	var labels []string
	x, y := draw(40, 6, 1, func(x []float64, noise func() float64) []float64 {
		row := float64(len(labels))
		labels = append(labels, fmt.Sprint("P", row))
		x[1], x[2], x[3], x[4], x[5] = 7, math.NaN(), row, 100+row, row
		return []float64{x[0] + noise()}
	})
	m := must(stonet.Train(t.Context(), must(stonet.NewData(x, y, stonet.DataConfig{
		Predictors: []string{"dose", "batch", "blank", "name", "patient_id", "acid"}, Levels: map[string][]string{"name": labels},
	})), ols))
	wantText(t, m.String(), `constant or empty in the training rows: "batch", "blank"`, `identifiers`, `"name", "patient_id".`)
	if got := predict(t, m, rowsToPredict([]string{"dose", "acid"}, nil, 0, 1)); math.IsNaN(got[0]) {
		t.Error("the prediction is NaN")
	}

	three := must(stonet.NewData(mat.NewDense(3, 2, []float64{7, 1, 7, 3, 7, 2}), column(1, 2, 4), stonet.DataConfig{}))
	m = must(stonet.Fit(t.Context(), three, stonet.Config{}))
	wantText(t, m.String(), `"x1"`, "No input was selected")
	// The interval of a mean: 7/3 ± t(2)·s·√(1 + 1/3).
	near(t, "upper end", must(m.Intervals(t.Context(), three, stonet.IntervalConfig{})).Upper[0], 7.0/3+4.302653*math.Sqrt(7.0/3*4/3), 1e-5)
}
