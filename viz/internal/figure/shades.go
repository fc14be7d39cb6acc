package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette/brewer"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/stonotes/stonotes/viz/internal/lettering"
)

// Shades maps numbers to colours, and is explained by a bar beside the panel.
type Shades struct {
	axis      Axis
	low, high float64
	diverging bool
	ramp      []color.Color
}

// NewShades returns shades for the finite values. They run from yellow to blue,
// or, for values of both signs, from red through white at zero to blue.
func NewShades(a Axis, values []float64) *Shades {
	reach := newSpan(a)
	reach.add(values...)
	s := &Shades{axis: a, low: reach.low, high: reach.high, diverging: reach.low < 0 && reach.high > 0}
	if reach.degenerate() {
		s.low, s.high = reach.limits()
	}
	if s.diverging {
		s.ramp = ramp("RdBu", 11)[1:10]
	} else {
		s.ramp = ramp("YlGnBu", 9)[2:] // the palest would not show on white
	}
	return s
}

// ramp returns one of Cynthia Brewer's colour schemes.
func ramp(name string, colors int) []color.Color {
	p, err := brewer.GetPalette(brewer.TypeAny, name, colors)
	if err != nil {
		panic(err)
	}
	return slices.Clone(p.Colors())
}

// At returns the colour of a finite value.
func (s *Shades) At(v float64) color.NRGBA {
	share := Linear.Normalize(s.low, s.high, v)
	if s.diverging {
		share = 0.5 + v/max(-s.low, s.high)/2
	}
	along := min(max(share, 0), 1) * float64(len(s.ramp)-1)
	i := min(int(along), len(s.ramp)-2)
	from, to := color.NRGBAModel.Convert(s.ramp[i]).(color.NRGBA), color.NRGBAModel.Convert(s.ramp[i+1]).(color.NRGBA)
	mix := func(a, b uint8) uint8 {
		return uint8(math.Round(float64(a) + (along-float64(i))*(float64(b)-float64(a))))
	}
	return color.NRGBA{R: mix(from.R, to.R), G: mix(from.G, to.G), B: mix(from.B, to.B), A: 0xff}
}

const shadeGap, shadeWidth vg.Length = 10, 9

// shadeBar is the plot.Plotter that explains Shades.
type shadeBar struct {
	*Shades
	style text.Style
	label string
	ticks []plot.Tick
	width vg.Length // with the gap, the ticks and the label
}

func newShadeBar(s *Shades, style text.Style, height vg.Length) shadeBar {
	b := shadeBar{Shades: s, style: style, label: lettering.Shorten(style, s.axis.Label, height)}
	b.ticks = newTicker(s.axis.Scale, height, yTickGap).Ticks(s.low, s.high)
	for _, tick := range b.ticks {
		b.width = max(b.width, style.Width(tick.Label))
	}
	b.width += shadeGap + shadeWidth + 10 + style.Font.Size
	return b
}

// Plot implements plot.Plotter.
func (b shadeBar) Plot(c draw.Canvas, plt *plot.Plot) {
	const steps = 64
	b.style.Handler = plt.TextHandler
	left, right := c.Max.X+shadeGap, c.Max.X+shadeGap+shadeWidth
	for i := range steps {
		share := (float64(i) + 0.5) / steps
		top := min(c.Y(float64(i+2)/steps), c.Max.Y) // the overlap hides seams
		c.FillPolygon(b.At(b.low*(1-share)+b.high*share), corners(vg.Point{X: left, Y: c.Y(float64(i) / steps)}, vg.Point{X: right, Y: top}))
	}
	for _, tick := range b.ticks {
		y := c.Y(Linear.Normalize(b.low, b.high, tick.Value))
		c.StrokeLine2(draw.LineStyle{Color: Slate, Width: 0.6}, right, y, right+2.5, y)
		write(c, b.style, vg.Point{X: right + 4, Y: y}, tick.Label)
	}
	b.style.Rotation, b.style.XAlign = math.Pi/2, text.XCenter
	c.FillText(b.style, vg.Point{X: c.Max.X + b.width - 2, Y: c.Center().Y}, b.label)
}

// GlyphBoxes implements plot.GlyphBoxer, which reserves the bar's room.
func (b shadeBar) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	return []plot.GlyphBox{{X: 1, Y: 1, Rectangle: vg.Rectangle{Max: vg.Point{X: b.width, Y: 4}}}}
}
