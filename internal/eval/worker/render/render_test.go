package render

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"github.com/stonotes/stonotes/kernel/display"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz"
)

func form(t *testing.T, v any, mimeType string) string {
	t.Helper()
	d, err := Value(v)
	if err != nil {
		t.Fatal(err)
	}
	s, ok := d.Data[mimeType].(string)
	if !ok {
		t.Fatalf("a %T has no %s", v, mimeType)
	}
	return s
}

func TestSmallValuesPrintAsFmtDoes(t *testing.T) {
	type inner struct {
		d time.Duration
		D time.Duration
		p *int
		e error
	}
	n := 3
	for _, v := range []any{
		nil, 1, 2.5e-9, "text", 'x', 1i, []byte("ab"), [2][]int{{1}, nil}, &n, []*int{&n, nil},
		map[int]string{10: "b", 9: "a"}, map[string]any{"b": nil, "a": []float64{math.NaN()}},
		inner{1, 1, &n, nil}, &inner{}, []any{&inner{}, time.Second}, errors.New("wrong"), time.Unix(0, 0).UTC(),
	} {
		if got, want := form(t, v, "text/plain"), fmt.Sprint(v); got != want {
			t.Errorf("a %T shows as %s, want %s", v, got, want)
		}
	}
}

func TestEveryFormIsBounded(t *testing.T) {
	loop := map[string]any{}
	for i := range 20 {
		loop[fmt.Sprint(i)] = loop
	}
	long := series.Floats(make([]float64, 100_000))
	for _, v := range []any{
		make([]int, 1e7), strings.Repeat("é", 1e6), loop, [1000][1000]bool{},
		mat.NewDiagDense(1e6, nil), long, dataframe.New(long, long),
		stonet.Summary{Table: []stonet.Column{{Numbers: make([]float64, 1e6)}}},
	} {
		d, err := Value(v)
		if err != nil || d.Data["text/plain"] == "" {
			t.Errorf("a %T has no plain text (%v)", v, err)
		}
		for mimeType, content := range d.Data {
			if n := len(content.(string)); n > maxText+100 {
				t.Errorf("the %s of a %T has %d bytes", mimeType, v, n)
			}
		}
	}
}

func TestTables(t *testing.T) {
	m := mat.NewDense(2, 2, []float64{1, 3e-9, -2.5, 4})
	f := dataframe.LoadRecords([][]string{{"<b>", "n"}, {"a", "NaN"}, {"NaN", "12"}})
	for _, test := range []struct {
		value any
		want  string
	}{
		{m, "Matrix: 2 × 2 [0] [1] [0] 1 3e-09 [1] -2.5 4"},
		{*m, "Matrix: 2 × 2 [0] [1] [0] 1 3e-09 [1] -2.5 4"},
		{m.ColView(0).T(), "Matrix: 1 × 2 [0] [1] [0] 1 -2.5"},
		{mat.Dense{}, "Matrix: 0 × 0"},
		{(*mat.Dense)(nil), "<nil>"},
		{f, "Data frame: 2 rows × 2 columns <b> n a NA 12"},
		{f.Col("n"), "Series: 2 ints n NA 12"},
		{dataframe.DataFrame{}, "Data frame: 0 rows × 0 columns"},
		{series.Series{}, "[]"},
		{viz.Table(stonet.Summary{Title: "Title"}), "Title"},
	} {
		if got := strings.Join(strings.Fields(form(t, test.value, "text/plain")), " "); got != test.want {
			t.Errorf("a %T shows as %q, want %q", test.value, got, test.want)
		}
	}
	if html := form(t, f, "text/html"); !strings.Contains(html, "&lt;b&gt;</th>") {
		t.Errorf("the frame's HTML lacks its escaped header:\n%s", html)
	}
}

func TestPicturesHaveTheirSizeOnScreen(t *testing.T) {
	for v, density := range map[any]int{plot.New(): 2, image.NewGray(image.Rect(0, 0, 8, 6)): 1} {
		d, err := Value(v)
		if err != nil {
			t.Fatal(err)
		}
		size, err := png.DecodeConfig(bytes.NewReader(d.Data["image/png"].([]byte)))
		if got := d.Metadata["image/png"].(display.MIMEMap)["width"]; err != nil || got != size.Width/density {
			t.Errorf("a %T of %d pixels is shown %v wide (%v)", v, size.Width, got, err)
		}
	}
}

type broken struct{}

func (broken) HTML() string { panic("no ink") }

func TestWhatCannotBeShownIsAnError(t *testing.T) {
	frame := dataframe.New(series.New(1, series.Int, "weight"))
	for want, v := range map[string]any{
		"no ink":             broken{},
		"cannot draw":        viz.SelectionPath(nil),
		"frame holds":        frame.Select("wieght"),
		"series holds":       frame.Col("wieght"),
		"not a MIME type":    display.MakeData("html", "<p>"),
		"write it to a file": display.PNG(make([]byte, maxOutput+1)),
	} {
		if _, err := Value(v); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error for a %T is %v, want one with %q", v, err, want)
		}
	}
}

func TestSeveralValues(t *testing.T) {
	for want, values := range map[string][]any{
		"":         {nil, nil},
		"1 a|":     {1, "a"},
		"<nil> 2|": {nil, 2},
		"<p>|":     {display.HTML("<p>"), nil},
		"<p>|2|":   {display.HTML("<p>"), 2},
	} {
		outputs, err := Values(values)
		got := ""
		for _, d := range outputs {
			got += fmt.Sprint(d.Data["text/plain"], "|")
		}
		if err != nil || got != want {
			t.Errorf("%v shows as %q (%v), want %q", values, got, err, want)
		}
	}
}

func TestAFunctionShowsItsType(t *testing.T) {
	d, err := Value(strings.ToUpper)
	if got, want := d.Data["text/plain"], "a func(string) string; add (...) to call it"; got != want || err != nil {
		t.Errorf("a function shows as %q (%v), want %q", got, err, want)
	}
}
