package viz_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz"
)

var nearly = cmpopts.EquateApprox(0, 1e-6)

func TestMSEPathDrawsBothErrors(t *testing.T) {
	tr := trace(4, 2, 1)
	tr.Validation = []float64{5, 3, 3.5}
	chart := viz.MSEPath(tr)
	for colour, want := range map[string][][2]float64{blue: {{1, 4}, {2, 2}, {3, 1}}, vermillion: {{1, 5}, {2, 3}, {3, 3.5}}} {
		if diff := cmp.Diff([][][2]float64{want}, strokes(t, chart, colour), nearly); diff != "" {
			t.Error(diff)
		}
	}
	drawn(t, chart).says(t, "Training", "Held-out", "3 at epoch 2")
	if diff := cmp.Diff([]string{"1", "2", "3"}, tickLabels(plotOf(t, chart).X)); diff != "" {
		t.Errorf("epochs are whole: %s", diff)
	}
}

func TestMSEPathAlongThePenalty(t *testing.T) {
	path := fakePath([]float64{1, 0.001, 0.1, 0.01}, 1, 1)
	path.Validation = []float64{9, nan, 2, 3}
	drawn(t, viz.MSEPath(path)).says(t, "Penalty λ", "2 at λ = 0.1", "1 value that is missing")
}

func TestLowestErrorAtZeroPenaltyIsNotPassedOver(t *testing.T) {
	path := fakePath([]float64{0, 0.1, 1}, 1, 1)
	path.Validation = []float64{1, 2, 3}
	drawn(t, viz.MSEPath(path)).says(t, "Lowest held-out error: 1 at λ = 0.")
}

func TestPathsMarkTheirChoices(t *testing.T) {
	path := fakePath([]float64{0.01, 0.1, 1}, 1, 1)
	path.Validation, path.ValidationSE = []float64{3, 3.4, 5}, []float64{0.5, 0.25, 1}
	path.LambdaMin, path.LambdaOneSE, path.LambdaEBIC = 0.01, 0.1, 0.1
	chart := viz.MSEPath(path)
	curve := slices.DeleteFunc(strokes(t, chart, vermillion), func(l [][2]float64) bool { return len(l) != 3 })[0]
	first, second, y := curve[0][0], curve[1][0], plotOf(t, chart).Y
	hasStrokes(t, chart, vermillion, [][2]float64{{first, 2.5}, {first, 3.5}}, [][2]float64{{second, 3.15}, {second, 3.65}})
	hasStrokes(t, chart, slate, [][2]float64{{first, y.Min}, {first, y.Max}}, [][2]float64{{second, y.Min}, {second, y.Max}})
	for _, c := range []*viz.Chart{chart, viz.SelectionPath(path), viz.SignedPath(path)} {
		drawn(t, c).says(t, "Lowest error: λ = 0.01", "One SE, EBIC: λ = 0.1")
	}
	path.LambdaOneSE, path.LambdaEBIC = nan, 0
	if words := drawn(t, chart).words(); strings.Contains(words, "One SE") || strings.Contains(words, "EBIC") {
		t.Errorf("rules that chose nothing are marked: %s", words)
	}
}

func TestRisingTrainingErrorIsExplained(t *testing.T) {
	for want, tr := range map[bool]stonet.Trace{true: trace(9, 2, 3), false: trace(9, 3, 2)} {
		if text := viz.MSEPath(tr).String(); strings.Contains(text, "may rise") != want {
			t.Errorf("%v: %s", tr.Train, text)
		}
	}
}

func TestPointsBetweenGapsShow(t *testing.T) {
	train := slices.Repeat([]float64{nan}, 100)
	train[0], train[99] = 1, 3
	d := drawn(t, viz.MSEPath(trace(train...)))
	d.says(t, "98 values")
	if dots := d.styled("fill:" + blue); len(dots) != 2 {
		t.Errorf("%d points, want 2", len(dots))
	}
}

func TestDegenerateErrorsGetAnAxis(t *testing.T) {
	for _, train := range [][]float64{
		{1}, {0, 0}, {1e17, 1e17}, {0.3, math.Nextafter(0.3, 1)}, {1, 1e308, inf, nan}, {-1e308, 1e308}, {1e6, 1e6 + 1e-3},
	} {
		chart := viz.MSEPath(trace(train...))
		drawn(t, chart)
		y := plotOf(t, chart).Y
		if labels := slices.Compact(tickLabels(y)); len(labels) < 2 || !(y.Min < train[0] && train[0] < y.Max) {
			t.Errorf("%v: axis from %v to %v with labels %q", train, y.Min, y.Max, labels)
		}
	}
}

func TestWideRangeOfErrorsGetsALogAxis(t *testing.T) {
	chart := viz.MSEPath(trace(100, 10, 1))
	drawn(t, chart).says(t, "log scale")
	if middle := plotOf(t, chart).Y.Norm(10); math.Abs(middle-0.5) > 1e-9 {
		t.Errorf("10 lies at %v of the way from 1 to 100", middle)
	}
}

func TestLongTraceKeepsItsSpike(t *testing.T) {
	train := make([]float64, 200_000)
	for i := range train {
		train[i] = 2 + math.Sin(float64(i))
	}
	train[123_456] = 9
	line := strokes(t, viz.MSEPath(trace(train...)), blue)[0]
	if spike := slices.ContainsFunc(line, func(p [2]float64) bool { return p[1] > 8.99 }); !spike || len(line) > 8000 {
		t.Errorf("%d points are drawn; the spike is among them: %v", len(line), spike)
	}
}
