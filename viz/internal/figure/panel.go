package figure

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A panel is the area between the axes.
type panel struct {
	draw.Canvas
	x, y *plot.Axis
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

// marks is the plot.Plotter for a figure's grid and layers.
type marks struct {
	layers      []Layer
	uprightGrid bool
}

// Plot implements plot.Plotter.
func (m marks) Plot(c draw.Canvas, plt *plot.Plot) {
	p := panel{c, &plt.X, &plt.Y}
	m.grid(p)
	for _, l := range m.layers {
		l.draw(p)
	}
}

func (m marks) grid(p panel) {
	style := draw.LineStyle{Color: gridColor, Width: 0.6}
	axis := p.y
	if m.uprightGrid {
		axis = p.x
	}
	for _, tick := range axis.Tick.Marker.Ticks(axis.Min, axis.Max) {
		share := axis.Norm(tick.Value)
		switch {
		case tick.IsMinor() || !(share > 0 && share <= 1):
		case m.uprightGrid:
			p.StrokeLine2(style, p.X(share), p.Min.Y, p.X(share), p.Max.Y)
		default:
			p.StrokeLine2(style, p.Min.X, p.Y(share), p.Max.X, p.Y(share))
		}
	}
}
