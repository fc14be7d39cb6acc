package viz_test

import (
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
