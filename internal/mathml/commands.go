package mathml

import (
	"html"
	"regexp"
	"strings"
)

// command reads the arguments of a command that has some.
func (p *parser) command(name string) atom {
	if a, ok := alphabets[name]; ok {
		outer := p.alphabet
		p.alphabet = a
		defer func() { p.alphabet = outer }()
		return atom{xml: p.argument()}
	}
	if a, ok := accents[name]; ok {
		return atom{element(a.tag, p.argument()+a.mark), a.class}
	}
	if style, ok := textStyles[name]; ok {
		return atom{xml: element("mtext"+style, plain(p.verbatim()))}
	}
	if size, ok := delimiterSizes[strings.TrimRight(name, "lrm")]; ok {
		return atom{xml: element(`mo lspace="0" rspace="0" `+size, p.delimiter())}
	}
	switch name {
	case `\operatorname`:
		if p.accept("*") {
			return named(plain(p.verbatim()), limit)
		}
		return named(plain(p.verbatim()), function)
	case `\mathop`:
		return atom{p.argument(), limit}
	case `\left`:
		left, body := p.delimiter(), p.row()
		p.expect(`\right`)
		return atom{xml: fenced(left, body, p.delimiter())}
	case `\middle`:
		return atom{element(`mo stretchy="true" symmetric="true"`, p.delimiter()), operator}
	case `\not`:
		return atom{strings.Replace(p.argument(), "</mo>", "\u0338</mo>", 1), operator}
	case `\overset`, `\stackrel`, `\underset`:
		mark, base := p.argument(), p.atom()
		if name == `\underset` {
			return atom{element("munder", base.xml+mark), base.class}
		}
		return atom{element("mover", base.xml+mark), base.class}
	}
	return atom{xml: p.layout(name)}
}

// layout reads a command that arranges its arguments.
func (p *parser) layout(name string) string {
	switch name {
	case `\frac`:
		return element("mfrac", p.argument()+p.argument())
	case `\dfrac`:
		return element(`mfrac displaystyle="true"`, p.argument()+p.argument())
	case `\tfrac`:
		return element(`mfrac displaystyle="false"`, p.argument()+p.argument())
	case `\binom`:
		return fenced("(", element(`mfrac linethickness="0"`, p.argument()+p.argument()), ")")
	case `\sqrt`:
		return p.root()
	case `\displaystyle`:
		return element(`mstyle displaystyle="true"`, p.row())
	case `\textstyle`:
		return element(`mstyle displaystyle="false"`, p.row())
	case `\rm`, `\bf`, `\cal`:
		p.alphabet = alphabets[`\math`+name[1:]]
		return p.row()
	case `\boxed`:
		return element(`mrow style="border:1px solid;padding:0.25em"`, p.argument())
	case `\phantom`:
		return element("mphantom", p.argument())
	case `\mathrel`, `\mathbin`:
		return element("mrow", space("0.25em")+p.argument()+space("0.25em"))
	case `\tag`:
		return element("mrow", space("2em")+element("mtext", "("+plain(p.verbatim())+")"))
	case `\substack`:
		p.expect("{")
		defer p.expect("}")
		return p.table("", "center")
	case `\begin`:
		return p.environment()
	}
	p.fail("unknown command %s", name)
	return ""
}

func (p *parser) root() string {
	if !p.accept("[") {
		return element("msqrt", p.argument())
	}
	var index string
	for p.peek() != "]" && p.rest != "" {
		index += p.scripted().xml
	}
	p.expect("]")
	return element("mroot", p.argument()+element("mrow", index))
}

func (p *parser) delimiter() string {
	token := p.next()
	d, ok := delimiters[token]
	if !ok && token != "." && token != "/" {
		p.fail("%q is not a delimiter", token)
	}
	if token == "/" {
		return token
	}
	return d.text
}

func fenced(left, body, right string) string {
	const tag = `mo stretchy="true" symmetric="true" lspace="0" rspace="0"`
	return element("mrow", element(tag, left)+body+element(tag, right))
}

func (p *parser) environment() string {
	name := p.verbatim()
	env, ok := environments[strings.TrimSuffix(name, "*")]
	if !ok {
		p.fail("unknown environment %s", name)
		return ""
	}
	if name == "array" {
		p.verbatim() // the columns' alignment
	}
	body := p.table(env.attributes, env.columns...)
	p.expect(`\end`)
	if p.verbatim() != name {
		p.fail(`missing \end{%s}`, name)
	}
	if env.left == "" {
		return body
	}
	return fenced(env.left, body, env.right)
}

var rowSkip = regexp.MustCompile(`^\[[\d.]+[a-z]{2}\]`)

// table reads rows of cells, whose columns take the given classes in turn. A
// table of one cell is just that cell.
func (p *parser) table(attributes string, columns ...string) string {
	var rows, cells string
	for column := 0; ; column++ {
		leadsWithOperator := symbols[p.peek()].class == operator || strings.ContainsAny(p.peek(), "=<>+")
		cell := p.row()
		if column > 0 && leadsWithOperator {
			cell = strings.Replace(cell, "<mrow>", "<mrow><mi></mi>", 1) // so that it keeps its spacing
		}
		cells += element(`mtd style="`+columnStyles[columns[column%len(columns)]]+`"`, cell)
		if p.accept("&") {
			continue
		}
		more := p.accept(`\\`)
		if !more && rows == "" && column == 0 {
			return cell
		}
		rows, cells, column = rows+element("mtr", cells), "", -1
		p.rest = p.rest[len(rowSkip.FindString(p.rest)):]
		if !more || p.peek() == `\end` {
			return element("mtable"+attributes, rows)
		}
	}
}

var textEscapes = strings.NewReplacer(
	" ", "\u00a0", "~", "\u00a0", `\ `, "\u00a0", `\,`, "\u2009", "--", "–", "{", "", "}", "",
	`\%`, "%", `\_`, "_", `\&`, "&", `\#`, "#", `\$`, "$", `\{`, "{", `\}`, "}",
)

// plain returns TeX's text as HTML. Its spaces do not break, or those at its ends would be dropped.
func plain(text string) string { return html.EscapeString(textEscapes.Replace(text)) }

// named returns an operator such as log or max.
func named(name string, c class) atom {
	if c == limit {
		return atom{element(`mo movablelimits="true" lspace="0" rspace="0"`, name), c}
	}
	return atom{upright(name), c}
}
