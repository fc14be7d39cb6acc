package report

import (
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/text"

	"github.com/stonotes/stonotes/internal/mathml"
)

// Formulas are cut out before Markdown is read and pasted into its HTML, as in
// Jupyter, so that their _, *, | and line breaks keep the meaning that TeX gives
// them. Characters of Unicode's private use area hold their places.
const placeholder = "\ue000%d\ue001"

var (
	formulaPattern = regexp.MustCompile(`(?s)` +
		`\\begin\{(?:align|equation|gather)\*?\}.*?\\end\{(?:align|equation|gather)\*?\}` +
		`|\\.` + // an escaped character, such as a dollar sign
		`|\$\$[^\x00]+?\$\$` +
		`|\$(?:\\.|[^\\$\n\x00]|\n[^\n$\x00])+\$\d?`)
	prices             = regexp.MustCompile(`(?s)^\$(?:.*\$\d|\d.*\s\$)$`) // as in "$5 or $6" and "$5 for $x$"
	placeholderPattern = regexp.MustCompile("\ue000(\\d+)\ue001")
	tagOrPlaceholder   = regexp.MustCompile(anyTag.String() + "|" + placeholderPattern.String())
)

// cutFormulas replaces the formulas outside code by placeholders, and returns
// them with their dollar signs.
func cutFormulas(source string, code []text.Segment) (rest string, formulas []string) {
	masked := []byte(source)
	for _, segment := range code {
		clear(masked[segment.Start:segment.Stop])
	}
	var b strings.Builder
	for done := 0; ; {
		at := formulaPattern.FindIndex(masked[done:])
		if at == nil {
			return b.String() + source[done:], formulas
		}
		start, end := done+at[0], done+at[1]
		b.WriteString(source[done:start])
		switch match := source[start:end]; {
		case prices.MatchString(match): // only the first dollar sign is settled
			b.WriteByte('$')
			end = start + 1
		case match[0] == '$' || strings.HasPrefix(match, `\begin`):
			fmt.Fprintf(&b, placeholder, len(formulas))
			formulas = append(formulas, match)
		default:
			b.WriteString(match)
		}
		done = end
	}
}

// pasteFormulas puts MathML in place of the placeholders in page, and the
// formula's source where one stands inside a tag.
func pasteFormulas(page string, formulas []string) string {
	return tagOrPlaceholder.ReplaceAllStringFunc(page, func(match string) string {
		return placeholderPattern.ReplaceAllStringFunc(match, func(place string) string {
			i, err := strconv.Atoi(strings.Trim(place, "\ue000\ue001"))
			switch {
			case err != nil || i >= len(formulas):
				return place
			case match[0] == '<':
				return html.EscapeString(formulas[i])
			}
			return renderFormula(formulas[i])
		})
	})
}

// renderFormula falls back on the source, which says why when pointed at.
func renderFormula(formula string) string {
	tex, display := formula, true
	if strings.HasPrefix(formula, "$$") {
		tex = formula[2 : len(formula)-2]
	} else if formula[0] == '$' {
		tex, display = formula[1:len(formula)-1], false
	}
	rendered, err := mathml.Render(tex, display)
	if err != nil {
		return fmt.Sprintf(`<code class="tex" title="%s">%s</code>`, html.EscapeString(err.Error()), html.EscapeString(formula))
	}
	return rendered
}
