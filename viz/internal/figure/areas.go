package figure

import (
	"image/color"
	"strconv"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// corners returns the rectangle with two opposite corners.
func corners(a, b vg.Point) []vg.Point { return []vg.Point{a, {X: b.X, Y: a.Y}, b, {X: a.X, Y: b.Y}} }

// Bins draws a histogram. Counts[i] stands between Edges[i] and Edges[i+1].
type Bins struct {
	Edges, Counts []float64
	Color         color.NRGBA
	Overlaid      bool // on others, which must show through
}

func (b Bins) reach(x, y *span) {
	x.add(b.Edges...)
	y.add(b.Counts...)
	y.add(0, 0.7) // on a log axis, a count of one needs a height
}

func (b Bins) fill() color.NRGBA {
	if b.Overlaid {
		return Faded(b.Color, 0.18)
	}
	return Faded(b.Color, 0.35)
}

func (b Bins) draw(p panel) {
	floor := p.y.Min
	if p.y.Scale != Log {
		floor = max(floor, 0)
	}
	var outline []vg.Point
	step := func(x, y float64) {
		if at, ok := p.place(x, max(y, floor)); ok {
			outline = append(outline, at)
		}
	}
	flush := func() {
		p.FillPolygon(b.fill(), p.ClipPolygonXY(outline))
		p.stroke(draw.LineStyle{Color: b.Color, Width: 0.9}, outline...)
		outline = nil
	}
	for i, count := range b.Counts {
		if count == 0 {
			continue
		}
		if outline == nil {
			step(b.Edges[i], floor)
		}
		step(b.Edges[i], count)
		step(b.Edges[i+1], count)
		if !b.Overlaid || i+1 == len(b.Counts) || b.Counts[i+1] == 0 {
			step(b.Edges[i+1], floor)
			flush()
		}
	}
}

func (b Bins) sample(c draw.Canvas, at vg.Point) {
	half := vg.Point{X: sampleWidth/2 - 1, Y: 3.5}
	frame(c, corners(at.Sub(half), at.Add(half)), b.fill(), b.Color)
}

func frame(c draw.Canvas, polygon []vg.Point, fill, edge color.Color) {
	if len(polygon) > 0 {
		c.FillPolygon(fill, polygon)
		c.StrokeLines(draw.LineStyle{Color: edge, Width: 0.9}, append(polygon, polygon[:min(2, len(polygon))]...))
	}
}

// Box is a level box with whiskers, at height Y.
type Box struct {
	Y                         float64
	Low, Q1, Median, Q3, High float64
	Color                     color.NRGBA
}

func (b Box) reach(x, y *span) { x.add(b.Low, b.Q1, b.Q3, b.High); y.add(b.Y) }

func (b Box) draw(p panel) {
	y := p.Y(p.y.Norm(b.Y))
	half := min(p.Y(p.y.Norm(b.Y+0.3))-y, 14)
	at := func(x float64, up vg.Length) vg.Point { return vg.Point{X: p.X(p.x.Norm(x)), Y: y + up} }
	style := draw.LineStyle{Color: b.Color, Width: 0.9}
	for _, whisker := range [][2]float64{{b.Q1, b.Low}, {b.Q3, b.High}} {
		p.stroke(style, at(whisker[0], 0), at(whisker[1], 0))
		p.stroke(style, at(whisker[1], -half/2), at(whisker[1], half/2))
	}
	frame(p.Canvas, p.ClipPolygonXY(corners(at(b.Q1, -half), at(b.Q3, half))), Faded(b.Color, 0.3), b.Color)
	p.stroke(draw.LineStyle{Color: Ink, Width: 1.6}, at(b.Median, -half), at(b.Median, half))
}

func (Box) sample(draw.Canvas, vg.Point) {}

// Tiles shades a grid. Values[i][j] lies between X[i] and X[i+1], and between
// Y[j] and Y[j+1]. A tile that is large enough shows its value, or a dash for NaN.
type Tiles struct {
	X, Y   []float64
	Values [][]float64
	Shades *Shades
}

func (t Tiles) reach(x, y *span) { x.add(t.X...); y.add(t.Y...) }

func (t Tiles) draw(p panel) {
	style := p.theme.footnote
	style.XAlign = text.XCenter
	size := vg.Point{X: p.Size().X / vg.Length(len(t.X)-1), Y: p.Size().Y / vg.Length(len(t.Y)-1)}
	lettered := t.fits(style, size)
	for i, column := range t.Values {
		for j, v := range column {
			from, fromOK := p.place(t.X[i], min(t.Y[j], t.Y[j+1]))
			to, toOK := p.place(t.X[i+1], max(t.Y[j], t.Y[j+1]))
			if !fromOK || !toOK {
				continue
			}
			inset := vg.Point{X: -0.2, Y: -0.2} // the overlap hides seams
			if lettered {
				inset = vg.Point{X: 0.4, Y: 0.4}
			}
			style.Color = Ink
			if Finite(v) {
				shade := t.Shades.At(v)
				p.FillPolygon(shade, p.ClipPolygonXY(corners(from.Add(inset), to.Sub(inset))))
				if luma(shade) < 135 {
					style.Color = color.White
				}
			}
			switch centre := from.Add(to).Scale(0.5); {
			case !p.Contains(centre):
			case lettered:
				write(p.Canvas, style, centre, tileText(v))
			case !Finite(v) && t.Shades.diverging: // or it would look like zero
				half := min(size.X/4, 2)
				p.StrokeLine2(draw.LineStyle{Color: Slate, Width: 0.5}, centre.X-half, centre.Y, centre.X+half, centre.Y)
			}
		}
	}
}

// fits reports whether every value can be written in a tile of the given size.
func (t Tiles) fits(style text.Style, size vg.Point) bool {
	if size.Y < 1.3*style.Font.Size {
		return false
	}
	for _, column := range t.Values {
		for _, v := range column {
			if style.Width(tileText(v))+4 > size.X {
				return false
			}
		}
	}
	return true
}

func tileText(v float64) string {
	switch {
	case !Finite(v):
		return "–"
	case v == 0:
		return "0"
	case magnitude(v) < -3 || magnitude(v) > 6:
		return scientific(v, 1)
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'f', max(2-magnitude(v), 0), 64), 64)
	return minus.Replace(strconv.FormatFloat(rounded, 'f', -1, 64))
}

func (Tiles) sample(draw.Canvas, vg.Point) {}
