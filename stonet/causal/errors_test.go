package causal_test

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/causal"
)

func TestBadSettingsAreNamed(t *testing.T) {
	t.Parallel()
	d := newTrial(100, 1).data()
	for want, cfg := range map[string]causal.Config{
		"Method setting is unknown (99)":  {Method: 99},
		"call AIPW":                       {Method: causal.GivenValues},
		"Target setting":                  {Target: 2},
		"Missing setting":                 {Missing: -1},
		"Level setting is 95":             {Level: 95},
		"Clip setting is NaN":             {Clip: math.NaN()},
		"Folds setting is 1":              {Folds: 1},
		"Workers setting":                 {Workers: -1},
		"at least two layers":             {Hidden: []int{4}},
		"give Hidden at least three":      {Hidden: []int{4, 4}, Missing: causal.MissingNotAtRandom},
		"smaller Hidden":                  {Hidden: []int{1e7, 1e7}},
		"apply to StoNets, not to DSE":    {Method: causal.DSE, Folds: 2},
		"ARBE does not estimate":          {Method: causal.ARBE, Target: causal.TreatedRows},
		`"drug" has no arm "yes"`:         {Treated: "yes"},
		"Treated and Control are both \"": {Treated: "1", Control: "1"},
	} {
		_, err := causal.ATE(t.Context(), d, cfg)
		wantError(t, err, "causal: ", want)
	}
}

func TestBadTablesAreRefusedUpFront(t *testing.T) {
	t.Parallel()
	arms := func(arm func(i int) float64) func(*trial) {
		return func(tr *trial) {
			for i := range tr.y {
				tr.x.Set(i, drug, arm(i))
			}
		}
	}
	for want, spoil := range map[string]func(*trial){
		"3 with drug = 1, 97 with drug = 0, and each arm needs at least 10": arms(func(i int) float64 { return float64(i / 97) }),

		"is 1 in all 100 rows":    arms(func(int) float64 { return 1 }),
		"missing in every row":    arms(func(int) float64 { return math.NaN() }),
		"as a dose would":         arms(func(i int) float64 { return float64(i) }),
		"have no treatment":       func(tr *trial) { tr.columns.Treatment = "" },
		`"sbp" is constant`:       func(tr *trial) { clear(tr.y) },
		"an arm lies within one ": func(tr *trial) { tr.columns.Groups = slices.Repeat([]string{"a"}, 100) },
		"has 3 classes": func(tr *trial) {
			tr.y, tr.columns.Response = slices.Repeat([]float64{0, 1, 2, 0}, 25), stonet.ClassResponse
		},
	} {
		tr := newTrial(100, 1)
		spoil(tr)
		_, err := causal.ATE(t.Context(), tr.data(), causal.Config{})
		wantError(t, err, want)
	}
	_, err := causal.ATE(t.Context(), nil, causal.Config{})
	wantError(t, err, "no rows")

	tr := newTrial(100, 1)
	tr.columns.Weights = slices.Repeat([]float64{1, 2}, 50)
	_, err = causal.ATE(t.Context(), tr.data(), causal.Config{Method: causal.DSE})
	wantError(t, err, "DSE takes no weights")
	tr.truth.Propensity[4] = 1.5
	_, err = causal.AIPW(t.Context(), tr.data(), tr.truth, causal.Config{})
	wantError(t, err, "row 5: the propensity is 1.5")
	_, err = causal.AIPW(t.Context(), tr.data(), causal.Nuisance{}, causal.Config{})
	wantError(t, err, "for 100 rows")
}

func TestAnOutlierThatHidesAConfounderIsNamed(t *testing.T) {
	t.Parallel()
	tr := newTrial(200, 1)
	tr.x.Set(0, age, 9999)
	wantText(t, must(causal.ATE(t.Context(), tr.data(), causal.Config{Method: causal.DSE})).String(), `nearly all the spread of "age", so`)
}

func TestAColumnHasOneRole(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "trial.csv")
	if err := os.WriteFile(path, []byte("age,drug,sbp\n50,TRUE,1\n60,FALSE,2\n55,TRUE,4\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	table := must(datasets.Read(t.Context(), path, datasets.ReadConfig{}))
	_, err := table.Data(datasets.Columns{Response: "sbp", Treatment: "drug", Predictors: []string{"age", "drug"}})
	wantError(t, err, `"drug" is both treatment and covariate`)

	e := must(causal.AIPW(t.Context(), must(table.Data(datasets.Columns{Response: "sbp", Treatment: "drug"})), flat(3), causal.Config{}))
	if covariates := e.Balance().Covariates; !slices.Equal(covariates, []string{"age"}) || !slices.Equal(e.Rows().Treated, []bool{true, false, true}) {
		t.Errorf("the covariates are %v, and the treated rows %v", covariates, e.Rows().Treated)
	}
}

func TestZeroValuesAreSafe(t *testing.T) {
	t.Parallel()
	d := newTrial(20, 1).data()
	for _, e := range []*causal.Effect{nil, {}} {
		_, on := e.On(t.Context(), d)
		_, predict := e.Predict(t.Context(), d)
		_, subgroups := e.Subgroups(d, "sex")
		for _, err := range []error{on, predict, subgroups, e.Save(filepath.Join(t.TempDir(), "effect"))} {
			wantError(t, err, "not estimated")
		}
		wantText(t, e.String()+e.Rows().String()+e.Balance().String()+e.Contrasts().String(), "not estimated")
		if e.Estimand() != "" || e.OutOfSample() || e.Config().Level != 0 || !math.IsNaN(e.RawDifference()) || len(e.TreatmentCovariates())+len(e.OutcomeCovariates()) != 0 {
			t.Error("an empty effect claims something")
		}
	}
	wantText(t, (*causal.Rows)(nil).String()+(*causal.Balance)(nil).String()+(*causal.Contrasts)(nil).String(), "No effects")
}
