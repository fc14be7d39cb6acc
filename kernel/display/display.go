// Package display puts rich output under a notebook cell, and asks the user for input.
//
// A cell shows its last expression by itself, and show(v) shows any other
// value. The functions here wrap text and bytes so that they are shown as HTML,
// mathematics or pictures:
//
//	display.Markdown("The fit **converged**.")
//
// A type can also render itself, with no import of this package, by having a
// method such as HTML() string: see [HTMLer] and its neighbours.
//
// The constructors and interfaces have the names and signatures of those of
// gophernotes, whose notebooks therefore run unchanged. In an ordinary program,
// [Show] prints plain text and [Input] reads standard input.
package display

import (
	"fmt"
	"strings"
)

// The MIME types that Jupyter front ends render.
const (
	MIMETypeHTML       = "text/html"
	MIMETypeJavaScript = "application/javascript"
	MIMETypeJPEG       = "image/jpeg"
	MIMETypeJSON       = "application/json"
	MIMETypeLatex      = "text/latex"
	MIMETypeMarkdown   = "text/markdown"
	MIMETypePDF        = "application/pdf"
	MIMETypePNG        = "image/png"
	MIMETypeSVG        = "image/svg+xml"
	MIMETypeText       = "text/plain"
)

// MIMEMap holds one value for each MIME type: a string for text, a []byte for
// binary formats, and anything that encodes as JSON for JSON formats.
type MIMEMap = map[string]any

// Data is one output in several formats, of which the front end shows the
// richest that it can. It is an alias, so that a library can return one without
// importing this package.
type Data = struct {
	Data      MIMEMap // the content; nil shows nothing
	Metadata  MIMEMap // hints such as a picture's size, by MIME type; may be nil
	Transient MIMEMap // what the notebook does not save, such as "display_id"; may be nil
}

// MIME returns an output with the given content and metadata, which may be nil.
func MIME(data, metadata MIMEMap) Data {
	return Data{Data: data, Metadata: metadata}
}

// MakeData returns data as an output of the given MIME type. Its plain-text
// form is what fmt.Sprint prints, or the size if it is more than 256 bytes of
// binary data.
func MakeData(mimeType string, data any) Data {
	if b, ok := data.([]byte); ok && len(b) > 256 {
		return MakeData3(mimeType, describe(mimeType, b), data)
	}
	return MakeData3(mimeType, fmt.Sprint(data), data)
}

// MakeData3 is like [MakeData] with the plain-text form given.
func MakeData3(mimeType, plaintext string, data any) Data {
	content := MIMEMap{MIMETypeText: plaintext}
	content[mimeType] = data
	return Data{Data: content}
}

func describe(mimeType string, b []byte) string {
	return fmt.Sprintf("[%s, %d bytes]", mimeType, len(b))
}

// HTML returns an output that renders html as it is, without escaping.
func HTML(html string) Data { return MakeData(MIMETypeHTML, html) }

// JavaScript returns an output that runs a script in the browser.
func JavaScript(javascript string) Data { return MakeData(MIMETypeJavaScript, javascript) }

// JPEG returns an output that shows an encoded JPEG picture.
func JPEG(jpeg []byte) Data { return MakeData(MIMETypeJPEG, jpeg) }

// JSON returns an output that shows an object as a tree.
func JSON(json map[string]any) Data { return MakeData(MIMETypeJSON, json) }

// Latex returns an output that typesets a formula in line. Dollar signs around it are optional.
func Latex(latex string) Data { return formula(latex, "$") }

// Math is like [Latex], but sets the formula on a line of its own.
func Math(latex string) Data { return formula(latex, "$$") }

func formula(latex, fence string) Data {
	return MakeData3(MIMETypeLatex, latex, fence+strings.Trim(latex, "$")+fence)
}

// Markdown returns an output that renders Markdown.
func Markdown(markdown string) Data { return MakeData(MIMETypeMarkdown, markdown) }

// PDF returns an output that shows an encoded PDF document.
func PDF(pdf []byte) Data { return MakeData(MIMETypePDF, pdf) }

// PNG returns an output that shows an encoded PNG picture.
func PNG(png []byte) Data { return MakeData(MIMETypePNG, png) }

// SVG returns an output that shows an SVG drawing.
func SVG(svg string) Data { return MakeData(MIMETypeSVG, svg) }
