package check

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/eval/cell"
	"github.com/stonotes/stonotes/internal/spell"
)

// firstError returns the cell's first mistake, or nil. If the only mistakes are
// in recalled declarations, it drops those for the next attempt.
func (c *checker) firstError(src *cell.Source) error {
	c.refuse()
	c.refuseEndlessGenerics()
	var first *cell.Error
	for _, e := range c.errors {
		place, ok := c.scope.Files.Locate(e.Pos)
		if !ok {
			place = cell.Place{Source: src}
		}
		if place.Source == src && (first == nil || place.Offset < first.Place.Offset) {
			first = &cell.Error{Place: place, Message: c.explain(e)}
		}
	}
	if first != nil {
		return first
	}
	for _, e := range c.errors {
		for d, old := range c.origins {
			if node := c.draft.nodes[d]; node.Pos() <= e.Pos && e.Pos <= node.End() {
				c.dropped[old] = true
				return nil
			}
		}
	}
	if len(c.errors) > 0 {
		return c.scope.errorAt(c.errors[0].Pos, c.explain(c.errors[0]))
	}
	return nil
}

// Earlier cells are other packages to go/types, and its positions are those of
// wrapped pieces. Neither means anything to the reader.
var noise = regexp.MustCompile(`"main"\.|\bmain\.|@patch| in assignment to _ identifier| (at|\(declared at) \d+:\d+:\d+\)?`)

// explain words an error for the author of a cell.
func (c *checker) explain(e types.Error) string {
	msg := noise.ReplaceAllString(e.Msg, "")
	switch hint := c.hint(e.Pos, msg); {
	case hint == "":
		return msg
	case strings.Contains(msg, "\n"):
		return msg + "\n" + hint
	default:
		return msg + "; " + hint
	}
}

var (
	unknownName   = regexp.MustCompile(`^undefined| undefined \(|^unknown field|not exported by package`)
	hasSuggestion = regexp.MustCompile(`but (does )?have`)
)

func (c *checker) hint(pos token.Pos, msg string) string {
	if strings.HasSuffix(msg, " is not used") {
		return "only the last line of a cell displays itself, so use show(...) here"
	}
	if name := c.outdatedType(pos); name != "" {
		return fmt.Sprintf("this comes from an earlier declaration of %s, so run the cell that made it again", name)
	}
	var spelling string
	if unknownName.MatchString(msg) && !hasSuggestion.MatchString(msg) {
		spelling = c.spelling(pos)
	}
	habit := c.habitHint(pos, msg)
	if strings.HasSuffix(spelling, "?") && habit != "" {
		return spelling + " If not, " + habit
	}
	return cmp.Or(habit, spelling)
}

// outdatedType names a type of the expression at pos that has been declared again.
func (c *checker) outdatedType(pos token.Pos) (name string) {
	for expr, tv := range c.unit.Info.Types {
		if expr.Pos() != pos {
			continue
		}
		replace(tv.Type, func(n *types.Named) *types.Named {
			obj := n.Obj()
			if pkg := obj.Pkg(); pkg != nil && pkg != c.unit.Package && pkg.Path() == "main" && obj.Parent() == pkg.Scope() {
				if b := c.scope.names[obj.Name()]; c.redone[obj.Name()] || b != nil && b.Object != obj && namedBy(b.Object) != nil {
					name = obj.Name()
				}
			}
			return nil
		})
	}
	return name
}

// spelling suggests what the unknown name at pos should be.
func (c *checker) spelling(pos token.Pos) string {
	for n := range ast.Preorder(c.unit.File) {
		switch n := n.(type) {
		case *ast.SelectorExpr:
			if n.Sel.Pos() == pos {
				return c.selectorHint(n)
			}
		case *ast.CompositeLit:
			for _, elt := range n.Elts {
				if kv, ok := elt.(*ast.KeyValueExpr); ok && kv.Key.Pos() == pos && isStruct(c.unit.Info.TypeOf(n)) {
					return nearest(types.ExprString(kv.Key), Members(c.unit.Info.TypeOf(n)))
				}
			}
		case *ast.Ident:
			if n.Pos() == pos && n.Name != "_" {
				return c.nameHint(n)
			}
		}
	}
	return ""
}

