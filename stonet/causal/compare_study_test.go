package causal_test

import (
	"math"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/internal/testenv"
	"github.com/stonotes/stonotes/stonet/causal"
)

var rivals = []causal.Method{causal.DSE, causal.ARBE, causal.LassoAIPW, causal.TMLELasso, causal.TMLEEnsemble, causal.XLearner, causal.Dragonnet}

func meanAndError(values []float64) (mean, se float64) {
	mean, sd := stat.MeanStdDev(values, nil)
	return mean, stat.StdErr(sd, float64(len(values)))
}

// Each method is a subtest, so that -run can pick some.
func TestTable4Study(t *testing.T) {
	testenv.Study(t)
	const sets = 10
	var ours []float64
	for _, method := range append([]causal.Method{causal.GivenValues, causal.StoNet}, rivals...) {
		t.Run(method.String(), func(t *testing.T) {
			var inside, outside, gaps []float64
			for seed := uint64(1); seed <= sets; seed++ {
				train := must(datasets.SimulateTreatment(datasets.CausalConfig{Seed: seed}))
				test := must(datasets.SimulateTreatment(datasets.CausalConfig{Rows: 1000, Seed: seed + 500}))
				in, out := train.Oracle, test.Oracle
				if method != causal.GivenValues {
					e := must(causal.ATE(t.Context(), train.Data, causal.Config{Method: method, Seed: seed}))
					in, out = e.Estimate, must(e.On(t.Context(), test.Data)).Estimate
				}
				t.Logf("seed %d: %+.4f from the oracle", seed, in-train.Oracle)
				inside, outside = append(inside, math.Abs(in-train.SampleEffect)), append(outside, math.Abs(out-test.SampleEffect))
				gaps = append(gaps, math.Abs(in-train.Oracle))
			}
			for k, errors := range [][]float64{inside, outside, gaps} {
				mean, se := meanAndError(errors)
				t.Logf("%s %.4f (%.4f)", []string{"MAE in sample", "MAE out of sample", "distance to the oracle"}[k], mean, se)
			}
			if mae := stat.Mean(inside, nil); mae > 0.15 {
				t.Errorf("the MAE is %.3f; no published method has more than 0.11", mae)
			}
			if method == causal.StoNet {
				ours = gaps
			} else if ours != nil {
				lead, se := meanAndError(floats.SubTo(make([]float64, sets), ours, gaps))
				if lead > se*(distuv.StudentsT{Sigma: 1, Nu: sets - 1}).Quantile(0.95) {
					t.Errorf("it is significantly closer to the oracle than the StoNet, by %.4f (%.4f)", lead, se)
				}
			}
		})
	}
}

func TestBaselinesOnACIC2019Study(t *testing.T) {
	testenv.Study(t)
	t.Setenv("STONOTES_DATA", filepath.Dir(testenv.Data(t, "upstream")))
	var sets []*datasets.Dataset
	for _, name := range datasets.Catalogue().Table[0].Text {
		if strings.HasPrefix(name, "acic2019") {
			if set := must(datasets.Load(t.Context(), name)); len(must(set.Data()).Predictors()) == 200 {
				sets = append(sets, set)
			}
		}
	}
	for _, method := range rivals {
		t.Run(method.String(), func(t *testing.T) {
			var errors, raw []float64
			covered := 0
			for _, set := range sets {
				d, truth := must(set.Data()), set.Truth.Value
				e, sd := must(causal.ATE(t.Context(), d, causal.Config{Method: method, Seed: 1})), stat.StdDev(mat.Col(nil, 0, d.Y()), nil)
				errors, raw = append(errors, math.Abs(e.Estimate-truth)/sd), append(raw, math.Abs(e.RawDifference()-truth)/sd)
				if e.Lower <= truth && truth <= e.Upper {
					covered++
				}
			}
			mean, se := meanAndError(errors)
			t.Logf("error %.4f (%.4f) sd, raw difference %.4f; by set %.3f", mean, se, stat.Mean(raw, nil), errors)
			if method != causal.XLearner {
				t.Logf("%d of %d intervals cover", covered, len(sets))
			}
			if !(mean < stat.Mean(raw, nil)) {
				t.Error("want a smaller error than the raw difference's")
			}
		})
	}
}
