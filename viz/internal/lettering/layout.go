package lettering

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/bidi"
	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

const (
	superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿ"
	subscripts   = "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜₓ"
)

// A run is a stretch of text in one face on one baseline.
type run struct {
	text   string
	face   font.Face
	at     vg.Point // from the start of the line
	asText bool     // or else as shapes
}

// A line is text ready to be drawn.
type line struct {
	runs        []run
	width       vg.Length
	substituted bool

	last vg.Rectangle // the ink of the latest character, for accents to sit on
}

func (h Handler) layout(txt string, fnt font.Font) line {
	face := h.Cache().Lookup(fnt, fnt.Size)
	small := h.Cache().Lookup(fnt, 0.7*fnt.Size)
	asText := h != Outlines
	var l line
	for _, r := range norm.NFC.String(txt) {
		switch {
		case unicode.IsSpace(r):
			l.add(" ", face, 0, asText)
		case strings.ContainsRune(superscripts, r):
			l.add(norm.NFKC.String(string(r)), small, 0.36*fnt.Size, asText)
		case strings.ContainsRune(subscripts, r):
			l.add(norm.NFKC.String(string(r)), small, -0.15*fnt.Size, asText)
		case has(face.Face, r) && unicode.IsMark(r) && !needsShaping(r):
			l.accent(r, face)
		case h == Viewer && (unicode.IsGraphic(r) || unicode.Is(unicode.Join_Control, r)):
			l.add(string(r), face, 0, true)
		case !unicode.IsGraphic(r) || needsShaping(r):
			l.substitute(r, face, asText)
		case has(face.Face, r):
			l.add(string(r), face, 0, asText)
		default:
			l.borrow(r, face, asText)
		}
	}
	return l
}

// needsShaping reports whether r would come out wrong if set letter by letter
// from the left, as in Arabic, Hebrew and the Indic scripts.
func needsShaping(r rune) bool {
	properties, _ := bidi.LookupRune(r)
	return properties.Class() == bidi.R || properties.Class() == bidi.AL ||
		unicode.IsMark(r) && !unicode.Is(unicode.Inherited, r)
}

func (l *line) add(s string, face font.Face, rise vg.Length, asText bool) {
	n := len(l.runs)
	if n > 0 && l.runs[n-1].face == face && l.runs[n-1].at.Y == rise && l.runs[n-1].asText == asText {
		l.runs[n-1].text += s
	} else if s != " " { // SVG viewers drop a space that starts a run
		l.runs = append(l.runs, run{s, face, vg.Point{X: l.width, Y: rise}, asText})
	}
	for _, r := range s {
		ink, advance := measure(face, r)
		l.last = ink.Add(vg.Point{X: l.width, Y: rise})
		l.width += advance
	}
}

// accent centres a combining mark on the character before it, as in τ̂.
func (l *line) accent(r rune, face font.Face) {
	ink, _ := measure(face, r)
	at := vg.Point{X: (l.last.Min.X + l.last.Max.X - ink.Min.X - ink.Max.X) / 2}
	if ink.Min.Y > 0 {
		at.Y = max(0, l.last.Max.Y+0.06*face.Font.Size-ink.Min.Y)
	}
	// The empty run after it keeps the next character from joining the mark.
	l.runs = append(l.runs, run{text: string(r), face: face, at: at}, run{})
}

// borrow takes r from a font installed on this machine, if one has it.
func (l *line) borrow(r rune, face font.Face, asText bool) {
	for _, other := range installed() {
		if has(other, r) {
			l.add(string(r), font.Face{Font: face.Font, Face: other}, 0, false)
			return
		}
	}
	l.substitute(r, face, asText)
}

// substitute shows r as Go would escape it.
func (l *line) substitute(r rune, face font.Face, asText bool) {
	format := `\u%04x`
	if r > 0xffff {
		format = `\U%08x`
	}
	l.add(fmt.Sprintf(format, r), face, 0, asText)
	l.substituted = true
}
