package export

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/eval/cell"
	"github.com/stonotes/stonotes/internal/eval/check"
	"github.com/stonotes/stonotes/internal/eval/lower"
)

// helpers declares the names that every cell has. DISPLAY stands for that package.
var helpers = map[string]string{
	"must": `// must returns the value, or fails the cell if the error is not nil.
func must[T any](value T, err error) T {
	script.Check(err)
	return value
}`,
	"must2": `// must2 is must for two values.
func must2[A, B any](a A, b B, err error) (A, B) {
	script.Check(err)
	return a, b
}`,
	"show": `// show prints a value as plain text.
func show(value any) { script.Check(DISPLAY.Show(value)) }`,
	"Display": `// Display is show for notebooks written for gophernotes.
func Display(value any) error { return DISPLAY.Show(value) }`,
}

// write returns the program without its imports.
func (p *program) write() (*text, error) {
	out := &text{}
	out.WriteString("func main() {\n\tscript.Run(&ctx,\n")
	for _, s := range p.steps {
		fmt.Fprintf(out, "%s,\n", s.function.name)
	}
	out.WriteString(")\n}\n\n")
	for _, s := range p.steps {
		if err := p.writeStep(out, s); err != nil {
			return nil, err
		}
	}
	writeProse(out, p.prose)
	fmt.Fprintf(out, "// ctx is the running cell's context, which Ctrl-C cancels.\nvar ctx %s.Context\n", p.imported("context"))
	for _, obj := range p.scope.Library.Prelude() {
		if p.words[obj.Name()] {
			fmt.Fprintf(out, "\n%s\n", strings.ReplaceAll(helpers[obj.Name()], "DISPLAY", p.imported(displayPath)))
		}
	}
	return out, nil
}

func writeProse(out *text, cells []string) {
	for _, markdown := range cells {
		out.WriteString(comment(markdown) + "\n")
	}
}

func (p *program) writeStep(out *text, s *step) error {
	edits, err := p.assignments(s)
	if err != nil {
		return err
	}
	writeProse(out, s.prose)
	p.declareVariables(out, s)
	for _, d := range s.decls {
		if !d.replaced {
			p.writeDeclaration(out, d)
		}
	}
	fmt.Fprintf(out, "func %s() {\n", s.function.name)
	for _, c := range s.commands {
		if c.Name == changeFolder {
			fmt.Fprintf(out, "script.Check(%s.Chdir(%q))\n", p.imported("os"), folder(c))
		}
	}
	for _, d := range s.assigns {
		if e := p.entityOf(d.step, d.names()[0]); e.reassigned() {
			fmt.Fprintf(out, "%s = %s\n", e.name, d.name)
		}
	}
	if s.Program {
		p.writeStart(out, s)
	} else {
		p.writeStatements(out, s, edits)
	}
	out.WriteString("}\n\n")
	return nil
}

// renames gives the program's names to some identifiers.
func (p *program) renames(s *step, ids []*ast.Ident) (edits []edit) {
	for _, id := range ids {
		if e := p.entityOf(s, id); e != nil && e.name != id.Name {
			edits = append(edits, p.rename(id, e.name))
		}
	}
	return edits
}

func (p *program) rename(id *ast.Ident, name string) edit {
	start := p.locate(id.Pos()).Offset
	written, _, _ := strings.Cut(id.Name, "·")
	return edit{start, start + len(written), name}
}

func (p *program) writeDeclaration(out *text, d *declaration) {
	s, start, edits := d.step, d.start, defuse(d.source.Code)
	switch n := d.node.(type) {
	case *ast.FuncDecl:
		for _, id := range idents(n) {
			// A function that calls itself never means a later version.
			if d.name != "" && s.Info.ObjectOf(id) == s.Info.Defs[n.Name] {
				edits = append(edits, p.rename(id, d.name))
			}
		}
	case *ast.GenDecl:
		if _, ok := n.Specs[0].(*ast.TypeSpec); ok { // the checker has taken its group apart
			if piece := pieceAt(d.source, d.start); piece.End == d.end {
				start = piece.Start
			} else {
				edits = append(edits, edit{d.start, d.start, "type "})
			}
		}
	}
	start, end := withComments(d.source.Code, start, d.end)
	out.copy(d.source, start, end, append(edits, p.renames(d.step, idents(d.node))...))
	out.WriteString("\n\n")
}

