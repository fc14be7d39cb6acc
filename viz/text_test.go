package viz_test

import (
	"bytes"
	"os/exec"
	"strings"
	"testing"

	"github.com/stonotes/stonotes/viz"
)

func TestTextStaysTextInSVG(t *testing.T) {
	names := []string{`</text><script>alert("x")</script>`, `a & b`, `$\sigma^2$`, "年龄", "العمر", "λ ∂ ≤ ± ŷ ⊥ ∈ ℝ", "Возраст"}
	chart := viz.Importance(named(names...)).Title("nul \x00, invalid \xff")
	drawn(t, chart).says(t, append(names, `nul \u0000`)...)
	if _, err := chart.PNG(); err != nil {
		t.Error(err)
	}
}

func TestUndrawableScriptsGetANote(t *testing.T) {
	if text := viz.Importance(named("العمر")).String(); !strings.Contains(text, "shown as codes") {
		t.Error(text)
	}
	if text := viz.Importance(named("λ σ² β₁ 10⁻³ τ̂ Возраст")).String(); strings.Contains(text, "shown as codes") {
		t.Error(text)
	}
}

func TestLongTitleWraps(t *testing.T) {
	lines := drawn(t, viz.MSEPath(trace(1, 2)).Title(strings.Repeat("word ", 1000))).starting("word")
	if len(lines) != 2 || !strings.Contains(lines[1].Text, "…") {
		t.Errorf("the title is %+v", lines)
	}
}

// gonum's PDF canvas would turn λ into Î».
func TestPDFKeepsGreekAndCyrillic(t *testing.T) {
	file := saved(t, viz.SelectionPath(fakePath(logGrid(5), 2, 2)).Names("Возраст", `(a\b)`), "path.pdf")
	if !bytes.HasPrefix(file, []byte("%PDF-")) || !bytes.Contains(file, []byte("/Identity-H")) || !bytes.Contains(file, []byte("/FontFile2")) {
		t.Fatal("the file is not a PDF with embedded Unicode fonts")
	}
	if len(file) > 60_000 {
		t.Errorf("the file has %d bytes; whole fonts may be embedded", len(file))
	}
	// Poppler is an independent reader, where it is installed.
	if reader, err := exec.LookPath("pdftotext"); err == nil {
		cmd := exec.CommandContext(t.Context(), reader, "-enc", "UTF-8", "-", "-")
		cmd.Stdin = bytes.NewReader(file)
		text, err := cmd.Output()
		for _, want := range []string{"Selection path", "Penalty λ", "Возраст", `(a\b)`} {
			if !bytes.Contains(text, []byte(want)) {
				t.Errorf("pdftotext finds no %q in %q, error %v", want, text, err)
			}
		}
	}
}
