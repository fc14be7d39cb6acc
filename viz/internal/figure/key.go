package figure

import (
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/stonotes/stonotes/viz/internal/lettering"
)

// Entry explains some layers in the key, where their samples are overlaid.
type Entry struct {
	Name   string
	Layers []Layer
}

const (
	sampleWidth vg.Length = 15
	keyIndent             = sampleWidth + 4 // from an entry's start to its name
	keyRow      vg.Length = 13
	keyGap      vg.Length = 4 // between the key and the panel
)

// A key stands in rows above the panel, so that it never covers data.
type key struct {
	theme   theme
	preface string
	entries []Entry
	starts  []vg.Point // from the key's top left corner

	width, height vg.Length
}

func newKey(t theme, preface string, entries []Entry, width vg.Length) key {
	style := t.label
	k := key{theme: t, preface: lettering.Wrap(t.footnote, preface, width, mostNoteLines)}
	if k.preface != "" {
		k.width, k.height = t.footnote.Width(k.preface), t.footnote.Height(k.preface)+keyGap
	}
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name
	}
	at := vg.Point{Y: -k.height - keyRow/2}
	for i, name := range lettering.ShortenAll(style, names, width-keyIndent) {
		length := keyIndent + style.Width(name)
		if at.X > 0 && at.X+length > width {
			at = vg.Point{Y: at.Y - keyRow}
		}
		k.entries = append(k.entries, Entry{name, entries[i].Layers})
		k.starts = append(k.starts, at)
		k.width, k.height = max(k.width, at.X+length), keyRow/2-at.Y+keyGap
		at.X += length + 12
	}
	return k
}

// Plot implements plot.Plotter.
func (k key) Plot(c draw.Canvas, plt *plot.Plot) {
	k.theme.footnote.Handler, k.theme.label.Handler = plt.TextHandler, plt.TextHandler
	c.Push()
	defer c.Pop()
	c.Translate(vg.Point{X: c.Min.X, Y: c.Max.Y})
	if room := c.Size().X; 0 < room && room < k.width { // the plot is drawn narrower than planned
		c.Scale(float64(room/k.width), float64(room/k.width))
	}
	k.theme.footnote.YAlign = text.YTop
	c.FillText(k.theme.footnote, vg.Point{Y: k.height + k.theme.footnote.FontExtents().Descent}, k.preface)
	for i, e := range k.entries {
		start := k.starts[i].Add(vg.Point{Y: k.height})
		for _, l := range e.Layers {
			l.sample(c, start.Add(vg.Point{X: sampleWidth / 2}))
		}
		write(c, k.theme.label, start.Add(vg.Point{X: keyIndent}), e.Name)
	}
}

// GlyphBoxes implements plot.GlyphBoxer, which reserves the key's room.
func (k key) GlyphBoxes(*plot.Plot) []plot.GlyphBox {
	return []plot.GlyphBox{{Y: 1, Rectangle: vg.Rectangle{Max: vg.Point{Y: k.height}}}}
}
