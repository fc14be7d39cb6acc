package figure

import (
	"image/color"
	"math"

	xfont "golang.org/x/image/font"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The theme's colours.
var (
	Blue       = rgb(0x0072b2)
	Vermillion = rgb(0xd55e00)
	PaleBlue   = rgb(0xa9cfe8)
	Slate      = rgb(0x595959) // reference lines, axes and notes
	Silver     = rgb(0xb3b3b3) // what stands in the background
	Ink        = rgb(0x1a1a1a)

	gridColor = rgb(0xebebeb)
)

// Palette tells series apart, also for colour-blind readers. It is Okabe and
// Ito's without the yellow, followed by three of Paul Tol's muted colours.
var Palette = [...]color.NRGBA{
	Blue, Vermillion, rgb(0x009e73), rgb(0xcc79a7), rgb(0xe69f00),
	rgb(0x56b4e9), Ink, rgb(0x882255), rgb(0x999933), rgb(0x332288),
}

// The usual size of a figure: the width of a page's text.
const (
	DefaultWidth  = 6.5 * vg.Inch
	DefaultHeight = 4 * vg.Inch
)

const margin vg.Length = 10

// Grey is the colour of each of n curves in the background. It is fainter the
// more there are, so that their density shows.
func Grey(n int) color.NRGBA {
	grey := rgb(0x8c8c8c)
	grey.A = uint8(min(max(600/math.Sqrt(float64(n)), 40), 150))
	return grey
}

func rgb(hex uint32) color.NRGBA {
	return color.NRGBA{R: uint8(hex >> 16), G: uint8(hex >> 8), B: uint8(hex), A: 0xff}
}

// Faded returns c with the given opacity, from 0 to 1.
func Faded(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(0xff * opacity)
	return c
}

func luma(c color.NRGBA) float64 { return 0.299*float64(c.R) + 0.587*float64(c.G) + 0.114*float64(c.B) }

// legible darkens a light colour until small text in it can be read on white.
func legible(c color.NRGBA) color.NRGBA {
	dim := func(v uint8) uint8 { return uint8(float64(v) * min(1, 115/(luma(c)+1))) }
	return color.NRGBA{R: dim(c.R), G: dim(c.G), B: dim(c.B), A: c.A}
}

// A theme holds the text styles for one kind of canvas.
type theme struct {
	handler                      text.Handler
	title, axis, label, footnote text.Style
}

func newTheme(h text.Handler) theme {
	style := func(size vg.Length, c color.Color) text.Style {
		return text.Style{Color: c, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: h}
	}
	t := theme{h, style(12, Ink), style(10, Ink), style(9, Ink), style(8, Slate)}
	t.title.Font.Weight = xfont.WeightBold
	return t
}

// newPlot returns an empty plot in the theme.
func (t theme) newPlot() *plot.Plot {
	p := plot.New()
	p.TextHandler = t.handler
	restyle(&p.Title.TextStyle, t.title)
	restyle(&p.Legend.TextStyle, t.label)
	p.Title.Padding = 6
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		restyle(&a.Label.TextStyle, t.axis)
		restyle(&a.Tick.Label, t.label)
		a.LineStyle = draw.LineStyle{Color: Slate, Width: 0.6}
		a.Tick.LineStyle = a.LineStyle
		a.Tick.Length = 4
		a.Padding = 0
		a.Label.Padding = 4
		a.Label.TextStyle.Handler = axisLabel{t.handler}
	}
	p.Y.Padding = t.label.Width(" ") // gonum measures this gap with the label's handler
	return p
}

// axisLabel sets an axis's label while claiming no width for it. gonum reserves
// that width around the mean of the limits, which on a log axis is near one end,
// and so squeezes the panel.
type axisLabel struct{ text.Handler }

// Box implements text.Handler.
func (h axisLabel) Box(line string, fnt font.Font) (width, height, depth vg.Length) {
	_, height, depth = h.Handler.Box(line, fnt)
	return 0, height, depth
}

// restyle keeps the alignment that gonum chose.
func restyle(s *text.Style, like text.Style) {
	s.Color, s.Font, s.Handler = like.Color, like.Font, like.Handler
}

// write draws s with the middle of its digits and capitals level with at.
func write(c draw.Canvas, style text.Style, at vg.Point, s string) {
	at.Y -= 0.34 * style.Font.Size
	c.FillText(style, at, s)
}
