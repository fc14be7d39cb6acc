package help

import (
	"go/token"
	"go/types"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/eval/check"
)

// Completion offers replacements for the bytes Start to End of a cell.
type Completion struct {
	Start, End int
	Matches    []Match
}

// Match is one completion.
type Match struct {
	Text   string
	Kind   string // such as "function" or "field"
	Detail string // its type or signature
}

// Complete returns the ways to finish the word that ends at offset.
func Complete(scope *check.Scope, code string, offset int) Completion {
	if offset < 0 || offset > len(code) || len(code) > maxCode {
		return Completion{}
	}
	if inside, ok := quoted(code[:offset]); ok {
		if inside.tok != token.STRING {
			return Completion{}
		}
		if inImport(code, inside.start) {
			return completeImport(scope, code[:offset], inside.start+1)
		}
		return completeFile(code[:offset], inside.start+1)
	}
	start, _ := wordAround(code, offset)
	s := newSketch(scope, cutAt(code, start, "_cursor"))
	defer s.release()
	c := Completion{Start: start, End: offset}
	if at, ok := s.at(start); ok {
		c.Matches = at.matches(code[start:offset])
	} else if start < offset {
		c.Matches = keywordMatches(code[start:offset])
	}
	return c
}

func (s site) matches(prefix string) []Match {
	if x := s.operand(); x != nil {
		return s.matching(s.selectable(x), prefix)
	}
	if fields := s.matching(s.keys(), prefix); len(fields) > 0 {
		return fields
	}
	visible := s.visible()
	if prefix == "" {
		visible = slices.DeleteFunc(visible, func(sym symbol) bool { return sym.unlisted })
	}
	if keywords := keywordMatches(prefix); len(keywords) > 0 {
		visible = slices.DeleteFunc(visible, func(sym symbol) bool { return !strings.HasPrefix(sym.name, prefix) })
		return append(s.matching(visible, prefix), keywords...)
	}
	return s.matching(visible, prefix)
}

// matching offers the symbols that start with prefix. If none does it overlooks
// case, as a newcomer to Go will.
func (s site) matching(symbols []symbol, prefix string) (matches []Match) {
	for _, fold := range []func(string) string{strings.Clone, strings.ToLower} {
		for _, sym := range symbols {
			if strings.HasPrefix(fold(sym.name), fold(prefix)) {
				matches = append(matches, Match{sym.name, sym.kind(), s.detail(sym)})
			}
		}
		if len(matches) > 0 {
			break
		}
	}
	return matches
}

func keywordMatches(prefix string) (matches []Match) {
	for _, word := range slices.Sorted(maps.Keys(primer())) {
		if token.IsKeyword(word) && strings.HasPrefix(word, prefix) {
			matches = append(matches, Match{Text: word, Kind: "keyword"})
		}
	}
	return matches
}

func (sym symbol) kind() string {
	switch sym.object.(type) {
	case nil:
		return "package"
	case *types.TypeName:
		return "type"
	case *types.Const, *types.Nil:
		return "constant"
	case *types.Var:
		if sym.owner != nil {
			return "field"
		}
		return "variable"
	}
	if sym.owner != nil {
		return "method"
	}
	return "function"
}

// detail says in one line what a symbol is.
func (s site) detail(sym symbol) string {
	switch sym.object.(type) {
	case nil:
		if sym.unlisted {
			return `needs import "` + sym.path + `"`
		}
		return sym.path
	case *types.Var, *types.Const:
		return check.TypeString(sym.object.Type())
	case *types.Func, *types.Builtin:
		return strings.Join(strings.Fields(s.entry(sym).Decl), " ")
	}
	return ""
}

func completeImport(scope *check.Scope, code string, start int) Completion {
	c := Completion{Start: start, End: len(code)}
	available := scope.Library.Available()
	for _, p := range slices.Sorted(maps.Keys(available)) {
		if strings.HasPrefix(p, code[start:]) || strings.HasPrefix(available[p], code[start:]) {
			c.Matches = append(c.Matches, Match{Text: p, Kind: "package"})
		}
	}
	return c
}

// completeFile takes any other string for the path of a file.
func completeFile(code string, start int) Completion {
	const most = 500
	dir, prefix := path.Split(code[start:])
	c := Completion{Start: start + len(dir), End: len(code)}
	entries, _ := os.ReadDir(path.Clean(dir)) // most strings are not paths
	for _, e := range entries {
		name := e.Name()
		hidden := prefix == "" && strings.HasPrefix(name, ".")
		if !strings.HasPrefix(name, prefix) || hidden || strings.ContainsAny(name, "\"`\\\n") || len(c.Matches) == most {
			continue
		}
		if e.IsDir() {
			name += "/"
		}
		c.Matches = append(c.Matches, Match{Text: name, Kind: "path"})
	}
	return c
}
