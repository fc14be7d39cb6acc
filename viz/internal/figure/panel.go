package figure

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A panel is the area between the axes.
type panel struct {
	draw.Canvas
	x, y  *plot.Axis
	tags  tags
	theme theme
}

// place returns the position of a pair of values, if they have one.
func (p panel) place(x, y float64) (at vg.Point, ok bool) {
	at = vg.Point{X: p.X(p.x.Norm(x)), Y: p.Y(p.y.Norm(y))}
	return at, Finite(float64(at.X)) && Finite(float64(at.Y))
}

// stroke draws the part of a line that lies in the panel.
func (p panel) stroke(style draw.LineStyle, points ...vg.Point) {
	p.StrokeLines(style, p.ClipLinesXY(points)...)
}

// across draws a line through the panel at a value of one axis. A level line
// breaks for the tags.
func (p panel) across(style draw.LineStyle, value float64, upright bool) {
	if upright {
		if x := p.X(p.x.Norm(value)); p.ContainsX(x) {
			p.StrokeLine2(style, x, p.Min.Y, x, p.Max.Y)
		}
		return
	}
	y := p.Y(p.y.Norm(value))
	if !p.ContainsY(y) {
		return
	}
	left := p.Min.X
	if len(p.tags.list) > 0 && p.tags.right(p)+leader < p.Max.X {
		left = p.tags.right(p) + leader
		if stop := left - p.tags.width; stop-p.Min.X > leader {
			p.StrokeLine2(style, p.Min.X, y, stop, y)
		}
	}
	p.StrokeLine2(style, left, y, p.Max.X, y)
}

// marks is the plot.Plotter for a figure's grid, layers and tags.
type marks struct {
	layers            []Layer
	grid, uprightGrid bool
	tags              tags
}

// Plot implements plot.Plotter.
func (m marks) Plot(c draw.Canvas, plt *plot.Plot) {
	m.tags.style.Handler = plt.TextHandler
	p := panel{c, &plt.X, &plt.Y, m.tags, newTheme(plt.TextHandler)}
	if m.grid {
		m.drawGrid(p)
	}
	for _, l := range m.layers {
		l.draw(p)
	}
	m.tags.draw(p)
}

// GlyphBoxes implements plot.GlyphBoxer. It finds the tags room also when the
// plot is drawn narrower than planned.
func (m marks) GlyphBoxes(plt *plot.Plot) []plot.GlyphBox {
	if len(m.tags.list) == 0 {
		return nil
	}
	return []plot.GlyphBox{{X: plt.X.Norm(m.tags.x), Rectangle: vg.Rectangle{Min: vg.Point{X: 4 - m.tags.width}}}}
}

func (m marks) drawGrid(p panel) {
	style := draw.LineStyle{Color: gridColor, Width: 0.6}
	axis := p.y
	if m.uprightGrid {
		axis = p.x
	}
	for _, tick := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
		if !tick.IsMinor() && tick.Value != axis.Min {
			p.across(style, tick.Value, m.uprightGrid)
		}
	}
}
