package tablefile

import (
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/stonotes/stonotes/internal/number"
)

// groupedNumbers match numbers with thousands marks, for each decimal mark. The
// pairs of digits are the Indian form, 12,34,567.
var groupedNumbers = map[byte]*regexp.Regexp{
	'.': regexp.MustCompile(`^[+-]?[1-9](\d{0,2}((,\d{3})+|( \d{3})+|('\d{3})+)|\d?(,\d\d)+,\d{3})(\.\d*)?$`),
	',': regexp.MustCompile(`^[+-]?[1-9]\d{0,2}((\.\d{3})+|( \d{3})+|('\d{3})+)(,\d*)?$`),
}

var (
	typography  = strings.NewReplacer("−", "-", "–", "-", "\u00a0", " ", "\u202f", " ", "\u2009", " ", "’", "'", "∞", "inf")
	infinities  = setOf("inf", "+inf", "-inf", "infinity", "+infinity", "-infinity")
	numberStart = regexp.MustCompile(`^([-+.,\d]|[^\x00-\x7f]|[iI][nN][fF])`)
)

// spelled is a number as people write it, read with one decimal mark.
type spelled struct {
	plain
	grouped bool // it has thousands marks
	ok      bool
}

// parseSpelled reads text as a number whose decimal mark is the given one.
func parseSpelled(text string, decimal byte) spelled {
	if p, ok := parsePlain([]byte(text)); ok && (p.mark == 0 || p.mark == decimal || !p.groupLike) {
		return spelled{plain: p, ok: p.mark == 0 || p.mark == decimal}
	}
	if !numberStart.MatchString(text) {
		return spelled{}
	}
	text = typography.Replace(width.Fold.String(text))
	if infinities[strings.ToLower(text)] {
		v, err := strconv.ParseFloat(text, 64)
		return spelled{plain: plain{value: v}, ok: err == nil}
	}
	grouped := groupedNumbers[decimal].MatchString(text)
	if grouped {
		text = strings.Map(func(c rune) rune {
			if c != rune(decimal) && strings.ContainsRune(".,' ", c) {
				return -1
			}
			return c
		}, text)
	}
	p, ok := parsePlain([]byte(text))
	return spelled{plain: p, grouped: grouped, ok: ok && (p.mark == 0 || p.mark == decimal)}
}

// accountantsMinus matches a negative amount written as (1.5) or 1.5-.
var accountantsMinus = regexp.MustCompile(`^(?:\((\d[^()]*)\)|(\d.*)-)$`)

// leadingMinus rewrites such an amount as -1.5, and leaves other text alone.
func leadingMinus(text string) string {
	if !strings.HasSuffix(text, ")") && !strings.HasSuffix(text, "-") {
		return text
	}
	return accountantsMinus.ReplaceAllString(text, "-$1$2")
}

// ParseNumber reads a plain number with a decimal point.
func ParseNumber(text string) (value float64, ok bool) {
	p, ok := parsePlain([]byte(text))
	return p.value, ok && p.mark != ','
}

func isNumber(text string) bool {
	return parseSpelled(text, '.').ok || parseSpelled(text, ',').ok
}

// formatNumber writes v with every digit and the given decimal mark. With
// padded it writes 1.234 as 1.2340, which cannot be taken for thousands.
func formatNumber(v float64, decimal byte, padded bool) string {
	text := strings.TrimPrefix(number.Exact(v), "+")
	if p, _ := parsePlain([]byte(text)); padded && p.groupLike {
		text += "0"
	}
	if decimal == ',' {
		return strings.Replace(text, ".", ",", 1)
	}
	return text
}