func isStruct(t types.Type) bool {
	if t == nil {
		return false
	}
	_, ok := deref(t).Underlying().(*types.Struct)
	return ok
}

func (c *checker) selectorHint(sel *ast.SelectorExpr) string {
	id, _ := sel.X.(*ast.Ident)
	if pkg, ok := c.unit.Info.Uses[id].(*types.PkgName); ok {
		return nearest(sel.Sel.Name, slices.DeleteFunc(pkg.Imported().Scope().Names(), func(name string) bool { return !token.IsExported(name) }))
	}
	t := c.unit.Info.TypeOf(sel.X)
	if t == nil {
		return ""
	}
	if hint := nearest(sel.Sel.Name, Members(t)); hint != "" || id == nil {
		return hint
	}
	if paths := c.scope.pathsNamed(id.Name); len(paths) > 0 {
		return fmt.Sprintf("%s is not the package here, and import %q brings that back", id.Name, paths[0])
	}
	return ""
}

func (c *checker) nameHint(id *ast.Ident) string {
	if paths := c.scope.pathsNamed(id.Name); len(paths) > 0 {
		return `add import "` + strings.Join(paths, `" or "`) + `"`
	}
	var known []string
	for def, obj := range c.unit.Info.Defs {
		if obj != nil && obj.Parent() != nil && token.IsIdentifier(def.Name) && c.inScope(obj, id.Pos()) {
			known = append(known, def.Name)
		}
	}
	slices.Sort(known)
	return nearest(id.Name, slices.Concat(known, c.scope.Names(), types.Universe.Names()))
}

// inScope reports whether a name that the cell declares may be used at pos.
func (c *checker) inScope(obj types.Object, pos token.Pos) bool {
	scope, u := obj.Parent(), c.unit
	return scope == u.Package.Scope() || scope == u.Info.Scopes[u.Body.Type] || scope.Contains(pos) && obj.Pos() < pos
}

func nearest(name string, known []string) string {
	if near := spell.Nearest(name, known); near != "" {
		return "did you mean " + near + "?"
	}
	return ""
}

// Members lists the methods of t, and its own fields, that a cell can name.
func Members(t types.Type) (names []string) {
	add := func(obj types.Object) {
		if obj.Exported() || obj.Pkg() != nil && obj.Pkg().Path() == "main" {
			names = append(names, obj.Name())
		}
	}
	t = deref(t)
	if st, ok := t.Underlying().(*types.Struct); ok {
		for f := range st.Fields() {
			add(f)
		}
	}
	if !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for m := range types.NewMethodSet(t).Methods() {
		add(m.Obj())
	}
	return names
}

// pathsNamed lists the available packages with the given name.
func (s *Scope) pathsNamed(name string) (paths []string) {
	for p, n := range s.Library.Available() {
		if n == name {
			paths = append(paths, p)
		}
	}
	slices.Sort(paths)
	return paths
}

// unavailable explains a failed import.
func (s *Scope) unavailable(wanted string) string {
	all := slices.Sorted(maps.Keys(s.Library.Available()))
	msg := fmt.Sprintf("the package %q is not available: a cell can import only what is compiled into stonotes", wanted)
	if paths := s.pathsNamed(path.Base(wanted)); len(paths) > 0 {
		msg += fmt.Sprintf("; did you mean %q?", paths[0])
	} else if near := spell.Nearest(wanted, all); near != "" && !strings.Contains(wanted, ".") {
		msg += fmt.Sprintf("; did you mean %q?", near)
	}
	return msg + "\nAvailable: " + strings.Join(all, ", ")
}
