package viz_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz"
)

func numbers(name string, values ...float64) stonet.Column {
	return stonet.Column{Name: name, Numbers: values}
}

func words(name string, cells ...string) stonet.Column { return stonet.Column{Name: name, Text: cells} }

func counted(name string, n int, value func(i int) float64) stonet.Column {
	c := stonet.Column{Name: name}
	for i := range n {
		c.Numbers = append(c.Numbers, value(i))
	}
	return c
}

func rising(name string, n int) stonet.Column {
	return counted(name, n, func(i int) float64 { return float64(i) })
}

func labelled(name string, n int) stonet.Column {
	c := stonet.Column{Name: name}
	for i := range n {
		c.Text = append(c.Text, fmt.Sprint("level ", i))
	}
	return c
}

func frameOf(columns ...stonet.Column) dataframe.DataFrame {
	return viz.Frame(stonet.Summary{Table: columns})
}

func TestFrameKeepsEveryDigitAndName(t *testing.T) {
	frame := frameOf(numbers("p", 3e-9, nan), words("g", "", "a"), numbers("p", 1, 2))
	if diff := cmp.Diff([]string{"p", "g", "p_2"}, frame.Names()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]float64{3e-9, nan}, frame.Col("p").Float(), cmpopts.EquateNaNs()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]bool{true, false}, frame.Col("g").IsNaN()); diff != "" {
		t.Error(diff)
	}
}

func TestBadFramesNameTheirCause(t *testing.T) {
	frame := frameOf(numbers("weight", 1, 2), numbers("loss", -1, 0), numbers("gone", nan, inf),
		words("site", "7", "north"), words("day", "2024-01-01", "2024-02-01"))
	many := frameOf(rising("x", 50), labelled("id", 50))
	refused(t, []refusal{
		{viz.Scatter(frame, "wieght", "loss"), `no column "wieght"; did you mean "weight"?`},
		{viz.Line(frame, "weight", "loss", "Loss"), `did you mean "loss"?`},
		{viz.Box(frame, "loss").By("sight"), `no column "sight"`},
		{viz.HeatMap(frame, "site", "weight", "los"), `did you mean "loss"?`},
		{viz.Histogram(frame, "site"), `holds text, such as "north"`},
		{viz.Histogram(frame, "gone"), "every row has a missing"},
		{viz.Scatter(frame, "weight", "loss").LogY(), "positive values"},
		{viz.Line(frame, "day", "loss").LogX(), "cannot be logarithmic"},
		{viz.HeatMap(frame, "site", "weight", "").LogX(), "cannot be logarithmic"},
		{viz.Box(frame, "day", "loss"), "cannot share an axis"},
		{viz.Box(frame, "loss").LogY(), "LogX for a Box"},
		{viz.Box(frame, "loss").MarkY(1, ""), "no axis of numbers for MarkY"},
		{viz.Histogram(frame, "weight").LogX().MarkX(0, ""), "MarkX is at 0"},
		{viz.Histogram(frame, "weight").MarkY(nan, ""), "MarkY is at NaN"},
		{viz.Histogram(frame, "loss").Bins(-1), "-1 bins"},
		{viz.Line(frame, "weight", "loss").Bins(3), "no bins"},
		{viz.Line(frame, "weight", "loss").By("site").Names("one"), "needs 2 names"},
		{viz.MSEPath(trace(1)).By("site"), "no rows for By"},
		{viz.MSEPath(trace(0)).LogY(), "no value is positive"},
		{viz.Histogram(many, "x").By("id"), "use Box"},
		{viz.Box(many, "x").By("id"), "50 boxes"},
		{viz.HeatMap(many, "x", "id", ""), "50 different values"},
		{viz.Box(dataframe.DataFrame{}, "x"), "no rows"},
		{viz.Box(frameOf(numbers("x")), "x"), "no rows"},
		{viz.Box(frame.Select("absent"), "x"), "carries an error"},
		{viz.Box(viz.Frame(nil), "x"), "is nil"},
		{viz.Box(viz.Frame(stonet.Coverage{}), "x"), "stonet.Coverage has no table"},
		{viz.Box(frameOf(numbers("x", 1), numbers("y")), "x"), "has length 0"},
	})
}

