package machine

import (
	"reflect"

	"github.com/stonotes/stonotes/internal/eval/check"
)

// Retype finds the values of a unit's reopened types that the given variables
// hold inside interfaces, and gives them the new types. Values elsewhere have
// changed type with their variables.
func (m *Machine) Retype(u *check.Unit, slots []*check.Slot) {
	r := retyper{next: map[reflect.Type]reflect.Type{}, seen: map[visit]bool{}}
	for old, fresh := range u.Successors {
		if !isGeneric(old.Obj()) {
			from, _ := m.loader.LookupReflect(old)
			to, _ := m.loader.LookupReflect(fresh)
			r.next[from], r.next[reflect.PointerTo(from)] = to, reflect.PointerTo(to)
		}
	}
	for _, slot := range slots {
		if len(r.next) > 0 {
			r.walk(slot.Pointer)
		}
	}
}

type retyper struct {
	next map[reflect.Type]reflect.Type
	seen map[visit]bool
}

type visit struct {
	address uintptr
	length  int
	t       reflect.Type
}

func (r retyper) first(v reflect.Value, length int) bool {
	key := visit{v.Pointer(), length, v.Type()}
	seen := r.seen[key]
	r.seen[key] = true
	return !seen
}

// walk retypes inside v, which is addressable unless it is a pointer.
func (r retyper) walk(v reflect.Value) {
	if path := v.Type().PkgPath(); path != "" && path != "main" && v.Kind() != reflect.Interface {
		return // a compiled type's insides are its own
	}
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() && r.first(v, 0) {
			r.walk(v.Elem())
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			r.walk(reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem())
		}
	case reflect.Slice, reflect.Array:
		if mayHoldInterface(v.Type().Elem()) && (v.Kind() == reflect.Array || r.first(v, v.Len())) {
			for i := range v.Len() {
				r.walk(v.Index(i))
			}
		}
	case reflect.Map:
		if mayHoldInterface(v.Type().Elem()) && r.first(v, 0) {
			r.walkMap(v)
		}
	case reflect.Interface:
		if !v.IsNil() {
			r.walkInterface(v)
		}
	}
}

func (r retyper) walkMap(m reflect.Value) {
	for _, key := range m.MapKeys() {
		if value := m.MapIndex(key); value.IsValid() { // a NaN key finds nothing
			value = addressable(value)
			r.walk(value)
			m.SetMapIndex(key, value)
		}
	}
}

func (r retyper) walkInterface(v reflect.Value) {
	held := addressable(v.Elem())
	if t := r.next[held.Type()]; t != nil && t.AssignableTo(v.Type()) {
		held = reflect.NewAt(t, held.Addr().UnsafePointer()).Elem()
	}
	r.walk(held)
	v.Set(held)
}

func addressable(v reflect.Value) reflect.Value {
	c := reflect.New(v.Type()).Elem()
	c.Set(v)
	return c
}

func mayHoldInterface(t reflect.Type) bool {
	return t.Kind() >= reflect.Array && t.Kind() != reflect.String
}
