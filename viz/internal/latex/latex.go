// Package latex writes text and numbers so that LaTeX prints them as they are.
package latex

import (
	"math"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/stonotes/stonotes/internal/number"
)

// escapes are the characters that LaTeX would run, or print as others. Brackets
// and stars would be taken for arguments of the line break before them.
var escapes = map[rune]string{
	'&': `\&`, '%': `\%`, '$': `\$`, '#': `\#`, '_': `\_`, '{': `\{`, '}': `\}`,
	'\\': `\textbackslash{}`, '~': `\textasciitilde{}`, '^': `\textasciicircum{}`, '`': `\textasciigrave{}`,
	'<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`, '[': `{[}`, ']': `{]}`, '*': `{*}`,
}

// symbols are the mathematical characters that pdfLaTeX knows only as commands.
var symbols = map[rune]string{
	'α': `\alpha`, 'β': `\beta`, 'γ': `\gamma`, 'δ': `\delta`, 'ε': `\varepsilon`, 'ζ': `\zeta`, 'η': `\eta`,
	'θ': `\theta`, 'ι': `\iota`, 'κ': `\kappa`, 'λ': `\lambda`, 'μ': `\mu`, 'ν': `\nu`, 'ξ': `\xi`, 'π': `\pi`,
	'ρ': `\rho`, 'σ': `\sigma`, 'τ': `\tau`, 'υ': `\upsilon`, 'φ': `\phi`, 'χ': `\chi`, 'ψ': `\psi`, 'ω': `\omega`,
	'Γ': `\Gamma`, 'Δ': `\Delta`, 'Θ': `\Theta`, 'Λ': `\Lambda`, 'Ξ': `\Xi`, 'Π': `\Pi`, 'Σ': `\Sigma`,
	'Φ': `\Phi`, 'Ψ': `\Psi`, 'Ω': `\Omega`,
	'−': `-`, '±': `\pm`, '×': `\times`, '≤': `\leq`, '≥': `\geq`, '≠': `\neq`, '≈': `\approx`, '∞': `\infty`,
	'∂': `\partial`, '∈': `\in`, '⊥': `\perp`, '√': `\surd`, '‖': `\|`, '→': `\rightarrow`,
}

const (
	superscripts = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"
	subscripts   = "₀₁₂₃₄₅₆₇₈₉₊₋"
	circumflex   = '\u0302'
)

// Text returns s as one line of LaTeX. Other scripts than Latin pass through,
// for an engine and a font that have them.
func Text(s string) string {
	var b strings.Builder
	runes := []rune(norm.NFC.String(s))
	for i := 0; i < len(runes); i++ {
		r := runes[i]
		var next rune
		if i+1 < len(runes) {
			next = runes[i+1]
		}
		switch {
		case escapes[r] != "":
			b.WriteString(escapes[r])
		case next == circumflex && (symbols[r] != "" || unicode.Is(unicode.Latin, r)):
			b.WriteString(`\ensuremath{\hat{` + symbol(r) + "}}")
			i++
		case symbols[r] != "":
			b.WriteString(`\ensuremath{` + symbol(r) + "}")
		case strings.ContainsRune(superscripts, r):
			i += script(&b, "^", superscripts, runes[i:]) - 1
		case strings.ContainsRune(subscripts, r):
			i += script(&b, "_", subscripts, runes[i:]) - 1
		case unicode.IsSpace(r) || !unicode.IsGraphic(r):
			b.WriteByte(' ')
		case r == '-' && next == '-': // would join into a dash
			b.WriteString("-{}")
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// script writes the leading runes that are in set as one superscript or
// subscript, and returns their number.
func script(b *strings.Builder, mark, set string, runes []rune) int {
	b.WriteString(`\ensuremath{` + mark + "{")
	n := 0
	for ; n < len(runes) && strings.ContainsRune(set, runes[n]); n++ {
		b.WriteString(symbol(runes[n]))
	}
	b.WriteString("}}")
	return n
}

// symbol returns r for math mode, at its ordinary size.
func symbol(r rune) string {
	r = []rune(norm.NFKC.String(string(r)))[0]
	if command, ok := symbols[r]; ok {
		return command
	}
	return string(r)
}

// Number returns x in math mode, rounded as for display.
func Number(x float64) string {
	switch {
	case math.IsInf(x, 1):
		return `$\infty$`
	case math.IsInf(x, -1):
		return `$-\infty$`
	}
	digits, exponent, ok := strings.Cut(number.Format(x), "e")
	if !ok {
		return "$" + digits + "$"
	}
	power, _ := strconv.Atoi(exponent)
	return "$" + digits + `\times10^{` + strconv.Itoa(power) + "}$"
}