func TestEveryChartSavesInEveryFormat(t *testing.T) {
	frame := frameOf(numbers("x", 1, 2, 3), numbers("y", 4, 6, 5), words("g", "a", "b", "a"))
	for _, chart := range []*viz.Chart{
		viz.Scatter(frame, "x", "y").By("g"), viz.Line(frame, "x", "y"), viz.Histogram(frame, "x"), viz.Box(frame, "x"), viz.HeatMap(frame, "x", "g", "y"),
		viz.Network(dense(3, 2, 1)), viz.Dependence(exampleDependence), viz.Frequencies(exampleFrequencies), viz.Chains(exampleDiagnosis),
	} {
		chart = chart.Title("Heading").Size(3.3, 2.8)
		drawn(t, chart).says(t, "Heading")
		drawn(t, viz.FromPlot(plotOf(t, chart))).says(t, "Heading")
		pdf := saved(t, chart, "c.pdf")
		if text := poppler(t, pdf, "pdftotext", "-", "-"); !bytes.Contains(text, []byte("Heading")) {
			t.Errorf("%v has the text %q", chart, text)
		}
		if !bytes.Equal(pdf, saved(t, chart, "again.pdf")) {
			t.Errorf("%v gave two different PDF files", chart)
		}
		if !bytes.HasPrefix(saved(t, chart, "c.png"), []byte("\x89PNG")) {
			t.Errorf("%v gave no PNG file", chart)
		}
	}
}

func TestLineSortsByXAndLeavesGaps(t *testing.T) {
	chart := viz.Line(frameOf(numbers("x", 5, 1, 3, 2, 4, nan), numbers("y", 7, 1, nan, 3, 6, 9)), "x", "y")
	if diff := cmp.Diff([][][2]float64{{{1, 1}, {2, 3}}, {{4, 6}, {5, 7}}}, strokes(t, chart, blue), nearly); diff != "" {
		t.Error(diff)
	}
	drawn(t, chart).says(t, "2 of 6 rows, for a missing")
}

func TestLineAveragesReplicatesWithinGroups(t *testing.T) {
	frame := frameOf(numbers("x", 1, 1, 1, 1, 2, 1, 2), numbers("y", 1, 2, 3, 6, 5, 8, 9), words("method", "b", "b", "b", "b", "b", "a", "a"))
	chart := viz.Line(frame, "x", "y").By("method")
	se := math.Sqrt(14.0 / 3 / 4)
	hasStrokes(t, chart, blue, [][2]float64{{1, 3}, {2, 5}}, [][2]float64{{1, 3 - se}, {1, 3 + se}})
	hasStrokes(t, chart, vermillion, [][2]float64{{1, 8}, {2, 9}})
	drawn(t, chart.Names("First", "Second")).says(t, "one standard error", "First Second")
}

func TestPowerLawIsStraightOnLogAxes(t *testing.T) {
	chart := viz.Line(frameOf(numbers("step", 0, 0.01, 0.1, 1), numbers("error", 1, 1e-4, 1e-2, 1)), "step", "error").LogX().LogY()
	line := strokes(t, chart, blue)[0]
	if diff := cmp.Diff([2]float64{(line[0][0] + line[2][0]) / 2, (line[0][1] + line[2][1]) / 2}, line[1], nearly); diff != "" {
		t.Error(diff)
	}
	drawn(t, chart).says(t, "step (log scale)", "error (log scale)", "1 of 4 rows, for a value of zero or less")
}

func TestGroupsAreNamedAndOrdered(t *testing.T) {
	for want, by := range map[string]series.Series{
		"g = 2 g = 10":             series.Ints([]int{10, 2}),
		"g = 9 g = 10":             series.Strings([]string{"10", "9"}),
		"south north":              series.Strings([]string{"south", "north"}),
		"g = false g = true":       series.Bools([]bool{true, false}),
		"g = 1.00001 g = 1.000011": series.Floats([]float64{1.00001, 1.000011}),
	} {
		by.Name = "g"
		drawn(t, viz.Scatter(dataframe.New(series.New([]int{1, 2}, series.Int, "x"), by), "x", "x").By("g")).says(t, want)
	}
	frame := frameOf(numbers("u", 1, 2, 3), numbers("v", 1, nan, 3), words("g", "a", "a", ""))
	drawn(t, viz.Scatter(frame, "u", "u", "v").By("g")).says(t, "a, u a, v", "3 of 6 values")
}

