package machine

import (
	"go/types"
	"reflect"

	"github.com/goplus/ixgo"
	"github.com/goplus/reflectx"
	"golang.org/x/tools/go/ssa"

	"github.com/stonotes/stonotes/internal/eval/check"
)

// loader gives every interpreter of a session the same reflect type for a named
// type, and the addresses of the slots.
type loader struct {
	*compiled
	record  *ixgo.TypesRecord
	slots   *ixgo.Package
	program *program // which compiles the methods of new types; nil between builds
}

func newLoader(ctx *ixgo.Context) *loader {
	l := &loader{compiled: newCompiled(ctx)}
	// The record needs a program only as a cache of method sets.
	l.record = ixgo.NewTypesRecord(ctx, reflectx.NewContext(), ssa.NewProgram(ctx.FileSet, 0), l.compiled, l, nil)
	return l
}

// reflectType converts a type. The caller holds the lock building.
func (l *loader) reflectType(t types.Type) reflect.Type {
	rt, _ := l.record.ToType(t)
	return rt
}

// FindMethod is how the record asks for the code of a method of a new type.
func (l *loader) FindMethod(signature reflect.Type, method *types.Func) func([]reflect.Value) []reflect.Value {
	if l.program == nil {
		panic("the methods of " + check.TypeString(method.Signature().Recv().Type()) + " were not compiled")
	}
	return l.program.addMethod(method, signature)
}

// LookupReflect is how an interpreter asks for a named type.
func (l *loader) LookupReflect(t types.Type) (reflect.Type, bool) {
	building.Lock()
	defer building.Unlock()
	return l.reflectType(t), true
}

// LookupTypes is the inverse of LookupReflect.
func (l *loader) LookupTypes(rt reflect.Type) (types.Type, bool) {
	building.Lock()
	defer building.Unlock()
	return l.record.LookupTypes(rt)
}

// Installed is how an interpreter finds the variables of another package.
func (l *loader) Installed(path string) (*ixgo.Package, bool) {
	building.Lock()
	defer building.Unlock()
	if path == check.Slots.Path() {
		return l.slots, true
	}
	return ixgo.LookupPackage(path)
}

func (l *loader) setSlots(vars map[string]reflect.Value) {
	building.Lock()
	defer building.Unlock()
	l.slots = &ixgo.Package{Vars: vars}
}

// allocate gives a slot its memory. The caller holds the lock building.
func (l *loader) allocate(slot *check.Slot) {
	if slot.Pointer.IsValid() {
		return
	}
	t := l.reflectType(slot.Var.Type())
	if slot.HeirOf == nil {
		slot.Pointer = reflect.New(t)
		return
	}
	slot.Pointer, slot.HeirOf = reflect.NewAt(t, slot.HeirOf.Pointer.UnsafePointer()), nil
}

// Allocate gives memory to the slot of a compiled type.
func (m *Machine) Allocate(slot *check.Slot) {
	building.Lock()
	defer building.Unlock()
	m.loader.allocate(slot)
}
