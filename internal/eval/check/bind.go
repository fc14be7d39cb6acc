package check

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
)

// settled completes the unit, or reports that the cell needs another attempt.
func (c *checker) settled() bool {
	if len(c.errors) > 0 {
		return false // firstError has dropped the declaration at fault
	}
	c.bind()
	after := maps.Clone(c.scope.names)
	maps.Copy(after, c.unit.declared)
	for _, v := range c.unit.Variables {
		after[v.Object.Name()] = v.Binding
	}
	settled := true
	for _, d := range c.draft.decls {
		if !c.kept(d) {
			continue
		}
		for name, used := range c.twin(d).uses {
			if owner := d.owners()[0]; !used.same(after[name]) && !c.forced[owner] {
				c.forced[owner], settled = true, false
			}
		}
	}
	return settled
}

// bind gives a meaning to each name that the unit declares.
func (c *checker) bind() {
	u := c.unit
	u.declared = maps.Clone(c.draft.imports)
	maps.Copy(u.declared, c.carried)
	for _, d := range c.compiled {
		for _, id := range declaredIdents(c.draft.nodes[d]) {
			if !slices.Contains(d.names, id.Name) {
				continue // an init function
			}
			b := &Binding{Object: u.Info.Defs[id], decl: d}
			if d.kind == funcDecl {
				b.Slot = c.slotFor(b.Object)
			}
			u.declared[id.Name], c.bindings[b.Object] = b, b
		}
	}
	c.bindVariables()
	for _, d := range c.compiled {
		d.uses = c.usesOf(c.draft.nodes[d])
		if b := u.declared[d.recv]; d.kind == methodDecl && b != nil {
			b.methods = append(b.methods, d)
		}
	}
	u.Slots = map[types.Object]*Slot{}
	for obj, b := range c.bindings {
		if b.Slot != nil {
			u.Slots[obj] = b.Slot
		}
	}
	u.Unread = c.unreadError()
	for d := range c.dropped {
		if d.kind == methodDecl {
			u.warnings = append(u.warnings, fmt.Sprintf("the method %s no longer compiles, and is gone; mend it and run its cell again", d))
		}
	}
	slices.Sort(u.warnings)
}

func (c *checker) bindVariables() {
	u := c.unit
	add := func(obj types.Object, slot *Slot, statement int) {
		b := &Binding{Object: obj, Slot: slot}
		u.Variables, c.bindings[obj] = append(u.Variables, Variable{b, statement}), b
	}
	for _, node := range c.draft.globals {
		for _, id := range declaredIdents(node) {
			obj := u.Info.Defs[id]
			add(obj, newSlot(id.Name, obj.Type()), -1) // a program starts from zero values
		}
	}
	top := u.Info.Scopes[u.Body.Type]
	for i, stmt := range c.draft.stmts {
		for n := range ast.Preorder(stmt) {
			id, _ := n.(*ast.Ident)
			if v, ok := u.Info.Defs[id].(*types.Var); ok && top.Lookup(v.Name()) == v {
				add(v, c.slotFor(v), i)
			}
		}
	}
}

// slotFor returns the slot that the object's name has, if the type is the same,
// and otherwise a new one.
func (c *checker) slotFor(obj types.Object) *Slot {
	old := c.scope.names[obj.Name()]
	if b := c.carried[obj.Name()]; b != nil {
		old = b
	}
	hidesOwn := isVar(obj) && c.own[obj.Name()] != nil
	if old != nil && old.Slot != nil && !hidesOwn && types.Identical(old.Slot.Var.Type(), obj.Type()) {
		return old.Slot
	}
	return newSlot(obj.Name(), obj.Type())
}

func isVar(obj types.Object) bool {
	_, ok := obj.(*types.Var)
	return ok
}

func (c *checker) usesOf(node ast.Node) map[string]*Binding {
	uses := map[string]*Binding{}
	for n := range ast.Preorder(node) {
		if id, ok := n.(*ast.Ident); ok {
			if b := c.bindings[c.unit.Info.Uses[id]]; b != nil {
				uses[id.Name] = b
			}
		}
	}
	return uses
}
