// Package lettering sets the text of charts. gonum's own handler silently drops
// what its font lacks, turning 10⁻³ into 10³, and its PDF canvas garbles
// everything outside Western European scripts.
package lettering

import (
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Handler is a text.Handler that shows every character or a visible substitute.
// Its value says how much the canvas can be trusted with.
type Handler int

const (
	// Outlines draws letters as shapes, which is right on every canvas.
	Outlines Handler = iota
	// Embedded passes on as text what the style's own font has.
	Embedded
	// Viewer passes everything on as text, for the viewer's fonts to draw.
	Viewer
)

// Cache returns gonum's default fonts.
func (Handler) Cache() *font.Cache { return font.DefaultCache }

// Extents returns the vertical metrics of fnt.
func (h Handler) Extents(fnt font.Font) font.Extents {
	face := h.Cache().Lookup(fnt, fnt.Size)
	return face.Extents()
}

// Lines splits txt at line breaks.
func (Handler) Lines(txt string) []string {
	return strings.Split(strings.TrimRight(txt, "\n"), "\n")
}

// Box measures one line.
func (h Handler) Box(line string, fnt font.Font) (width, height, depth vg.Length) {
	extents := h.Extents(fnt)
	return h.layout(line, fnt).width, extents.Ascent, extents.Descent
}

// Draw draws txt. As gonum's axes expect, the box that is aligned to at stands
// on the last baseline.
func (h Handler) Draw(c vg.Canvas, txt string, style text.Style, at vg.Point) {
	c.SetColor(style.Color)
	if style.Rotation != 0 {
		c.Push()
		defer c.Pop()
		c.Translate(at)
		c.Rotate(style.Rotation)
		at = vg.Point{}
	}
	lines, leading := h.Lines(txt), h.Extents(style.Font).Height
	at.Y += style.Height(txt)*vg.Length(style.YAlign) + leading*vg.Length(len(lines)-1)
	for _, content := range lines {
		line := h.layout(content, style.Font)
		start := at.Add(vg.Point{X: line.width * vg.Length(style.XAlign)})
		for _, r := range line.runs {
			if r.asText {
				c.FillString(r.face, start.Add(r.at), r.text)
			} else if path := outline(r.face, r.text, start.Add(r.at)); len(path) > 0 {
				c.Fill(path)
			}
		}
		at.Y -= leading
	}
}

// Substitutes reports whether any character of txt is shown as its code.
func (h Handler) Substitutes(txt string, fnt font.Font) bool {
	return h.layout(txt, fnt).substituted
}
