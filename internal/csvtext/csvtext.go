// Package csvtext turns values into CSV cells that lose no digit and that a
// spreadsheet does not run.
package csvtext

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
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

// Number returns the shortest text that reads back as x, or "" for NaN. Like
// JSON, it uses an exponent only for very small and very large values.
func Number(x float64) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return ""
	case math.IsInf(x, 1):
		return "Inf"
	case size != 0 && (size < 1e-6 || size >= 1e21):
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
