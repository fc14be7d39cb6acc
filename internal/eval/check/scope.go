// Package check type-checks a cell against what earlier cells declared.
//
// Each cell becomes a package of its own, with the path "main" and the earlier
// names in its scope, so its errors are Go's. Checking changes nothing: names
// join the Scope when the Unit is committed.
package check

import (
	"fmt"
	"go/types"
	"maps"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/stonotes/stonotes/internal/eval/cell"
)

// Library is the compiled world that cells can use.
type Library interface {
	// Import loads an available package.
	types.Importer
	// Available maps each path that a cell may import to the package's name.
	Available() map[string]string
	// Preloaded lists the paths of the packages that need no import.
	Preloaded() []string
	// Prelude declares the functions that every cell can call.
	Prelude() []types.Object
	// NameInterface returns the one named type that stands for an unnamed
	// interface type, and for all that are identical to it.
	NameInterface(*types.Interface) *types.Named
}

// Slots is the package that holds the Var of every Slot.
var Slots = types.NewPackage("stonotes/slots", "slots")

// Slot is the storage of a top-level variable, or of a function. A name keeps
// its slot as long as it keeps its type, so older code sees newer values.
type Slot struct {
	Var *types.Var // has a name of its own
	// HeirOf is the slot whose memory this one takes over, when a type has
	// been declared again with the same layout.
	HeirOf *Slot
	// Pointer is set by the interpreter, when it loads code that uses the slot.
	Pointer reflect.Value
}

var slotCount atomic.Int64

func newSlot(name string, t types.Type) *Slot {
	return &Slot{Var: types.NewVar(0, Slots, fmt.Sprintf("%s·%d", name, slotCount.Add(1)), t)}
}

// Binding is what a name means at the top level.
type Binding struct {
	Object  types.Object // nil for a package
	Path    string       // of a package
	Slot    *Slot        // of a variable, or a function that is not generic
	decl    *decl        // of a constant, type or function
	methods []*decl      // of a type
}

// Piece returns the declaration of a constant, type or function.
func (b *Binding) Piece() (cell.Piece, bool) {
	if b.decl == nil {
		return cell.Piece{}, false
	}
	return b.decl.piece, true
}

// same reports whether code compiled against b works unchanged with c.
func (b *Binding) same(c *Binding) bool {
	return b == c || b != nil && c != nil && (b.Slot != nil && b.Slot == c.Slot || b.Path != "" && b.Path == c.Path)
}

// Scope holds the names of a session. It is not safe for concurrent use.
type Scope struct {
	Files   *cell.Files
	Library Library
	// KeepInterfaces leaves interface literals as they are written, for units
	// that will not be interpreted.
	KeepInterfaces bool

	names   map[string]*Binding
	context *Binding
}

// NewScope returns a scope with the preloaded packages, the prelude and ctx.
func NewScope(files *cell.Files, lib Library) (*Scope, error) {
	s := &Scope{Files: files, Library: lib, names: map[string]*Binding{}}
	for _, path := range lib.Preloaded() {
		s.names[lib.Available()[path]] = &Binding{Path: path}
	}
	for _, obj := range lib.Prelude() {
		s.names[obj.Name()] = &Binding{Object: obj}
	}
	pkg, err := lib.Import("context")
	if err != nil {
		return nil, err
	}
	t := pkg.Scope().Lookup("Context").Type()
	s.context = &Binding{Object: types.NewVar(0, Slots, "ctx", t), Slot: newSlot("ctx", t)}
	s.names["ctx"] = s.context
	return s, nil
}

// Context returns the slot of ctx.
func (s *Scope) Context() *Slot { return s.context.Slot }

// Names lists the names in order.
func (s *Scope) Names() []string { return slices.Sorted(maps.Keys(s.names)) }

// Lookup returns the meaning of a name, or nil.
func (s *Scope) Lookup(name string) *Binding { return s.names[name] }

// Commit adds a unit's declarations to the scope, and the variables of its
// first done statements. It returns warnings about what they displaced.
func (s *Scope) Commit(u *Unit, done int) []string {
	before := maps.Clone(s.names)
	maps.Copy(s.names, u.declared)
	for _, v := range u.Variables {
		if v.Statement < done {
			s.names[v.Object.Name()] = v.Binding
		}
	}
	warnings := slices.Concat(u.warnings, s.hidden(before, u), s.outdated(before))
	s.names["ctx"] = s.context
	return warnings
}

// TypeString writes a type as a cell would.
func TypeString(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string {
		if p.Path() == "main" {
			return ""
		}
		return p.Name()
	})
}
