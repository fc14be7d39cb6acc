package viz_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/baseline"
	"github.com/stonotes/stonotes/viz"
)

func TestBarsRunBetweenTheEndpoints(t *testing.T) {
	iv := &stonet.Intervals{Level: 0.9, Center: []float64{10, 3}, Lower: []float64{8, 1}, Upper: []float64{12, 7}}
	want := [][][2]float64{{{1, 1}, {1, 7}}, {{2, 8}, {2, 12}}}
	if diff := cmp.Diff(want, strokes(t, viz.Intervals(iv), paleBlue), nearly); diff != "" {
		t.Error(diff)
	}
	d := drawn(t, viz.Intervals(iv))
	if words := d.words(); strings.Contains(words, "Observed") || strings.Contains(words, "Covered") {
		t.Errorf("nothing was observed, yet the chart says: %s", words)
	}
	if bars := d.styled("stroke:" + paleBlue); len(bars) != 3 {
		t.Errorf("%d bars, want two and one in the key", len(bars))
	}
}

func TestOnlyMissesAreCrossed(t *testing.T) {
	iv := &stonet.Intervals{Level: 0.9, Center: []float64{2, 2, 2}, Lower: []float64{0, 0, 0}, Upper: []float64{5, 5, 5}, Observed: []float64{0, 5, 9}}
	cross := strokes(t, viz.Intervals(iv), vermillion)
	if len(cross) != 2 {
		t.Fatalf("%d strokes, want the two of one cross", len(cross))
	}
	from, to := cross[0][0], cross[0][1]
	if diff := cmp.Diff([]float64{3, 9}, []float64{(from[0] + to[0]) / 2, (from[1] + to[1]) / 2}, nearly); diff != "" {
		t.Error(diff)
	}
	if text := viz.Intervals(iv).String(); !strings.Contains(text, "66.7% of 3 rows") || strings.Contains(text, "drawn") {
		t.Errorf("a miss is no cause for a note: %s", text)
	}
}

func TestInfiniteEndsAreArrows(t *testing.T) {
	iv := fakeIntervals(4, 4)
	iv.Upper[0], iv.Lower[1], iv.Upper[1] = inf, -inf, inf
	d := drawn(t, viz.Intervals(iv))
	d.says(t, "infinite end, as in 2 of the 4 intervals", "Mean width: infinite")
	if arrows := d.styled("fill:" + blue); len(arrows) != 3 {
		t.Errorf("%d arrows, want 3", len(arrows))
	}
}

func TestCrowdedArrowsStayApart(t *testing.T) {
	iv := fakeIntervals(500, 500)
	iv.Upper = slices.Repeat([]float64{inf}, 500)
	if arrows := len(drawn(t, viz.Intervals(iv)).styled("fill:" + blue)); arrows < 30 || arrows > 55 {
		t.Errorf("%d arrows, each 8 points wide, stand on about 400 points", arrows)
	}
}

func TestIntervalsAreTitledByTheirKind(t *testing.T) {
	var all []*stonet.Intervals
	for kind, want := range map[string]string{"": "prediction intervals", "split conformal": "split conformal intervals", "mean": "intervals for the mean"} {
		iv := fakeIntervals(4, 4)
		iv.Kind, all = kind, append(all, iv)
		drawn(t, viz.Intervals(iv)).says(t, "95% "+want)
		drawn(t, viz.Coverage(iv)).says(t, "Coverage of the "+want)
	}
	drawn(t, viz.Coverage(all[0], all[1:]...)).says(t, "Coverage of the intervals", "Split conformal intervals", "Intervals for the mean")
}

func TestCoverageOwnsUpToInfiniteIntervals(t *testing.T) {
	iv := fakeIntervals(4, 4)
	iv.Upper[0] = inf
	drawn(t, viz.Coverage(iv)).says(t, "From the level 95% some intervals are infinite")
}

func TestMissingRowsAreCounted(t *testing.T) {
	iv := fakeIntervals(6, 6)
	iv.Center[0], iv.Lower[0], iv.Upper[0], iv.Observed[1], iv.Observed[2] = nan, nan, nan, nan, nan
	drawn(t, viz.Intervals(iv)).says(t, "1 row without a prediction", "for 2 rows", "100.0% of 3 rows")
}

