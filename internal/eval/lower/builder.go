package lower

import (
	"go/ast"
	"go/token"
	"go/types"
)

// builder makes syntax together with its type information.
type builder struct {
	info    *types.Info
	pkg     *types.Package
	runtime *types.Package
}

func (b builder) typed(e ast.Expr, t types.Type) ast.Expr {
	b.info.Types[e] = types.TypeAndValue{Type: t}
	return e
}

// use returns an identifier that refers to obj.
func (b builder) use(obj types.Object) ast.Expr {
	id := ast.NewIdent(obj.Name())
	b.info.Uses[id] = obj
	return b.typed(id, obj.Type())
}

// local returns a new variable.
func (b builder) local(t types.Type) *types.Var { return types.NewVar(token.NoPos, b.pkg, "local", t) }

// define returns the statement vars := value.
func (b builder) define(value ast.Expr, vars ...*types.Var) ast.Stmt {
	stmt := &ast.AssignStmt{Tok: token.DEFINE, Rhs: []ast.Expr{value}}
	for _, v := range vars {
		id := ast.NewIdent(v.Name())
		b.info.Defs[id] = v
		stmt.Lhs = append(stmt.Lhs, id)
	}
	return stmt
}

// call returns a call, placed at pos, of a function of the runtime package.
func (b builder) call(pos token.Pos, name string, args ...ast.Expr) ast.Expr {
	fn := b.runtime.Scope().Lookup(name).(*types.Func)
	call := &ast.CallExpr{Fun: b.use(fn), Lparen: pos, Args: args}
	results := fn.Signature().Results()
	if results.Len() == 0 {
		return b.typed(call, types.NewTuple())
	}
	return b.typed(call, results.At(0).Type())
}

// do returns a call as a statement.
func (b builder) do(name string, args ...ast.Expr) ast.Stmt {
	return &ast.ExprStmt{X: b.call(token.NoPos, name, args...)}
}

// through returns name(x).(T), where T is the type of x.
func (b builder) through(name string, x ast.Expr) ast.Expr {
	t := b.info.TypeOf(x)
	return b.typed(&ast.TypeAssertExpr{X: b.call(x.Pos(), name, x), Type: b.typed(ast.NewIdent("T"), t)}, t)
}
