package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/astutil"
)

// guardConcurrency lets a halt end every wait on a channel, and puts every new
// goroutine under guard.
func (l *lowerer) guardConcurrency() {
	inSelect, traced := map[ast.Node]bool{}, map[ast.Expr]bool{}
	astutil.Apply(l.unit.File, func(c *astutil.Cursor) bool {
		if clause, ok := c.Node().(*ast.CommClause); ok {
			inSelect[communication(clause.Comm)] = true
		}
		return true
	}, func(c *astutil.Cursor) bool {
		switch n := c.Node().(type) {
		case *ast.SelectStmt:
			n.Body.List = append(n.Body.List, l.haltClause(n.Pos()))
		case *ast.SendStmt:
			if !inSelect[n] {
				c.Replace(&ast.SelectStmt{Select: n.Arrow, Body: &ast.BlockStmt{List: []ast.Stmt{&ast.CommClause{Comm: n}, l.haltClause(n.Arrow)}}})
			}
		case *ast.UnaryExpr:
			if n.Op == token.ARROW && !inSelect[n] {
				n.X = l.through("await", n.X)
			}
		case *ast.RangeStmt:
			if channel, ok := l.info.TypeOf(n.X).Underlying().(*types.Chan); ok {
				c.Replace(l.receiveLoop(n, channel.Elem()))
			}
		case *ast.FuncLit:
			if l.takesContext(n) { // as a replicate does
				traced[n] = true
			}
		case *ast.GoStmt:
			traced[n.Call.Fun] = true
			l.guardGo(n)
		case *ast.CallExpr:
			if sel, ok := n.Fun.(*ast.SelectorExpr); ok && len(n.Args) > 0 && (sel.Sel.Name == "Go" || sel.Sel.Name == "AfterFunc") {
				traced[n.Args[len(n.Args)-1]] = true
			}
		}
		return true
	})
	for fun := range traced {
		l.traceLiteral(fun)
	}
}

func (l *lowerer) takesContext(literal *ast.FuncLit) bool {
	params := l.info.TypeOf(literal).(*types.Signature).Params()
	return params.Len() > 0 && params.At(0).Type().String() == "context.Context"
}

// communication returns the send or receive of a case of a select.
func communication(comm ast.Stmt) ast.Node {
	switch comm := comm.(type) {
	case *ast.ExprStmt:
		return ast.Unparen(comm.X)
	case *ast.AssignStmt:
		return ast.Unparen(comm.Rhs[0])
	}
	return comm
}

// haltClause returns case <-halted(): unwind().
func (l *lowerer) haltClause(pos token.Pos) ast.Stmt {
	receive := l.typed(&ast.UnaryExpr{Op: token.ARROW, X: l.call(pos, "halted")}, types.NewStruct(nil, nil))
	return &ast.CommClause{Comm: &ast.ExprStmt{X: receive}, Body: []ast.Stmt{&ast.ExprStmt{X: l.call(pos, "unwind")}}}
}

// receiveLoop spells out a range over a channel:
//
//	for c := x; ; {
//		value, ok := <-await(c)
//		if !ok { break }
//		key := value
//		body
//	}
func (l *lowerer) receiveLoop(loop *ast.RangeStmt, elem types.Type) ast.Stmt {
	channel, value, ok := l.local(l.info.TypeOf(loop.X)), l.local(elem), l.local(types.Typ[types.Bool])
	receive := l.typed(&ast.UnaryExpr{Op: token.ARROW, X: l.through("await", l.use(channel))}, types.NewTuple(value, ok))
	body := []ast.Stmt{
		l.define(receive, value, ok),
		&ast.IfStmt{
			Cond: l.typed(&ast.UnaryExpr{Op: token.NOT, X: l.use(ok)}, ok.Type()),
			Body: &ast.BlockStmt{List: []ast.Stmt{&ast.BranchStmt{Tok: token.BREAK}}},
		},
	}
	if loop.Key != nil {
		body = append(body, &ast.AssignStmt{Lhs: []ast.Expr{loop.Key}, Tok: loop.Tok, Rhs: []ast.Expr{l.use(value)}})
	}
	return &ast.ForStmt{For: loop.For, Init: l.define(loop.X, channel), Body: &ast.BlockStmt{List: append(body, loop.Body)}}
}

// traceLiteral makes a function literal that starts a goroutine add its frames
// to a panic. That is too slow for every literal, and no caller can do it here.
func (l *lowerer) traceLiteral(fun ast.Expr) {
	if literal, ok := fun.(*ast.FuncLit); ok {
		trace := &ast.DeferStmt{Call: l.call(token.NoPos, "trace").(*ast.CallExpr)}
		literal.Body.List = append([]ast.Stmt{trace}, literal.Body.List...)
	}
}

func (l *lowerer) guardGo(stmt *ast.GoStmt) {
	call := stmt.Call
	if !l.info.Types[call.Fun].IsBuiltin() {
		call.Fun = l.through("spawn", call.Fun)
		return
	}
	// A built-in function is no value, so a literal calls it.
	sig := l.info.TypeOf(call.Fun).(*types.Signature)
	inner := &ast.CallExpr{Fun: call.Fun, Lparen: call.Lparen}
	l.info.Types[inner] = l.info.Types[call]
	var params []*types.Var
	fields := &ast.FieldList{}
	for p := range sig.Params().Variables() {
		v, name := l.local(p.Type()), ast.NewIdent("local")
		l.info.Defs[name] = v
		params, inner.Args = append(params, v), append(inner.Args, l.use(v))
		fields.List = append(fields.List, &ast.Field{Names: []*ast.Ident{name}, Type: ast.NewIdent("T")})
	}
	literal := &ast.FuncLit{Type: &ast.FuncType{Func: stmt.Go, Params: fields}, Body: &ast.BlockStmt{List: []ast.Stmt{&ast.ExprStmt{X: inner}}}}
	sig = types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), nil, false)
	l.typed(literal.Type, sig)
	call.Fun = l.through("spawn", l.typed(literal, sig))
	l.typed(call, types.NewTuple())
}
