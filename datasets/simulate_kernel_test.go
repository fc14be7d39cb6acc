package datasets_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/datasets"
)

func TestMeasurementErrorBlursTheInputsAlone(t *testing.T) {
	t.Parallel()
	cfg := datasets.SimulationConfig{Rows: 3000, Inputs: 5, Seed: 3}
	clean, blurred := must(datasets.SimulateInteraction(cfg)), must(datasets.SimulateMeasurementError(cfg))
	var errors mat.Dense
	errors.Sub(blurred.Data.X(), clean.Data.X())
	if sd := stat.StdDev(errors.RawMatrix().Data, nil); math.Abs(sd-0.5) > 0.01 || !mat.Equal(clean.Data.Y(), blurred.Data.Y()) {
		t.Errorf("the errors have a standard deviation of %v, or the response changed", sd)
	}
	if rows, inputs := must(datasets.SimulateMeasurementError(datasets.SimulationConfig{})).Data.X().Dims(); rows != 500 || inputs != 5 {
		t.Errorf("the published size is %d × %d", rows, inputs)
	}
}

func TestFullRankKeepsItsNetworkForMoreRows(t *testing.T) {
	t.Parallel()
	few := must(datasets.SimulateFullRank(datasets.SimulationConfig{Rows: 10, Inputs: 30, Seed: 2}))
	many := must(datasets.SimulateFullRank(datasets.SimulationConfig{Rows: 2000, Inputs: 30, Seed: 2}))
	if !slices.Equal(few.Mean, many.Mean[:10]) || len(many.TrueInputs) != 30 {
		t.Error("more rows do not extend the sample, or an input is not true")
	}
	// Without biases f is odd, and five weights of at most 2 bound it.
	mean, sd := stat.MeanStdDev(many.Mean, nil)
	if noise := must(many.ExcessMSE(mat.Col(nil, 0, many.Data.Y()))); math.Abs(mean) > 0.1*sd || sd < 1 || slices.Max(many.Mean) > 10 || math.Abs(noise-1) > 0.1 {
		t.Errorf("f has mean %v and standard deviation %v, and the noise has variance %v", mean, sd, noise)
	}
	if _, err := datasets.SimulateFullRank(datasets.SimulationConfig{Inputs: 4}); err == nil || !strings.Contains(err.Error(), "at least 5") {
		t.Errorf("four inputs give the error %v", err)
	}
}
