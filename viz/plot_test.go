package viz_test

import (
	"bytes"
	"image/png"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"

	"github.com/stonotes/stonotes/viz"
)

func scatter(t *testing.T, points plotter.XYs) *plot.Plot {
	t.Helper()
	s, err := plotter.NewScatter(points)
	if err != nil {
		t.Fatal(err)
	}
	p := plot.New()
	p.Add(s)
	return p
}

func TestPlotCanBeRestyledAndSavedByGonum(t *testing.T) {
	chart := viz.SelectionPath(fakePath([]float64{0, 0.01, 0.1, 1}, 3, 3))
	p := plotOf(t, chart)
	p.Title.Text, p.Y.Max = "Mine", 1
	for _, format := range []string{"png", "pdf", "svg", "eps"} {
		w, err := p.WriterTo(300, 200, format)
		if err == nil {
			_, err = w.WriteTo(io.Discard)
		}
		if err != nil {
			t.Errorf("%s: %v", format, err)
		}
	}
	drawn(t, viz.FromPlot(p)).says(t, "Mine", "λ = 0", "x3")
	if plotOf(t, chart).Title.Text != "Selection path" {
		t.Error("restyling a plot changed its chart")
	}

	p.Y.Max = nan // gonum's own axes never finish drawing this
	if _, err := p.WriterTo(300, 200, "png"); err != nil {
		t.Error(err)
	}
}

func TestKeyShrinksToFitANarrowerPlot(t *testing.T) {
	file, err := viz.FromPlot(plotOf(t, viz.Intervals(fakeIntervals(10, 8)))).Size(3, 3).PNG()
	if err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	edge := img.Bounds()
	edge.Min.X = edge.Max.X - 15
	if brightness(img, edge) < 255 {
		t.Error("there is ink in the right margin")
	}
}

func TestFromPlotRefusesWhatGonumCannotDraw(t *testing.T) {
	for want, spoil := range map[string]func(*plot.Plot){
		"Y axis runs from 1 to +Inf":        func(p *plot.Plot) { p.Y.Max = inf },
		"Y axis runs from 1 to NaN":         func(p *plot.Plot) { p.Y.Max = nan },
		"X axis is logarithmic but reaches": func(p *plot.Plot) { p.X.Scale = plot.LogScale{} },
		"gonum/plot refused it": func(p *plot.Plot) {
			p.Title.Text, p.Title.TextStyle.Handler = `$\sigma^2$`, text.Latex{Fonts: p.TextHandler.Cache()}
		},
	} {
		p := scatter(t, plotter.XYs{{X: 0, Y: 1}, {X: 1, Y: 2}})
		spoil(p)
		if _, err := viz.FromPlot(p).PNG(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFromPlotMendsAxes(t *testing.T) {
	for _, points := range []plotter.XYs{
		{{X: 0.01, Y: 1e17}},
		{{X: 0.02, Y: 0.3}, {X: 0.08, Y: math.Nextafter(0.3, 1)}},
	} {
		p := scatter(t, points)
		p.X.Scale, p.X.Tick.Marker = plot.LogScale{}, plot.LogTicks{}
		drawn(t, viz.FromPlot(p))
		mended := plotOf(t, viz.FromPlot(p))
		if x, y := tickLabels(mended.X), slices.Compact(tickLabels(mended.Y)); len(x) < 2 || len(y) < 2 {
			t.Errorf("%v gets the ticks %q and %q", points, x, y)
		}
		if p.X.Min != points[0].X {
			t.Error("the caller's plot was changed")
		}
	}
	drawn(t, viz.FromPlot(plot.New()).Title("Empty")).says(t, "Empty")
}
