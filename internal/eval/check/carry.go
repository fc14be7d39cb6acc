package check

import (
	"go/types"
	"slices"
)

// carryOver gives the new types to the variables of reopened ones, and puts
// those variables in scope. It runs once the unit's types are complete.
func (c *checker) carryOver() {
	u := c.unit
	u.Successors = c.successors()
	for name, old := range c.carried {
		b := old
		if t := replace(old.Object.Type(), successorIn(u.Successors)); t != old.Object.Type() {
			b = &Binding{Object: types.NewVar(old.Object.Pos(), u.Package, name, t), Slot: newSlot(name, t)}
			b.Slot.HeirOf = old.Slot
		}
		c.carried[name], c.bindings[b.Object] = b, b
		u.Package.Scope().Insert(b.Object)
	}
}

// successors pairs the reopened types with their new selves, leaving out those
// whose layout has changed with a type that they contain.
func (c *checker) successors() map[*types.Named]*types.Named {
	next := map[*types.Named]*types.Named{}
	for name := range c.reopened {
		old, fresh := namedBy(c.scope.names[name].Object), namedBy(c.unit.Package.Scope().Lookup(name))
		if old != nil && fresh != nil {
			next[old] = fresh
		}
	}
	for n := -1; n != len(next); {
		n = len(next)
		for old, fresh := range next {
			if !sameLayout(old, fresh, next) {
				delete(next, old)
			}
		}
	}
	return next
}

func sameLayout(old, fresh *types.Named, next map[*types.Named]*types.Named) bool {
	var before types.Type = old
	if params := fresh.TypeParams(); params.Len() > 0 {
		var args []types.Type
		for p := range params.TypeParams() {
			args = append(args, p)
		}
		before = instantiate(old, args)
	}
	return types.Identical(replace(before.Underlying(), successorIn(next)), fresh.Underlying())
}

// namedBy returns the type that obj defines, or nil.
func namedBy(obj types.Object) *types.Named {
	if name, ok := obj.(*types.TypeName); ok {
		named, _ := name.Type().(*types.Named)
		return named
	}
	return nil
}

func successorIn(next map[*types.Named]*types.Named) func(*types.Named) *types.Named {
	return func(n *types.Named) *types.Named { return next[n] }
}

func (c *checker) mentionsReopened(t types.Type) (found bool) {
	replace(t, func(n *types.Named) *types.Named {
		name := n.Obj().Name()
		found = found || c.reopened[name] && c.scope.names[name].Object == n.Obj()
		return nil
	})
	return found
}

// Successor returns t with the unit's Successors in place of the earlier types.
// It returns t itself if t mentions none of them.
func (u *Unit) Successor(t types.Type) types.Type { return replace(t, successorIn(u.Successors)) }

// replace returns t with next(n) in place of each named type n for which that
// is not nil. It returns t itself if nothing changes.
func replace(t types.Type, next func(*types.Named) *types.Named) types.Type {
	r := replacer{next: next}
	if fresh := r.rebuild(t); r.changed {
		return fresh
	}
	return t
}

type replacer struct {
	next    func(*types.Named) *types.Named
	changed bool
}

func (r *replacer) rebuild(t types.Type) types.Type {
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return types.NewPointer(r.rebuild(t.Elem()))
	case *types.Slice:
		return types.NewSlice(r.rebuild(t.Elem()))
	case *types.Array:
		return types.NewArray(r.rebuild(t.Elem()), t.Len())
	case *types.Chan:
		return types.NewChan(t.Dir(), r.rebuild(t.Elem()))
	case *types.Map:
		return types.NewMap(r.rebuild(t.Key()), r.rebuild(t.Elem()))
	case *types.Signature:
		return types.NewSignatureType(nil, nil, nil, r.tuple(t.Params()), r.tuple(t.Results()), t.Variadic())
	case *types.Struct:
		fields, tags := slices.Collect(t.Fields()), make([]string, t.NumFields())
		for i, f := range fields {
			fields[i], tags[i] = types.NewField(f.Pos(), f.Pkg(), f.Name(), r.rebuild(f.Type()), f.Embedded()), t.Tag(i)
		}
		return types.NewStruct(fields, tags)
	case *types.Named:
		return r.named(t)
	}
	// An interface stays: its values point at methods with the earlier types.
	return t
}

func (r *replacer) tuple(t *types.Tuple) *types.Tuple {
	vars := slices.Collect(t.Variables())
	for i, v := range vars {
		vars[i] = types.NewParam(v.Pos(), v.Pkg(), v.Name(), r.rebuild(v.Type()))
	}
	return types.NewTuple(vars...)
}

func (r *replacer) named(t *types.Named) types.Type {
	origin := t.Origin()
	if fresh := r.next(origin); fresh != nil {
		origin, r.changed = fresh, true
	}
	if t.TypeArgs().Len() == 0 {
		return origin
	}
	var args []types.Type
	for arg := range t.TypeArgs().Types() {
		args = append(args, r.rebuild(arg))
	}
	return instantiate(origin, args)
}

func instantiate(generic *types.Named, args []types.Type) types.Type {
	t, _ := types.Instantiate(nil, generic, args, false) // only validation can fail
	return t
}
