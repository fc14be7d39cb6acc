package figure

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Cloud marks any number of points, each in its own colour and shape. The more
// there are, the smaller and fainter they become, so that their density shows.
type Cloud []Speck

// Speck is one point of a Cloud.
type Speck struct {
	X, Y  float64
	Color color.NRGBA
	Shape Shape
}

// Crowded reports whether the cloud draws no more than two points on any spot,
// which bounds its cost and loses no outlier.
func (c Cloud) Crowded() bool { return len(c) > 20_000 }

func (c Cloud) reach(x, y *span) {
	for _, s := range c {
		x.add(s.X)
		y.add(s.Y)
	}
}

func (c Cloud) draw(p panel) {
	n := float64(len(c))
	radius := vg.Length(min(max(13/math.Cbrt(n), 0.9), 2.6))
	alpha := uint8(min(max(1700/math.Cbrt(n), 70), 255))
	inked := map[image.Point]int{}
	// In the rows' own order, the last group would hide the others.
	for _, i := range rand.New(rand.NewPCG(0, 0)).Perm(len(c)) {
		s := c[i]
		at, ok := p.place(s.X, s.Y)
		if !ok || !p.Contains(at) {
			continue
		}
		if c.Crowded() {
			spot := image.Pt(int(at.X), int(at.Y))
			if inked[spot]++; inked[spot] > 2 {
				continue
			}
		}
		s.Color.A = alpha
		s.Shape.draw(p.Canvas, at, radius, s.Color)
		if luma(s.Color) > 220 { // a shade near zero would vanish on white
			p.SetLineStyle(draw.LineStyle{Color: Silver, Width: 0.4})
			p.Stroke(circle(at, radius))
		}
	}
}

func (Cloud) sample(draw.Canvas, vg.Point) {}

// Rug marks values of x along the bottom of the panel.
type Rug []float64

var rugStyle = draw.LineStyle{Color: Ink, Width: 0.8}

func (r Rug) reach(x, _ *span) { x.add(r...) }

func (r Rug) draw(p panel) {
	for _, v := range r {
		if x := p.X(p.x.Norm(v)); p.ContainsX(x) {
			p.StrokeLine2(rugStyle, x, p.Min.Y, x, p.Min.Y+6)
		}
	}
}

func (Rug) sample(c draw.Canvas, at vg.Point) {
	for _, by := range []vg.Length{-4, 0, 5} {
		c.StrokeLine2(rugStyle, at.X+by, at.Y-3, at.X+by, at.Y+3)
	}
}
