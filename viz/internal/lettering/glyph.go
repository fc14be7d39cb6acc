package lettering

import (
	"sync"
	"unicode"

	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// em is the size at which glyphs are read; it is large to keep their precision.
const em fixed.Int26_6 = 2048

// A glyph holds one character's measures in font units. Index 0 means absent.
type glyph struct {
	index   sfnt.GlyphIndex
	ink     fixed.Rectangle26_6
	advance fixed.Int26_6
}

type glyphKey struct {
	font *sfnt.Font
	r    rune
}

// glyphs spares parsing a glyph each of the many times that a label is measured.
var glyphs sync.Map

func lookup(f *sfnt.Font, r rune) glyph {
	if known, ok := glyphs.Load(glyphKey{f, r}); ok {
		return known.(glyph)
	}
	var g glyph
	if index, err := f.GlyphIndex(nil, r); err == nil {
		if ink, advance, err := f.GlyphBounds(nil, index, em, xfont.HintingNone); err == nil {
			g = glyph{index, ink, advance}
		}
	}
	glyphs.Store(glyphKey{f, r}, g)
	return g
}

func has(f *sfnt.Font, r rune) bool { return lookup(f, r).index != 0 }

// point converts from font units, whose y points down.
func point(face font.Face, p fixed.Point26_6) vg.Point {
	return vg.Point{X: vg.Length(p.X), Y: vg.Length(-p.Y)}.Scale(face.Font.Size / vg.Length(em))
}

// measure returns the box around r's ink and how far r moves the pen. What the
// face lacks is taken to be as wide as a Chinese character.
func measure(face font.Face, r rune) (ink vg.Rectangle, advance vg.Length) {
	if g := lookup(face.Face, r); g.index != 0 {
		top, bottom := point(face, g.ink.Min), point(face, g.ink.Max)
		ink = vg.Rectangle{Min: vg.Point{X: top.X, Y: bottom.Y}, Max: vg.Point{X: bottom.X, Y: top.Y}}
		return ink, point(face, fixed.Point26_6{X: g.advance}).X
	}
	if unicode.IsMark(r) {
		return ink, 0
	}
	return ink, face.Font.Size
}

// outline returns the shapes of s, written from pen.
func outline(face font.Face, s string, pen vg.Point) vg.Path {
	var path vg.Path
	var buf sfnt.Buffer
	for _, r := range s {
		segments, _ := face.Face.LoadGlyph(&buf, lookup(face.Face, r).index, em, nil) // lookup has loaded it once
		var from vg.Point
		for _, segment := range segments {
			arg := func(i int) vg.Point { return pen.Add(point(face, segment.Args[i])) }
			switch segment.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(arg(0))
			case sfnt.SegmentOpLineTo:
				path.Line(arg(0))
			case sfnt.SegmentOpQuadTo:
				// As a cubic, since gonum's PDF canvas bends quadratics.
				pull := arg(0).Scale(2.0 / 3)
				path.CubeTo(pull.Add(from.Scale(1.0/3)), pull.Add(arg(1).Scale(1.0/3)), arg(1))
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(arg(0), arg(1), arg(2))
			}
			from = path[len(path)-1].Pos
		}
		_, advance := measure(face, r)
		pen.X += advance
	}
	return path
}
