package figure

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Shape is the form of a point. It tells series apart in black and white.
type Shape int

// The shapes, and their number.
const (
	Dot Shape = iota
	Square
	Triangle
	Diamond
	Cross
	Shapes int = iota
)

// draw gives every shape about the weight of a dot of radius r.
func (s Shape) draw(c draw.Canvas, at vg.Point, r vg.Length, fill color.Color) {
	switch s {
	case Dot:
		c.SetColor(fill)
		c.Fill(circle(at, r))
	case Square:
		c.FillPolygon(fill, polygon(at, 1.25*r, 4, math.Pi/4))
	case Triangle:
		c.FillPolygon(fill, polygon(at, 1.45*r, 3, 0))
	case Diamond:
		c.FillPolygon(fill, polygon(at, 1.3*r, 4, 0))
	case Cross:
		ends := polygon(at, 1.35*r, 4, math.Pi/4)
		c.StrokeLines(draw.LineStyle{Color: fill, Width: 0.55 * r}, []vg.Point{ends[0], ends[2]}, []vg.Point{ends[1], ends[3]})
	}
}

// polygon returns the corners of a regular polygon, turned from pointing up.
func polygon(centre vg.Point, r vg.Length, corners int, turn float64) []vg.Point {
	points := make([]vg.Point, corners)
	for i := range points {
		sin, cos := math.Sincos(turn + 2*math.Pi*float64(i)/float64(corners))
		points[i] = centre.Add(vg.Point{X: vg.Length(sin), Y: vg.Length(cos)}.Scale(r))
	}
	return points
}

// circle is made of Bézier curves, which all canvases draw alike.
func circle(centre vg.Point, r vg.Length) vg.Path {
	const handle = 0.5523
	corners := polygon(vg.Point{}, r, 4, 0)
	var path vg.Path
	path.Move(centre.Add(corners[0]))
	for i, from := range corners {
		to := corners[(i+1)%4]
		path.CubeTo(centre.Add(from).Add(to.Scale(handle)), centre.Add(to).Add(from.Scale(handle)), centre.Add(to))
	}
	return path
}
