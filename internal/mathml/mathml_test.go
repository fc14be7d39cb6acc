package mathml

import (
	"encoding/xml"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A node is an element of the output, as a real XML parser reads it.
type node struct {
	XMLName  xml.Name
	Text     string `xml:",chardata"`
	Children []node `xml:",any"`
}

// String gives the structure alone: tokens as their text, rows as their content.
func (n node) String() string {
	var parts []string
	for _, child := range n.Children {
		parts = append(parts, child.String())
	}
	switch name := n.XMLName.Local; name {
	case "mi", "mn", "mo", "mtext", "mspace":
		return n.Text
	case "math", "mrow", "mtd":
		return strings.Join(parts, "")
	default:
		return name[1:] + "(" + strings.Join(parts, "; ") + ")"
	}
}

func TestStructure(t *testing.T) {
	for tex, want := range map[string]string{
		`x_i^2`:                      "subsup(x; i; 2)",
		`x^10 + 3.14_a`:              "sup(x; 1)0+sub(3.14; a)",
		`f''(x)`:                     "sup(f; ′′)(x)",
		`{}_n C`:                     "sub(; n)C",
		`\frac12 \frac{a-b}{\sigma}`: "frac(1; 2)frac(a−b; σ)",
		`\sqrt[3]{x}\sqrt y`:         "root(x; 3)sqrt(y)",
		`\sum_{i=1}^n \int_0^1`:      "underover(∑; i=1; n)subsup(∫; 0; 1)",
		`\sum\nolimits_i`:            "sub(∑; i)",
		`\arg\min_\theta \log p`:     "argunder(min; θ)logp",
		`\operatorname*{arg\,max}_w`: "under(arg\u2009max; w)",
		`\hat\beta_j`:                "sub(over(β; ˆ); j)",
		`\underbrace{a+b}_{c}`:       "under(under(a+b; ⏟); c)",
		`\overset{d}{\to}`:           "over(→; d)",
		`\left\| w \right\|_1`:       "sub(‖w‖; 1)",
		`\left. x \middle| y\right)`: "x|y)",
		`\bigl( x \Bigr]`:            "(x]",
		`\mathbb{R}^p \mathcal N`:    "sup(ℝ; p)𝒩",
		`\boldsymbol\theta {\bf x}y`: "𝜽𝐱y",
		`a < b \text{ if <b>\%}`:     "a<b\u00a0if\u00a0<b>%",
		"a % a comment\n\\not= b":    "a=\u0338b",
		`\binom nk`:                  "(frac(n; k))",

		`\begin{pmatrix} a & b \\ c & d \end{pmatrix}`:           "(table(tr(a; b); tr(c; d)))",
		`\begin{aligned} a &= 1 \\[2pt] b &= 2 \\ \end{aligned}`: "table(tr(a; =1); tr(b; =2))",
		`\begin{cases} 1 & x>0 \end{cases}`:                      "{table(tr(1; x>0))",
	} {
		rendered, err := Render(tex, false)
		var root node
		if err == nil {
			err = xml.Unmarshal([]byte(rendered), &root)
		}
		if got := root.String(); err != nil || got != want {
			t.Errorf("%s gave %s (%v), want %s", tex, got, err, want)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for tex, want := range map[string]string{
		`\frobnicate x`:                `unknown command \frobnicate`,
		`\frac{a`:                      "missing }",
		`a}`:                           "unexpected }",
		`x^`:                           "an argument is missing",
		`\left( x`:                     `missing \right`,
		`\left x \right)`:              `"x" is not a delimiter`,
		`\begin{tikzpicture}`:          "unknown environment tikzpicture",
		`\begin{matrix} a \end{cases}`: `missing \end{matrix}`,
		`\sqrt[2`:                      "missing ]",
		strings.Repeat("{", 1_000_000): "groups are nested too deeply",
	} {
		if _, err := Render(tex, true); err == nil || err.Error() != want {
			t.Errorf("%.40s gave error %v, want %s", tex, err, want)
		}
	}
}

// Unicode maps each mathematical letter back to the plain one that it is a style of.
func TestAlphabetsAgreeWithUnicode(t *testing.T) {
	letters := "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789" + string(greekRun)
	for name, a := range alphabets {
		if got, want := norm.NFKC.String(a.spell(letters)), norm.NFKC.String(letters); got != want {
			t.Errorf("%s spells\n%s, want\n%s", name, got, want)
		}
	}
}

func FuzzRenderIsWellFormed(f *testing.F) {
	f.Add(`\sum_{i}^n \left(\frac{a}{\sqrt[3]b}\right) \text{<&>} \begin{cases}a&b\\c\end{cases}`)
	f.Add(`\operatorname{</math>} \not< \tag{"}`)
	notInXML := regexp.MustCompile(`[\x00-\x1f\x{fffe}\x{ffff}]`)
	f.Fuzz(func(t *testing.T, tex string) {
		rendered, err := Render(tex, true)
		if err != nil || !utf8.ValidString(tex) || notInXML.MatchString(tex) {
			return
		}
		if err := xml.Unmarshal([]byte(rendered), new(node)); err != nil {
			t.Errorf("%q gave %s: %v", tex, rendered, err)
		}
	})
}
