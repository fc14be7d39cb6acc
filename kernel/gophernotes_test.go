package kernel_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// gophernotesCells use all of gophernotes' display API. They run in order.
var gophernotesCells = []string{
	`import ("display"; "fmt"; "image"; "image/color"; "strings")`,
	`display.HTML("<b>é</b>")`,
	`display.Markdown("*a*")`,
	`display.SVG("<svg/>")`,
	`display.JavaScript("alert(1)")`,
	`display.Latex("$x^2$")`,
	`display.Math("x^2")`,
	`display.JSON(map[string]interface{}{"a": 1, "b": []string{"c"}})`,
	`display.PNG([]byte{137, 80})`,
	`display.JPEG([]byte{255, 216})`,
	`display.PDF([]byte("%PDF"))`,
	`display.MakeData("text/plain", "a")`,
	`display.MakeData("text/csv", "a,b")`,
	`display.MakeData3(display.MIMETypeHTML, "plain", "<p>")`,
	`display.MIME(display.MIMEMap{"text/html": "<p>", "text/plain": "p"}, display.MIMEMap{"isolated": true})`,
	`display.Data{Data: display.MIMEMap{"text/plain": "raw"}}`,
	`display.Any(display.MIMETypeMarkdown, "# a")`,
	`display.Any(display.MIMETypePNG, strings.NewReader("bytes"))`,
	`display.Auto([]byte("GIF89a"))`,
	`display.Auto(display.HTML("<p>"))`,
	`Display(display.HTML("<i>a</i>")); Display(display.Math("b"))`,
	`fmt.Sprint(display.MIMETypeHTML, display.MIMETypeJavaScript, display.MIMETypeJPEG, display.MIMETypeJSON, display.MIMETypeLatex,
		display.MIMETypeMarkdown, display.MIMETypePDF, display.MIMETypePNG, display.MIMETypeSVG)`,
	"img := image.NewRGBA(image.Rect(0, 0, 3, 2))\nimg.Set(1, 1, color.RGBA{R: 200, A: 255})\nDisplay(display.Image(img))",
	byMethod("HTML", "string", `"<p>"`),
	byMethod("SVG", "string", `"<svg/>"`),
	byMethod("Markdown", "string", `"*a*"`),
	byMethod("Latex", "string", `"$a$"`),
	byMethod("PNG", "[]byte", "[]byte{1}"),
	byMethod("JPEG", "[]byte", "[]byte{2}"),
	byMethod("PDF", "[]byte", "[]byte{3}"),
	byMethod("Render", "display.Data", `display.HTML("<p>")`),
	byMethod("SimpleRender", "display.MIMEMap", `display.MIMEMap{"text/html": "<p>", "text/plain": "p"}`),
	"%cd PICTURES\n" + `display.File("", "dot.gif")`,
	"%go111module on\n[]float64{1.5, 2}",
	`map[string]int{"b": 2, "a": 1}`,
}

func byMethod(method, result, body string) string {
	return fmt.Sprintf("type has%[1]s struct{ N int }\nfunc (has%[1]s) %[1]s() %[2]s { return %[3]s }\nhas%[1]s{1}", method, result, body)
}

// gophernotes returns the path of the pinned version. .ci/run builds it beforehand.
func gophernotes(t *testing.T) string {
	if program := os.Getenv("STONOTES_GOPHERNOTES"); program != "" {
		return program
	}
	if os.Getenv("STONOTES_STUDIES") != "1" {
		t.Skip("building gophernotes takes two minutes: set STONOTES_STUDIES=1 to compare with it")
	}
	build := exec.Command("go", "tool", "-n", "gophernotes")
	build.Dir, build.Stderr = filepath.Join("testdata", "gophernotes"), t.Output()
	program, err := build.Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(program))
}

func TestGophernotesSendsTheSameBundles(t *testing.T) {
	theirs, ours := startProgram(t, nil, gophernotes(t)), start(t)

	pictures := t.TempDir()
	ours.check(os.WriteFile(filepath.Join(pictures, "dot.gif"), []byte("GIF89a"), 0o600))
	cells := gophernotesCells
	if echo, err := exec.LookPath("echo"); err == nil {
		cells = append(cells, "$"+echo+` "two  words" $HOME *`)
	}
	for _, code := range cells {
		code = strings.Replace(code, "PICTURES", pictures, 1)
		want, got := theirs.try(code).outputs, ours.run(code).outputs
		if len(got) != len(want) || len(want) == 0 && !strings.HasPrefix(code, "import") {
			t.Errorf("%s\nhas %d outputs, and %d in gophernotes", code, len(got), len(want))
			continue
		}
		for i := range want {
			if _, ok := want[i].Data["text/plain"]; !ok {
				delete(got[i].Data, "text/plain") // only we always send it
			}
			got[i].Parent, want[i].Parent = "", ""
			if diff := cmp.Diff(want[i], got[i]); diff != "" {
				t.Errorf("%s\ndiffers (-gophernotes +ours):\n%s", code, diff)
			}
		}
	}
}
