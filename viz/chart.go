package viz

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"github.com/stonotes/stonotes/internal/atomicfile"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// A Chart is a picture of a result or a data frame, drawn when it is shown or saved. The methods
// that change its look return a new Chart and leave the old one as it was.
type Chart struct {
	what    string // completes "cannot draw"
	build   func(options) (*figure.Figure, error)
	takes   []option
	options options
	edits   []func(*figure.Figure) error
}

// FromPlot returns a chart for a plot of your own, or one restyled after
// [Chart.Plot]. It keeps the plot's style, and gains a margin, safe ticks and
// lettering, and errors where gonum would panic or hang.
func FromPlot(p *plot.Plot) *Chart {
	return &Chart{what: "the plot", build: func(options) (*figure.Figure, error) {
		if p == nil {
			return nil, errors.New("it is nil; make one with plot.New")
		}
		return figure.FromPlot(p)
	}}
}

// Title replaces the title. An empty one also removes the line below it, for a
// figure that will have a caption.
func (c *Chart) Title(title string) *Chart {
	return c.with(func(f *figure.Figure) error {
		if f.Title = title; title == "" {
			f.Subtitle = ""
		}
		return nil
	})
}

// XLabel replaces the label of the horizontal axis.
func (c *Chart) XLabel(label string) *Chart {
	return c.with(func(f *figure.Figure) error { f.X.Label = label; return nil })
}

// YLabel replaces the label of the vertical axis.
func (c *Chart) YLabel(label string) *Chart {
	return c.with(func(f *figure.Figure) error { f.Y.Label = label; return nil })
}

// Size sets the width and height in inches, each from 2 to 20. Text keeps its
// size in points, so give the size at which the chart will be printed.
func (c *Chart) Size(width, height float64) *Chart {
	return c.with(func(f *figure.Figure) error {
		if !(min(width, height) >= 2 && max(width, height) <= 20) {
			return fmt.Errorf("its size is %v by %v; give inches from 2 to 20, such as Size(6.5, 4)", width, height)
		}
		f.Width, f.Height = vg.Length(width)*vg.Inch, vg.Length(height)*vg.Inch
		return nil
	})
}

// MarkX adds an upright reference line at x, such as a true value. The axis
// grows to show it. A name, if not empty, explains it in the key.
func (c *Chart) MarkX(x float64, name string) *Chart {
	return c.mark(figure.Rule{At: x, Upright: true}, name)
}

// MarkY adds a level reference line at y, as MarkX adds an upright one.
func (c *Chart) MarkY(y float64, name string) *Chart { return c.mark(figure.Rule{At: y}, name) }

func (c *Chart) mark(rule figure.Rule, name string) *Chart {
	return c.with(func(f *figure.Figure) error {
		axis, names, method := f.Y, f.Rows, "MarkY"
		if rule.Upright {
			axis, names, method = f.X, f.Columns, "MarkX"
		}
		switch {
		case f.Foreign != nil || f.Bare || names != nil:
			return fmt.Errorf("it has no axis of numbers for %s; leave that out", method)
		case !axis.Scale.Shows(rule.At):
			return fmt.Errorf("%s is at %v; give a finite number, and a positive one on a log axis", method, rule.At)
		}
		f.Mark(name, rule)
		return nil
	})
}

// Save writes the chart to a file whose extension is .png (300 dots per inch),
// .svg or .pdf. If it fails, an existing file is left as it was.
func (c *Chart) Save(path string) error {
	format, ok := chartFormats[strings.ToLower(filepath.Ext(path))]
	if !ok {
		return fmt.Errorf("viz: cannot save a chart as %q; end the name in .png, .svg or .pdf", path)
	}
	content, err := c.render(format)
	if err != nil {
		return err
	}
	return writeFile(path, content)
}

var chartFormats = map[string]func(*figure.Figure, io.Writer) error{
	".png": (*figure.Figure).PrintPNG,
	".svg": (*figure.Figure).SVG,
	".pdf": (*figure.Figure).PDF,
}

// PNG returns the picture that a notebook shows. It has 192 dots per inch, so a
// web page should give it half its size in pixels.
func (c *Chart) PNG() ([]byte, error) { return c.render((*figure.Figure).ScreenPNG) }

// Plot returns the chart as a new gonum plot, to restyle or add to. Pass it
// to [FromPlot] to save it with the same care as the chart.
func (c *Chart) Plot() (*plot.Plot, error) {
	f, err := c.figure()
	if err != nil {
		return nil, err
	}
	return f.Plot(), nil
}

// String describes the chart in words, or says why it cannot be drawn.
func (c *Chart) String() string {
	f, err := c.figure()
	if err != nil {
		return err.Error()
	}
	return strings.TrimSuffix("Chart: "+f.Describe(), ": ")
}

func (c *Chart) clone() *Chart {
	var next Chart
	if c != nil {
		next = *c
	}
	return &next
}

func (c *Chart) with(edit func(*figure.Figure) error) *Chart {
	next := c.clone()
	next.edits = append(slices.Clip(next.edits), edit)
	return next
}

func (c *Chart) figure() (*figure.Figure, error) {
	if c == nil || c.build == nil {
		return nil, errors.New("viz: the chart is empty; make one with a function such as viz.SelectionPath")
	}
	if err := c.options.check(c.takes); err != nil {
		return nil, c.refusal(err)
	}
	f, err := c.build(c.options)
	if err == nil {
		err = c.options.scale(f)
	}
	for _, edit := range c.edits {
		if err == nil {
			err = edit(f)
		}
	}
	return f, c.refusal(err)
}

func (c *Chart) render(format func(*figure.Figure, io.Writer) error) ([]byte, error) {
	f, err := c.figure()
	if err != nil {
		return nil, err
	}
	var b bytes.Buffer
	if err := format(f, &b); err != nil {
		return nil, c.refusal(err)
	}
	return b.Bytes(), nil
}

func (c *Chart) refusal(cause error) error {
	if cause == nil {
		return nil
	}
	return fmt.Errorf("viz: cannot draw %s: %w", c.what, cause)
}

func writeFile(path string, content []byte) error {
	if err := atomicfile.WriteBytes(path, content); err != nil {
		return fmt.Errorf("viz: %w", err)
	}
	return nil
}
