package report

import (
	"html"
	"html/template"
	"strings"

	"github.com/alecthomas/chroma/v2"
	"github.com/alecthomas/chroma/v2/lexers"
)

// highlight returns code as a block whose tokens carry the classes of page.css.
// Code in an unknown language stays plain.
func highlight(code, language string) template.HTML {
	code = strings.TrimRight(code, "\n")
	tokens := []chroma.Token{{Value: code}}
	if lexer := lexers.Get(language); language != "" && lexer != nil {
		if lexed, err := chroma.Tokenise(chroma.Coalesce(lexer), nil, code); err == nil {
			tokens = lexed
		}
	}
	var b strings.Builder
	for _, token := range tokens {
		text := html.EscapeString(token.Value)
		if class := tokenClass(token.Type); class != "" {
			text = `<span class="` + class + `">` + text + "</span>"
		}
		b.WriteString(text)
	}
	return template.HTML(`<pre class="source"><code>` + b.String() + "</code></pre>")
}

func tokenClass(t chroma.TokenType) string {
	switch {
	case t.InCategory(chroma.Keyword):
		return "keyword"
	case t.InCategory(chroma.Comment):
		return "comment"
	case t.InSubCategory(chroma.LiteralString):
		return "string"
	case t.InSubCategory(chroma.LiteralNumber):
		return "number"
	case t == chroma.NameFunction, t == chroma.NameBuiltin:
		return "call"
	}
	return ""
}
