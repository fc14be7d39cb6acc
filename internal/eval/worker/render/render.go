// Package render turns the values of cells into outputs of bounded size, each
// with a plain-text form.
package render

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/stonotes/stonotes/kernel/display"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz"
)

// maxOutput is the most bytes of one output that a notebook is asked to hold.
const maxOutput = 32 << 20

// Values renders the values of a cell's last expression. If all are plain text
// they share a line, and otherwise each has its own output. Nils alone show nothing.
func Values(values []any) ([]display.Data, error) {
	var (
		outputs []display.Data
		line    []string
	)
	for _, v := range values {
		d, err := Value(v)
		if err != nil {
			return nil, err
		}
		if v != nil {
			outputs = append(outputs, d)
		}
		if s, ok := d.Data[display.MIMETypeText].(string); ok && len(d.Data) == 1 {
			line = append(line, s)
		}
	}
	if len(outputs) > 0 && len(line) == len(values) {
		return []display.Data{plain(strings.Join(line, " "))}, nil
	}
	return outputs, nil
}

// Value renders one value. A panic in the value's own methods becomes the error.
func Value(v any) (d display.Data, err error) {
	defer func() {
		if p := recover(); p != nil {
			d, err = display.Data{}, fmt.Errorf("cannot show the %T: %v", v, p)
		}
	}()
	if value := reflect.ValueOf(v); value.Kind() == reflect.Pointer && value.IsNil() {
		return plain("<nil>"), nil
	}
	if d, err = rich(byPointer(v)); err != nil {
		return display.Data{}, err
	}
	return d, tidy(d.Data)
}

func plain(s string) display.Data { return display.MakeData(display.MIMETypeText, s) }

// byPointer returns a pointer to a copy of v if that has the methods of a matrix,
// a result or a plot, as it does after `var m mat.Dense`.
func byPointer(v any) any {
	value := reflect.ValueOf(v)
	if value.Kind() != reflect.Struct {
		return v
	}
	pointer := reflect.New(value.Type())
	switch p := pointer.Interface(); p.(type) {
	case mat.Matrix, stonet.Result, *plot.Plot, *viz.Chart, *dataframe.DataFrame, *series.Series:
		pointer.Elem().Set(value)
		return p
	}
	return v
}

func rich(v any) (display.Data, error) {
	switch v := v.(type) {
	case display.Data, image.Image, display.Renderer, display.SimpleRenderer, display.HTMLer,
		display.JavaScripter, display.JPEGer, display.JSONer, display.Latexer,
		display.Markdowner, display.PDFer, display.PNGer, display.SVGer:
		return selfRendered(v), nil
	case *viz.Chart:
		return chart(v)
	case *plot.Plot:
		return chart(viz.FromPlot(v))
	case stonet.Result:
		return table(v), nil
	case *dataframe.DataFrame:
		return frame(v)
	case *series.Series:
		return column(v)
	case mat.Matrix:
		return matrix(v), nil
	}
	return plain(text(v)), nil
}

func selfRendered(v any) display.Data {
	d := display.Auto(v)
	if _, ok := d.Data[display.MIMETypeText]; ok || len(d.Data) == 0 {
		return d
	}
	if _, ok := v.(display.Data); ok {
		d.Data[display.MIMETypeText] = "[" + strings.Join(slices.Sorted(maps.Keys(d.Data)), ", ") + "]"
	} else {
		d.Data[display.MIMETypeText] = text(v)
	}
	return d
}

func chart(c *viz.Chart) (display.Data, error) {
	picture, err := c.PNG()
	if err != nil {
		return display.Data{}, err
	}
	size, err := png.DecodeConfig(bytes.NewReader(picture))
	if err != nil {
		return display.Data{}, err
	}
	d := display.MakeData3(display.MIMETypePNG, c.String(), picture)
	// Charts are drawn at twice the screen's density.
	d.Metadata = display.MIMEMap{display.MIMETypePNG: display.MIMEMap{"width": size.Width / 2, "height": size.Height / 2}}
	return d, nil
}

// tidy makes content fit for a notebook file, where every form but JSON is a string.
func tidy(content display.MIMEMap) error {
	size := 0
	for mimeType, form := range content {
		if !strings.Contains(mimeType, "/") {
			return fmt.Errorf("%q is not a MIME type; use one such as display.MIMETypeHTML", mimeType)
		}
		switch form := form.(type) {
		case string:
			size += len(form)
		case []byte:
			size += len(form)
			if strings.HasPrefix(mimeType, "text/") || mimeType == display.MIMETypeSVG {
				content[mimeType] = string(form)
			}
		default:
			if !strings.HasSuffix(mimeType, "json") {
				content[mimeType] = fmt.Sprint(form)
			}
		}
	}
	if size > maxOutput {
		return fmt.Errorf("the output has %d MB, and a notebook takes at most %d; write it to a file instead", size>>20, maxOutput>>20)
	}
	if s, ok := content[display.MIMETypeText].(string); ok && len(content) > 1 {
		content[display.MIMETypeText] = shorten(s) // here it only stands in for a richer form
	}
	return nil
}
