package datasets_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/datasets"
)

func TestSimulationsFollowTheirModels(t *testing.T) {
	for name, c := range map[string]struct {
		simulate   func(datasets.SimulationConfig) (*datasets.Simulation, error)
		trueInputs int
		mean       func(x1, x2, x3, x4, x5 float64) float64
	}{
		"network": {datasets.SimulateNetwork, 5, func(x1, x2, x3, x4, x5 float64) float64 {
			h1, h2, h3 := math.Tanh(2*x1-x2), math.Tanh(x3-2*x4), math.Tanh(2*x5)
			return math.Tanh(2*h1) + 2*math.Tanh(2*h2-h3)
		}},
		"interaction": {datasets.SimulateInteraction, 5, func(x1, x2, x3, x4, x5 float64) float64 {
			return 5*(x2/(1+x1*x1)+math.Sin(x3*x4)) + 2*x5
		}},
		"noise": {datasets.SimulateNoise, 0, func(_, _, _, _, _ float64) float64 { return 0 }},
	} {
		t.Run(name, func(t *testing.T) {
			s := must(c.simulate(datasets.SimulationConfig{Rows: 20_000, Inputs: 7}))
			x, noise := s.Data.X(), mat.Col(nil, 0, s.Data.Y())
			for i := range noise {
				r := x.RawRowView(i)
				near(t, "true mean", s.Mean[i], c.mean(r[0], r[1], r[2], r[3], r[4]), 1e-12)
				noise[i] -= s.Mean[i]
			}
			first, last := mat.Col(nil, 0, x), mat.Col(nil, 6, x)
			near(t, "noise variance", stat.Variance(noise, nil), s.NoiseVariance, 0.04)
			near(t, "input variance", stat.Variance(last, nil), 1, 0.04)
			near(t, "correlation of inputs", stat.Correlation(first, last, nil), 0.5, 0.025)
			near(t, "correlation of noise and input", stat.Correlation(first, noise, nil), 0, 0.03)
			near(t, "excess MSE of the response itself", must(s.ExcessMSE(mat.Col(nil, 0, s.Data.Y()))), 1, 0.04)
			if want := s.Data.Predictors()[:c.trueInputs]; !slices.Equal(s.TrueInputs, want) {
				t.Errorf("TrueInputs = %q, want %q", s.TrueInputs, want)
			}
		})
	}
}

func TestSeedFixesTheSample(t *testing.T) {
	draw := func(rows int, seed uint64) []float64 {
		return must(datasets.SimulateNetwork(datasets.SimulationConfig{Rows: rows, Seed: seed})).Mean
	}
	if !slices.Equal(draw(10, 3), draw(20, 3)[:10]) || slices.Equal(draw(10, 3), draw(10, 4)) {
		t.Error("one seed must give one sample, which more rows extend, and another seed another")
	}
}

func TestImpossibleSimulationsAreRefused(t *testing.T) {
	for want, cfg := range map[string]datasets.SimulationConfig{
		"Rows is -1": {Rows: -1}, "at least 5": {Inputs: 4}, "ask for fewer": {Rows: math.MaxInt},
	} {
		_, err := datasets.SimulateNetwork(cfg)
		wantError(t, err, want)
	}
}
