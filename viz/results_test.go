package viz_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz"
)

func TestDependenceHasItsCurveAndRug(t *testing.T) {
	chart := viz.Dependence(exampleDependence)
	hasStrokes(t, chart, blue, [][2]float64{{0, 140}, {5, 128}, {10, 125}})
	var rug []float64
	for _, line := range strokes(t, chart, ink) {
		rug = append(rug, line[0][0])
	}
	if diff := cmp.Diff([]float64{2, 7}, rug, nearly); diff != "" {
		t.Error(diff)
	}
}

func TestDependenceDoesNotJoinLevels(t *testing.T) {
	chart := viz.Dependence(&stonet.Dependence{Input: "site", Levels: []string{"north", "south"}, Outputs: []string{"u", "v"}, Mean: [][]float64{{1, 2}, {1, nan}}})
	d := drawn(t, chart)
	d.says(t, "north south", "u v", "1 value that is missing")
	if lines, dots := strokes(t, chart, blue), d.styled("fill:"+blue); len(lines) != 0 || len(dots) != 3 {
		t.Errorf("%d lines and %d dots, want only two dots and one in the key", len(lines), len(dots))
	}
}

func TestFrequenciesBoundWhatTheyLeaveOut(t *testing.T) {
	fr := &stonet.Frequencies{Inputs: dense(30).Nodes[0], Share: counted("", 30, func(i int) float64 { return float64(i) / 100 }).Numbers}
	d := drawn(t, viz.Frequencies(fr))
	d.says(t, "10 more inputs, selected in at most 9%", "100%")
	if names := tagNames(d); len(names) != 20 || names[0] != "x30" || names[19] != "x11" {
		t.Errorf("the rows are %q", names)
	}
}

func TestChainsStartAtSweepZero(t *testing.T) {
	chart := viz.Chains(exampleDiagnosis)
	y := plotOf(t, chart).Y
	hasStrokes(t, chart, blue, [][2]float64{{0, 2}, {1, 1.1}, {2, 1}, {3, 1}})
	hasStrokes(t, chart, slate, [][2]float64{{2, y.Min}, {2, y.Max}})

	unstable := &stonet.Diagnosis{Chains: slices.Concat(exampleDiagnosis.Chains, []stonet.Chain{{Values: []float64{0, 1e10, inf}}})}
	drawn(t, viz.Chains(unstable)).says(t, "log scale", "1 value that is missing", "zero or less")
}