func TestManyRowsAreSampledFairly(t *testing.T) {
	chart := viz.Intervals(fakeIntervals(50_000, 45_000))
	if text := chart.String(); !strings.Contains(text, "90.0% of 50000 rows") || !strings.Contains(text, "3000 of the 50000") {
		t.Error(text)
	}
	if misses := len(strokes(t, chart, vermillion)) / 2; misses < 250 || misses > 350 {
		t.Errorf("%d of the 3000 rows drawn are misses, want about a tenth", misses)
	}
}

// The expected ends are from SciPy's binomtest(k, n).proportion_ci(method="wilson").
func TestCoverageBarsAreWilsonIntervals(t *testing.T) {
	for _, c := range []struct {
		covered, n int
		low, high  float64
	}{{81, 263, 0.2553, 0.3662}, {15, 148, 0.0624, 0.1605}, {0, 20, 0, 0.1611}, {1, 29, 0.0061, 0.1718}} {
		lines := strokes(t, viz.Coverage(fakeIntervals(c.n, c.covered)), blue)
		want := [][2]float64{{0.95, c.low}, {0.95, c.high}}
		if !slices.ContainsFunc(lines, func(l [][2]float64) bool { return cmp.Equal(want, l, cmpopts.EquateApprox(0, 1e-4)) }) {
			t.Errorf("%d of %d: no bar %v among %v", c.covered, c.n, want, lines)
		}
	}
}

// modelIntervals are a linear model's intervals for data that it suits.
func modelIntervals(t *testing.T, rows int) *stonet.Intervals {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	x, y := mat.NewDense(rows, 1, nil), mat.NewDense(rows, 1, nil)
	for i := range rows {
		x.Set(i, 0, random.NormFloat64())
		y.Set(i, 0, 2*x.At(i, 0)+random.NormFloat64())
	}
	data, err := stonet.NewData(x, y, stonet.DataConfig{})
	if err != nil {
		t.Fatal(err)
	}
	model, err := baseline.Lasso(t.Context(), data, baseline.LassoConfig{})
	if err != nil {
		t.Fatal(err)
	}
	iv, err := model.Intervals(t.Context(), data, stonet.IntervalConfig{Level: 0.85})
	if err != nil {
		t.Fatal(err)
	}
	return iv
}

func TestCoverageOfAModelSpansTheLevels(t *testing.T) {
	iv := modelIntervals(t, 2000)
	barLevels := func() (levels []float64) {
		for _, line := range strokes(t, viz.Coverage(iv), blue) {
			if from, to := line[0], line[1]; from[0] == to[0] {
				levels = append(levels, from[0])
				if math.Abs((from[1]+to[1])/2-from[0]) > 0.04 {
					t.Errorf("the bar at %.2f runs from %.3f to %.3f", from[0], from[1], to[1])
				}
			}
		}
		return levels
	}
	if diff := cmp.Diff([]float64{0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.99}, barLevels(), nearly); diff != "" {
		t.Error(diff)
	}
	iv.Upper[0]++
	if diff := cmp.Diff([]float64{0.85}, barLevels(), nearly); diff != "" {
		t.Errorf("intervals changed by hand should not be mixed with the model's: %s", diff)
	}
}

func TestCoverageKeepsItsReferenceLineInView(t *testing.T) {
	chart := viz.Coverage(fakeIntervals(10_000, 9380), fakeIntervals(10_000, 9450))
	if p := plotOf(t, chart); p.Y.Min > 0.5 || p.Y.Max < 1 || p.X.Min > 0.5 || p.X.Max < 1 {
		t.Errorf("the axes zoom in to %v..%v by %v..%v", p.X.Min, p.X.Max, p.Y.Min, p.Y.Max)
	}
	diagonal := [][2]float64{{0.5, 0.5}, {1, 1}}
	if !slices.ContainsFunc(strokes(t, chart, slate), func(l [][2]float64) bool { return cmp.Equal(diagonal, l, nearly) }) {
		t.Error("there is no diagonal")
	}
	drawn(t, chart).says(t, "Intervals 1", "Intervals 2")
	drawn(t, chart.Names("StoNet", "Lasso")).says(t, "StoNet", "Lasso")
}
