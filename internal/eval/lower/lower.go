// Package lower rewrites a checked cell into ordinary typed Go: top-level names
// become slots, and the statements report to package control.
//
// The types of variables are often impossible to write, so the new syntax is
// never checked. Its types.Info is filled in by hand.
package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"github.com/stonotes/stonotes/internal/eval/check"
)

// Outcome says what to make of a cell's results and progress.
type Outcome struct {
	Statements []token.Pos // where each top-level statement starts
	Fallible   bool        // the last result is an error
	Quiet      bool        // the results are not for display
}

// Lower rewrites u in place. The runtime package declares, in lower case, the
// functions of package control.
func Lower(u *check.Unit, runtime *types.Package) Outcome {
	l := &lowerer{builder: builder{u.Info, u.Package, runtime}, unit: u}
	var out Outcome
	for _, stmt := range u.Body.Body.List {
		out.Statements = append(out.Statements, stmt.Pos())
	}
	l.watchDroppedErrors()
	if len(u.Result) > 0 {
		out.Statements = append(out.Statements, u.Result[0].Pos())
		out.Quiet = u.Quiet || Prints(u.Info, u.Result[0])
		out.Fallible = l.addResult()
	}
	if u.Program {
		l.addInitializers()
	}
	l.useSlots()
	l.replacePrint()
	l.addProgress()
	l.guardConcurrency()
	return out
}

type lowerer struct {
	builder
	unit *check.Unit
}

// Prints reports whether e calls fmt.Println or the like, whose count of bytes
// nobody wants to see.
func Prints(info *types.Info, e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return false
	}
	sel, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	fn, ok := info.Uses[sel.Sel].(*types.Func)
	return ok && (strings.HasPrefix(fn.FullName(), "fmt.Print") || strings.HasPrefix(fn.FullName(), "fmt.Fprint"))
}

// watchDroppedErrors passes on the error of each statement, such as a call of
// Save, that would discard it. Functions are left as they are.
func (l *lowerer) watchDroppedErrors() {
	ast.Inspect(l.unit.Body.Body, func(n ast.Node) bool {
		if stmt, ok := n.(*ast.ExprStmt); ok {
			if call, ok := stmt.X.(*ast.CallExpr); ok && check.IsError(l.info.TypeOf(call)) {
				stmt.X = l.call(call.Pos(), "drop", call)
			}
		}
		_, isFunction := n.(*ast.FuncLit)
		return !isFunction
	})
}

// addResult ends the body with the last expression, and reports whether its
// last value is an error.
func (l *lowerer) addResult() (fallible bool) {
	values, body := l.unit.Result, l.unit.Body.Body
	tv := l.info.Types[values[len(values)-1]]
	if tv.IsVoid() {
		body.List = append(body.List, &ast.ExprStmt{X: values[0]})
		return false
	}
	body.List = append(body.List, l.do("results", values...))
	if tuple, ok := tv.Type.(*types.Tuple); ok {
		return check.IsError(tuple.At(tuple.Len() - 1).Type())
	}
	return check.IsError(tv.Type)
}

// addInitializers sets a program's variables in the order that Go would.
func (l *lowerer) addInitializers() {
	body := l.unit.Body.Body
	var stmts []ast.Stmt
	for _, init := range l.info.InitOrder {
		var targets []ast.Expr
		for _, v := range init.Lhs {
			targets = append(targets, l.use(v))
		}
		stmts = append(stmts, &ast.AssignStmt{Lhs: targets, Tok: token.ASSIGN, Rhs: []ast.Expr{init.Rhs}})
	}
	l.info.InitOrder = nil
	if len(body.List) == 0 {
		body.List = []ast.Stmt{&ast.EmptyStmt{}}
	}
	body.List[0] = &ast.BlockStmt{List: append(stmts, body.List[0])}
}

// useSlots redirects every use of a top-level name to its slot. A function is
// called directly where it cannot have been declared again: by itself, and by
// the statements of its own cell.
func (l *lowerer) useSlots() {
	u := l.unit
	for _, decl := range u.File.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok {
			continue
		}
		ast.PreorderStack(fn.Body, nil, func(n ast.Node, stack []ast.Node) bool {
			id, _ := n.(*ast.Ident)
			obj := l.info.Uses[id]
			slot := u.Slots[obj]
			if slot == nil || obj == l.info.Defs[fn.Name] {
				return true
			}
			if _, isFunc := obj.(*types.Func); isFunc && obj.Pkg() == u.Package && fn == u.Body && isDirectCall(id, stack) {
				return true
			}
			l.info.Uses[id] = slot.Var
			return true
		})
	}
}

// isDirectCall reports whether id is called, outside any function literal.
func isDirectCall(id *ast.Ident, stack []ast.Node) bool {
	for _, n := range stack {
		if _, ok := n.(*ast.FuncLit); ok {
			return false
		}
	}
	call, ok := stack[len(stack)-1].(*ast.CallExpr)
	return ok && call.Fun == id
}

// replacePrint redirects the built-in print and println to the runtime package.
func (l *lowerer) replacePrint() {
	for n := range ast.Preorder(l.unit.File) {
		if call, ok := n.(*ast.CallExpr); ok {
			id, _ := ast.Unparen(call.Fun).(*ast.Ident)
			if b, ok := l.info.Uses[id].(*types.Builtin); ok && strings.HasPrefix(b.Name(), "print") {
				call.Fun = l.use(l.runtime.Scope().Lookup(b.Name()))
			}
		}
	}
}

// addProgress counts each finished statement, and only then copies the
// variables that it declares to their slots. A statement that fails thus leaves
// the earlier values alone.
func (l *lowerer) addProgress() {
	body := l.unit.Body.Body
	var list []ast.Stmt
	for i, stmt := range body.List {
		count := &ast.BasicLit{Kind: token.INT}
		l.info.Types[count] = types.TypeAndValue{Type: types.Typ[types.Int], Value: constant.MakeInt64(int64(i + 1))}
		list = append(list, stmt, l.do("done", count))
		for _, v := range l.unit.Variables {
			if v.Statement == i {
				list = append(list, &ast.AssignStmt{Lhs: []ast.Expr{l.use(v.Slot.Var)}, Tok: token.ASSIGN, Rhs: []ast.Expr{l.use(v.Object)}})
			}
		}
	}
	body.List = list
}
