package check

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// unreadError returns the slot of a top-level err that the statements set and
// do not mention again, or nil.
func (c *checker) unreadError() (unread *Slot) {
	u := c.unit
	slotOf := func(n ast.Node) *Slot {
		id, ok := n.(*ast.Ident)
		if !ok || id.Name != "err" {
			return nil
		}
		slot := u.Slots[u.Info.ObjectOf(id)]
		if slot == nil || !IsError(slot.Var.Type()) {
			return nil
		}
		return slot
	}
	var visit func(ast.Node) bool
	assign := func(targets, values []ast.Expr) {
		for _, v := range values {
			ast.Inspect(v, visit)
		}
		for _, t := range targets {
			if slot := slotOf(t); slot != nil {
				unread = slot
			}
		}
	}
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.AssignStmt:
			assign(n.Lhs, n.Rhs)
			return false
		case *ast.ValueSpec:
			for _, name := range n.Names {
				assign([]ast.Expr{name}, n.Values)
			}
			return false
		}
		if slotOf(n) != nil {
			unread = nil
		}
		return true
	}
	ast.Inspect(u.Body.Body, visit)
	assign(nil, u.Result)
	return unread
}

// IsError reports whether t is the type error.
func IsError(t types.Type) bool { return types.Identical(t, types.Universe.Lookup("error").Type()) }

// hidden warns of each package or preloaded name that a commit has covered.
func (s *Scope) hidden(before map[string]*Binding, u *Unit) (warnings []string) {
	for _, name := range s.Names() {
		old, now := before[name], s.names[name]
		if imported := u.declared[name]; imported != nil && imported.Path != "" {
			old = imported
		}
		switch {
		case old == nil || old.same(now) || now.Path != "":
		case old.Path != "":
			warnings = append(warnings, fmt.Sprintf("%s now hides the package %s; import %q brings the package back", name, name, old.Path))
		case old == s.context:
			warnings = append(warnings, "this ctx lasts only for this cell: every cell starts with its own")
		case slices.Contains(s.Library.Prelude(), old.Object):
			warnings = append(warnings, fmt.Sprintf("%s now hides the built-in %s until the kernel restarts", name, name))
		}
	}
	return warnings
}

// outdated warns of the declarations that a commit has left with an earlier
// meaning of some name.
func (s *Scope) outdated(before map[string]*Binding) (warnings []string) {
	for _, name := range s.Names() {
		old := before[name]
		if old == nil || old.Path != "" || old.same(s.names[name]) || old.decl == nil && old.Slot == nil || old == s.context {
			continue
		}
		var users []string
		for _, b := range s.names {
			for _, d := range b.decls() {
				if old.same(d.uses[name]) {
					users = append(users, d.String())
				}
			}
		}
		slices.Sort(users)
		if users = slices.Compact(users); len(users) > 0 {
			warnings = append(warnings, fmt.Sprintf("the earlier %s is still used by %s; declare that again to use the new one", name, strings.Join(users, ", ")))
		}
	}
	return warnings
}
