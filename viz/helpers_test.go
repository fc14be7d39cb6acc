package viz_test

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz"
)

// The theme's colours as an SVG file spells them.
const (
	blue       = "#0072B2"
	vermillion = "#D55E00"
	paleBlue   = "#A9CFE8"
	slate      = "#595959"
	ink        = "#1A1A1A"
)

var nan, inf = math.NaN(), math.Inf(1)

// fakePath has the given penalties and inputs, of which the first strong ones
// are larger than the rest and outlast them.
func fakePath(lambda []float64, inputs, strong int) *stonet.Path {
	path := &stonet.Path{Lambda: lambda, Loss: "MSE"}
	for j := range inputs {
		path.Inputs = append(path.Inputs, fmt.Sprint("x", j+1))
	}
	for l := range lambda {
		along := float64(l) / float64(len(lambda))
		rms, mean := make([]float64, inputs), make([]float64, inputs)
		for j := range inputs {
			rms[j] = max(0, 0.1+0.05*math.Sin(float64(j))-0.4*along)
			if j < strong {
				rms[j] = (2 - float64(j)/float64(strong)) * (1 - along)
			}
			mean[j] = -rms[j] / 2
		}
		path.RMS, path.Mean = append(path.RMS, rms), append(path.Mean, mean)
		path.Train, path.Validation = append(path.Train, 1+along), append(path.Validation, 1.5+(along-0.5)*(along-0.5))
	}
	return path
}

func logGrid(n int) []float64 {
	grid := make([]float64, n)
	for l := range grid {
		grid[l] = math.Pow(10, -4+4*float64(l)/float64(n-1))
	}
	return grid
}

func trace(train ...float64) stonet.Trace {
	t := stonet.Trace{Loss: "MSE", Train: train}
	for i := range train {
		t.Epoch = append(t.Epoch, float64(i+1))
	}
	return t
}

// fakeIntervals have n rows at the 95% level, of which the first covered ones hold their response.
func fakeIntervals(n, covered int) *stonet.Intervals {
	iv := &stonet.Intervals{Response: "y", Level: 0.95}
	for i := range n {
		center, off := 10*math.Sin(float64(i)), 1.0
		if i >= covered {
			off = 3
		}
		iv.Center, iv.Observed = append(iv.Center, center), append(iv.Observed, center+off)
		iv.Lower, iv.Upper = append(iv.Lower, center-2), append(iv.Upper, center+2)
	}
	return iv
}

type scores []stonet.Importance

func (s scores) Importance() []stonet.Importance { return s }

func named(names ...string) scores {
	s := make(scores, len(names))
	for j, name := range names {
		s[j] = stonet.Importance{Input: name, RMS: 1 / float64(j+1)}
	}
	return s
}

// An element is a text or a path of an SVG file. A text's y points down from the
// bottom edge.
type element struct {
	Text  string  `xml:",chardata"`
	X     float64 `xml:"x,attr"`
	Y     float64 `xml:"y,attr"`
	D     string  `xml:"d,attr"`
	Style string  `xml:"style,attr"`
}

type drawing struct{ texts, paths []element }

type saver interface{ Save(path string) error }

func saved(t *testing.T, s saver, name string) []byte {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := s.Save(path); err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// drawn saves c as SVG and reads it back.
func drawn(t *testing.T, c *viz.Chart) drawing {
	t.Helper()
	var d drawing
	decoder := xml.NewDecoder(strings.NewReader(string(saved(t, c, "chart.svg"))))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return d
		}
		if err != nil {
			t.Fatal(err)
		}
		start, _ := token.(xml.StartElement)
		list := map[string]*[]element{"text": &d.texts, "path": &d.paths}[start.Name.Local]
		if list == nil {
			continue
		}
		var e element
		if err := decoder.DecodeElement(&e, &start); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(e.D, "NaN") || strings.Contains(e.D, "Inf") || math.IsNaN(e.X+e.Y) {
			t.Fatalf("an element has no position: %+v", e)
		}
		e.Text = strings.TrimSpace(e.Text)
		*list = append(*list, e)
	}
}

func (d drawing) words() string {
	var words []string
	for _, e := range d.texts {
		words = append(words, e.Text)
	}
	return strings.Join(words, " ")
}