func TestManyGroupsNeverShareAColourSilently(t *testing.T) {
	frame := frameOf(rising("x", 30), rising("age", 30), labelled("id", 30))
	drawn(t, viz.Scatter(frame, "x", "x").By("id")).says(t, "level 8 21 other groups")
	drawn(t, viz.Line(frame, "x", "x").By("id")).says(t, "30 lines are too many")
	if d := drawn(t, viz.Scatter(frame, "x", "x").By("age")); len(d.starting("age")) != 1 {
		t.Errorf("numbers should get one bar of shades: %s", d.words())
	}
}

func TestCrowdedScatterKeepsItsOutlier(t *testing.T) {
	x := counted("x", 100_000, func(i int) float64 { return math.Sin(float64(i)) })
	x.Numbers[54_321] = 50
	dots := drawn(t, viz.Scatter(frameOf(x), "x", "x")).styled("fill-opacity")
	if outlier := slices.ContainsFunc(dots, func(e element) bool { return strings.HasPrefix(e.D, "M44") }); !outlier || len(dots) > 200 {
		t.Errorf("%d points are drawn; the outlier is among them: %v", len(dots), outlier)
	}
}

func TestDatesGetDateTicks(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"1990-03-01", "2024-01-01", "1990|2000|2010|2020"},
		{"2024-01-15", "2024-12-15", "Mar 2024|May 2024|Jul 2024|Sep 2024|Nov 2024"},
		{"2024-02-27", "2024-03-01", "2024-02-27|2024-02-28|2024-02-29|2024-03-01"},
		{"2024-02-27", "2024-02-27 12:00:00", "Feb 27 00:00|Feb 27 03:00|Feb 27 06:00|Feb 27 09:00|Feb 27 12:00"},
	} {
		chart := viz.Line(frameOf(words("day", c.to, c.from), numbers("y", 1, 2)), "day", "y")
		if got := strings.Join(tickLabels(plotOf(t, chart).X), "|"); got != c.want {
			t.Errorf("%s to %s: got %s, want %s", c.from, c.to, got, c.want)
		}
	}
}

func TestNarrowRangesOfAFrameGetLabels(t *testing.T) {
	hits := counted("y", 200, func(i int) float64 { return min(float64(i%19), 1) })
	for name, chart := range map[string]*viz.Chart{
		"one point, log":    viz.Scatter(frameOf(numbers("x", 0.01)), "x", "x").LogX().LogY(),
		"within a decade":   viz.Line(frameOf(numbers("x", 0.02, 0.08)), "x", "x").LogX().LogY(),
		"huge constant":     viz.Histogram(frameOf(numbers("x", 1e17, 1e17)), "x"),
		"one ulp":           viz.Scatter(frameOf(numbers("x", 0.3, math.Nextafter(0.3, 1))), "x", "x"),
		"means of 0 and 1":  viz.Line(frameOf(counted("x", 200, func(i int) float64 { return float64(i % 3) }), hits), "x", "y"),
		"whole, and a mark": viz.Line(frameOf(numbers("x", 1)), "x", "x").MarkY(0.95, ""),
	} {
		if p := plotOf(t, chart); len(slices.Compact(tickLabels(p.X))) < 2 || len(slices.Compact(tickLabels(p.Y))) < 2 {
			t.Errorf("%s: the labels are %q and %q", name, tickLabels(p.X), tickLabels(p.Y))
		}
	}
}

func TestKeyCoversNoDataAndThePageHasAMargin(t *testing.T) {
	chart := viz.Scatter(frameOf(rising("x", 10), labelled("g", 10)), "x", "x").By("g")
	key := drawn(t, chart).starting("level") // placed from the panel's top edge
	if len(key) != 10 || key[9].Y >= 0 {
		t.Errorf("ten names should stand above the panel: %+v", key)
	}
	file, err := chart.PNG()
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	const margin = 12 // pixels
	w, h := img.Bounds().Dx(), img.Bounds().Dy()
	for _, edge := range []image.Rectangle{image.Rect(0, 0, w, margin), image.Rect(0, h-margin, w, h), image.Rect(0, 0, margin, h), image.Rect(w-margin, 0, w, h)} {
		if brightness(img, edge) < 255 {
			t.Errorf("there is ink in %v", edge)
		}
	}
}

func TestReferenceLineWidensTheAxis(t *testing.T) {
	chart := viz.Line(frameOf(numbers("n", 1, 2), numbers("coverage", 0.938, 0.945)), "n", "coverage").MarkY(0.95, "Nominal")
	x := plotOf(t, chart).X
	hasStrokes(t, chart, slate, [][2]float64{{x.Min, 0.95}, {x.Max, 0.95}})
	drawn(t, chart).says(t, "Nominal")
}
