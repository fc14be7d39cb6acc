package check

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/eval/cell"
)

// Unit is a checked cell.
type Unit struct {
	Package *types.Package
	Info    *types.Info
	File    *ast.File     // Body and the declarations to compile
	Body    *ast.FuncDecl // the cell's statements, without Result
	Result  []ast.Expr    // the expressions that end the cell
	Quiet   bool          // Result is not for display
	Program bool          // the cell is a whole program, whose variables are in File
	Files   []*token.File

	// Variables are those that the cell declares at the top level.
	Variables []Variable
	// Slots holds the top-level variables and functions of this cell, and those
	// of earlier cells that it names or carries over.
	Slots map[types.Object]*Slot
	// Successors maps each type that was declared again with the same layout
	// to the new type.
	Successors map[*types.Named]*types.Named
	// Unread is the slot of err, if the cell sets it and does not then read it.
	Unread *Slot

	declared map[string]*Binding
	warnings []string
}

// Variable is a top-level variable of a Unit.
type Variable struct {
	*Binding
	Statement int // the index of its declaration in the body; -1 in a program
}

// Check checks a cell. Its error is a *cell.Error for the first mistake.
func (s *Scope) Check(src *cell.Source) (*Unit, error) {
	r := &retries{forced: map[string]bool{}, dropped: map[*decl]bool{}}
	for {
		d := s.parse(src)
		if len(d.errors) > 0 {
			s.forget(d.files)
			return nil, d.errors[0]
		}
		c := newChecker(newPlan(s, d, r))
		c.run()
		err := c.firstError(src)
		if err == nil && c.settled() {
			c.unit.warnings = append(c.unit.warnings, c.surprises(src)...)
			c.unit.Body.Body.List = d.stmts
			return c.unit, nil
		}
		s.forget(c.unit.Files)
		if err != nil {
			return nil, err
		}
	}
}

// Sketch checks as much as it can of a cell that may be half written. The unit
// has its Package, Info, File, Body, Result and Files, and its Body includes
// the Result. It cannot be run, and should be given to Discard.
func (s *Scope) Sketch(src *cell.Source) *Unit {
	d := s.parse(src)
	p := newPlan(s, d, &retries{})
	p.reopenAll() // the caller wants to see inside every declaration
	c := newChecker(p)
	c.run()
	return c.unit
}

// Discard releases a unit that will not be run.
func (s *Scope) Discard(u *Unit) { s.forget(u.Files) }

func (s *Scope) forget(files []*token.File) {
	for _, f := range files {
		s.Files.Forget(f)
	}
}

// checker makes one attempt at a cell.
type checker struct {
	*plan
	unit       *Unit
	compiled   []*decl                   // the cell's and the recalled
	origins    map[*decl]*decl           // of the recalled
	bindings   map[types.Object]*Binding // of the objects in the package scope
	carried    map[string]*Binding       // variables whose type is reopened
	errors     []types.Error
	interfaces []*types.TypeName // see nameInterfaces
}

// go/types checks function bodies in order, after all signatures, and reports
// each error as it meets it. These two undefined names therefore give control
// back to us just before and just after the cell's statements.
const (
	beforeStatements = "_stonotesBeforeStatements"
	afterStatements  = "_stonotesAfterStatements"
)

func newChecker(p *plan) *checker {
	d := p.draft
	body := &ast.FuncDecl{Name: ast.NewIdent("cell·"), Type: &ast.FuncType{Params: &ast.FieldList{}}, Body: &ast.BlockStmt{}}
	c := &checker{plan: p, origins: map[*decl]*decl{}, unit: &Unit{
		File: &ast.File{Name: ast.NewIdent("main"), Decls: append([]ast.Decl{body}, d.globals...)},
		Body: body, Result: d.result, Quiet: d.quiet, Program: d.program, Files: d.files,
	}}
	c.compiled = slices.DeleteFunc(slices.Clone(d.decls), p.kept)
	for _, old := range p.recalled() {
		c.recall(old)
	}
	for _, dc := range c.compiled {
		c.unit.File.Decls = append(c.unit.File.Decls, d.nodes[dc])
	}
	return c
}

// recall parses an earlier declaration again.
func (c *checker) recall(old *decl) {
	syntax, _ := c.scope.Files.Parse(old.piece) // it parsed before
	c.unit.Files = append(c.unit.Files, syntax.File)
	decls, nodes := declarations(old.piece, syntax.Decl)
	dc, node := decls[old.index], nodes[old.index]
	for _, id := range declaredIdents(node) {
		if !c.reopened[id.Name] || c.own[id.Name] != nil || c.scope.names[id.Name].decl != old {
			id.Name = "_" // a constant of a group, whose name has been taken since
		}
	}
	c.compiled, c.draft.nodes[dc], c.origins[dc] = append(c.compiled, dc), node, old
}

