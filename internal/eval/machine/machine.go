// Package machine runs checked cells on the interpreter ixgo.
//
// Every cell gets an SSA program and an interpreter of its own, holding only
// what the cell uses, so a cell costs the same however many came before it. To
// that interpreter, earlier cells look like compiled code: their variables and
// functions are in slots, and their types are reflect types with methods.
package machine

import (
	"errors"
	"fmt"
	"go/types"
	"reflect"
	"sync"

	"github.com/goplus/ixgo"

	"github.com/stonotes/stonotes/internal/eval/bindings"
	"github.com/stonotes/stonotes/internal/eval/cell"
	"github.com/stonotes/stonotes/internal/eval/check"
	"github.com/stonotes/stonotes/internal/eval/lower"
)

// Machine is the interpreter of one session. Its methods must not be called
// concurrently, but the code that it has loaded may run at any time.
type Machine struct {
	ixgo    *ixgo.Context
	files   *cell.Files
	loader  *loader
	runtime *types.Package
	sources sources
}

// building serializes the making of types, since ixgo keeps their method tables
// and its packages in state that all sessions share.
var building sync.Mutex

// New returns a machine that has loaded nothing.
func New() (*Machine, error) {
	ctx := ixgo.NewContext(ixgo.SupportMultipleInterp | ixgo.OptionLoadAllImethod | ixgo.DisableMemo)
	// A package that is not bound must never be read from an installed Go.
	ctx.Lookup, ctx.BuildContext.GOROOT, ctx.BuildContext.GOPATH = nil, "", ""
	ctx.SetPanic(notePanic)
	for name, f := range substitutes {
		ctx.RegisterExternal(name, f)
	}
	m := &Machine{ixgo: ctx, files: &cell.Files{Set: ctx.FileSet}, loader: newLoader(ctx), sources: sources{}}
	ctx.Loader = m.loader
	var err error
	if m.runtime, err = m.Import(runtimePath); err != nil {
		return nil, err
	}
	return m, nil
}

// Files returns the files in which cells must be parsed.
func (m *Machine) Files() *cell.Files { return m.files }

// Import loads the types of a bound package.
func (m *Machine) Import(path string) (*types.Package, error) {
	building.Lock()
	defer building.Unlock()
	pkg, err := m.ixgo.Importer.Import(bindings.Resolve(path))
	if err != nil {
		return nil, fmt.Errorf("loading the package %s: %w", path, err)
	}
	return pkg, nil
}

// Available maps each path that a cell may import to the package's name.
func (*Machine) Available() map[string]string { return bindings.Available() }

// Preloaded lists the paths of the packages that need no import.
func (*Machine) Preloaded() []string { return bindings.Preloaded() }

// Prelude declares the functions that every cell can call.
func (m *Machine) Prelude() (objects []types.Object) {
	for _, name := range preludeNames {
		objects = append(objects, m.runtime.Scope().Lookup(name))
	}
	return objects
}

// NameInterface returns the named type that stands for an unnamed interface.
func (m *Machine) NameInterface(t *types.Interface) *types.Named {
	building.Lock()
	defer building.Unlock()
	return m.loader.nameInterface(t)
}

// Load compiles a unit, which it consumes, and puts its functions in their
// slots. It returns the cell's body, to be run under package control.
func (m *Machine) Load(u *check.Unit) (body func(), outcome lower.Outcome, err error) {
	if needsMethodTables(u) && !roomForMethods() {
		return nil, outcome, errors.New("this session has no room for more types with methods; restart the kernel")
	}
	defer func() {
		if v := recover(); v != nil {
			err = fmt.Errorf("the interpreter cannot run this cell: %v", v)
		}
	}()
	outcome = lower.Lower(u, m.runtime)
	for _, file := range u.Files {
		cell.LinePerByte(file)
	}
	p := m.build(u)
	interp, err := ixgo.NewInterp(m.ixgo, p.main)
	m.loader.setSlots(nil)
	if err != nil {
		return nil, outcome, fmt.Errorf("the interpreter cannot run this cell: %w", err)
	}
	p.entries.interp = interp
	for obj, slot := range u.Slots {
		if _, ok := obj.(*types.Func); ok && obj.Pkg() == u.Package {
			value := slot.Pointer.Elem()
			value.Set(reflect.MakeFunc(value.Type(), p.entries.function(obj.Name(), value.Type())))
		}
	}
	m.sources.addGenerics(u)
	return func() { p.entries.call(u.Body.Name.Name, nil) }, outcome, nil
}

// roomForMethods leaves a margin, as ixgo ends the process when it runs out.
func roomForMethods() bool {
	_, _, free := ixgo.IcallStat()
	return free > 2048
}

// needsMethodTables reports whether the unit may make a type that has methods.
func needsMethodTables(u *check.Unit) bool {
	for _, obj := range u.Info.Defs {
		if _, ok := obj.(*types.TypeName); ok {
			return true
		}
		if field, ok := obj.(*types.Var); ok && field.Embedded() {
			return true
		}
	}
	for id := range u.Info.Instances {
		if obj := u.Info.Uses[id]; obj != nil && obj.Pkg().Path() == "main" {
			return true
		}
	}
	return false
}
