package viz_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stonotes/stonotes/viz"
)

func tagNames(d drawing) []string {
	var names []string
	for _, e := range d.starting("x") {
		names = append(names, e.Text)
	}
	return names
}

func TestPathNamesTheInputsThatStandOut(t *testing.T) {
	path := fakePath(logGrid(20), 20, 5)
	d := drawn(t, viz.SelectionPath(path))
	if diff := cmp.Diff([]string{"x1", "x2", "x3", "x4", "x5"}, tagNames(d)); diff != "" {
		t.Error(diff)
	}
	signed := drawn(t, viz.SignedPath(path))
	if diff := cmp.Diff([]string{"x5", "x4", "x3", "x2", "x1"}, tagNames(signed)); diff != "" {
		t.Errorf("negative means should reverse the order: %s", diff)
	}
	if a, b := d.starting("x1")[0], signed.starting("x1")[0]; a.Style != b.Style {
		t.Errorf("x1 changes colour between the charts: %s and %s", a.Style, b.Style)
	}
	drawn(t, viz.SelectionPath(fakePath(logGrid(3), 2, 2)).Names("age", "dose")).says(t, "age", "dose")
}

func TestTwoThousandCurves(t *testing.T) {
	chart := viz.SelectionPath(fakePath(logGrid(100), 2000, 40))
	d := drawn(t, chart)
	d.says(t, "2000 inputs")
	tags := d.starting("x")
	if len(tags) != 10 {
		t.Fatalf("%d curves are named, want 10", len(tags))
	}
	colours := map[string]bool{}
	for i, tag := range tags {
		colours[tag.Style] = true
		if i > 0 && tag.Y-tags[i-1].Y < 9 {
			t.Errorf("%s overprints %s", tag.Text, tags[i-1].Text)
		}
	}
	if grey := len(d.styled("stroke-opacity")); len(colours) != 10 || grey != 1990 {
		t.Errorf("%d colours and %d grey curves, want 10 and 1990", len(colours), grey)
	}
	if file, err := chart.PNG(); err != nil || len(file) > 100_000 {
		t.Errorf("the PNG has %d bytes, error %v", len(file), err)
	}
}

func TestZeroPenaltyIsLeftOutWithANote(t *testing.T) {
	path := fakePath([]float64{0, 0.1, 1}, 2, 2)
	for _, chart := range []*viz.Chart{viz.SelectionPath(path), viz.MSEPath(path)} {
		drawn(t, chart).says(t, "λ = 0")
		if p := plotOf(t, chart); p.X.Min <= 0 || p.X.Min > 0.1 {
			t.Errorf("the axis starts at %v", p.X.Min)
		}
	}
	if alone := drawn(t, viz.SelectionPath(fakePath([]float64{0}, 1, 1))); len(alone.styled("fill:"+blue)) != 1 {
		t.Error("a path of λ = 0 alone should be one point")
	}
}

func TestSinglePenalty(t *testing.T) {
	chart := viz.SelectionPath(fakePath([]float64{0.01}, 1, 1))
	if dots := drawn(t, chart).styled("fill:" + blue); len(dots) != 1 {
		t.Errorf("%d points, want 1", len(dots))
	}
	if labels := tickLabels(plotOf(t, chart).X); !slices.Contains(labels, "0.01") {
		t.Errorf("the ticks %q do not show the penalty", labels)
	}
}

func TestPathWithNoEffectSaysSo(t *testing.T) {
	path := fakePath(logGrid(3), 30, 0)
	for _, row := range path.RMS {
		clear(row)
	}
	drawn(t, viz.SelectionPath(path)).says(t, "No input has any effect")
}

func TestMissingValuesLeaveCountedGaps(t *testing.T) {
	path := fakePath(logGrid(6), 1, 1)
	path.RMS[0][0], path.RMS[3][0] = nan, inf
	d := drawn(t, viz.SelectionPath(path))
	d.says(t, "2 values", "x1")
	if lines := d.styled("stroke:"+blue, "width:1.6"); len(lines) != 2 {
		t.Errorf("the curve has %d stretches, want 2", len(lines))
	}
}

// gonum reserves a label's width near the end of a log axis.
func TestLongLabelDoesNotSqueezeALogAxis(t *testing.T) {
	chart := viz.SelectionPath(fakePath(logGrid(5), 1, 1))
	short, long := drawn(t, chart), drawn(t, chart.XLabel(strings.Repeat("penalty ", 8)))
	if diff := cmp.Diff(short.styled(blue), long.styled(blue)); diff != "" {
		t.Error(diff)
	}
}