// run checks the unit.
func (c *checker) run() {
	u := c.unit
	hook := func(name string) []ast.Stmt { return []ast.Stmt{&ast.ExprStmt{X: ast.NewIdent(name)}} }
	u.Body.Body.List = slices.Concat(hook(beforeStatements), c.draft.stmts, resultStatement(u.Result), hook(afterStatements))
	for again := true; again; again = c.keyLiterals() || !c.scope.KeepInterfaces && c.nameInterfaces() {
		u.Package, u.Info, c.errors = types.NewPackage("main", "main"), newInfo(), nil
		c.populate()
		config := types.Config{Error: c.report}
		_ = types.NewChecker(&config, c.scope.Files.Set, u.Package, u.Info).Files([]*ast.File{u.File}) // report has the errors
	}
}

func newInfo() *types.Info {
	return &types.Info{
		Types:        map[ast.Expr]types.TypeAndValue{},
		Instances:    map[*ast.Ident]types.Instance{},
		Defs:         map[*ast.Ident]types.Object{},
		Uses:         map[*ast.Ident]types.Object{},
		Implicits:    map[ast.Node]types.Object{},
		Selections:   map[*ast.SelectorExpr]*types.Selection{},
		Scopes:       map[ast.Node]*types.Scope{},
		FileVersions: map[*ast.File]string{},
	}
}

// resultStatement returns a statement in which the result can be checked. A
// call stands alone, since it may give any number of values.
func resultStatement(values []ast.Expr) []ast.Stmt {
	if len(values) == 0 {
		return nil
	}
	if _, ok := ast.Unparen(values[0]).(*ast.CallExpr); ok && len(values) == 1 {
		return []ast.Stmt{&ast.ExprStmt{X: values[0]}}
	}
	var stmts []ast.Stmt
	for _, v := range values {
		stmts = append(stmts, &ast.AssignStmt{Lhs: []ast.Expr{&ast.Ident{NamePos: v.Pos(), Name: "_"}}, Tok: token.ASSIGN, Rhs: []ast.Expr{v}})
	}
	return stmts
}

// populate fills the package scope with the earlier names that the unit
// mentions. A package is thus loaded only when a cell needs it.
func (c *checker) populate() {
	c.bindings, c.carried = map[types.Object]*Binding{}, map[string]*Binding{}
	visible := maps.Clone(c.scope.names)
	maps.Copy(visible, c.draft.imports)
	for name, b := range visible {
		if c.redone[name] {
			delete(visible, name)
		} else if _, ok := b.Object.(*types.Var); ok && c.mentionsReopened(b.Object.Type()) {
			c.carried[name] = b
			delete(visible, name)
		}
	}
	for _, name := range c.interfaces {
		c.unit.Package.Scope().Insert(name)
	}
	for n := range ast.Preorder(c.unit.File) {
		if id, ok := n.(*ast.Ident); ok && visible[id.Name] != nil {
			c.expose(id, visible[id.Name])
			delete(visible, id.Name)
		}
	}
}

func (c *checker) expose(id *ast.Ident, b *Binding) {
	obj := b.Object
	if obj == nil {
		pkg, err := c.scope.Library.Import(b.Path)
		if err != nil {
			c.errors = append(c.errors, types.Error{Pos: id.Pos(), Msg: err.Error()})
			return
		}
		obj = types.NewPkgName(token.NoPos, c.unit.Package, id.Name, pkg)
	}
	c.unit.Package.Scope().Insert(obj)
	c.bindings[obj] = b
}

func typeError(err error) types.Error {
	e, _ := errors.AsType[types.Error](err) // go/types reports nothing else
	return e
}

func (c *checker) report(err error) {
	e := typeError(err)
	result := c.unit.Result
	switch {
	case strings.HasSuffix(e.Msg, beforeStatements):
		c.carryOver()
	case strings.HasSuffix(e.Msg, afterStatements):
		c.shareVariables()
	case e.Soft && strings.Contains(e.Msg, "declared and not used"): // a later cell may use it
	case strings.HasSuffix(e.Msg, " is not used") && len(result) == 1 && ast.Unparen(result[0]).Pos() >= e.Pos && e.Pos >= result[0].Pos():
	case strings.HasPrefix(e.Msg, "\t"): // continues the error before
	default:
		c.errors = append(c.errors, e)
	}
}

// shareVariables shows the statements' variables to the cell's functions,
// wherever in the cell they stand.
func (c *checker) shareVariables() {
	u := c.unit
	top := u.Info.Scopes[u.Body.Type]
	for _, name := range top.Names() {
		if c.own[name] == nil && c.draft.imports[name] == nil {
			u.Info.Scopes[u.File].Insert(top.Lookup(name))
		}
	}
}
