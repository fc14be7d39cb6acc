package viz

import (
	"fmt"
	"image/color"

	"github.com/stonotes/stonotes/viz/internal/figure"
)

// mostMarked is the most points of a curve that are marked one by one.
const mostMarked = 40

// A curve joins points in order.
type curve struct {
	name  string
	x, y  []float64
	se    []float64 // of each y; nil or NaN for none
	plain bool      // the points are a grid, not worth marking
}

// addCurves draws each curve in its own colour, or all alike if there are too many.
func addCurves(f *figure.Figure, curves []curve) {
	if len(curves) > len(figure.Palette) {
		grey := figure.Grey(len(curves))
		for _, c := range curves {
			f.Add("", append(c.bars(grey), figure.Line{X: c.x, Y: c.y, Color: grey, Width: 0.8})...)
		}
		f.Notes = append(f.Notes, fmt.Sprintf("The %d lines are too many to tell apart by colour.", len(curves)))
		return
	}
	for k, c := range curves {
		// Shapes or dashes tell the curves apart in black and white.
		marked := len(c.x) <= mostMarked && !c.plain
		line := figure.Line{X: c.x, Y: c.y, Color: figure.Palette[k], Width: 1.4, Dashed: !marked && !c.rough() && k%2 == 1}
		if c.rough() {
			line.Width = 0.8
		}
		layers := append(c.bars(figure.Palette[k]), line)
		if marked {
			layers = append(layers, figure.Points{X: c.x, Y: c.y, Color: figure.Palette[k], Shape: figure.Shape(k % figure.Shapes), Radius: 2.2})
		}
		f.Add(c.name, layers...)
	}
}

// rough reports a curve that turns too often for a heavy or dashed line.
func (c curve) rough() bool {
	turns := 0
	for i := 2; i < len(c.y); i++ {
		if (c.y[i]-c.y[i-1])*(c.y[i-1]-c.y[i-2]) < 0 {
			turns++
		}
	}
	return turns > mostMarked/2
}

// bars returns the curve's error bars, if it has any.
func (c curve) bars(paint color.NRGBA) []figure.Layer {
	bars := figure.Ranges{Color: paint, Width: 0.8, Cap: 2}
	for i, se := range c.se {
		if figure.Finite(se) && figure.Finite(c.y[i]) {
			bars.X, bars.Low, bars.High = append(bars.X, c.x[i]), append(bars.Low, c.y[i]-se), append(bars.High, c.y[i]+se)
		}
	}
	if bars.X == nil {
		return nil
	}
	if len(bars.X) > mostMarked {
		bars.Color, bars.Cap = figure.Faded(paint, 0.35), 0
	}
	return []figure.Layer{bars}
}
