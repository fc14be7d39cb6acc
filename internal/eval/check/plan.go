package check

import (
	"slices"
)

// plan decides which declarations a cell compiles.
//
// A declaration that the scope already has, word for word, is kept as it is, so
// rerunning a cell makes no new type. A type that only gains or changes methods
// is reopened: since compiled methods cannot be added to, it is declared again
// with everything that refers to it, and its values are carried over.
type plan struct {
	scope *Scope
	draft *draft
	*retries
	own      map[string]*decl // the cell's declarations by name
	redone   map[string]bool  // the names that get a new object
	reopened map[string]bool  // those of them whose text has not changed
}

// retries is what earlier attempts at checking a cell have found.
type retries struct {
	forced  map[string]bool // names that cannot be kept after all
	dropped map[*decl]bool  // earlier declarations that no longer compile
}

func newPlan(s *Scope, d *draft, r *retries) *plan {
	p := &plan{scope: s, draft: d, retries: r, own: map[string]*decl{}, redone: map[string]bool{}, reopened: map[string]bool{}}
	for _, dc := range d.decls {
		if dc.kind == methodDecl {
			continue
		}
		for _, name := range dc.names {
			p.redone[name] = p.redone[name] || p.own[name] != nil || dc.kind == funcDecl || p.twin(dc) == nil
			p.own[name] = dc
		}
	}
	for _, node := range d.globals {
		for _, id := range declaredIdents(node) {
			p.redone[id.Name] = true
		}
	}
	if len(d.globals) > 0 {
		p.reopenAll() // the order of initialization depends on every function
	}
	p.reopenForMethods()
	for p.spread() {
	}
	return p
}

// twin returns the scope's declaration with the same text as d, or nil.
func (p *plan) twin(d *decl) (twin *decl) {
	for _, name := range d.owners() {
		decls := p.scope.names[name].decls()
		i := slices.IndexFunc(decls, func(old *decl) bool { return old.kind == d.kind && old.text == d.text })
		if i < 0 {
			return nil
		}
		twin = decls[i]
	}
	return twin
}

func (p *plan) reopen(name string) bool {
	b := p.scope.names[name]
	if p.redone[name] || b == nil || b.decl == nil || p.dropped[b.decl] || p.draft.imports[name] != nil {
		return false
	}
	p.redone[name], p.reopened[name] = true, true
	return true
}

// reopenAll makes sure that none of the cell's declarations is kept.
func (p *plan) reopenAll() {
	for _, d := range p.draft.decls {
		for _, name := range d.owners() {
			p.reopen(name)
		}
	}
}

func (p *plan) reopenForMethods() {
	seen := map[string]bool{}
	for _, d := range p.draft.decls {
		switch d.kind {
		case methodDecl:
			b := p.scope.names[d.recv]
			if b != nil && b.decl != nil && b.decl.kind == typeDecl && (p.twin(d) == nil || seen[d.String()]) {
				p.reopen(d.recv)
			}
			seen[d.String()] = true
		case typeDecl:
			if b := p.scope.names[d.names[0]]; b != nil && slices.ContainsFunc(b.methods, p.deleted) {
				p.reopen(d.names[0])
			}
		}
	}
}

// deleted reports whether an earlier method stood in the cell of its type, and
// that cell has come again without it. A whole program has only its own methods.
func (p *plan) deleted(method *decl) bool {
	together := method.piece.Source == p.scope.names[method.recv].decl.piece.Source
	return p.own[method.recv] != nil && !p.replaced(method) && (together || p.draft.program)
}

func (p *plan) replaced(method *decl) bool {
	return slices.ContainsFunc(p.draft.decls, func(d *decl) bool { return d.kind == methodDecl && d.String() == method.String() })
}

// spread reopens what cannot stay as it is, and reports whether it found any.
func (p *plan) spread() (found bool) {
	for _, d := range p.draft.decls {
		changed := slices.ContainsFunc(d.owners(), func(name string) bool { return p.forced[name] || p.redone[name] })
		if twin := p.twin(d); twin != nil && (changed || p.outdated(twin)) {
			for _, name := range d.owners() {
				found = p.reopen(name) || found
			}
		}
	}
	for name, b := range p.scope.names {
		if slices.ContainsFunc(b.decls(), p.usesReopened) {
			found = p.reopen(name) || found
		}
	}
	return found
}

// outdated reports whether a name that d uses will mean something else. Slots
// are judged after checking, when their types are known.
func (p *plan) outdated(d *decl) bool {
	for name, used := range d.uses {
		now := p.scope.names[name]
		if imported := p.draft.imports[name]; imported != nil {
			now = imported
		}
		if !used.same(now) || used.Slot == nil && p.redone[name] {
			return true
		}
	}
	return false
}

func (p *plan) usesReopened(d *decl) bool {
	for name, used := range d.uses {
		if p.reopened[name] && used.Slot == nil && used == p.scope.names[name] {
			return !p.dropped[d]
		}
	}
	return false
}

// kept reports whether one of the cell's declarations needs no compiling.
func (p *plan) kept(d *decl) bool {
	return p.twin(d) != nil && !slices.ContainsFunc(d.owners(), func(name string) bool { return p.redone[name] })
}

// recalled lists the earlier declarations that are compiled with the cell.
func (p *plan) recalled() (decls []*decl) {
	for _, name := range p.scope.Names() {
		if !p.reopened[name] {
			continue
		}
		b := p.scope.names[name]
		if p.own[name] == nil && !slices.Contains(decls, b.decl) {
			decls = append(decls, b.decl)
		}
		for _, m := range b.methods {
			if !p.replaced(m) && !p.deleted(m) && !p.dropped[m] {
				decls = append(decls, m)
			}
		}
	}
	return decls
}
