package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A Layer is one set of marks. Its slices have equal lengths. It leaves out
// values that the axes cannot show.
type Layer interface {
	reach(x, y *span)
	draw(p panel)
	// sample draws the layer's entry in the key, centred on at.
	sample(c draw.Canvas, at vg.Point)
}

// Line joins points in order, with a gap at each one that is left out.
type Line struct {
	X, Y   []float64
	Color  color.Color
	Width  vg.Length
	Dashed bool
}

func (l Line) reach(x, y *span) { x.add(l.X...); y.add(l.Y...) }

func (l Line) style() draw.LineStyle {
	style := draw.LineStyle{Color: l.Color, Width: l.Width}
	if l.Dashed {
		style.Dashes = dashes[0]
	}
	return style
}

func (l Line) draw(p panel) {
	var stretch []vg.Point
	flush := func() {
		if len(stretch) == 1 && p.Contains(stretch[0]) {
			Dot.draw(p.Canvas, stretch[0], 1+l.Width, l.Color)
		} else if len(stretch) > 1 {
			p.stroke(l.style(), thin(stretch)...)
		}
		stretch = stretch[:0]
	}
	for i := range l.X {
		if at, ok := p.place(l.X[i], l.Y[i]); ok {
			stretch = append(stretch, at)
		} else {
			flush()
		}
	}
	flush()
}

func (l Line) sample(c draw.Canvas, at vg.Point) {
	c.StrokeLine2(l.style(), at.X-sampleWidth/2, at.Y, at.X+sampleWidth/2, at.Y)
}

// thin keeps the first, lowest, highest and last of each run of points that
// are too close along x to be told apart. The picture stays the same, and its
// cost no longer grows with the number of points.
func thin(points []vg.Point) []vg.Point {
	const grain = 0.25
	var kept []vg.Point
	for len(points) > 0 {
		n, low, high := 0, 0, 0
		for ; n < len(points) && math.Abs(float64(points[n].X-points[0].X)) < grain; n++ {
			if points[n].Y < points[low].Y {
				low = n
			}
			if points[n].Y > points[high].Y {
				high = n
			}
		}
		for _, i := range [...]int{0, min(low, high), max(low, high), n - 1} {
			if len(kept) == 0 || kept[len(kept)-1] != points[i] {
				kept = append(kept, points[i])
			}
		}
		points = points[n:]
	}
	return kept
}

// Points marks each (X, Y).
type Points struct {
	X, Y   []float64
	Color  color.Color
	Shape  Shape
	Radius vg.Length
	Shift  vg.Length // to the right, to set series side by side
}

func (s Points) reach(x, y *span) { x.add(s.X...); y.add(s.Y...) }

func (s Points) draw(p panel) {
	for i := range s.X {
		if at, ok := p.place(s.X[i], s.Y[i]); ok && p.Contains(at) {
			at.X += s.Shift
			s.Shape.draw(p.Canvas, at, s.Radius, s.Color)
		}
	}
}

func (s Points) sample(c draw.Canvas, at vg.Point) { s.Shape.draw(c, at, max(s.Radius, 2), s.Color) }

// Ranges draws an upright bar at each X between the endpoints Low and High. An
// infinite end is an arrow at the panel's edge.
type Ranges struct {
	X, Low, High []float64
	Color        color.Color
	Width        vg.Length // zero shares the panel's width among the bars
	Cap          vg.Length // half the width of the stroke across each end
	Shift        vg.Length // to the right, to set series side by side
}

func (r Ranges) reach(x, y *span) {
	x.add(r.X...)
	for _, ends := range [][]float64{r.Low, r.High} {
		y.add(ends...)
		y.arrows = y.arrows || slices.ContainsFunc(ends, func(v float64) bool { return math.IsInf(v, 0) })
	}
}

