package viz_test

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/stonotes/stonotes/viz"
)

// bins returns the lower edge, upper edge and count of each bar of a histogram.
func bins(t fataler, c *viz.Chart) [][3]float64 {
	t.Helper()
	var bars [][3]float64
	for _, line := range strokes(t, c, blue) {
		bars = append(bars, [3]float64{line[1][0], line[2][0], line[1][1]})
	}
	return bars
}

func TestHistogramCounts(t *testing.T) {
	for name, c := range map[string]struct {
		values []float64
		bins   int
		want   [][3]float64
	}{
		"missing":       {[]float64{1, nan, 2}, 0, [][3]float64{{0.5, 1.5, 1}, {1.5, 2.5, 1}}},
		"constant":      {[]float64{7, 7}, 0, [][3]float64{{6.5, 7.5, 2}}},
		"upper edge":    {[]float64{0, 1, 2, 2.5, 4}, 2, [][3]float64{{0, 2, 2}, {2, 4, 3}}},
		"decimal edges": {[]float64{0.1, 0.2, 0.3, 0.4}, 0, [][3]float64{{0.1, 0.2, 1}, {0.2, 0.3, 1}, {0.3, 0.4, 1}, {0.4, 0.5, 1}}},
	} {
		if diff := cmp.Diff(c.want, bins(t, viz.Histogram(frameOf(numbers("x", c.values...)), "x").Bins(c.bins)), nearly); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	drawn(t, viz.Histogram(frameOf(numbers("x", 1, nan, 2)), "x")).says(t, "1 of 3 rows, for a missing")
}

func TestUniformWholeNumbersGiveAFlatHistogram(t *testing.T) {
	for _, bar := range bins(t, viz.Histogram(frameOf(counted("x", 3000, func(i int) float64 { return float64(i % 30) })), "x")) {
		if math.Abs(bar[2]-200) > 1e-6 {
			t.Errorf("the bin from %.1f to %.1f counts %.0f", bar[0], bar[1], bar[2])
		}
	}
}

func TestRoundedValuesGiveAFlatHistogram(t *testing.T) {
	bars := bins(t, viz.Histogram(frameOf(counted("x", 4800, func(i int) float64 { return 0.82 * float64(i%48) })), "x"))
	for _, bar := range bars[:len(bars)-1] {
		if math.Abs(bar[2]-bars[0][2]) > 1e-6 {
			t.Errorf("the bin from %.1f to %.1f counts %.0f, and the first %.0f", bar[0], bar[1], bar[2], bars[0][2])
		}
	}
}

func TestHistogramLosesNoRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.OneOf(rapid.Float64Range(-1e6, 1e6), rapid.Map(rapid.IntRange(-9, 9), func(k int) float64 { return 0.7 * float64(k) }))
		values := rapid.SliceOfN(value, 1, 30).Draw(t, "values")
		total := 0.0
		for _, bar := range bins(t, viz.Histogram(frameOf(numbers("x", values...)), "x").Bins(rapid.IntRange(0, 3).Draw(t, "bins"))) {
			total += bar[2]
		}
		if math.Abs(total-float64(len(values))) > 1e-6 {
			t.Fatalf("the bars count %v of %d rows", total, len(values))
		}
	})
}

func TestLogHistogramHasBinsOfEqualRatio(t *testing.T) {
	bars := bins(t, viz.Histogram(frameOf(numbers("x", 1, 2, 20, 30, 40, 1000, -5)), "x").LogX().Bins(3))
	for i, want := range []float64{2, 3, 1} {
		if diff := cmp.Diff([]float64{bars[0][1] - bars[0][0], want}, []float64{bars[i][1] - bars[i][0], bars[i][2]}, nearly); diff != "" {
			t.Errorf("bin %d: %s", i, diff)
		}
	}
}

func TestGroupsShareTheirBins(t *testing.T) {
	chart := viz.Histogram(frameOf(numbers("x", 0, 1, 3, 4), words("g", "a", "a", "a", "b")), "x").By("g").Bins(2)
	hasStrokes(t, chart, blue, [][2]float64{{0, 0}, {0, 2}, {2, 2}, {2, 1}, {4, 1}, {4, 0}})
	hasStrokes(t, chart, vermillion, [][2]float64{{2, 0}, {2, 1}, {4, 1}, {4, 0}})
}

// The quartiles of 1, 2, 3, 4, 7, 30 stand at ranks 2.25, 3.5 and 4.75.
func TestBoxHasTukeysWhiskers(t *testing.T) {
	chart := viz.Box(frameOf(numbers("x", 30, 4, 1, nan, 7, 3, 2)), "x")
	hasStrokes(t, chart, blue, [][2]float64{{2.25, 0}, {1, 0}}, [][2]float64{{6.25, 0}, {7, 0}})
	if median := strokes(t, chart, ink)[0][0][0]; math.Abs(median-3.5) > 1e-6 {
		t.Errorf("the median is at %v", median)
	}
	d := drawn(t, chart)
	d.says(t, "x (n = 6)", "1 of 7 rows")
	if marks := d.styled("fill:" + blue); len(marks) != 1 {
		t.Errorf("%d points lie beyond the whiskers, want 1", len(marks))
	}
	// gonum's stat.Quantile would give 1.5.
	if median := strokes(t, viz.Box(frameOf(numbers("x", 3, 1, 2)), "x"), ink)[0][0][0]; math.Abs(median-2) > 1e-6 {
		t.Errorf("the median of 1, 2, 3 is at %v", median)
	}
}

func TestBoxKeepsAGroupWithNoValues(t *testing.T) {
	drawn(t, viz.Box(frameOf(numbers("x", 1, nan), words("g", "a", "b")), "x").By("g")).says(t, "a (n = 1) b (n = 0)")
}

func TestHeatMapAveragesAndMarksEmptyCells(t *testing.T) {
	frame := frameOf(numbers("x", 10, 10, 20, 20, nan), words("y", "a", "a", "a", "b", "b"), numbers("v", 101, 102, 203, 0.0004, 5))
	d := drawn(t, viz.HeatMap(frame, "x", "y", "v"))
	d.says(t, "Mean of v", "blank cell", "1 of 5 rows")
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
