package display

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"io"
	"maps"
	"net/http"
	"os"
	"strings"
)

// A value that has any of these methods renders itself. One that has several
// offers all of those formats.
type (
	// A Renderer gives its whole output.
	Renderer = interface{ Render() Data }
	// A SimpleRenderer gives its content in any number of formats.
	SimpleRenderer = interface{ SimpleRender() MIMEMap }
	// An HTMLer renders itself as HTML.
	HTMLer = interface{ HTML() string }
	// A JavaScripter renders itself by a script.
	JavaScripter = interface{ JavaScript() string }
	// A JPEGer renders itself as a JPEG picture.
	JPEGer = interface{ JPEG() []byte }
	// A JSONer renders itself as a JSON object.
	JSONer = interface{ JSON() map[string]any }
	// A Latexer renders itself as LaTeX, with its own dollar signs.
	Latexer = interface{ Latex() string }
	// A Markdowner renders itself as Markdown.
	Markdowner = interface{ Markdown() string }
	// A PDFer renders itself as a PDF document.
	PDFer = interface{ PDF() []byte }
	// A PNGer renders itself as a PNG picture.
	PNGer = interface{ PNG() []byte }
	// An SVGer renders itself as an SVG drawing.
	SVGer = interface{ SVG() string }
)

// Auto is [Any] with the MIME type guessed from the content.
func Auto(data any) Data { return Any("", data) }

// Any returns data as an output. A [Data], an image.Image or a value that
// renders itself keeps its own formats. A string, []byte, io.Reader or
// io.WriterTo is content of the given MIME type, which is guessed if empty.
//
// Any panics, which fails the cell, if data is none of these or cannot be read.
func Any(mimeType string, data any) Data {
	if d := byMethods(data); len(d.Data) > 0 {
		return d
	}
	var (
		content bytes.Buffer
		err     error
	)
	switch v := data.(type) {
	case Data, Renderer, SimpleRenderer:
		return Data{}
	case string:
		if mimeType == "" {
			mimeType = MIMETypeText
		}
		return MakeData(mimeType, v)
	case []byte:
		content.Write(v)
	case io.Reader:
		_, err = content.ReadFrom(v)
	case io.WriterTo:
		_, err = v.WriteTo(&content)
	default:
		err = fmt.Errorf("a value of type %T has no rich form; pass it to show, or give its type an HTML() string method", data)
	}
	if err != nil {
		panic(fmt.Errorf("display: %w", err))
	}
	return fromBytes(mimeType, content.Bytes())
}

// File returns the content of a file as an output of the given MIME type, which
// is guessed if empty. It panics, which fails the cell, if the file cannot be read.
func File(mimeType, path string) Data {
	content, err := os.ReadFile(path)
	if err != nil {
		panic(fmt.Errorf("display: %w", err))
	}
	if mimeType == "" && strings.HasSuffix(strings.ToLower(path), ".svg") {
		mimeType = MIMETypeSVG // by content it would pass for XML
	}
	return fromBytes(mimeType, content)
}

// Image returns an output that shows img as a PNG picture. It panics, which
// fails the cell, if img is empty.
func Image(img image.Image) Data {
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, img); err != nil {
		panic(fmt.Errorf("display: %w", err))
	}
	size := img.Bounds().Size()
	d := MakeData3(MIMETypePNG, fmt.Sprintf("[image, %d × %d pixels]", size.X, size.Y), encoded.Bytes())
	d.Metadata = MIMEMap{MIMETypePNG: MIMEMap{"width": size.X, "height": size.Y}}
	return d
}

// fromBytes sends text formats as strings, since bytes travel as base64.
func fromBytes(mimeType string, content []byte) Data {
	if mimeType == "" {
		mimeType, _, _ = strings.Cut(http.DetectContentType(content), ";")
	}
	switch {
	case strings.HasSuffix(mimeType, "json"):
		return MakeData3(mimeType, string(content), json.RawMessage(content))
	case strings.HasPrefix(mimeType, "text/"), mimeType == MIMETypeSVG, mimeType == MIMETypeJavaScript:
		return MakeData(mimeType, string(content))
	}
	return MakeData3(mimeType, describe(mimeType, content), content)
}

// byMethods gathers the formats that v offers.
func byMethods(v any) Data {
	all := Data{Data: MIMEMap{}, Metadata: MIMEMap{}, Transient: MIMEMap{}}
	add := func(d Data) {
		maps.Copy(all.Data, d.Data)
		maps.Copy(all.Metadata, d.Metadata)
		maps.Copy(all.Transient, d.Transient)
	}
	switch v := v.(type) {
	case Data:
		add(v)
	case image.Image:
		add(Image(v))
	}
	if r, ok := v.(Renderer); ok {
		add(r.Render())
	}
	if r, ok := v.(SimpleRenderer); ok {
		add(Data{Data: r.SimpleRender()})
	}
	offer(all.Data, MIMETypeHTML, v, HTMLer.HTML)
	offer(all.Data, MIMETypeJavaScript, v, JavaScripter.JavaScript)
	offer(all.Data, MIMETypeJPEG, v, JPEGer.JPEG)
	offer(all.Data, MIMETypeJSON, v, JSONer.JSON)
	offer(all.Data, MIMETypeLatex, v, Latexer.Latex)
	offer(all.Data, MIMETypeMarkdown, v, Markdowner.Markdown)
	offer(all.Data, MIMETypePDF, v, PDFer.PDF)
	offer(all.Data, MIMETypePNG, v, PNGer.PNG)
	offer(all.Data, MIMETypeSVG, v, SVGer.SVG)
	return all
}

// offer adds one format to content if v has the method for it.
func offer[Interface, Form any](content MIMEMap, mimeType string, v any, method func(Interface) Form) {
	if r, ok := v.(Interface); ok {
		content[mimeType] = method(r)
	}
}
