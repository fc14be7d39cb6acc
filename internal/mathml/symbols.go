package mathml

import (
	"slices"
	"strings"
)

// pairs reads a list such as "alpha α beta β" as commands and their characters.
func pairs(list string) map[string]string {
	m := map[string]string{}
	for pair := range slices.Chunk(strings.Fields(list), 2) {
		m[`\`+pair[0]] = pair[1]
	}
	return m
}

var greek = pairs(`
	alpha α beta β gamma γ delta δ epsilon ϵ varepsilon ε zeta ζ eta η theta θ vartheta ϑ iota ι
	kappa κ lambda λ mu μ nu ν xi ξ pi π varpi ϖ rho ρ varrho ϱ sigma σ varsigma ς tau τ upsilon υ
	phi ϕ varphi φ chi χ psi ψ omega ω
	Gamma Γ Delta Δ Theta Θ Lambda Λ Xi Ξ Pi Π Sigma Σ Upsilon Υ Phi Φ Psi Ψ Omega Ω`)

const (
	ordinarySymbols = `
		infty ∞ partial ∂ nabla ∇ ell ℓ emptyset ∅ varnothing ∅ forall ∀ exists ∃ neg ¬ top ⊤ bot ⊥
		intercal ⊺ prime ′ dagger † dots … ldots … cdots ⋯ vdots ⋮ ddots ⋱ square □ checkmark ✓
		% % # # $ $ _ _ & &amp;`
	operatorSymbols = `
		pm ± mp ∓ times × div ÷ cdot ⋅ circ ∘ ast ∗ star ⋆ bullet ∙ odot ⊙ otimes ⊗ oplus ⊕
		cup ∪ cap ∩ setminus ∖ wedge ∧ land ∧ vee ∨ lor ∨ colon :
		le ≤ leq ≤ ge ≥ geq ≥ ne ≠ neq ≠ lt &lt; gt &gt; ll ≪ gg ≫ lesssim ≲ gtrsim ≳
		prec ≺ succ ≻ preceq ⪯ succeq ⪰ sim ∼ simeq ≃ approx ≈ asymp ≍ cong ≅ equiv ≡ propto ∝
		coloneqq ≔ triangleq ≜ doteq ≐ in ∈ notin ∉ ni ∋ subset ⊂ subseteq ⊆ supset ⊃ supseteq ⊇
		perp ⟂ mid ∣ parallel ∥ to → rightarrow → leftarrow ← gets ← leftrightarrow ↔ mapsto ↦
		Rightarrow ⇒ Leftarrow ⇐ Leftrightarrow ⇔ implies ⟹ iff ⟺ longrightarrow ⟶ Longrightarrow ⟹
		uparrow ↑ downarrow ↓ rightsquigarrow ⇝ int ∫ iint ∬ oint ∮ bmod mod`
	largeSymbols  = `sum ∑ prod ∏ bigcup ⋃ bigcap ⋂ bigoplus ⨁ bigotimes ⨂`
	spaceWidths   = `, 0.167em : 0.222em > 0.222em ; 0.278em enspace 0.5em quad 1em qquad 2em`
	functionNames = `arccos arcsin arctan arg cos cosh cot deg dim exp ker ln log sin sinh tan tanh`
	limitNames    = `argmax argmin det inf lim liminf limsup max min Pr sup`
)

type delimiter struct {
	text  string
	class class
}

var delimiters = map[string]delimiter{
	"(": {"(", opening}, ")": {")", ordinary},
	"[": {"[", opening}, "]": {"]", ordinary},
	`\{`: {"{", opening}, `\}`: {"}", ordinary},
	`\lbrace`: {"{", opening}, `\rbrace`: {"}", ordinary},
	`\langle`: {"⟨", opening}, `\rangle`: {"⟩", ordinary},
	`\lceil`: {"⌈", opening}, `\rceil`: {"⌉", ordinary},
	`\lfloor`: {"⌊", opening}, `\rfloor`: {"⌋", ordinary},
	`\lvert`: {"|", opening}, `\rvert`: {"|", ordinary},
	`\lVert`: {"‖", opening}, `\rVert`: {"‖", ordinary},
	"|": {"|", ordinary}, `\vert`: {"|", ordinary},
	`\|`: {"‖", ordinary}, `\Vert`: {"‖", ordinary},
}

var delimiterSizes = map[string]string{
	`\big`:  `stretchy="false" mathsize="1.2em"`, // browsers leave wide gaps around a slightly stretched one
	`\Big`:  `stretchy="true" symmetric="true" minsize="1.8em" maxsize="1.8em"`,
	`\bigg`: `stretchy="true" symmetric="true" minsize="2.4em" maxsize="2.4em"`,
	`\Bigg`: `stretchy="true" symmetric="true" minsize="3em" maxsize="3em"`,
}

// symbols holds every token that stands for one fixed atom.
var symbols = func() map[string]atom {
	m := map[string]atom{
		"-":  {element("mo", "−"), operator},
		"*":  {element("mo", "∗"), operator},
		"/":  {tight("/"), opening},
		".":  {tight("."), ordinary},
		"!":  {tight("!"), ordinary},
		"~":  {space("0.333em"), operator},
		`\ `: {space("0.333em"), operator},
		`\!`: {element(`mspace style="margin-left:-0.167em"`, ""), operator},

		`\nonumber`: {xml: element("mrow", "")},
	}
	for name, s := range pairs(ordinarySymbols) {
		m[name] = atom{xml: upright(s)}
	}
	for name, s := range pairs(operatorSymbols) {
		m[name] = atom{element(`mo stretchy="false"`, s), operator}
	}
	for name, s := range pairs(largeSymbols) {
		m[name] = atom{element("mo", s), large}
	}
	for name, width := range pairs(spaceWidths) {
		m[name] = atom{space(width), operator}
	}
	for name := range strings.FieldsSeq(functionNames) {
		m[`\`+name] = named(name, function)
	}
	for name := range strings.FieldsSeq(limitNames) {
		m[`\`+name] = named(name, limit)
	}
	for token, d := range delimiters {
		m[token] = atom{tight(d.text), d.class}
	}
	return m
}()

type accent struct {
	tag, mark string
	class     class
}

func over(mark string) accent {
	return accent{`mover accent="true"`, element(`mo stretchy="false"`, mark), ordinary}
}

func wide(tag, mark string, c class) accent {
	return accent{tag, element(`mo stretchy="true"`, mark), c}
}

var accents = map[string]accent{
	`\hat`: over("ˆ"), `\tilde`: over("˜"), `\bar`: over("¯"), `\check`: over("ˇ"),
	`\dot`: over("˙"), `\ddot`: over("¨"), `\vec`: over("\u20d7"),
	`\widehat`:    wide(`mover accent="true"`, "ˆ", ordinary),
	`\widetilde`:  wide(`mover accent="true"`, "˜", ordinary),
	`\overbrace`:  wide("mover", "⏞", large),
	`\underbrace`: wide("munder", "⏟", large),
	`\overline`:   {tag: `mrow style="border-top:0.06em solid;padding-top:0.1em"`},
	`\underline`:  {tag: `mrow style="border-bottom:0.06em solid;padding-bottom:0.1em"`},
}

var textStyles = map[string]string{
	`\text`: "", `\textrm`: "", `\mbox`: "",
	`\textbf`: ` style="font-weight:bold"`,
	`\textit`: ` style="font-style:italic"`,
	`\texttt`: ` style="font-family:monospace"`,
}

type environment struct {
	left, right string
	attributes  string
	columns     []string
}

var environments = func() map[string]environment {
	const display = ` displaystyle="true"`
	centered := []string{"center"}
	aligned := environment{attributes: display, columns: []string{"before", "after"}}
	gathered := environment{attributes: display, columns: centered}
	return map[string]environment{
		"matrix": {columns: centered}, "array": {columns: centered},
		"pmatrix": {"(", ")", "", centered},
		"bmatrix": {"[", "]", "", centered},
		"vmatrix": {"|", "|", "", centered},
		"cases":   {"{", "", "", []string{"left"}},
		"align":   aligned, "aligned": aligned, "split": aligned,
		"gather": gathered, "gathered": gathered, "equation": gathered,
	}
}()

// columnStyles give each alignment in the spellings of Firefox and of the other browsers.
var columnStyles = map[string]string{
	"center": "",
	"left":   "text-align:left;text-align:-webkit-left",
	"before": "text-align:right;text-align:-webkit-right;padding-right:0",
	"after":  "text-align:left;text-align:-webkit-left;padding-left:0",
}
