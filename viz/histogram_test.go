package viz_test

import (
	"math"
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
