package script

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/stonotes/stonotes/internal/atomicfile"
	"github.com/stonotes/stonotes/internal/eval/worker/render"
	"github.com/stonotes/stonotes/internal/terminal"
	"github.com/stonotes/stonotes/kernel/display"
)

// output is the display.Frontend of a script.
type output struct {
	ctx      context.Context
	console  *terminal.Console
	pictures string // the folder for them; "" saves none
	saved    atomic.Int64
}

func newOutput(ctx context.Context, console *terminal.Console, pictures string) (*output, error) {
	o := &output{ctx: ctx, console: console}
	if pictures == "" {
		return o, nil
	}
	var err error
	if o.pictures, err = filepath.Abs(pictures); err != nil { // a cell may change the working folder
		return nil, err
	}
	return o, os.MkdirAll(o.pictures, 0o777)
}

func (o *output) Show(_ string, v any) error {
	d, err := render.Value(v)
	return o.print([]display.Data{d}, err)
}

func (o *output) Update(id string, v any) error { return o.Show(id, v) }

func (*output) Clear(bool) {}

func (o *output) Input(prompt string, password bool) (string, error) {
	return o.console.Ask(o.ctx, prompt, password)
}

// print passes on what package render has made.
func (o *output) print(outputs []display.Data, err error) error {
	if err != nil {
		return err
	}
	for _, d := range outputs {
		if text, _ := d.Data[display.MIMETypeText].(string); text != "" {
			if _, err := fmt.Fprintln(o.console.Stdout, strings.TrimRight(text, "\n")); err != nil {
				return err
			}
		}
		if err := o.save(d); err != nil {
			return err
		}
	}
	return nil
}

var formats = []struct{ mimeType, extension string }{
	{display.MIMETypePNG, ".png"}, {display.MIMETypeSVG, ".svg"}, {display.MIMETypeJPEG, ".jpg"}, {display.MIMETypePDF, ".pdf"},
}

func (o *output) save(d display.Data) error {
	for _, f := range formats {
		content, _ := d.Data[f.mimeType].([]byte)
		if text, ok := d.Data[f.mimeType].(string); ok {
			content = []byte(text)
		}
		if o.pictures == "" || len(content) == 0 {
			continue
		}
		path := filepath.Join(o.pictures, fmt.Sprintf("picture-%02d%s", o.saved.Add(1), f.extension))
		if err := atomicfile.WriteBytes(path, content); err != nil {
			return err
		}
		_, err := fmt.Fprintln(o.console.Stderr, "Wrote", path)
		return err
	}
	return nil
}
