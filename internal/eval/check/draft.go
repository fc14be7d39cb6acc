package check

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"

	"github.com/stonotes/stonotes/internal/eval/cell"
)

// draft is a parsed cell.
type draft struct {
	imports map[string]*Binding
	decls   []*decl
	nodes   map[*decl]ast.Decl
	globals []ast.Decl // the variables of a whole program
	stmts   []ast.Stmt
	result  []ast.Expr
	quiet   bool // a semicolon follows the result
	program bool
	files   []*token.File
	errors  []*cell.Error
}

func (s *Scope) parse(src *cell.Source) *draft {
	d := &draft{imports: map[string]*Binding{}, nodes: map[*decl]ast.Decl{}}
	onlyDeclares, packaged := true, false
	var vars []ast.Decl
	for _, p := range cell.Split(src) {
		syntax, err := s.Files.Parse(p)
		d.files = append(d.files, syntax.File)
		if e, ok := errors.AsType[*cell.Error](err); ok {
			d.errors = append(d.errors, e)
		}
		switch gen, _ := syntax.Decl.(*ast.GenDecl); {
		case p.Kind == cell.Package:
			packaged = true
		case p.Kind == cell.Declaration:
			d.declare(declarations(p, syntax.Decl))
		case p.Kind == cell.Import && gen != nil && err == nil:
			s.addImports(d, gen)
		case p.Kind == cell.Var && gen != nil:
			vars = append(vars, gen)
			for _, spec := range gen.Specs { // each may use the one before
				d.stmts = append(d.stmts, &ast.DeclStmt{Decl: &ast.GenDecl{TokPos: spec.Pos(), Tok: token.VAR, Specs: []ast.Spec{spec}}})
			}
		case p.Kind == cell.Statement || p.Kind == cell.Result:
			onlyDeclares = false
			d.stmts = append(d.stmts, syntax.Stmts...)
			d.result, d.quiet = syntax.Values, p.Semicolon
		}
	}
	if onlyDeclares && (packaged || d.function("main") != nil || d.function("init") != nil) {
		d.asProgram(vars)
	}
	s.vetFunctions(d)
	return d
}

func (d *draft) declare(decls []*decl, nodes []ast.Decl) {
	for i, dc := range decls {
		d.decls = append(d.decls, dc)
		d.nodes[dc] = nodes[i]
	}
}

// function returns the first function of the given name, or nil.
func (d *draft) function(name string) *decl {
	i := slices.IndexFunc(d.decls, func(dc *decl) bool { return dc.kind == funcDecl && dc.names[0] == name })
	if i < 0 {
		return nil
	}
	return d.decls[i]
}

// asProgram moves the variables to the package level, and makes the statements
// call each init and then main.
func (d *draft) asProgram(vars []ast.Decl) {
	d.program, d.globals, d.stmts = true, vars, nil
	call := func(name *ast.Ident) {
		fun := &ast.Ident{NamePos: name.Pos(), Name: name.Name}
		d.stmts = append(d.stmts, &ast.ExprStmt{X: &ast.CallExpr{Fun: fun, Lparen: name.Pos(), Rparen: name.Pos()}})
	}
	for dc := d.function("init"); dc != nil; dc = d.function("init") {
		name := d.nodes[dc].(*ast.FuncDecl).Name
		name.Name = "init·" + strconv.Itoa(len(d.stmts)) // Go lets nobody call init
		dc.names[0] = "_"
		call(name)
	}
	if dc := d.function("main"); dc != nil {
		call(d.nodes[dc].(*ast.FuncDecl).Name)
	}
}

func (s *Scope) vetFunctions(d *draft) {
	for _, dc := range d.decls {
		fn, ok := d.nodes[dc].(*ast.FuncDecl)
		switch {
		case !ok:
		case fn.Body == nil:
			d.errors = append(d.errors, s.errorAt(fn.Name.Pos(), "missing function body; its { belongs on the same line as func"))
		case fn.Recv == nil && fn.Name.Name == "init":
			d.errors = append(d.errors, s.errorAt(fn.Name.Pos(), "func init runs only in a cell that has no statements outside functions"))
		}
	}
}

func (s *Scope) addImports(d *draft, group *ast.GenDecl) {
	for _, spec := range group.Specs {
		spec := spec.(*ast.ImportSpec)
		path, _ := strconv.Unquote(spec.Path.Value) // a bad path is not available either
		name, ok := s.Library.Available()[path]
		if spec.Name != nil {
			name = spec.Name.Name
		}
		switch other := d.imports[name]; {
		case !ok:
			d.errors = append(d.errors, s.errorAt(spec.Path.Pos(), s.unavailable(path)))
		case name == ".":
			d.errors = append(d.errors, s.errorAt(spec.Pos(), "a cell cannot import with a dot; import the package under a name"))
		case other != nil && other.Path != path:
			d.errors = append(d.errors, s.errorAt(spec.Pos(), fmt.Sprintf("%s already names the package %q; give one of them another name", name, other.Path)))
		case name != "_":
			d.imports[name] = &Binding{Path: path}
		}
	}
}

func (s *Scope) errorAt(pos token.Pos, message string) *cell.Error {
	place, _ := s.Files.Locate(pos)
	return &cell.Error{Place: place, Message: message}
}
