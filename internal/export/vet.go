package export

import (
	"fmt"
	"go/ast"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/magic"
)

const changeFolder = "%cd"

// vetCommands refuses the commands that a program cannot carry out, and notes
// those that only print something about the session.
func (p *program) vetCommands(s *step) error {
	for _, c := range s.commands {
		at := s.line(c.Line)
		switch c.Name {
		case changeFolder:
			if dir := folder(c); dir == "" || dir == "~" || strings.HasPrefix(dir, "~/") {
				return refuse(at, "a program cannot %%cd to the home folder; write the path out")
			}
		case magic.Time, magic.Inspect, "%who", "%help", "%go111module":
			p.notes = append(p.notes, fmt.Sprintf("%s: the command %s is left out.", at, c.Name))
		case "%reset":
			if len(p.steps) > 0 {
				return refuse(at, "a program cannot %%reset; remove the line, or split the notebook here")
			}
		case magic.Shell:
			return refuse(at, "a program cannot have a $ command; remove it, or run it with the package os/exec")
		default:
			return refuse(at, "%s is not a command that a program can carry out; remove it", c.Name)
		}
	}
	return nil
}

func folder(cd magic.Command) string { return strings.Trim(cd.Arg, `"'`) }

// vet refuses the code that would compile, but do something else than in a cell.
func (p *program) vet() error {
	for i, s := range p.steps {
		last := i == len(p.steps)-1
		for n := range ast.Preorder(s.File) {
			if _, ok := n.(*ast.GoStmt); ok && s.Program && !last {
				return refuse(p.locate(n.Pos()), "the goroutines of a whole program end with its main, but would outlive it here; rename main and call it, or make this the last cell")
			}
		}
		for _, vet := range []func(*step) error{p.vetExit, p.vetReturn, p.vetRenamedTypes} {
			if err := vet(s); err != nil {
				return err
			}
		}
	}
	return nil
}

// nodes lists all the syntax of a cell.
func (s *step) nodes() []ast.Node {
	nodes := slices.Collect(ast.Preorder(s.File))
	for _, value := range s.Result {
		nodes = slices.AppendSeq(nodes, ast.Preorder(value))
	}
	return nodes
}

// vetExit refuses os.Exit(0), which ends only its cell. Any other status fails the
// notebook as it does the program.
func (p *program) vetExit(s *step) error {
	failing := map[ast.Expr]bool{}
	for _, n := range s.nodes() {
		switch n := n.(type) {
		case *ast.CallExpr:
			if len(n.Args) == 1 {
				status := s.Info.Types[n.Args[0]].Value
				failing[n.Fun] = status != nil && status.String() != "0"
			}
		case *ast.SelectorExpr:
			fn, ok := s.Info.Uses[n.Sel].(*types.Func)
			if ok && fn.FullName() == "os.Exit" && !failing[n] && s != p.steps[len(p.steps)-1] {
				return refuse(p.locate(n.Pos()), "os.Exit(0) ends only its cell, but would end the whole program; use return")
			}
		}
	}
	return nil
}

// vetReturn refuses a return that may skip a declaration. Which variable a later
// cell means would then depend on the run.
func (p *program) vetReturn(s *step) (err error) {
	for i, stmt := range s.Body.Body.List {
		skips := false
		for _, v := range s.Variables {
			skips = skips || v.Statement > i && !p.slot(v.Slot, v.Object).local
		}
		ast.Inspect(stmt, func(n ast.Node) bool {
			if _, ok := n.(*ast.ReturnStmt); ok && skips && err == nil {
				err = refuse(p.locate(n.Pos()), "this return skips the declaration of a variable that is used elsewhere; declare the variable above it")
			}
			_, nested := n.(*ast.FuncLit)
			return !nested
		})
	}
	return err
}

var printsTypes = regexp.MustCompile(`%[-+ #\d.*\[\]]*T|%[-+ \d]*#[-+ \d.*\[\]]*v`)

// vetRenamedTypes refuses what would show that a type has another name in the program.
func (p *program) vetRenamedTypes(s *step) error {
	i := slices.IndexFunc(p.entities, func(e *entity) bool { return e.isType() && e.name != e.base })
	if i < 0 {
		return nil
	}
	for _, n := range s.nodes() {
		renamed, shows := p.entities[i], false
		switch n := n.(type) {
		case *ast.BasicLit:
			shows = printsTypes.MatchString(n.Value)
		case *ast.Ident:
			e := p.entityOf(s, n)
			if field, ok := s.Info.Defs[n].(*types.Var); ok && field.Embedded() && e != nil && e.name != e.base {
				renamed, shows = e, true
			}
			shows = shows || e != nil && slices.Contains([]string{"reflect", "encoding/gob", "encoding/xml"}, e.path)
		}
		if shows {
			return refuse(p.locate(n.Pos()), "the type %s of %s must be renamed in a program, and this could show it; give the type a name of its own", renamed.base, renamed.decl.place())
		}
	}
	return nil
}

func (e *entity) isType() bool {
	if e.decl == nil {
		return false
	}
	_, ok := e.decl.step.Info.Defs[e.decl.names()[0]].(*types.TypeName)
	return ok
}