func (d drawing) says(t *testing.T, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(d.words(), phrase) {
			t.Errorf("the chart does not say %q; it says: %s", phrase, d.words())
		}
	}
}

// starting returns the texts with the given prefix, from the top down.
func (d drawing) starting(prefix string) []element {
	found := slices.DeleteFunc(slices.Clone(d.texts), func(e element) bool { return !strings.HasPrefix(e.Text, prefix) })
	slices.SortStableFunc(found, func(a, b element) int { return int(1000 * (a.Y - b.Y)) })
	return found
}

// styled returns the paths whose style has all the given parts.
func (d drawing) styled(parts ...string) []element {
	return slices.DeleteFunc(slices.Clone(d.paths), func(e element) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(e.Style, part) })
	})
}

// A fataler is a test, or one trial of a property.
type fataler interface {
	Helper()
	Fatal(args ...any)
}

func plotOf(t fataler, c *viz.Chart) *plot.Plot {
	t.Helper()
	p, err := c.Plot()
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func tickLabels(a plot.Axis) []string {
	var labels []string
	for _, tick := range a.Tick.Marker.Ticks(a.Min, a.Max) {
		if !tick.IsMinor() {
			labels = append(labels, tick.Label)
		}
	}
	return labels
}

// hasCell checks for a text below a column's name and level with a row's.
func (d drawing) hasCell(t *testing.T, column, row, text string) {
	t.Helper()
	find := func(name string) element {
		return d.texts[slices.IndexFunc(d.texts, func(e element) bool { return e.Text == name })]
	}
	if !slices.ContainsFunc(d.starting(text), func(e element) bool { return math.Abs(e.X-find(column).X) < 20 && math.Abs(e.Y-find(row).Y) < 5 }) {
		t.Errorf("there is no %q at (%s, %s) in: %s", text, column, row, d.words())
	}
}

func hasStrokes(t *testing.T, c *viz.Chart, hex string, want ...[][2]float64) {
	t.Helper()
	lines := strokes(t, c, hex)
	for _, one := range want {
		if !slices.ContainsFunc(lines, func(l [][2]float64) bool { return cmp.Equal(one, l, nearly) }) {
			t.Errorf("there is no line %v among %v", one, lines)
		}
	}
}

// A refusal is a chart that cannot be drawn, and part of the reason.
type refusal struct {
	chart *viz.Chart
	want  string
}

func refused(t *testing.T, cases []refusal) {
	t.Helper()
	for _, c := range cases {
		_, plotErr := c.chart.Plot()
		_, pngErr := c.chart.PNG()
		for _, err := range []error{plotErr, pngErr, c.chart.Save(filepath.Join(t.TempDir(), "c.pdf")), errors.New(c.chart.String())} {
			if err == nil || !strings.HasPrefix(err.Error(), "viz: ") || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want an error with %q", err, c.want)
			}
		}
	}
}

// strokes returns the lines that c draws inside its axes in the given colour, in
// the units of the data. The axes must be linear.
func strokes(t fataler, c *viz.Chart, hex string) [][][2]float64 {
	t.Helper()
	p := plotOf(t, c)
	var record recorder.Canvas
	canvas := draw.NewCanvas(&record, 468, 288)
	p.Draw(canvas)
	panel := p.DataCanvas(canvas)
	var lines [][][2]float64
	var current string
	depth := 0 // of transforms, under which the key is drawn
	for _, action := range record.Actions {
		switch a := action.(type) {
		case *recorder.Push:
			depth++
		case *recorder.Pop:
			depth--
		case *recorder.SetColor:
			r, g, b, _ := a.Color.RGBA()
			current = fmt.Sprintf("#%02X%02X%02X", r>>8, g>>8, b>>8)
		case *recorder.Stroke:
			if current != hex || depth > 0 || !panel.Contains(a.Path[0].Pos) {
				continue
			}
			var line [][2]float64
			for _, part := range a.Path {
				at := part.Pos.Sub(panel.Min)
				line = append(line, [2]float64{
					p.X.Min + float64(at.X/panel.Size().X)*(p.X.Max-p.X.Min),
					p.Y.Min + float64(at.Y/panel.Size().Y)*(p.Y.Max-p.Y.Min),
				})
			}
			lines = append(lines, line)
		}
	}
	return lines
}
