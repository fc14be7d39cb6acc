package export

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/stonotes/stonotes/internal/eval/cell"
)

// definition is a := or a var declaration at the top level of a cell.
type definition struct {
	assign *ast.AssignStmt
	specs  []*ast.ValueSpec
	piece  cell.Piece
}

func (d definition) names() (ids []*ast.Ident) {
	if d.assign != nil {
		return idents(d.assign.Lhs...)
	}
	for _, spec := range d.specs {
		ids = append(ids, spec.Names...)
	}
	return ids
}

func (p *program) definitions(s *step) (list []definition) {
	addSpecs := func(decl ast.Decl) {
		group, ok := decl.(*ast.GenDecl)
		if !ok || group.Tok != token.VAR {
			return
		}
		for _, spec := range group.Specs {
			piece := pieceAt(s.source, p.locate(spec.Pos()).Offset)
			if len(list) == 0 || list[len(list)-1].piece != piece { // the checker takes a group apart
				list = append(list, definition{piece: piece})
			}
			list[len(list)-1].specs = append(list[len(list)-1].specs, spec.(*ast.ValueSpec))
		}
	}
	for _, decl := range s.File.Decls {
		addSpecs(decl)
	}
	for _, stmt := range s.Body.Body.List {
		for labeled, ok := stmt.(*ast.LabeledStmt); ok; labeled, ok = stmt.(*ast.LabeledStmt) {
			stmt = labeled.Stmt
		}
		switch stmt := stmt.(type) {
		case *ast.AssignStmt:
			if stmt.Tok == token.DEFINE {
				list = append(list, definition{assign: stmt})
			}
		case *ast.DeclStmt:
			addSpecs(stmt.Decl)
		}
	}
	return list
}

// assignments turns the definitions of package-level variables into assignments.
// It must be called before those variables are declared.
func (p *program) assignments(s *step) (edits []edit, err error) {
	for _, d := range p.definitions(s) {
		if !slices.ContainsFunc(d.names(), func(id *ast.Ident) bool { e := p.entityOf(s, id); return e != nil && !e.local }) {
			continue
		}
		if d.assign != nil {
			at := p.locate(d.assign.TokPos).Offset
			edits = append(edits, edit{at, at + len(":="), "="})
			continue
		}
		if d.piece.Kind != cell.Var {
			return nil, refuse(p.locate(d.specs[0].Pos()), "a program cannot keep the label of this declaration; use := or move the label")
		}
		first, last := p.locate(d.specs[0].Pos()).Offset, p.locate(d.specs[len(d.specs)-1].End()).Offset
		edits = append(edits, edit{d.piece.Start, first, ""})
		if last < d.piece.End { // a group
			edits = append(edits, edit{d.piece.End - 1, d.piece.End, ""})
		}
		for _, spec := range d.specs {
			edits = append(edits, p.assignment(s, spec))
		}
	}
	return edits, nil
}

func (p *program) assignment(s *step, spec *ast.ValueSpec) edit {
	namesEnd := p.locate(spec.Names[len(spec.Names)-1].End()).Offset
	if len(spec.Values) > 0 {
		return edit{namesEnd, p.locate(spec.Values[0].Pos()).Offset, " = "}
	}
	// A variable is zero already, unless this line or another has declared it before.
	jumps := slices.ContainsFunc(s.Body.Body.List, func(stmt ast.Stmt) bool { _, ok := stmt.(*ast.LabeledStmt); return ok })
	var resets []string
	for _, id := range spec.Names {
		if e := p.entityOf(s, id); e != nil && (e.declared || p.seenByFunctions(s, e) || jumps) {
			resets = append(resets, e.name+" = "+p.zero(e.typ))
		}
	}
	return edit{p.locate(spec.Pos()).Offset, p.locate(spec.End()).Offset, strings.Join(resets, "\n")}
}

// seenByFunctions reports whether a cell's own functions mention a variable. They
// may have set it before its declaration is reached.
func (p *program) seenByFunctions(s *step, e *entity) bool {
	return slices.ContainsFunc(s.File.Decls, func(d ast.Decl) bool { return d != s.Body && e.users[d] })
}

func (p *program) zero(t types.Type) string {
	switch u := t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return p.typeString(t) + "{}"
	case *types.Basic:
		switch {
		case u.Info()&types.IsString != 0:
			return `""`
		case u.Info()&types.IsBoolean != 0:
			return "false"
		case u.Info()&types.IsNumeric != 0:
			return "0"
		}
	}
	return "nil"
}

// declareVariables writes the package-level variables that first appear in a cell.
func (p *program) declareVariables(out *text, s *step) {
	var fresh []*entity
	for _, e := range p.entities {
		if e.typ != nil && e.place.Source == s.source && e.reassigned() && !e.local && !e.declared {
			fresh, e.declared = append(fresh, e), true
		}
	}
	before, after := "var (\n", ")\n\n"
	switch len(fresh) {
	case 0:
		return
	case 1:
		before, after = "var ", "\n"
	}
	out.WriteString(before)
	for _, e := range fresh {
		fmt.Fprint(out, e.name, " ")
		for _, b := range []byte(p.typeString(e.typ) + "\n") {
			out.from(e.place) // whatever is wrong with the type is the variable's fault
			out.WriteByte(b)
		}
	}
	out.WriteString(after)
}

// cellType matches what typeString's qualifier makes of a cell's type.
var cellType = regexp.MustCompile("\x00(\\d+)\\.([\\pL\\pN_]+)")

// typeString writes a type with the program's names.
func (p *program) typeString(t types.Type) string {
	var cells []*types.Package
	written := types.TypeString(t, func(pkg *types.Package) string {
		if pkg.Path() == "main" {
			cells = append(cells, pkg)
			return "\x00" + strconv.Itoa(len(cells)-1)
		}
		p.met[pathOf(pkg)] = pkg
		return p.nameOf(p.pkg(pathOf(pkg), pkg.Name()))
	})
	return cellType.ReplaceAllStringFunc(written, func(match string) string {
		parts := cellType.FindStringSubmatch(match)
		i, _ := strconv.Atoi(parts[1]) // the qualifier wrote it
		if e := p.objects[cells[i].Scope().Lookup(parts[2])]; e != nil {
			return e.name
		}
		return "_" // a type local to a function; the final check refuses it
	})
}
