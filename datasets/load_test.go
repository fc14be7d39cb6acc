package datasets_test

import (
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/internal/testenv"
)

// The figures are those of scikit-learn's descriptions, and of Efron et al. (2004).
func TestEmbeddedSetsMatchTheirSources(t *testing.T) {
	diabetes := must(datasets.Load(t.Context(), "diabetes"))
	near(t, "mean progression", stat.Mean(must(diabetes.Table.Numbers("progression")), nil), 152.133, 0.001)
	near(t, "first patient's BMI", must(diabetes.Table.Numbers("bmi"))[0], 32.1, 0)
	wantText(t, diabetes.String(), "Efron", "Licence")

	wisconsin := must(must(datasets.Load(t.Context(), "wisconsin")).Data())
	near(t, "malignant tumours", floats.Sum(wisconsin.Y().RawMatrix().Data), 212, 0)

	if classes := must(must(datasets.Load(t.Context(), "digits")).Data()).Levels("digit"); len(classes) != 10 {
		t.Errorf("the digits are %q", classes)
	}
}

func TestPublishedSetsKeepTheirTruthApart(t *testing.T) {
	t.Setenv("STONOTES_DATA", filepath.Dir(testenv.Data(t, "prepared")))
	ihdp := must(datasets.Load(t.Context(), "ihdp_01"))
	if predictors := must(ihdp.Data()).Predictors(); len(predictors) != 25 || slices.Contains(predictors, "mu0") {
		t.Errorf("the predictors are %q", predictors)
	}
	wantText(t, ihdp.String(), "4.016 (sample ATE)")
	if n := len(must(datasets.Load(t.Context(), "ccle_protein")).Intermediate); n != 214 {
		t.Errorf("%d proteins, want 214", n)
	}
}

func TestOfficialSplitKeepsTheOrder(t *testing.T) {
	d := must(datasets.Load(t.Context(), "diabetes"))
	_, _, err := d.OfficialSplit()
	wantError(t, err, "no official split")

	d.TrainRows = 400
	train, test, err := d.OfficialSplit()
	if err != nil || train.Len() != 400 || test.Y().At(0, 0) != must(d.Table.Numbers("progression"))[400] {
		t.Errorf("got %v and %v: %v", train, test, err)
	}
}
