package export

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/stonotes/stonotes/internal/eval/cell"
)

// finish writes the program, checks it as the compiler will, and mends what a
// cell may do and a program may not: leave a variable or an import unused.
func (p *program) finish(name string) ([]byte, error) {
	body, err := p.write()
	if err != nil {
		return nil, err
	}
	head := p.head(name)
	d := &draft{fset: token.NewFileSet(), code: head + body.String()}
	if d.file, err = parser.ParseFile(d.fset, "", d.code, parser.ParseComments|parser.SkipObjectResolution); err != nil {
		return nil, fmt.Errorf("the program for %s does not parse, which is a bug in stonotes: %w", name, err)
	}
	edits, faults := d.check(p)
	for _, fault := range slices.Backward(faults) { // a faulty import is explained by its use
		if place, ok := body.origin(d.offset(fault.Pos) - len(head)); ok {
			return nil, refuse(place, "a program cannot express this: %s; if that is the type of a variable, "+
				"declare the variable with an interface type, or use it in one cell only", fault.Msg)
		}
	}
	if len(faults) > 0 {
		return nil, fmt.Errorf("the program for %s does not compile, which is a bug in stonotes: %w", name, faults[0])
	}
	var mended text
	mended.copy(&cell.Source{Code: d.code}, 0, len(d.code), edits)
	return tidy([]byte(mended.String()))
}

// head returns the program up to the end of its imports.
func (p *program) head(name string) string {
	var groups [2][]string // the standard library, and the rest
	for _, e := range p.entities {
		if e.path == "" {
			continue
		}
		line := fmt.Sprintf("%q\n", e.path)
		if e.name != cmp.Or(p.scope.Library.Available()[e.path], path.Base(e.path)) || p.met[e.path] != nil && e.name != p.met[e.path].Name() {
			line = e.name + " " + line
		}
		group := min(strings.Count(e.path, "."), 1)
		groups[group] = append(groups[group], line)
	}
	if p.used("image") != nil { // image.Decode knows these formats in any cell
		groups[0] = append(groups[0], `_ "image/gif"; _ "image/jpeg"; _ "image/png"`+"\n")
	}
	return comment("This program is the notebook "+name+", as stonotes export wrote it.") + `//
// Build it with go build, in a clone of stonotes or in a module that requires it.
// Its flag -pictures DIR saves the charts in DIR.
package main

import (
` + strings.Join(groups[0], "") + "\n" + strings.Join(groups[1], "") + ")\n\n"
}

// scriptAPI stands in for package script, which cells cannot import.
const scriptAPI = `package script
func Run(ctx any, cells ...func()) {}
func Result(values ...any) {}
func Check(err error) {}`

// Import implements types.Importer for the program.
func (p *program) Import(importPath string) (*types.Package, error) {
	switch pkg := p.met[importPath]; {
	case importPath == scriptPath:
		fset := token.NewFileSet()
		file, err := parser.ParseFile(fset, "", scriptAPI, 0)
		if err != nil {
			return nil, err
		}
		return new(types.Config).Check(scriptPath, fset, []*ast.File{file}, nil)
	case p.scope.Library.Available()[importPath] != "":
		return p.scope.Library.Import(importPath)
	case pkg == nil:
		return nil, errors.New("no such package")
	case slices.Contains(strings.Split(importPath, "/"), "internal"):
		closed := types.NewPackage(importPath, pkg.Name()) // so that each use is an error
		closed.MarkComplete()
		return closed, nil
	default:
		pkg.MarkComplete() // it has the types that variables need
		return pkg, nil
	}
}

// draft is the program before it is mended.
type draft struct {
	fset *token.FileSet
	file *ast.File
	code string
}

func (d *draft) offset(pos token.Pos) int { return d.fset.File(pos).Offset(pos) }

// check returns the edits that mend the draft, and the errors that none can.
func (d *draft) check(importer types.Importer) (edits []edit, faults []types.Error) {
	config := types.Config{Importer: importer, Error: func(err error) {
		e, _ := errors.AsType[types.Error](err) // go/types reports nothing else
		nodes, _ := astutil.PathEnclosingInterval(d.file, e.Pos, e.Pos+1)
		id, isIdent := nodes[0].(*ast.Ident)
		switch {
		case e.Soft && strings.Contains(e.Msg, " imported ") && strings.HasSuffix(e.Msg, "and not used"):
			edits = append(edits, edit{d.offset(nodes[1].Pos()), d.offset(nodes[1].End()) + 1, ""})
		case e.Soft && isIdent && strings.Contains(e.Msg, "declared and not used"):
			edits = append(edits, d.use(id.Name, nodes[1:]))
		default:
			faults = append(faults, e)
		}
	}}
	_, _ = config.Check("main", d.fset, []*ast.File{d.file}, nil) // Error has the errors
	return edits, faults
}

// use inserts "_ = name" as early as the variable allows. The nodes are those
// around its declaration, innermost first.
func (d *draft) use(name string, nodes []ast.Node) edit {
	after := func(pos token.Pos, label string) edit {
		at := pastComment(d.code, d.offset(pos))
		text := "\n" + label + "_ = " + name
		if rest, _, _ := strings.Cut(d.code[at:], "\n"); strings.TrimSpace(rest) != "" {
			text += "\n"
		}
		return edit{at, at, text}
	}
	i := slices.IndexFunc(nodes, func(n ast.Node) bool { _, ok := n.(ast.Stmt); return ok })
	if loop, ok := nodes[i].(*ast.RangeStmt); ok {
		return after(loop.Body.Lbrace+1, "")
	}
	var clauses *ast.BlockStmt
	switch owner := nodes[i+1].(type) {
	case *ast.IfStmt:
		return after(owner.Body.Lbrace+1, "")
	case *ast.ForStmt:
		return after(owner.Body.Lbrace+1, "")
	case *ast.CommClause:
		if owner.Comm == nodes[i] {
			return after(owner.Colon+1, "")
		}
	case *ast.SwitchStmt:
		clauses = owner.Body
	case *ast.TypeSwitchStmt:
		clauses = owner.Body
	}
	switch {
	case clauses == nil:
		return after(nodes[i].End(), "")
	case len(clauses.List) == 0:
		return after(clauses.Lbrace+1, "default: ")
	}
	return after(clauses.List[0].(*ast.CaseClause).Colon+1, "")
}

// tidy formats a program, without the blank lines that declarations have left at
// the start and the end of functions.
func tidy(source []byte) ([]byte, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	code, lines := string(source), fset.File(file.Pos())
	var edits []edit
	for _, decl := range file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok {
			continue
		}
		start, end := lines.Offset(fn.Body.Lbrace)+1, lines.Offset(fn.Body.Rbrace)
		const blank = " \t\r\n;"
		switch inside := code[start:end]; {
		case strings.Trim(inside, blank) == "":
			edits = append(edits, edit{start, end, ""})
		case strings.HasPrefix(inside, "\n"):
			edits = append(edits, edit{start, end, "\n" + strings.Trim(inside, blank) + "\n"})
		}
	}
	var trimmed text
	trimmed.copy(&cell.Source{Code: code}, 0, len(code), edits)
	return format.Source([]byte(trimmed.String()))
}
