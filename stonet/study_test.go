package stonet_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/internal/testenv"
	"github.com/stonotes/stonotes/stonet"
)

// design is a simulation study: samples 1 to seeds, each fit scored on 5,000 fresh rows.
type design struct {
	simulate func(datasets.SimulationConfig) (*datasets.Simulation, error)
	inputs   int
	seeds    int
	cfg      stonet.Config
}

func (d design) run(t *testing.T) *stonet.Study {
	testenv.Study(t)
	study := must(stonet.Replicate(t.Context(), stonet.ReplicateConfig{Count: d.seeds, Seed: 1}, func(ctx context.Context, seed uint64) (map[string]float64, error) {
		train := must(d.simulate(datasets.SimulationConfig{Seed: seed, Inputs: d.inputs}))
		test := must(d.simulate(datasets.SimulationConfig{Seed: seed + 500, Inputs: d.inputs, Rows: 5000}))
		cfg := d.cfg
		cfg.Seed = seed
		m := must(stonet.Fit(ctx, train.Data, cfg))
		c := must(must(m.Intervals(ctx, test.Data, stonet.IntervalConfig{})).Coverage())
		measures := map[string]float64{
			"exact": map[bool]float64{true: 1}[slices.Equal(m.Selected(), train.TrueInputs)], "excess MSE": must(test.ExcessMSE(predict(t, m, test.Data))),
			"coverage": c.Share, "width over the oracle's": c.MeanWidth / (2 * distuv.UnitNormal.Quantile(0.975)),
		}
		if means, err := m.MeanIntervals(ctx, test.Data, stonet.IntervalConfig{}); err == nil {
			measures["coverage of the mean"] = must(means.CoverageOf(test.Mean)).Share
		}
		return measures, nil
	}))
	t.Log(study)
	return study
}

func within(t *testing.T, study *stonet.Study, measure string, least, most float64) {
	t.Helper()
	if got := study.Mean(measure); !(got >= least-1e-9 && got <= most) {
		t.Errorf("%s is %.3f, want %v to %v", measure, got, least, most)
	}
}

func TestStudyDefaults(t *testing.T) {
	study := design{simulate: datasets.SimulateNetwork, seeds: 30}.run(t)
	within(t, study, "exact", 0.9, 1)
	within(t, study, "excess MSE", 0, 0.10)
	within(t, study, "coverage", 0.93, 0.96)
	within(t, study, "width over the oracle's", 0, 1.05)
	within(t, study, "coverage of the mean", 0.87, 1)
}

func TestStudyOtherTrainers(t *testing.T) {
	for name, c := range map[string]struct {
		cfg           stonet.Config
		exact, excess float64
	}{
		"IRO":      {stonet.Config{Trainer: stonet.IRO}, 0.9, 0.12},
		"cold IRO": {stonet.Config{Trainer: stonet.IRO, ColdStart: true}, 0.7, 0.30},
		"mixture":  {stonet.Config{Penalty: stonet.Mixture(stonet.MixtureConfig{})}, 0.8, 0.15},
	} {
		t.Run(name, func(t *testing.T) {
			study := design{simulate: datasets.SimulateNetwork, seeds: 10, cfg: c.cfg}.run(t)
			within(t, study, "exact", c.exact, 1)
			within(t, study, "excess MSE", 0, c.excess)
		})
	}
}

func TestStudyPureNoise(t *testing.T) {
	within(t, design{simulate: datasets.SimulateNoise, seeds: 20}.run(t), "exact", 0.85, 1)
}

func TestStudyPureNoiseClasses(t *testing.T) {
	testenv.Study(t)
	coin := func(_ []float64, noise func() float64) []float64 { return []float64{math.Copysign(1, noise())} }
	study := must(stonet.Replicate(t.Context(), stonet.ReplicateConfig{Seed: 1}, func(ctx context.Context, seed uint64) (map[string]float64, error) {
		m := must(stonet.Fit(ctx, simulate(300, 10, seed, coin), stonet.Config{Seed: seed}))
		return map[string]float64{"exact": map[bool]float64{true: 1}[len(m.Selected()) == 0]}, nil
	}))
	t.Log(study)
	within(t, study, "exact", 0.85, 1)
}

func TestStudyInteractions(t *testing.T) {
	study := design{simulate: datasets.SimulateInteraction, inputs: 200, seeds: 10}.run(t)
	within(t, study, "exact", 0.9, 1)
	within(t, study, "excess MSE", 0, 0.25)
}

func TestStudyFigure3AtFullSize(t *testing.T) {
	testenv.Study(t)
	hidden := []int{500, 100}
	for seed := uint64(1); seed <= 3; seed++ {
		sample := must(datasets.SimulateInteraction(datasets.SimulationConfig{Seed: seed}))
		t.Run(fmt.Sprint("selection ", seed), func(t *testing.T) {
			m := must(stonet.Fit(t.Context(), sample.Data, stonet.Config{Hidden: hidden, Sparse: true, Seed: seed}))
			if t.Log(m); !slices.Equal(m.Selected(), sample.TrueInputs) {
				t.Errorf("selected %v", m.Selected())
			}
		})
		// A selection has no false input left to compare with, so the importances
		// are those of the path, at the last two penalties of Fit's walk.
		t.Run(fmt.Sprint("path ", seed), func(t *testing.T) {
			u := math.Sqrt(math.Log(2000) / 10_000)
			path := must(stonet.FitPath(t.Context(), sample.Data, stonet.PathConfig{
				Hidden: hidden, Lambda: []float64{0.1 * u, 0.2 * u}, Epochs: 25, Seed: seed,
				Monitor: must(sample.Data.Subset([]int{0})), // spares the second walk
			}))
			leastTrue, mostFalse := slices.Min(path.RMS[1][:5]), slices.Max(path.RMS[1][5:])
			if t.Logf("least true importance %.3g, largest false %.3g, ratio %.1f", leastTrue, mostFalse, leastTrue/mostFalse); leastTrue < 10*mostFalse {
				t.Error("want a ratio of at least 10")
			}
		})
	}
}
