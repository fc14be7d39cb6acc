package viz_test

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stonotes/stonotes/viz"
)

func TestHeatMapAveragesAndMarksEmptyCells(t *testing.T) {
	frame := frameOf(numbers("x", 10, 10, 20, 20, nan), words("y", "a", "a", "a", "b", "b"), numbers("v", 101, 102, 203, 0.0004, 5))
	d := drawn(t, viz.HeatMap(frame, "x", "y", "v"))
	d.says(t, "Mean of v", "holds no rows", "1 of 5 rows")
	for _, cell := range [][3]string{{"10", "a", "102"}, {"20", "a", "203"}, {"10", "b", "–"}, {"20", "b", "4.0×10"}} {
		d.hasCell(t, cell[0], cell[1], cell[2])
	}
}

func TestConfusionMatrixHasItsDiagonal(t *testing.T) {
	observed := slices.Concat(slices.Repeat([]string{"cat"}, 7), slices.Repeat([]string{"dog"}, 3), []string{"eel"})
	predicted := slices.Concat([]string{"dog"}, observed[1:10], []string{"cat"})
	chart := viz.HeatMap(frameOf(words("p", predicted...), words("o", observed...)), "p", "o", "")
	p := plotOf(t, chart)
	if diff := cmp.Diff([][]string{{"cat", "dog", "eel"}, {"cat ", "dog ", "eel "}}, [][]string{tickLabels(p.X), tickLabels(p.Y)}); diff != "" {
		t.Error(diff)
	}
	drawn(t, chart).says(t, "6 0 1 1 3 0 0 0 0")
}

func TestHeatMapOfNumbersRises(t *testing.T) {
	d := drawn(t, viz.HeatMap(frameOf(words("x", "c", "c"), numbers("y", 88, 77), numbers("v", 501, 609)), "x", "y", "v"))
	d.hasCell(t, "c", "88", "501")
	if d.starting("88")[0].Y > d.starting("77")[0].Y {
		t.Error("88 lies below 77")
	}
}

func TestHeatMapKeepsAGridAndBinsTheRest(t *testing.T) {
	const n = 37
	frame := frameOf(counted("x", n*n, func(i int) float64 { return float64(i%n) / 10 }), counted("y", n*n, func(i int) float64 { return math.Pow(2, float64(i/n)) }), rising("v", n*n))
	grid := viz.HeatMap(frame, "x", "y", "v").LogY()
	if p := plotOf(t, grid); math.Abs(p.X.Min+0.05) > 1e-9 || math.Abs(p.Y.Min-math.Sqrt(0.5)) > 1e-9 {
		t.Errorf("the grid starts at (%v, %v), not half a step before its first values", p.X.Min, p.Y.Min)
	}
	if d := drawn(t, grid); len(d.starting("Mean of")) > 0 {
		t.Error("rows of a grid were merged")
	}
	drawn(t, viz.HeatMap(frame, "x", "y", "").LogY().Bins(1)).says(t, "1369")
}

func TestLongNamesStandUpright(t *testing.T) {
	for n, upright := range map[int]bool{3: false, 20: true} {
		p := plotOf(t, viz.HeatMap(frameOf(labelled("x", n), rising("y", n)), "x", "y", ""))
		if got := p.X.Tick.Label.Rotation != 0; got != upright {
			t.Errorf("%d names are upright: %v", n, got)
		}
	}
}
