package check

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/astutil"
)

// keyLiterals gives field names to literals of an earlier cell's struct, and
// reports whether there were any. Without them, go/types would take the
// unexported fields for another package's.
func (c *checker) keyLiterals() (keyed bool) {
	for expr, tv := range c.unit.Info.Types {
		lit, ok := expr.(*ast.CompositeLit)
		if !ok || len(lit.Elts) == 0 || slices.ContainsFunc(lit.Elts, isKeyed) {
			continue
		}
		st, ok := deref(tv.Type).Underlying().(*types.Struct)
		if !ok || st.NumFields() != len(lit.Elts) || !slices.ContainsFunc(slices.Collect(st.Fields()), c.isEarlierField) {
			continue
		}
		for i, value := range lit.Elts {
			lit.Elts[i] = &ast.KeyValueExpr{Key: &ast.Ident{NamePos: value.Pos(), Name: st.Field(i).Name()}, Colon: value.Pos(), Value: value}
		}
		keyed = true
	}
	return keyed
}

func isKeyed(e ast.Expr) bool {
	_, ok := e.(*ast.KeyValueExpr)
	return ok
}

func (c *checker) isEarlierField(f *types.Var) bool {
	return !f.Exported() && f.Pkg() != c.unit.Package && f.Pkg() != nil && f.Pkg().Path() == "main"
}

func deref(t types.Type) types.Type {
	if p, ok := t.Underlying().(*types.Pointer); ok {
		return p.Elem()
	}
	return t
}

// nameInterfaces puts the library's names in place of interface literals, and
// reports whether there were any. A literal that mentions one of the unit's own
// types must stay, as those are made anew by the next attempt.
func (c *checker) nameInterfaces() (named bool) {
	u := c.unit
	astutil.Apply(u.File, nil, func(cursor *astutil.Cursor) bool {
		literal, ok := cursor.Node().(*ast.InterfaceType)
		if spec, declared := cursor.Parent().(*ast.TypeSpec); !ok || declared && !spec.Assign.IsValid() {
			return true
		}
		t, ok := u.Info.TypeOf(literal).(*types.Interface)
		faulty := slices.ContainsFunc(c.errors, func(e types.Error) bool { return literal.Pos() < e.Pos && e.Pos < literal.End() })
		if !ok || faulty || t.NumMethods() == 0 || !t.IsMethodSet() || c.mentionsOwnType(literal) {
			return true
		}
		id := &ast.Ident{NamePos: literal.Pos(), Name: "interface·" + strconv.Itoa(len(c.interfaces))}
		c.interfaces = append(c.interfaces, types.NewTypeName(token.NoPos, nil, id.Name, c.scope.Library.NameInterface(t)))
		cursor.Replace(id)
		named = true
		return true
	})
	return named
}

func (c *checker) mentionsOwnType(node ast.Node) bool {
	for n := range ast.Preorder(node) {
		id, _ := n.(*ast.Ident)
		if name, ok := c.unit.Info.Uses[id].(*types.TypeName); ok && name.Pkg() == c.unit.Package {
			return true
		}
	}
	return false
}
