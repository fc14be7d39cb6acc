// Package csvtext turns values into CSV cells that lose no digit and that a
// spreadsheet does not run.
package csvtext

import (
	"math"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/stonotes/stonotes/internal/number"
)

// formulaStarts begin a formula; East Asian editions accept the wide forms.
const formulaStarts = "=+-@＝＋－＠"

var signedNumber = regexp.MustCompile(`^[+-](\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// Guard puts an apostrophe before text that a spreadsheet would take for a
// formula. Other text, including a signed number or a lone sign, is unchanged.
func Guard(text string) string {
	rest := strings.TrimLeftFunc(text, unicode.IsSpace)
	first, _ := utf8.DecodeRuneInString(rest)
	if !strings.ContainsRune(formulaStarts, first) || rest == "+" || rest == "-" || signedNumber.MatchString(rest) {
		return text
	}
	return "'" + text
}

// Number returns the shortest text that reads back as x, or "" for NaN.
func Number(x float64) string {
	if math.IsNaN(x) {
		return ""
	}
	return strings.TrimPrefix(number.Exact(x), "+") // "+Inf" would be a formula
}