// pieceAt returns the piece of a cell that holds an offset.
func pieceAt(source *cell.Source, offset int) cell.Piece {
	pieces := cell.Split(source)
	return pieces[slices.IndexFunc(pieces, func(piece cell.Piece) bool { return offset < piece.End })]
}

// writeStart initializes a whole program's variables, and calls its init and main.
func (p *program) writeStart(out *text, s *step) {
	for _, init := range s.Info.InitOrder {
		var targets []string
		for _, v := range init.Lhs {
			name := "_"
			if slot := s.Slots[v]; slot != nil {
				name = p.slot(slot, v).name
			}
			targets = append(targets, name)
		}
		out.WriteString(strings.Join(targets, ", ") + " = ")
		out.copy(s.source, p.locate(init.Rhs.Pos()).Offset, p.locate(init.Rhs.End()).Offset, append(defuse(s.source.Code), p.renames(s, idents(init.Rhs))...))
		out.WriteString("\n")
	}
	for _, id := range s.statementIdents() {
		fmt.Fprintf(out, "%s()\n", p.entityOf(s, id).name)
	}
}

// writeStatements copies a cell without its imports and declarations.
func (p *program) writeStatements(out *text, s *step, edits []edit) {
	code := s.source.Code
	for _, piece := range cell.Split(s.source) {
		switch piece.Kind {
		case cell.Package, cell.Import:
			edits = append(edits, edit{piece.Start, pastComment(code, piece.End), ""})
		case cell.Declaration:
			start, end := withComments(code, piece.Start, piece.End)
			edits = append(edits, edit{start, end, ""})
		case cell.Result:
			before, after := p.display(s)
			edits = append(edits, edit{piece.Start, piece.Start, before}, edit{piece.End, piece.End, after})
		}
	}
	out.copy(s.source, 0, len(code), slices.Concat(edits, defuse(code), p.renames(s, s.statementIdents())))
	out.WriteString("\n")
}

// display returns what goes around a cell's last expression.
func (p *program) display(s *step) (before, after string) {
	var values []types.Type
	for _, e := range s.Result {
		if tuple, ok := s.Info.TypeOf(e).(*types.Tuple); ok {
			for v := range tuple.Variables() {
				values = append(values, v.Type())
			}
		} else {
			values = append(values, s.Info.TypeOf(e))
		}
	}
	n := len(values)
	if n == 0 || len(s.Result) == 1 && lower.Prints(s.Info, s.Result[0]) {
		return "", ""
	}
	quiet := s.Quiet || lower.Prints(s.Info, s.Result[0])
	switch fallible := check.IsError(values[n-1]); {
	case !fallible && quiet:
		return strings.Repeat("_, ", n-1) + "_ = ", ""
	case !fallible:
		return "script.Result(", ")"
	case n == 1:
		return "script.Check(", ")"
	case n == 2 && !quiet && values[0] != types.Typ[types.UntypedNil]:
		p.words["must"] = true
		return "script.Result(must(", "))"
	}
	names := make([]string, n)
	for i := range n - 1 {
		if names[i] = "_"; !quiet {
			names[i] = p.fresh("result")
		}
	}
	names[n-1] = p.fresh("failure")
	if after = "\nscript.Check(" + names[n-1] + ")"; !quiet {
		after += "\nscript.Result(" + strings.Join(names[:n-1], ", ") + ")"
	}
	return strings.Join(names, ", ") + " := ", after
}
