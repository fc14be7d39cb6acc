package latex

import (
	"math"
	"testing"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		`a&b#c$d`:   `a\&b\#c\$d`,
		`^^5c~`:     `\textasciicircum{}\textasciicircum{}5c\textasciitilde{}`,
		`[1]*<|>`:   `{[}1{]}{*}\textless{}\textbar{}\textgreater{}`,
		"a--b\x00c": `a-{}-b c`,
		"λ ≤ 10⁻³":  `\ensuremath{\lambda} \ensuremath{\leq} 10\ensuremath{^{-3}}`,
		"β₁ τ̂":     `\ensuremath{\beta}\ensuremath{_{1}} \ensuremath{\hat{\tau}}`,
		"Zoë 年龄":    "Zoë 年龄",
	} {
		if got := Text(text); got != want {
			t.Errorf("Text(%q) = %s, want %s", text, got, want)
		}
	}
}

func TestNumber(t *testing.T) {
	for x, want := range map[float64]string{
		-1.23456: `$-1.235$`, 3e-9: `$3\times10^{-9}$`, 2.5e20: `$2.5\times10^{20}$`, math.Inf(-1): `$-\infty$`,
	} {
		if got := Number(x); got != want {
			t.Errorf("Number(%v) = %s, want %s", x, got, want)
		}
	}
}
