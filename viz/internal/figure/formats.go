package figure

import (
	"bytes"
	"io"

	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/stonotes/stonotes/viz/internal/lettering"
)

// SVG writes the figure with its text as text.
func (f *Figure) SVG(w io.Writer) error {
	c := vgsvg.New(f.size())
	if err := f.draw(draw.New(c), lettering.Viewer); err != nil {
		return err
	}
	var b bytes.Buffer
	if _, err := c.WriteTo(&b); err != nil {
		return err
	}
	// Arial and Helvetica have the widths of our font, which most viewers lack.
	// Neither pattern can occur in text, where < and " are escaped.
	svg := bytes.ReplaceAll(b.Bytes(), []byte(`"font-family:Liberation Sans;`), []byte(`"font-family:Liberation Sans,Arial,Helvetica,sans-serif;`))
	svg = bytes.Replace(svg, []byte("<svg "), []byte(`<svg stroke-linejoin="round" `), 1)
	_, err := w.Write(svg)
	return err
}

// PDF writes the figure with its text as text, in embedded fonts.
func (f *Figure) PDF(w io.Writer) error {
	c := newPDFCanvas(f.size())
	if err := f.draw(draw.New(c), lettering.Embedded); err != nil {
		return err
	}
	return c.finish(w)
}
