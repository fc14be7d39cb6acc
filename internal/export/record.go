package export

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"github.com/stonotes/stonotes/internal/eval/cell"
)

// declaration is a function, a method, a type or a group of constants.
type declaration struct {
	step       *step // whose Info describes it
	node       ast.Decl
	source     *cell.Source // an earlier step's, if the checker has recalled it
	start, end int
	uses       []*entity
	name       string // of a function that is not generic
	replaced   bool   // a later method has taken its place
}

func (d *declaration) place() cell.Place { return cell.Place{Source: d.source, Offset: d.start} }

// same reports whether two declarations have one text and one meaning.
func (d *declaration) same(other *declaration) bool {
	return d.source.Code[d.start:d.end] == other.source.Code[other.start:other.end] && slices.Equal(d.uses, other.uses)
}

// names lists the top-level names that a declaration gives.
func (d *declaration) names() (ids []*ast.Ident) {
	switch n := d.node.(type) {
	case *ast.FuncDecl:
		if n.Recv == nil {
			ids = append(ids, n.Name)
		}
	case *ast.GenDecl:
		for _, spec := range n.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				ids = append(ids, spec.Name)
			case *ast.ValueSpec:
				ids = append(ids, spec.Names...)
			}
		}
	}
	return slices.DeleteFunc(ids, func(id *ast.Ident) bool { return id.Name == "_" })
}

// record takes in a checked cell, before it is committed.
//
// When a type gains a method, the checker declares it again, and recalls all
// that refers to it. The program has each of those once.
func (p *program) record(s *step) error {
	var decls []*declaration
	for _, node := range s.File.Decls {
		if group, ok := node.(*ast.GenDecl); ok && group.Tok == token.VAR || node == s.Body {
			continue
		}
		start := p.locate(node.Pos())
		d := &declaration{step: s, node: node, source: start.Source, start: start.Offset, end: p.locate(node.End()).Offset}
		decls = append(decls, d)
		p.introduce(d)
	}
	p.noteMentions(s)
	methods := map[*entity]map[string]*declaration{}
	for _, successor := range s.Successors {
		methods[p.objects[successor.Obj()]] = map[string]*declaration{}
	}
	for _, d := range decls {
		for _, id := range idents(d.node) {
			if s.Info.Uses[id] != nil {
				d.uses = append(d.uses, p.entityOf(s, id))
			}
		}
		if fn, ok := d.node.(*ast.FuncDecl); ok && fn.Recv != nil {
			owner := p.objects[receiver(s, fn).Obj()]
			if methods[owner] == nil {
				methods[owner] = map[string]*declaration{}
			}
			methods[owner][fn.Name.Name] = d
			s.decls = append(s.decls, d)
		} else if err := p.declare(d); err != nil {
			return err
		}
	}
	for _, e := range p.entities {
		if set, ok := methods[e]; ok {
			if err := p.setMethods(s, e, set); err != nil {
				return err
			}
		}
	}
	if slices.ContainsFunc(s.statementIdents(), func(id *ast.Ident) bool {
		e := p.entityOf(s, id)
		return s.Info.Uses[id] != nil && e != nil && e.base != "" && e.path == ""
	}) || s.Program {
		p.lastBusy = s.source.Count
	}
	return nil
}

