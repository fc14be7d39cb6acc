package export

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/stonotes/stonotes/internal/eval/cell"
	"github.com/stonotes/stonotes/internal/eval/check"
)

// program is what the cells have declared.
type program struct {
	scope *check.Scope
	steps []*step
	prose []string // the text cells since the last step
	notes []string

	entities []*entity // in order of appearance
	objects  map[types.Object]*entity
	slots    map[*check.Slot]*entity
	packages map[[2]string]*entity // by path and name
	met      map[string]*types.Package
	words    map[string]bool // every identifier of every cell
	taken    map[string]bool // the package-level names given so far
	lastBusy int             // the last cell whose statements used what cells declared
}

// entity is one meaning of a top-level name.
type entity struct {
	base string // its name in the notebook
	name string // and in the program
	path string // of a package

	// Of a variable, or a function that is not generic:
	typ      types.Type
	place    cell.Place        // of its first declaration
	users    map[ast.Node]bool // the functions that mention it
	variable bool
	local    bool           // a variable that can stay in its cell
	declared bool           // the program has been given its declaration
	versions []*declaration // the functions that it has been
	moved    bool           // it has followed a type that gained a method

	decl    *declaration            // of a constant, a type or a generic function
	methods map[string]*declaration // of a type
}

// The names that the program declares for itself.
const (
	scriptPath  = "github.com/stonotes/stonotes/kernel/script"
	displayPath = "github.com/stonotes/stonotes/kernel/display"
)

func newProgram(scope *check.Scope) *program {
	p := &program{
		scope: scope, objects: map[types.Object]*entity{}, packages: map[[2]string]*entity{}, met: map[string]*types.Package{},
		slots: map[*check.Slot]*entity{scope.Context(): {name: "ctx", declared: true, users: map[ast.Node]bool{}}},
		words: map[string]bool{}, taken: map[string]bool{"main": true, "init": true, "ctx": true},
	}
	for _, obj := range scope.Library.Prelude() {
		p.objects[obj], p.taken[obj.Name()] = &entity{name: obj.Name()}, true
	}
	for _, name := range types.Universe.Names() {
		p.taken[name] = true
	}
	p.imported(scriptPath)
	return p
}

func (p *program) newEntity(base string) *entity {
	base, _, _ = strings.Cut(base, "·") // the checker's mark on each init
	e := &entity{base: base}
	p.entities = append(p.entities, e)
	return e
}

// pathOf drops the interpreter's mark from a package with generic code.
func pathOf(pkg *types.Package) string { return strings.TrimSuffix(pkg.Path(), "@patch") }

func (p *program) pkg(path, name string) *entity {
	key := [2]string{path, name}
	if p.packages[key] == nil {
		p.packages[key] = p.newEntity(name)
		p.packages[key].path = path
	}
	return p.packages[key]
}

// imported returns the name of a package that the program itself needs.
func (p *program) imported(importPath string) string {
	return p.nameOf(p.pkg(importPath, path.Base(importPath)))
}

func (p *program) slot(s *check.Slot, obj types.Object) *entity {
	for s.HeirOf != nil && p.slots[s] == nil {
		s = s.HeirOf
	}
	if p.slots[s] == nil {
		e := p.newEntity(obj.Name())
		e.typ, e.place, e.users = obj.Type(), p.locate(obj.Pos()), map[ast.Node]bool{}
		p.slots[s] = e
	}
	return p.slots[s]
}

// entityOf returns what an identifier means, or nil if that is not at the top level.
func (p *program) entityOf(s *step, id *ast.Ident) *entity {
	obj := s.Info.Uses[id] // before Defs, as an embedded field is both
	if obj == nil {
		obj = s.Info.Defs[id]
	}
	if name, ok := obj.(*types.PkgName); ok {
		return p.pkg(pathOf(name.Imported()), name.Name())
	}
	if slot := s.Slots[obj]; slot != nil {
		return p.slot(slot, obj)
	}
	return p.objects[obj]
}

func (p *program) locate(pos token.Pos) cell.Place {
	place, _ := p.scope.Files.Locate(pos)
	return place
}

// idents lists the identifiers in some nodes.
func idents[N ast.Node](nodes ...N) (ids []*ast.Ident) {
	for _, root := range nodes {
		for n := range ast.Preorder(root) {
			if id, ok := n.(*ast.Ident); ok {
				ids = append(ids, id)
			}
		}
	}
	return ids
}

// statementIdents lists the identifiers outside a cell's declarations.
func (s *step) statementIdents() []*ast.Ident {
	return slices.Concat(idents(s.Body.Body), idents(s.Result...))
}

// placeVariables leaves a variable in its cell if nothing else mentions it, which
// is both plainer and faster.
func (p *program) placeVariables() {
	for _, e := range p.entities {
		// The code for a cell's last line must not find these hidden.
		needed := e.base == "must" || e.base == path.Base(scriptPath)
		e.local = e.variable && len(e.users) == 1 && len(e.versions) == 0 && !needed
	}
	for changed := true; changed; {
		changed = false
		for _, s := range p.steps {
			for _, group := range p.declaredTogether(s) {
				if slices.ContainsFunc(group, func(e *entity) bool { return !e.local || s.Program }) {
					for _, e := range group {
						changed, e.local = changed || e.local, false
					}
				}
			}
		}
	}
}

// declaredTogether groups a cell's variables by the statement that declares them.
func (p *program) declaredTogether(s *step) (groups [][]*entity) {
	for _, d := range p.definitions(s) {
		var group []*entity
		for _, id := range d.names() {
			if e := p.entityOf(s, id); e != nil {
				group = append(group, e)
			}
		}
		groups = append(groups, group)
	}
	return groups
}

// name names everything in order, so that the first to use a name keeps it.
func (p *program) name() {
	for _, s := range p.steps {
		s.function = p.newEntity("cell" + strconv.Itoa(s.source.Count))
		s.function.name = p.fresh(s.function.base)
	}
	for _, e := range p.entities {
		p.nameOf(e)
	}
	for _, e := range p.entities {
		for i, d := range e.versions {
			if d.name = e.name; e.reassigned() {
				d.name = p.fresh(e.base + "V" + strconv.Itoa(i+1))
			}
		}
	}
}

// reassigned reports whether a function has to be a variable.
func (e *entity) reassigned() bool { return e.variable || len(e.versions) > 1 }

func (p *program) nameOf(e *entity) string {
	switch {
	case e.name != "":
	case e.local:
		e.name = e.base
	case !p.taken[e.base]:
		e.name, p.taken[e.base] = e.base, true
	default:
		e.name = p.fresh(e.base)
	}
	return e.name
}

// fresh returns a name like base that no cell uses for anything.
func (p *program) fresh(base string) string {
	name := base
	if last := base[len(base)-1]; '0' <= last && last <= '9' {
		base += "_"
	}
	for n := 2; p.taken[name] || p.words[name]; n++ {
		name = base + strconv.Itoa(n)
	}
	p.taken[name] = true
	return name
}
