package lettering

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"
)

var style = text.Style{Font: font.Font{Typeface: plot.DefaultFont.Typeface, Variant: "Sans", Size: 10}, Handler: Outlines}

func install(t *testing.T, fonts []*sfnt.Font) {
	before := installed
	t.Cleanup(func() { installed = before })
	installed = func() []*sfnt.Font { return fonts }
}

func TestSuperscriptKeepsItsSign(t *testing.T) {
	runs := Outlines.layout("10⁻³x₁", style.Font).runs
	if len(runs) != 4 || runs[1].text != "−3" || runs[1].at.Y <= 0 || runs[3].text != "1" || runs[3].at.Y >= 0 {
		t.Errorf("%+v", runs)
	}
}

func TestSpaceAfterASuperscriptMovesTheNextRun(t *testing.T) {
	spaced, tight := Viewer.layout("m² a", style.Font).runs[2], Viewer.layout("m²a", style.Font).runs[2]
	if spaced.text != "a" || spaced.at.X <= tight.at.X {
		t.Errorf("%+v against %+v", spaced, tight)
	}
}

func TestEveryCharacterLeavesInk(t *testing.T) {
	install(t, nil)
	for _, r := range superscripts + subscripts + "λσβ∂≤±ŷЖ⊥∈ℝ年龄ع\u200b\x00😀" {
		for _, run := range Outlines.layout(string(r), style.Font).runs {
			for _, shown := range run.text {
				if !has(run.face.Face, shown) || len(outline(run.face, string(shown), vg.Point{})) == 0 {
					t.Errorf("%q is drawn as a blank or a box", r)
				}
			}
		}
	}
	if l := Outlines.layout("年😀", style.Font); !l.substituted || l.runs[0].text != `\u5e74\U0001f600` {
		t.Errorf("%+v", l)
	}
}

func TestInstalledFontFillsIn(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string][]byte{"DejaVuSans.ttf": []byte("damaged"), "Malgun.TTF": goregular.TTF} {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	const gopher = "\uf800" // only the Go fonts have it
	fonts := findFonts([]string{filepath.Join(folder, "absent"), folder})
	if len(fonts) != 1 {
		t.Fatalf("found %d fonts, want 1", len(fonts))
	}
	install(t, fonts)
	var l line
	l.borrow([]rune(gopher)[0], Embedded.Cache().Lookup(style.Font, 10), true)
	if l.substituted || l.runs[0].face.Face != fonts[0] || l.runs[0].asText {
		t.Errorf("%+v", l)
	}
}

func TestAccentSitsOverItsLetter(t *testing.T) {
	for _, base := range "τμθW" {
		runs := Outlines.layout(string(base)+"\u0302", style.Font).runs
		if len(runs) == 1 {
			continue // the font has the pair as one character
		}
		letter, _ := measure(runs[0].face, base)
		hat, _ := measure(runs[1].face, '\u0302')
		hat = hat.Add(runs[1].at)
		if off := (hat.Min.X + hat.Max.X) - (letter.Min.X + letter.Max.X); off*off > 1e-6 || hat.Min.Y <= letter.Max.Y {
			t.Errorf("the hat %v is not over %c at %v", hat, base, letter)
		}
	}
}

func TestWrap(t *testing.T) {
	for s, want := range map[string]string{
		"":                    "",
		"one two three four":  "one two\nthree four",
		"one\ntwo":            "one\ntwo",
		"0000000000000000000": "000000000\n0000…000",
	} {
		if got := Wrap(style, s, 51, 2); got != want {
			t.Errorf("Wrap(%q) = %q, want %q", s, got, want)
		}
	}
}

func TestFittedTextFits(t *testing.T) {
	install(t, nil)
	rapid.Check(t, func(t *rapid.T) {
		s := string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "text")
		width := vg.Length(rapid.IntRange(30, 200).Draw(t, "width"))
		if got := Wrap(style, s, width, 3); style.Width(got) > width || strings.Count(got, "\n") > 2 {
			t.Fatalf("%q is %v wide", got, style.Width(got))
		}
	})
}