func receiver(s *step, method *ast.FuncDecl) *types.Named {
	t := types.Unalias(s.Info.Defs[method.Name].(*types.Func).Signature().Recv().Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	return t.(*types.Named)
}

// introduce gives an entity to each name of a declaration.
func (p *program) introduce(d *declaration) {
	s := d.step
	for _, id := range d.names() {
		obj := s.Info.Defs[id]
		earlier := p.earlier(d, obj)
		switch slot := s.Slots[obj]; {
		case slot != nil && earlier != nil && p.slots[slot] == nil:
			p.slots[slot], earlier.moved = earlier, true
		case slot != nil:
			p.slot(slot, obj)
		case earlier != nil:
			p.objects[obj] = earlier
		default:
			p.objects[obj] = p.newEntity(id.Name)
			p.objects[obj].decl = d
		}
	}
}

// earlier returns the entity that obj only declares again, or nil.
func (p *program) earlier(d *declaration, obj types.Object) *entity {
	old := p.scope.Lookup(obj.Name())
	if old == nil || old.Object == nil {
		return nil
	}
	if named, ok := old.Object.Type().(*types.Named); ok && named.Obj() == old.Object {
		if d.step.Successors[named] == nil {
			return nil
		}
	} else if d.source == d.step.source {
		return nil
	}
	if old.Slot != nil {
		return p.slot(old.Slot, old.Object)
	}
	return p.objects[old.Object]
}

func (p *program) noteMentions(s *step) {
	for _, v := range s.Variables {
		p.slot(v.Slot, v.Object).variable = true
	}
	for _, node := range s.File.Decls {
		ids := idents(node)
		if node == s.Body {
			ids = s.statementIdents()
		}
		for _, id := range ids {
			p.words[id.Name] = true
			if e := p.entityOf(s, id); e != nil && e.users != nil {
				e.users[node] = true
			}
		}
	}
}

// declare adds a declaration to the program, unless it is there already.
func (p *program) declare(d *declaration) error {
	s, names := d.step, d.names()
	if len(names) == 0 {
		return nil // it cannot be used
	}
	e := p.entityOf(s, names[0])
	recalled := d.source != s.source
	switch i := slices.IndexFunc(e.versions, d.same); {
	case e.decl == d:
		s.decls = append(s.decls, d)
	case e.decl != nil && d.same(e.decl):
	case i >= 0 && (!e.moved || len(e.versions) == 1):
		s.assigns = append(s.assigns, e.versions[i])
	case e.decl != nil || recalled || e.moved:
		return refuse(d.place(), "%s changes its meaning in In[%d], through a type that has been declared again; declare the type once, with all its methods in its cell", e.base, s.source.Count)
	default:
		e.versions, s.decls, s.assigns = append(e.versions, d), append(s.decls, d), append(s.assigns, d)
	}
	return nil
}

// setMethods gives a type the methods that it has after a cell. In the program
// it has them from the start, so no earlier cell may be able to tell.
func (p *program) setMethods(s *step, owner *entity, methods map[string]*declaration) error {
	inUse := p.lastBusy >= owner.decl.step.source.Count
	const remedy = "; declare each method once, in the cell of its type"
	for _, name := range slices.Sorted(maps.Keys(owner.methods)) {
		old, now := owner.methods[name], methods[name]
		switch {
		case now != nil && now.same(old):
			now.replaced, methods[name] = true, old
		case inUse:
			return refuse(old.place(), "In[%d] changes the method %s.%s, which a program cannot do"+remedy, s.source.Count, owner.base, name)
		default:
			old.replaced = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(methods)) {
		if owner.methods[name] == nil && inUse && p.couldNotice(owner, name) {
			return refuse(methods[name].place(), "a program would give %s the method %s from the start, and earlier cells could then behave differently"+remedy, owner.base, name)
		}
	}
	owner.methods = methods
	return nil
}

// couldNotice reports whether the cells so far might have called a method of the
// given name without it being declared: through an interface, or in place of a
// promoted one.
func (p *program) couldNotice(owner *entity, name string) bool {
	for _, s := range p.steps {
		for sel, selection := range s.Info.Selections {
			if sel.Sel.Name == name && (len(selection.Index()) > 1 || types.IsInterface(selection.Recv())) {
				return true
			}
		}
		for expr, tv := range s.Info.Types {
			if _, ok := expr.(*ast.InterfaceType); ok && hasMember(tv.Type, name) {
				return true
			}
		}
	}
	first := owner.decl.step.Info.Defs[owner.decl.names()[0]]
	return hasMember(first.Type(), name) || token.IsExported(name) && p.packagesLookFor(name)
}

func hasMember(t types.Type, name string) bool {
	obj, _, _ := types.LookupFieldOrMethod(t, true, types.NewPackage("main", "main"), name)
	return obj != nil
}

// packagesLookFor reports whether compiled code may test a value for a method.
func (p *program) packagesLookFor(name string) bool {
	if slices.Contains([]string{"Error", "Unwrap", "Is", "As"}, name) || p.used("reflect", "text/template") != nil {
		return true
	}
	for path := range p.scope.Library.Available() {
		pkg, err := p.scope.Library.Import(path)
		if err != nil {
			return true
		}
		for _, member := range pkg.Scope().Names() {
			if t := pkg.Scope().Lookup(member).Type(); types.IsInterface(t) && hasMember(t, name) {
				return true
			}
		}
	}
	return false
}

// used returns the first of the given packages that a cell has used, or nil.
func (p *program) used(paths ...string) *entity {
	if i := slices.IndexFunc(p.entities, func(e *entity) bool { return slices.Contains(paths, e.path) }); i >= 0 {
		return p.entities[i]
	}
	return nil
}
