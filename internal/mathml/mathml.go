// Package mathml turns the TeX of a notebook's formulas into MathML Core, which
// browsers draw without scripts, fonts or a network.
//
// It knows the notation of statistics: scripts, fractions, roots, accents,
// alphabets, delimiters, matrices, cases and aligned equations. It knows no
// macros, and says so when it meets a command that it does not know.
package mathml

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Render returns tex as a math element, set on a line of its own if display is true.
func Render(tex string, display bool) (string, error) {
	p := &parser{rest: tex}
	body := p.table("", "center")
	if p.rest != "" {
		p.fail("unexpected %s", p.peek())
	}
	if p.err != nil {
		return "", p.err
	}
	mode := "inline"
	if display {
		mode = "block"
	}
	return fmt.Sprintf(`<math display="%s" alttext="%s">%s</math>`, mode, html.EscapeString(tex), body), nil
}

// A class says how an atom sits among its neighbors.
type class int

const (
	ordinary class = iota
	operator       // a binary operator, a relation or punctuation
	opening
	function // an upright name such as log
	limit    // an upright name such as max, with its scripts below and above
	large    // a sum or a brace, likewise
)

// An atom is one MathML element.
type atom struct {
	xml   string
	class class
}

type parser struct {
	rest     string
	alphabet *alphabet // nil is the usual italic
	inScript bool
	depth    int
	err      error
}

// maxDepth is far beyond any formula, and well within the stack.
const maxDepth = 200

// fail records the first error and drops the input, which ends every loop.
func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf(format, args...)
	}
	p.rest = ""
}

var tokenPattern = regexp.MustCompile(`(?s)^(?:\s|%[^\n]*)*(\\[A-Za-z]+|\\.|.|)`)

// peek skips space and comments, and returns the next command or character.
func (p *parser) peek() string {
	at := tokenPattern.FindStringSubmatchIndex(p.rest)
	token := p.rest[at[2]:at[3]]
	p.rest = p.rest[at[2]:]
	return token
}

func (p *parser) next() string {
	token := p.peek()
	p.rest = p.rest[len(token):]
	return token
}

func (p *parser) accept(token string) bool {
	if p.peek() != token {
		return false
	}
	p.next()
	return true
}

func (p *parser) expect(token string) {
	if !p.accept(token) {
		p.fail("missing %s", token)
	}
}

// row reads atoms up to the end of their group, table cell or fence.
func (p *parser) row() string {
	var b strings.Builder
	last := operator
	for {
		switch p.peek() {
		case "", "}", "&", `\\`, `\end`, `\right`:
			return element("mrow", b.String())
		}
		a := p.scripted()
		if isName(last) && a.class == ordinary || last == ordinary && isName(a.class) || isName(last) && isName(a.class) {
			b.WriteString(space("0.167em"))
		}
		isSign := last != ordinary && last != large && (a.xml == element("mo", "−") || a.xml == element("mo", "+"))
		if a.class == operator && (isSign || p.inScript) {
			a.xml = spacedOperator.ReplaceAllString(a.xml, `$1 lspace="0" rspace="0">`)
		}
		b.WriteString(a.xml)
		last = a.class
	}
}

var spacedOperator = regexp.MustCompile(`^(<mo|<mo stretchy="false")>`)

func isName(c class) bool { return c == function || c == limit }

var numberPattern = regexp.MustCompile(`^\d+(\.\d+)?`)

// scripted reads an atom with its subscript, superscript and primes.
func (p *parser) scripted() atom {
	base := atom{xml: element("mrow", "")}
	if number := numberPattern.FindString(p.rest); number != "" {
		p.rest = p.rest[len(number):]
		base.xml = element("mn", p.alphabet.spell(number))
	} else if token := p.peek(); token != "^" && token != "_" && token != "'" {
		base = p.atom()
	}
	stacked := base.class == limit || base.class == large
	var sub, sup string
	for {
		switch {
		case p.accept("_"):
			sub += p.script()
		case p.accept("^"):
			sup += p.script()
		case p.accept("'"):
			sup += element(`mo style="font-feature-settings:'ssty'" lspace="0" rspace="0"`, "′")
		case p.accept(`\limits`):
			stacked = true
		case p.accept(`\nolimits`):
			stacked = false
		default:
			base.xml = attach(base.xml, sub, sup, stacked)
			return base
		}
	}
}

// script reads a subscript or a superscript, in which operators have no space around them.
func (p *parser) script() string {
	outer := p.inScript
	p.inScript = true
	defer func() { p.inScript = outer }()
	return p.argument()
}

func attach(base, sub, sup string, stacked bool) string {
	below, above, both := "msub", "msup", "msubsup"
	if stacked {
		below, above, both = "munder", "mover", "munderover"
	}
	switch {
	case sub != "" && sup != "":
		return element(both, base+element("mrow", sub)+element("mrow", sup))
	case sub != "":
		return element(below, base+element("mrow", sub))
	case sup != "":
		return element(above, base+element("mrow", sup))
	}
	return base
}

// argument reads the group or the single token that a command applies to.
func (p *parser) argument() string { return p.atom().xml }

func (p *parser) atom() atom {
	p.depth++
	defer func() { p.depth-- }()
	if p.depth > maxDepth {
		p.fail("groups are nested too deeply")
	}
	token := p.next()
	if a, ok := symbols[token]; ok {
		return a
	}
	r, _ := utf8.DecodeRuneInString(token)
	switch {
	case token == "" || strings.Contains("}&^_", token):
		p.fail("an argument is missing")
		return atom{}
	case token == "{":
		outer := p.alphabet
		group := p.row()
		p.expect("}")
		p.alphabet = outer
		return atom{xml: group}
	case greek[token] != "":
		return p.letter(greek[token])
	case r == '\\':
		return p.command(token)
	case unicode.IsDigit(r):
		return atom{xml: element("mn", p.alphabet.spell(token))}
	case unicode.IsLetter(r):
		return p.letter(token)
	}
	return atom{element("mo", html.EscapeString(token)), operator}
}

func (p *parser) letter(s string) atom {
	r, _ := utf8.DecodeRuneInString(s)
	if p.alphabet == roman || p.alphabet == nil && unicode.Is(unicode.Greek, r) && unicode.IsUpper(r) {
		return atom{xml: upright(s)}
	}
	return atom{xml: element("mi", p.alphabet.spell(s))}
}

// verbatim reads a group in braces as text.
func (p *parser) verbatim() string {
	p.expect("{")
	for i, depth := 0, 1; i < len(p.rest); i++ {
		switch p.rest[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				text := p.rest[:i]
				p.rest = p.rest[i+1:]
				return text
			}
		}
	}
	p.fail("missing }")
	return ""
}

// element wraps content in a tag, which may carry attributes.
func element(tag, content string) string {
	name, _, _ := strings.Cut(tag, " ")
	return "<" + tag + ">" + content + "</" + name + ">"
}

// upright is wrapped in a row, since browsers put space around a bare upright letter.
func upright(s string) string { return element("mrow", element(`mi mathvariant="normal"`, s)) }

func tight(s string) string { return element(`mo stretchy="false" lspace="0" rspace="0"`, s) }

func space(width string) string { return element(`mspace width="`+width+`"`, "") }
