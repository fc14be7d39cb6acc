package kernel_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stonotes/stonotes/internal/testenv"
)

// cellCase is one of the evaluator's cases. The numbers are indices of cells.
type cellCase struct {
	Name              string
	Cells             []string
	Stdout            string
	CountTo           int `json:"count_to"` // stands for the lines 0, 1, ... in Stdout
	Errors, AnyStatus []int
	Interrupt         *int
	ResultContains    string `json:"result_contains"`
}

func TestTheEvaluatorsCasesPassWithoutGo(t *testing.T) {
	content, err := os.ReadFile(filepath.Join(testenv.Root(t), "internal", "eval", "testdata", "cells.json"))
	if err != nil {
		t.Fatal(err)
	}
	var cases []cellCase
	if err := json.Unmarshal(content, &cases); err != nil || len(cases) < 48 {
		t.Fatalf("read %d cases: %v", len(cases), err)
	}
	shared := start(t)
	for _, test := range cases {
		t.Run(test.Name, func(t *testing.T) {
			c := *shared
			c.t = t
			c.run("%reset")
			test.run(&c)
		})
	}
}

func (test cellCase) run(c *client) {
	var stdout string
	var last cell
	for i, code := range test.Cells {
		if test.Interrupt != nil && *test.Interrupt == i {
			id := c.submit("show(0)\n" + code)
			c.awaitOutput(id, "display_data", "")
			c.interrupt()
			last = c.finish(id)
		} else {
			last = c.try(code)
		}
		if failed := last.Status != "ok"; failed != slices.Contains(test.Errors, i) && !slices.Contains(test.AnyStatus, i) {
			c.t.Errorf("cell %d has status %q: %s", i, last.Status, last.Evalue)
		}
		stdout += last.stream("stdout")
	}
	want := []byte(test.Stdout)
	for i := range test.CountTo {
		want = fmt.Appendln(want, i)
	}
	if stdout != string(want) {
		c.t.Errorf("the cells print %.200q, want %.200q", stdout, want)
	}
	wantContains(c.t, fmt.Sprint(last.result().Data["text/plain"]), test.ResultContains)
}

func TestImportsWorkOfflineOrFailAtTheirLine(t *testing.T) {
	c := start(t)
	c.run(`import "github.com/go-gota/gota/dataframe"`)
	frame := c.run(`dataframe.LoadRecords([][]string{{"site", "n"}, {"Oslo", "12"}})`).result()
	wantContains(t, fmt.Sprint(frame.Data["text/html"]), "<table", "Oslo")
	wantContains(t, fmt.Sprint(frame.Data["text/plain"]), "site", "Oslo")

	refused := c.try("%who\nimport \"example.com/absent\"")
	wantContains(t, strings.Join(refused.Traceback, "\n"), "line 2", "example.com/absent", "gonum")
}

func TestEveryWayOfPrintingReachesTheCell(t *testing.T) {
	out := start(t).run(`import ("log"; "os")
println("<a>"); log.Print("<b>"); fmt.Fprintln(os.Stderr, "<c>"); fmt.Print("no newline")`)
	wantContains(t, out.stream("stderr"), "<a>", "<b>", "<c>")
	wantContains(t, out.stream("stdout"), "no newline")
	if m := out.result(); m.Type != "" {
		t.Errorf("printing also shows %v", m.Data)
	}
}

func TestCompiledCodeSeesTheMethodsOfCells(t *testing.T) {
	c := start(t)
	c.expect("type Pct float64\nfunc (Pct) String() string { return \"pct\" }\nfmt.Sprint(Pct(1))", "pct")
	c.expect("[]Pct{1, 2}", "[pct pct]")
	c.expect(`type badFold struct{ k int }
func (e *badFold) Error() string { return fmt.Sprint("fold ", e.k) }
var err error = &badFold{2}
fmt.Errorf("wrapped %w", err).Error()`, "wrapped fold 2")
}

func TestValuesLiveFromCellToCell(t *testing.T) {
	c := start(t)
	c.run("var t0 time.Time; t0 = time.Now()")
	c.expect("t0.IsZero()", "false")
	c.expect("t0", c.run("fmt.Print(t0)").stream("stdout"))
}

func TestChartsAreStoredAsPictures(t *testing.T) {
	c := start(t)
	for _, code := range []string{
		"p := plot.New()\np.Add(must(plotter.NewLine(plotter.XYs{{X: 0, Y: 1}, {X: 1, Y: 3}})))\np",
		`show(viz.SelectionPath(&stonet.Path{Inputs: []string{"x"}, Lambda: []float64{0.1, 1}, RMS: [][]float64{{1}, {0}}, Mean: [][]float64{{1}, {0}}}))`,
	} {
		outputs := c.run(code).outputs
		if len(outputs) != 1 || len(outputs[0].Data) != 2 || outputs[0].Data["text/plain"] == nil {
			t.Fatalf("%s\nhas the outputs %.300v", code, outputs)
		}
		encoded := strings.NewReader(fmt.Sprint(outputs[0].Data["image/png"]))
		if picture, err := png.Decode(base64.NewDecoder(base64.StdEncoding, encoded)); err != nil || picture.Bounds().Dx() < 500 {
			t.Errorf("%s\nshows no picture: %v", code, err)
		}
	}
	for _, code := range []string{"viz.SelectionPath(nil)", "show(viz.SelectionPath(nil))"} {
		wantContains(t, c.try(code).Evalue, "cannot draw")
	}
}
