package figure

import (
	"fmt"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/stonotes/stonotes/viz/internal/lettering"
)

// FromPlot returns a figure for a plot made elsewhere. It refuses the limits on
// which gonum would hang or panic.
func FromPlot(p *plot.Plot) (*Figure, error) {
	for i, a := range []plot.Axis{p.X, p.Y} {
		switch name := "XY"[i]; {
		case !(a.Min > math.Inf(-1) && a.Max < math.Inf(1)): // an axis with no data yet has them the other way round
			return nil, fmt.Errorf("its %c axis runs from %g to %g; set %[1]c.Min and %[1]c.Max to finite numbers", name, a.Min, a.Max)
		case isLog(a.Scale) && a.Min <= 0:
			return nil, fmt.Errorf("its %c axis is logarithmic but reaches %g; leave out values that are not positive", name, a.Min)
		}
	}
	return &Figure{Title: p.Title.Text, X: Axis{Label: p.X.Label.Text}, Y: Axis{Label: p.Y.Label.Text}, Foreign: p}, nil
}

func isLog(scale plot.Normalizer) bool {
	if inverted, ok := scale.(plot.InvertedScale); ok {
		return isLog(inverted.Normalizer)
	}
	return scale == plot.LogScale{} || scale == Log
}

// mended returns a copy of the foreign plot in which those of gonum's defaults
// that fail on ordinary input are replaced.
func (f *Figure) mended(h lettering.Handler) *plot.Plot {
	p := *f.Foreign
	p.Title.Text, p.X.Label.Text, p.Y.Label.Text = f.Title, f.X.Label, f.Y.Label
	p.TextHandler = replaced(p.TextHandler, h)
	for _, style := range []*text.Style{
		&p.Title.TextStyle, &p.Legend.TextStyle, &p.X.Label.TextStyle, &p.Y.Label.TextStyle, &p.X.Tick.Label, &p.Y.Tick.Label,
	} {
		style.Handler = replaced(style.Handler, h)
	}
	width, height := f.size()
	mendAxis(&p.X, width-axisRoom, xTickGap)
	mendAxis(&p.Y, 0.7*height, yTickGap)
	return &p
}

// replaced returns h in place of old, unless the user chose old.
func replaced(old text.Handler, h lettering.Handler) text.Handler {
	switch old.(type) {
	case text.Plain, lettering.Handler:
		return h
	case axisLabel:
		return axisLabel{h}
	}
	return old
}

func mendAxis(a *plot.Axis, length, gap vg.Length) {
	s := newSpan(Axis{})
	if isLog(a.Scale) {
		s.Scale = Log
	}
	s.add(a.Min, a.Max)
	if s.degenerate() {
		a.Min, a.Max = s.limits()
	}
	switch a.Tick.Marker.(type) {
	case plot.DefaultTicks, plot.LogTicks:
		a.Tick.Marker = newTicker(s.Scale, length, gap)
	}
}

// drawForeign turns panics into errors, which is how gonum's plotters refuse data.
func (f *Figure) drawForeign(c draw.Canvas, h lettering.Handler) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("gonum/plot refused it: %v", cause)
		}
	}()
	f.mended(h).Draw(c)
	return nil
}
