package help

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/eval/check"
)

// Inspect explains the name at offset, or else the call or the literal around
// it. It returns plain text, which is empty if there is nothing to say.
func Inspect(scope *check.Scope, code string, offset int) string {
	if offset < 0 || offset > len(code) || len(code) > maxCode {
		return ""
	}
	start, end := wordAround(code, offset)
	if inside, ok := quoted(code[:offset]); ok {
		if inside.tok == token.STRING && inImport(code, inside.start) {
			return explainImport(scope, strings.Trim(scan(code[inside.start:])[0].text, "\"`"))
		}
		start, end = inside.start, inside.start
	}
	if word := code[start:end]; token.IsKeyword(word) {
		return primer()[word]
	}
	named := explain(scope, code, start, end)
	if named.text != "" && !named.isValue {
		return named.text
	}
	// An argument's own help follows that of the function, which is what a
	// reader in the middle of a call is after.
	return paragraphs(explainAround(scope, code, start, start == end), named.text)
}

func explainImport(scope *check.Scope, path string) string {
	name, ok := scope.Library.Available()[path]
	if !ok {
		return ""
	}
	return site{sketch: sketch{scope: scope}}.describe(symbol{name: name, path: path})
}

// explanation is the help for one identifier.
type explanation struct {
	text    string
	isValue bool // it is a variable or constant that stands alone
	opens   bool // it is a function that is called, or the type of a literal
}

// explain describes the identifier from start to end. If the cell is too broken
// for that, it tries again without what follows the identifier.
func explain(scope *check.Scope, code string, start, end int) explanation {
	if !token.IsIdentifier(code[start:end]) {
		return explanation{}
	}
	if e := explainIn(scope, closed(code), start); e.text != "" {
		return e
	}
	word := code[start:end]
	if strings.HasPrefix(code[end:], "(") || strings.HasPrefix(code[end:], "{") {
		word = code[start : end+1]
	}
	return explainIn(scope, cutAt(code, start, word), start)
}

func explainIn(scope *check.Scope, code string, start int) explanation {
	s := newSketch(scope, code)
	defer s.release()
	at, ok := s.at(start)
	if !ok {
		return explanation{}
	}
	sym, ok := at.meaning()
	if !ok {
		return explanation{}
	}
	kind := sym.kind()
	return explanation{at.describe(sym), at.operand() == nil && (kind == "variable" || kind == "constant") && !at.opens(), at.opens()}
}

func (s site) meaning() (symbol, bool) {
	candidates := s.keys()
	if x := s.operand(); x != nil {
		candidates = s.selectable(x)
	}
	if i := slices.IndexFunc(candidates, func(sym symbol) bool { return sym.name == s.id.Name }); i >= 0 {
		return candidates[i], true
	}
	if s.operand() != nil {
		return symbol{}, false
	}
	sym, ok := s.resolve(s.id)
	return sym, ok && (sym.object == nil || sym.kind() != "variable" || sym.object.Type() != types.Typ[types.Invalid])
}

func (s site) opens() bool {
	whole, up := ast.Expr(s.id), 1
	if s.operand() != nil {
		whole, up = s.parent(1).(ast.Expr), 2
	}
	switch p := s.parent(up).(type) {
	case *ast.CallExpr:
		return p.Fun == whole
	case *ast.CompositeLit:
		return p.Type == whole
	}
	return false
}

// explainAround describes the innermost call or literal that is open at offset.
// If there is none and orLast is set, it takes the one that ends there.
func explainAround(scope *check.Scope, code string, offset int, orLast bool) string {
	const levels = 4
	tokens := scan(code[:offset])
	open := unclosed(tokens)
	if n := len(tokens) - 1; len(open) == 0 && orLast && n > 0 && tokens[n].end() == offset {
		open = unclosed(tokens[:n])
	}
	for _, i := range open[:min(len(open), levels)] {
		if i == 0 || tokens[i].tok == token.LBRACK {
			continue
		}
		before := tokens[i-1]
		if before.tok == token.RPAREN && tokens[i].tok == token.LBRACE {
			break // the body of a function
		}
		if before.tok == token.IDENT {
			if e := explain(scope, code, before.start, before.end()); e.opens {
				return e.text
			}
		}
	}
	return ""
}

// paragraphs joins the texts that are not empty.
func paragraphs(texts ...string) string {
	var kept []string
	for _, t := range texts {
		if t = strings.TrimRight(t, "\n"); t != "" {
			kept = append(kept, t)
		}
	}
	return strings.Join(kept, "\n\n")
}