func (r Ranges) draw(p panel) {
	if r.Width == 0 {
		r.Width = barWidth(p.Size().X / vg.Length(len(r.X)+1))
	}
	style := draw.LineStyle{Color: r.Color, Width: r.Width}
	var tips [2][]vg.Point // of the arrows down and up
	for i := range r.X {
		low, lowOK := p.place(r.X[i], min(max(r.Low[i], p.y.Min), p.y.Max))
		high, highOK := p.place(r.X[i], min(max(r.High[i], p.y.Min), p.y.Max))
		if !lowOK || !highOK || !p.ContainsX(low.X) || r.Low[i] > p.y.Max || r.High[i] < p.y.Min {
			continue
		}
		low.X += r.Shift
		high.X += r.Shift
		ends := []vg.Point{low, high}
		for side, value := range [2]float64{r.Low[i], r.High[i]} {
			if at := ends[side]; math.IsInf(value, 0) {
				tips[side] = append(tips[side], at)
				ends[side].Y -= arrowLength * vg.Length(2*side-1)
			} else if r.Cap > 0 && p.y.Min <= value && value <= p.y.Max {
				p.StrokeLine2(style, at.X-r.Cap, at.Y, at.X+r.Cap, at.Y)
			}
		}
		p.StrokeLines(style, ends)
	}
	arrowheads(p, tips[0], -1)
	arrowheads(p, tips[1], 1)
}

const arrowLength vg.Length = 7

// arrowheads draws heads that point up (1) or down (-1). It passes over those
// that would touch the one before, and merge with it into a plain edge.
func arrowheads(p panel, tips []vg.Point, direction vg.Length) {
	const half = 4
	free := vg.Length(math.Inf(-1))
	for _, at := range tips {
		if base := at.Y - arrowLength*direction; at.X >= free {
			p.FillPolygon(Blue, []vg.Point{at, {X: at.X - half, Y: base}, {X: at.X + half, Y: base}})
			free = at.X + 2*half
		}
	}
}

// barWidth leaves gaps between bars that are far enough apart, and merges the
// others into a band, where gaps would show as moiré.
func barWidth(pitch vg.Length) vg.Length {
	if pitch < 2 {
		return pitch + 0.45
	}
	return min(0.65*pitch, 7)
}

func (r Ranges) sample(c draw.Canvas, at vg.Point) {
	style := draw.LineStyle{Color: r.Color, Width: r.Width}
	if r.Cap == 0 {
		style.Width = 4
	}
	c.StrokeLine2(style, at.X, at.Y-5, at.X, at.Y+5)
	if r.Cap > 0 {
		c.StrokeLine2(style, at.X-r.Cap, at.Y-5, at.X+r.Cap, at.Y-5)
		c.StrokeLine2(style, at.X-r.Cap, at.Y+5, at.X+r.Cap, at.Y+5)
	}
}

// Bars draws a level bar from zero to each X, at height Y.
type Bars struct {
	X, Y  []float64
	Color color.Color
}

func (b Bars) reach(x, y *span) { x.add(0); x.add(b.X...); y.add(b.Y...) }

func (b Bars) draw(p panel) {
	const half = 0.34
	for i, y := range b.Y {
		from, fromOK := p.place(0, y-half)
		to, toOK := p.place(b.X[i], y+half)
		if fromOK && toOK {
			p.FillPolygon(b.Color, p.ClipPolygonXY(corners(from, to)))
		}
	}
}

func (b Bars) sample(c draw.Canvas, at vg.Point) {
	Line{Color: b.Color, Width: 7}.sample(c, at)
}

// Rule is a reference line across the panel. Its axis always reaches it.
type Rule struct {
	At      float64
	Upright bool // At is on the x axis

	dashes []vg.Length // set by Figure.Mark
}

// dashes are patterns that can be told apart; the first is the usual one.
var dashes = [...][]vg.Length{{4, 2.5}, {1, 2}, {8, 2, 1.5, 2}, {12, 4}}

func (r Rule) style() draw.LineStyle {
	if r.dashes == nil {
		return draw.LineStyle{Color: Slate, Width: 0.7}
	}
	return draw.LineStyle{Color: Slate, Width: 0.9, Dashes: r.dashes}
}

func (r Rule) reach(x, y *span) {
	if r.Upright {
		x.add(r.At)
	} else {
		y.add(r.At)
	}
}

func (r Rule) draw(p panel) { p.across(r.style(), r.At, r.Upright) }

func (r Rule) sample(c draw.Canvas, at vg.Point) {
	c.StrokeLine2(r.style(), at.X-sampleWidth/2, at.Y, at.X+sampleWidth/2, at.Y)
}
