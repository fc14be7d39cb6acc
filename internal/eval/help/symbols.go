package help

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/eval/cell"
)

// symbol is something that a cell can name.
type symbol struct {
	name     string
	object   types.Object // nil for a package
	path     string       // of a package
	owner    types.Type   // in which a method or field was found
	unlisted bool         // it, or its package, has yet to be imported
}

// operand returns what stands before the dot that the identifier follows, or nil.
func (s site) operand() ast.Expr {
	if sel, ok := s.parent(1).(*ast.SelectorExpr); ok && sel.Sel == s.id {
		return sel.X
	}
	return nil
}

// selectable lists what may follow x and a dot.
func (s site) selectable(x ast.Expr) []symbol {
	if id, ok := x.(*ast.Ident); ok {
		if pkg, ok := s.resolve(id); ok && pkg.object == nil {
			return s.exports(pkg)
		}
	}
	if t := s.Info.TypeOf(x); t != nil {
		return members(t)
	}
	return nil
}

func (s site) exports(pkg symbol) (list []symbol) {
	imported, err := s.scope.Library.Import(pkg.path)
	if err != nil {
		return nil
	}
	for _, name := range imported.Scope().Names() {
		if token.IsExported(name) {
			list = append(list, symbol{name: name, object: imported.Scope().Lookup(name), unlisted: pkg.unlisted})
		}
	}
	return list
}

// members lists the methods and fields of t that a cell can name, with those
// that are promoted from embedded fields.
func members(t types.Type) (list []symbol) {
	found := map[string]types.Object{}
	seen := map[types.Type]bool{}
	for queue := []types.Type{deref(t)}; len(queue) > 0; queue = queue[1:] {
		if st, ok := queue[0].Underlying().(*types.Struct); ok && !seen[st] && len(seen) < 100 {
			seen[st] = true
			for f := range st.Fields() {
				if found[f.Name()] = f; f.Embedded() {
					queue = append(queue, deref(f.Type()))
				}
			}
		}
	}
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for m := range types.NewMethodSet(receiver).Methods() {
			found[m.Obj().Name()] = m.Obj()
		}
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if candidate := found[name]; nameable(candidate) {
			if obj, _, _ := types.LookupFieldOrMethod(t, true, candidate.Pkg(), name); obj != nil { // or it is ambiguous
				list = append(list, symbol{name: name, object: obj, owner: t})
			}
		}
	}
	return list
}

func nameable(member types.Object) bool {
	return member.Exported() || member.Name() != "_" && pathOf(member.Pkg()) == "main"
}

func deref(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

// pathOf returns the path by which a cell imports pkg, which may be nil.
func pathOf(pkg *types.Package) string {
	if pkg == nil {
		return ""
	}
	return strings.TrimSuffix(pkg.Path(), "@patch") // the interpreter's mark on generic code
}

// keys lists the fields that the identifier may name as a key of a struct literal.
func (s site) keys() (list []symbol) {
	element, up := ast.Node(s.id), 1
	if pair, ok := s.parent(1).(*ast.KeyValueExpr); ok && pair.Key == s.id {
		element, up = pair, 2
	}
	lit, ok := s.parent(up).(*ast.CompositeLit)
	if !ok || lit.Type == element || s.Info.TypeOf(lit) == nil {
		return nil
	}
	t := s.Info.TypeOf(lit)
	st, ok := deref(t).Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	given := map[string]bool{}
	for _, other := range lit.Elts {
		if pair, ok := other.(*ast.KeyValueExpr); ok && other != element {
			given[types.ExprString(pair.Key)] = true
		} else if other != element {
			return nil // the literal goes by position
		}
	}
	for f := range st.Fields() {
		if nameable(f) && !given[f.Name()] {
			list = append(list, symbol{name: f.Name(), object: f, owner: t})
		}
	}
	return list
}

// innermost returns the scope around the identifier.
func (s site) innermost() *types.Scope {
	for _, n := range slices.Backward(s.parents) {
		switch f := n.(type) {
		case *ast.FuncDecl:
			n = f.Type
		case *ast.FuncLit:
			n = f.Type
		}
		if scope := s.Info.Scopes[n]; scope != nil {
			return scope
		}
	}
	return s.Package.Scope()
}

// visible lists the names that may stand alone at the site.
func (s site) visible() (list []symbol) {
	names := slices.Concat(s.scope.Names(), slices.Collect(maps.Values(s.scope.Library.Available())), slices.Collect(maps.Keys(s.imports())))
	for scope := s.innermost(); scope != nil; scope = scope.Parent() {
		names = append(names, scope.Names()...)
	}
	slices.Sort(names)
	lookup := s.lookup()
	for _, name := range slices.Compact(names) {
		if sym, ok := lookup(name); ok && token.IsIdentifier(name) {
			list = append(list, sym)
		}
	}
	return list
}

// resolve returns the meaning of a name that stands alone.
func (s site) resolve(id *ast.Ident) (symbol, bool) {
	if obj := s.Info.ObjectOf(id); obj != nil {
		if _, isPackage := obj.(*types.PkgName); !isPackage {
			return symbol{name: id.Name, object: obj}, true
		}
	}
	return s.lookup()(id.Name)
}

// lookup returns a function that finds a name in the cell, the session, the
// language, and at last among the packages that could be imported.
func (s site) lookup() func(name string) (symbol, bool) {
	innermost, imports := s.innermost(), s.imports()
	return func(name string) (symbol, bool) {
		where, obj := innermost.LookupParent(name, s.id.Pos())
		if obj == nil && s.parents[1] != s.Body { // a function also sees the variables below it
			where, obj = innermost.LookupParent(name, token.NoPos)
			if where != s.Info.Scopes[s.File] {
				obj = nil
			}
		}
		_, isPackage := obj.(*types.PkgName)
		switch b := s.scope.Lookup(name); {
		case obj != nil && !isPackage && where != types.Universe:
			return symbol{name: name, object: obj}, true
		case imports[name] != "":
			return symbol{name: name, path: imports[name]}, true
		case b != nil:
			return symbol{name: name, object: b.Object, path: b.Path}, true
		case obj != nil:
			return symbol{name: name, object: obj}, true
		}
		path := s.importable(name)
		return symbol{name: name, path: path, unlisted: true}, path != ""
	}
}

// imports maps the names that the cell itself imports to their paths.
func (s sketch) imports() map[string]string {
	paths := map[string]string{}
	for _, piece := range cell.Split(s.source) {
		if piece.Kind != cell.Import {
			continue
		}
		tokens := scan(piece.Text())
		for i, t := range tokens {
			path := strings.Trim(t.text, "\"`")
			if name, ok := s.scope.Library.Available()[path]; ok && t.tok == token.STRING {
				if tokens[i-1].tok == token.IDENT {
					name = tokens[i-1].text
				}
				paths[name] = path
			}
		}
	}
	delete(paths, "_")
	return paths
}

// importable returns the path of a package with the given name, or "". The
// longest is the likeliest: math/rand/v2 rather than math/rand.
func (s sketch) importable(name string) (best string) {
	for path, n := range s.scope.Library.Available() {
		if n == name && (len(path) > len(best) || len(path) == len(best) && path < best) {
			best = path
		}
	}
	return best
}
