package causal_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/internal/testenv"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/causal"
)

var stoNets = []causal.Method{causal.StoNet, causal.SeparateStoNets}

// figures are the measurements of one replicate, or their means.
type figures = map[string]float64

// replicate logs the figures of seeds 1 to count, and returns their means.
func replicate(t *testing.T, count int, measure func(ctx context.Context, seed uint64) figures) figures {
	testenv.Study(t)
	means := figures{}
	for seed := range uint64(count) {
		own := measure(t.Context(), seed+1)
		t.Logf("%d: %s", seed+1, printed(own))
		for name, v := range own {
			means[name] += v / float64(count)
		}
	}
	t.Logf("means: %s", printed(means))
	return means
}

func printed(f figures) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		parts = append(parts, fmt.Sprintf("%s %.4f", name, f[name]))
	}
	return strings.Join(parts, ", ")
}

func one(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

func against(e *causal.Effect, truth, unit float64) figures {
	return figures{"bias": (e.Estimate - truth) / unit, "error": math.Abs(e.Estimate-truth) / unit, "SE": e.SE / unit, "covered": one(e.Lower <= truth && truth <= e.Upper)}
}

func between(t *testing.T, f figures, name string, least, most float64) {
	t.Helper()
	if v, ok := f[name]; !ok || !(v >= least-1e-9 && v <= most+1e-9) {
		t.Errorf("%s is %.4f, want %v to %v", name, v, least, most)
	}
}

func TestStudySimulation(t *testing.T) {
	for _, method := range stoNets {
		t.Run(method.String(), func(t *testing.T) {
			means := replicate(t, 10, func(ctx context.Context, seed uint64) figures {
				s, test := must(datasets.SimulateTreatment(datasets.CausalConfig{Seed: seed})), must(datasets.SimulateTreatment(datasets.CausalConfig{Rows: 1000, Seed: 100 + seed}))
				e := must(causal.ATE(ctx, s.Data, causal.Config{Method: method, Seed: seed}))
				return figures{
					"estimate": e.Estimate, "error": math.Abs(e.Estimate - s.SampleEffect), "oracle's error": math.Abs(s.Oracle - s.SampleEffect), "gap": math.Abs(e.Estimate - s.Oracle),
					"error out of sample": math.Abs(must(e.On(ctx, test.Data)).Estimate - test.SampleEffect), "oracle's error out of sample": math.Abs(test.Oracle - test.SampleEffect),
					"exact": one(slices.Equal(e.TreatmentCovariates(), s.TreatmentInputs) && slices.Equal(e.OutcomeCovariates(), s.OutcomeInputs)),
				}
			})
			between(t, means, "error", 0, 0.030)
			between(t, means, "gap", 0, 0.010)
			if method == causal.StoNet {
				between(t, means, "exact", 0.8, 1)
			}
		})
	}
}

func TestStudyCoverage(t *testing.T) {
	for name, none := range map[string]bool{"effect": false, "no effect": true} {
		t.Run(name, func(t *testing.T) {
			between(t, replicate(t, 200, func(ctx context.Context, seed uint64) figures {
				s := must(datasets.SimulateTreatment(datasets.CausalConfig{Rows: 2000, Inputs: 20, NoEffect: none, Seed: seed}))
				return against(must(causal.ATE(ctx, s.Data, causal.Config{Seed: seed})), s.PopulationEffect, 1)
			}), "covered", 0.91, 0.98)
		})
	}
}

// weaklyConfounded has 1,000 rows of 150 covariates, of which 36 confound, each too weakly to be selected. The effect is 0.5.
func weaklyConfounded(seed uint64) *stonet.Data {
	const rows, covariates = 1000, 150
	x, y, random := mat.NewDense(rows, covariates+1, nil), mat.NewVecDense(rows, nil), rand.New(rand.NewPCG(seed, 5))
	for i := range rows {
		row, logit, mean := x.RawRowView(i), 0.0, 0.0
		for j := range covariates {
			if row[j] = random.NormFloat64(); j < 36 {
				logit, mean = logit+0.13*row[j], mean+0.13*row[j]*[]float64{1, 1, 1, -1}[j%4]
			}
		}
		row[covariates] = one(random.Float64() < logistic(logit))
		y.SetVec(i, mean+0.5*row[covariates]+random.NormFloat64())
	}
	return must(stonet.NewData(x, y, stonet.DataConfig{Treatment: fmt.Sprint("x", covariates+1)}))
}

func TestStudyManyWeakConfounders(t *testing.T) {
	between(t, replicate(t, 60, func(ctx context.Context, seed uint64) figures {
		return against(must(causal.ATE(ctx, weaklyConfounded(seed), causal.Config{Seed: seed})), 0.5, 1)
	}), "covered", 0.85, 1)
}

func TestStudyMissingCovariates(t *testing.T) {
	complete := map[uint64]float64{}
	for _, c := range []struct {
		share   float64
		missing causal.Missing
	}{{0.1, causal.MissingAtRandom}, {0.3, causal.MissingAtRandom}, {0.3, causal.MissingNotAtRandom}} {
		t.Run(fmt.Sprint(c.share, " ", c.missing), func(t *testing.T) {
			means := replicate(t, 20, func(ctx context.Context, seed uint64) figures {
				s := must(datasets.SimulateMissing(datasets.MissingConfig{
					Rows: 2000, Inputs: 20, Incomplete: []string{"x1", "x2"}, Share: c.share, NotAtRandom: c.missing == causal.MissingNotAtRandom, Seed: seed,
				}))
				if _, known := complete[seed]; !known {
					complete[seed] = must(causal.ATE(ctx, s.Complete, causal.Config{Seed: seed})).Estimate
				}
				e := must(causal.ATE(ctx, s.Data, causal.Config{Missing: c.missing, Seed: seed}))
				f := against(e, s.PopulationEffect, 1)
				f["imputed"] = math.Abs(e.Estimate - complete[seed])
				f["filled"] = math.Abs(must(causal.ATE(ctx, s.Data, causal.Config{Missing: causal.FillMissing, Seed: seed})).Estimate - complete[seed])
				return f
			})
			between(t, means, "imputed", 0, means["filled"])
		})
	}
}

// published estimates the known effect of each file that matches one of the patterns.
func published(t *testing.T, method causal.Method, columns datasets.Columns, standardize bool, patterns ...string) figures {
	testenv.Study(t)
	folder, truths := testenv.Data(t, "prepared"), map[string]float64{}
	for _, record := range must(datasets.Read(t.Context(), filepath.Join(folder, "causal", "truth.csv.gz"), datasets.ReadConfig{})).Frame().Select([]string{"file", "value"}).Records()[1:] {
		truths[filepath.Join(folder, record[0])] = must(strconv.ParseFloat(record[1], 64))
	}
	var files []string
	for _, pattern := range patterns {
		files = append(files, must(filepath.Glob(filepath.Join(folder, "causal", pattern)))...)
	}
	return replicate(t, len(files), func(ctx context.Context, seed uint64) figures {
		file, unit := files[seed-1], 1.0
		d := must(must(datasets.Read(ctx, file, datasets.ReadConfig{})).Data(columns))
		if standardize {
			unit = stat.StdDev(mat.Col(nil, 0, d.Y()), nil)
		}
		return against(must(causal.ATE(ctx, d, causal.Config{Method: method, Seed: seed})), truths[file], unit)
	})
}

func TestStudyPublishedData(t *testing.T) {
	acic := datasets.Columns{Response: "Y", Treatment: "A"}
	for _, c := range []struct {
		name, files string
		columns     datasets.Columns
		standardize bool
		most        float64 // of the mean absolute error
	}{
		{"ACIC 2019", "acic2019/high1.* acic2019/high10* acic2019/regenerated*", acic, true, 0.050},
		{"ACIC 2019 binary", "acic2019/high16* acic2019/test*", acic, true, 0.1},
		{"ACIC 2016", "acic2016/*", datasets.Columns{Response: "y", Treatment: "z", Exclude: []string{"mu0", "mu1"}}, true, 0.05},
		{"IHDP", "ihdp/*", datasets.Columns{Response: "y_factual", Treatment: "treatment", Exclude: []string{"mu0", "mu1", "y_cfactual"}}, false, 0.15},
	} {
		for _, method := range stoNets {
			t.Run(c.name+"/"+method.String(), func(t *testing.T) {
				between(t, published(t, method, c.columns, c.standardize, strings.Fields(c.files)...), "error", 0, c.most)
			})
		}
	}
}
