package mathml

import (
	"slices"
	"strings"
)

// An alphabet is a run of Unicode's mathematical letters, which MathML Core uses
// in place of fonts. A field is 0 where the alphabet lacks those characters.
type alphabet struct {
	latin, greek, digits rune          // its A, its Α and its 0
	elsewhere            map[rune]rune // letters that Unicode had before the run was made
}

var (
	roman      = &alphabet{}
	bold       = &alphabet{latin: '𝐀', greek: '𝚨', digits: '𝟎'}
	boldItalic = &alphabet{latin: '𝑨', greek: '𝜜', digits: '𝟎'}
	script     = &alphabet{latin: '𝒜', elsewhere: map[rune]rune{
		'B': 'ℬ', 'E': 'ℰ', 'F': 'ℱ', 'H': 'ℋ', 'I': 'ℐ', 'L': 'ℒ', 'M': 'ℳ', 'R': 'ℛ', 'e': 'ℯ', 'g': 'ℊ', 'o': 'ℴ',
	}}
	doubleStruck = &alphabet{latin: '𝔸', digits: '𝟘', elsewhere: map[rune]rune{
		'C': 'ℂ', 'H': 'ℍ', 'N': 'ℕ', 'P': 'ℙ', 'Q': 'ℚ', 'R': 'ℝ', 'Z': 'ℤ',
	}}
)

var alphabets = map[string]*alphabet{
	`\mathit`: nil, `\mathrm`: roman, `\mathbf`: bold, `\boldsymbol`: boldItalic, `\bm`: boldItalic,
	`\mathcal`: script, `\mathscr`: script, `\mathbb`: doubleStruck,
	`\mathsf`: {latin: '𝖠', digits: '𝟢'},
	`\mathtt`: {latin: '𝙰', digits: '𝟶'},
}

// greekRun is the order of every Greek run.
var greekRun = []rune("ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡϴΣΤΥΦΧΨΩ∇αβγδεζηθικλμνξοπρςστυφχψω∂ϵϑϰϕϱϖ")

// spell writes s in the alphabet. A nil alphabet leaves it as it is.
func (a *alphabet) spell(s string) string {
	if a == nil {
		return s
	}
	return strings.Map(func(r rune) rune {
		switch i := slices.Index(greekRun, r); {
		case a.elsewhere[r] != 0:
			return a.elsewhere[r]
		case a.latin != 0 && 'A' <= r && r <= 'Z':
			return a.latin + r - 'A'
		case a.latin != 0 && 'a' <= r && r <= 'z':
			return a.latin + 26 + r - 'a'
		case a.digits != 0 && '0' <= r && r <= '9':
			return a.digits + r - '0'
		case a.greek != 0 && i >= 0:
			return a.greek + rune(i)
		}
		return r
	}, s)
}
