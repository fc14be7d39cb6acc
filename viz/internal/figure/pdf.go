package figure

import (
	"bytes"
	"image"
	"image/color"
	imagedraw "image/draw"
	"image/png"
	"io"
	"math"
	"strconv"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas is a vg.Canvas that embeds Unicode subsets of its fonts. gonum's
// own is limited to Windows-1252, which has no λ.
type pdfCanvas struct {
	doc           *fpdf.Fpdf
	width, height vg.Length
	stroking      []bool // for each Push: whether lines have a width
	fonts         map[string]bool
	images        int
}

func newPDFCanvas(width, height vg.Length) *pdfCanvas {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: width.Points(), Ht: height.Points()}})
	// The same figure gives the same file, so that version control sees no change.
	doc.SetCatalogSort(true)
	doc.SetCreationDate(time.Unix(0, 0).UTC())
	doc.SetModificationDate(time.Unix(0, 0).UTC())
	doc.AddPage()
	doc.SetLineJoinStyle("round")
	doc.TransformBegin()
	c := &pdfCanvas{doc: doc, width: width, height: height, stroking: []bool{true}, fonts: map[string]bool{}}
	vg.Initialize(c)
	return c
}

func (c *pdfCanvas) finish(w io.Writer) error {
	c.doc.TransformEnd()
	return c.doc.Output(w)
}

// flip converts to fpdf's coordinates, whose y points down.
func (c *pdfCanvas) flip(p vg.Point) (x, y float64) { return p.X.Points(), (c.height - p.Y).Points() }

func (c *pdfCanvas) Size() (width, height vg.Length) { return c.width, c.height }

func (c *pdfCanvas) SetLineWidth(width vg.Length) {
	c.stroking[len(c.stroking)-1] = width > 0
	c.doc.SetLineWidth(max(width, 0).Points())
}

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	dashes := make([]float64, len(pattern))
	for i, d := range pattern {
		dashes[i] = d.Points()
	}
	c.doc.SetDashPattern(dashes, offset.Points())
}

func (c *pdfCanvas) SetColor(paint color.Color) {
	if paint == nil {
		paint = color.Black
	}
	n := color.NRGBAModel.Convert(paint).(color.NRGBA)
	r, g, b := int(n.R), int(n.G), int(n.B)
	c.doc.SetFillColor(r, g, b)
	c.doc.SetDrawColor(r, g, b)
	c.doc.SetTextColor(r, g, b)
	c.doc.SetAlpha(float64(n.A)/0xff, "Normal")
}

func (c *pdfCanvas) Rotate(angle float64) {
	sin, cos := math.Sincos(angle)
	c.doc.Transform(fpdf.TransformMatrix{A: cos, B: sin, C: -sin, D: cos})
}

func (c *pdfCanvas) Translate(by vg.Point) {
	c.doc.Transform(fpdf.TransformMatrix{A: 1, D: 1, E: by.X.Points(), F: by.Y.Points()})
}

func (c *pdfCanvas) Scale(x, y float64) { c.doc.Transform(fpdf.TransformMatrix{A: x, D: y}) }

func (c *pdfCanvas) Push() {
	c.stroking = append(c.stroking, c.stroking[len(c.stroking)-1])
	c.doc.TransformBegin()
}

func (c *pdfCanvas) Pop() {
	c.stroking = c.stroking[:len(c.stroking)-1]
	c.doc.TransformEnd()
}

func (c *pdfCanvas) Stroke(path vg.Path) {
	if c.stroking[len(c.stroking)-1] {
		c.paint(path, "D")
	}
}

func (c *pdfCanvas) Fill(path vg.Path) { c.paint(path, "F") }

func (c *pdfCanvas) paint(path vg.Path, style string) {
	if len(path) == 0 {
		return
	}
	var from vg.Point
	for i, part := range path {
		switch part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(c.flip(part.Pos))
		case vg.LineComp:
			c.doc.LineTo(c.flip(part.Pos))
		case vg.CurveComp:
			c.curve(from, part)
		case vg.ArcComp:
			c.arc(part, i == 0)
		case vg.CloseComp:
			c.doc.ClosePath()
		}
		from = part.Pos
	}
	c.doc.DrawPath(style)
}

func (c *pdfCanvas) curve(from vg.Point, part vg.PathComp) {
	first, second := part.Control[0], part.Control[len(part.Control)-1]
	if len(part.Control) == 1 {
		pull := first.Scale(2.0 / 3)
		first, second = pull.Add(from.Scale(1.0/3)), pull.Add(part.Pos.Scale(1.0/3))
	}
	x1, y1 := c.flip(first)
	x2, y2 := c.flip(second)
	x, y := c.flip(part.Pos)
	c.doc.CurveBezierCubicTo(x1, y1, x2, y2, x, y)
}

func (c *pdfCanvas) arc(part vg.PathComp, opens bool) {
	x, y := c.flip(part.Pos)
	r := part.Radius.Points()
	if opens {
		c.doc.MoveTo(x+r*math.Cos(part.Start), y-r*math.Sin(part.Start))
	}
	const degrees = 180 / math.Pi
	c.doc.ArcTo(x, y, r, r, 0, part.Start*degrees, (part.Start+part.Angle)*degrees)
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, s string) {
	name := face.Name()
	if !c.fonts[name] {
		var source bytes.Buffer
		_, err := face.Face.WriteSourceTo(nil, &source)
		c.doc.SetError(err)
		c.doc.AddUTF8FontFromBytes(name, "", source.Bytes())
		c.fonts[name] = true
	}
	c.doc.SetFont(name, "", face.Font.Size.Points())
	x, y := c.flip(at)
	c.doc.Text(x, y, s)
}

func (c *pdfCanvas) DrawImage(rect vg.Rectangle, img image.Image) {
	// fpdf reads only PNG files with eight bits a channel.
	bounds := img.Bounds()
	plain := image.NewNRGBA(bounds)
	imagedraw.Draw(plain, bounds, img, bounds.Min, imagedraw.Src)
	var file bytes.Buffer
	c.doc.SetError(png.Encode(&file, plain))

	c.images++
	name, options := strconv.Itoa(c.images), fpdf.ImageOptions{ImageType: "png", AllowNegativePosition: true}
	c.doc.RegisterImageOptionsReader(name, options, &file)
	x, y := c.flip(vg.Point{X: rect.Min.X, Y: rect.Max.Y})
	c.Push()
	defer c.Pop()
	c.doc.SetAlpha(1, "Normal") // not that of the current colour
	c.doc.ImageOptions(name, x, y, rect.Size().X.Points(), rect.Size().Y.Points(), false, options, 0, "")
}
