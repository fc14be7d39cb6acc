package viz_test

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"os/exec"
	"testing"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"github.com/stonotes/stonotes/internal/testenv"
	"github.com/stonotes/stonotes/viz"
)

// poppler runs one of Poppler's programs, an independent reader, on a PDF file.
func poppler(t *testing.T, file []byte, program string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		testenv.Missing(t, program+" is not installed; it comes with Poppler")
	}
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stdin = bytes.NewReader(file)
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", program, err)
	}
	return out
}

// gonum's PDF canvas would turn λ into Î».
func TestPDFKeepsGreekAndCyrillic(t *testing.T) {
	file := saved(t, viz.SelectionPath(fakePath(logGrid(5), 2, 2)).Names("Возраст", `(a\b)`), "path.pdf")
	if !bytes.Contains(file, []byte("/FontFile2")) || len(file) > 60_000 {
		t.Errorf("the file of %d bytes should embed subsets of its fonts", len(file))
	}
	text := poppler(t, file, "pdftotext", "-enc", "UTF-8", "-", "-")
	for _, want := range []string{"Selection path", "Penalty λ", "Возраст", `(a\b)`} {
		if !bytes.Contains(text, []byte(want)) {
			t.Errorf("there is no %q in %q", want, text)
		}
	}
}

func TestPDFLooksLikeThePNG(t *testing.T) {
	p := plotOf(t, viz.Intervals(fakeIntervals(10, 8)))
	discs, err := plotter.NewScatter(plotter.XYs{{X: 8, Y: -8}})
	if err != nil {
		t.Fatal(err)
	}
	discs.Shape, discs.Radius, discs.Color = draw.CircleGlyph{}, 15, color.NRGBA{R: 200, A: 128}
	picture := image.NewGray16(image.Rect(0, 0, 200, 200))
	for i := range picture.Pix[:len(picture.Pix)/2] {
		picture.Pix[i] = 200
	}
	p.Add(discs, plotter.NewImage(picture, 1, 2, 3, 10))
	chart := viz.FromPlot(p).Size(4, 3)

	want, err := png.Decode(bytes.NewReader(saved(t, chart, "c.png")))
	if err != nil {
		t.Fatal(err)
	}
	got, err := png.Decode(bytes.NewReader(poppler(t, saved(t, chart, "c.pdf"), "pdftoppm", "-png", "-r", "300", "-")))
	if err != nil || got.Bounds() != want.Bounds() {
		t.Fatalf("error %v, or the sizes differ", err)
	}
	const side = 30 // pixels; renderers differ within a tile, not between tiles
	for y := 0; y < want.Bounds().Dy(); y += side {
		for x := 0; x < want.Bounds().Dx(); x += side {
			tile := image.Rect(x, y, x+side, y+side)
			if a, b := brightness(got, tile), brightness(want, tile); math.Abs(a-b) > 25 {
				t.Fatalf("at %v the PDF has brightness %.0f and the PNG %.0f", tile, a, b)
			}
		}
	}
}

func brightness(img image.Image, tile image.Rectangle) float64 {
	sum := 0.0
	for y := tile.Min.Y; y < tile.Max.Y; y++ {
		for x := tile.Min.X; x < tile.Max.X; x++ {
			sum += float64(color.GrayModel.Convert(img.At(x, y)).(color.Gray).Y)
		}
	}
	return sum / float64(tile.Dx()*tile.Dy())
}
