package figure

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"io"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/stonotes/stonotes/viz/internal/lettering"
)

const (
	screenDPI = 192 // twice that of CSS pixels
	printDPI  = 300
)

// PrintPNG writes the figure in full colour, at the density journals ask for.
func (f *Figure) PrintPNG(w io.Writer) error {
	img, err := f.raster(printDPI)
	if err != nil {
		return err
	}
	return encodePNG(w, img, printDPI)
}

// ScreenPNG writes the figure for a high-density screen, as a file small enough
// to keep in a notebook.
func (f *Figure) ScreenPNG(w io.Writer) error {
	img, err := f.raster(screenDPI)
	if err != nil {
		return err
	}
	if f.Foreign != nil || f.Shades != nil { // a palette would merge shades
		return encodePNG(w, img, screenDPI)
	}
	return encodePNG(w, paletted(img), screenDPI)
}

func (f *Figure) raster(dpi int) (*image.RGBA, error) {
	c := vgimg.NewWith(vgimg.UseWH(f.size()), vgimg.UseDPI(dpi))
	err := f.draw(draw.New(c), lettering.Outlines)
	return c.Image().(*image.RGBA), err
}

// encodePNG records the density, so that a word processor gets the size right.
func encodePNG(w io.Writer, img image.Image, dpi int) error {
	var b bytes.Buffer
	if err := png.Encode(&b, img); err != nil {
		return err
	}
	const afterHeader = 33 // the signature and the IHDR chunk
	perMetre := binary.BigEndian.AppendUint32(nil, uint32(math.Round(float64(dpi)/0.0254)))
	chunk := slices.Concat([]byte("pHYs"), perMetre, perMetre, []byte{1})
	chunk = binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk))
	_, err := w.Write(slices.Concat(b.Bytes()[:afterHeader], []byte{0, 0, 0, 9}, chunk, b.Bytes()[afterHeader:]))
	return err
}

// paletted reduces img to its most frequent colours, passing over those that
// look like one already taken. A chart's flat colours stay exact, and only the
// blends along edges move.
func paletted(img *image.RGBA) *image.Paletted {
	pixel := func(i int) uint32 { return binary.LittleEndian.Uint32(img.Pix[4*i:]) }
	out := image.NewPaletted(img.Rect, nil)
	eachRun := func(visit func(c uint32, run []uint8)) {
		for start, end := 0, 0; start < len(out.Pix); start = end {
			for end < len(out.Pix) && pixel(end) == pixel(start) {
				end++
			}
			visit(pixel(start), out.Pix[start:end])
		}
	}
	counts := map[uint32]int{}
	eachRun(func(c uint32, run []uint8) { counts[c] += len(run) })
	colors := slices.SortedFunc(maps.Keys(counts), func(a, b uint32) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })

	index := make(map[uint32]uint8, len(colors))
	for _, packed := range colors {
		c := color.RGBA{R: uint8(packed), G: uint8(packed >> 8), B: uint8(packed >> 16), A: 0xff}
		if len(out.Palette) == 0 || len(out.Palette) < 256 && !alike(c, out.Palette.Convert(c).(color.RGBA)) {
			out.Palette = append(out.Palette, c)
		}
		index[packed] = uint8(out.Palette.Index(c))
	}
	eachRun(func(c uint32, run []uint8) {
		nearest := index[c]
		for i := range run {
			run[i] = nearest
		}
	})
	return out
}

func alike(a, b color.RGBA) bool {
	near := func(u, v uint8) bool { return max(u, v)-min(u, v) < 14 }
	return near(a.R, b.R) && near(a.G, b.G) && near(a.B, b.B)
}
