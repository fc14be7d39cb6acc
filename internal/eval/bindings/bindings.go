// Package bindings makes compiled packages available to cells. The files that
// end in _gen.go are written by the program in gen, which lists their packages.
package bindings

//go:generate go run ./gen

import (
	"go/constant"
	"go/token"
	"maps"
	"reflect"
	"strings"
	"sync"

	"github.com/goplus/ixgo"
)

// Available maps each path that a cell may import to the package's name.
var Available = sync.OnceValue(func() map[string]string {
	names := maps.Clone(generated)
	for _, path := range ixgo.PackageList() {
		internal := strings.HasPrefix(path, "stonotes/") || strings.HasPrefix(path, "github.com/goplus/")
		if names[path] == "" && !internal {
			pkg, _ := ixgo.LookupPackage(path)
			names[path] = pkg.Name
		}
	}
	for alias, path := range aliases {
		names[alias] = names[path]
	}
	return names
})

// Preloaded lists the paths of the packages that need no import.
func Preloaded() []string { return preloaded }

// Resolve returns the path under which an available package is bound.
func Resolve(path string) string {
	if bound, ok := aliases[path]; ok {
		return bound
	}
	return path
}

const display = "github.com/stonotes/stonotes/kernel/display"

var (
	generated = map[string]string{} // path to name
	preloaded = []string{"fmt", "math", "slices", "strings", "time"}
	// aliases are the paths by which gophernotes notebooks import display.
	aliases = map[string]string{"display": display, "github.com/gopherdata/gophernotes": display}
)

// symbols are the exported names of a package.
type symbols struct {
	types   map[string]reflect.Type
	aliases map[string]reflect.Type
	funcs   map[string]any
	vars    map[string]any // pointers
	consts  map[string]any // typed
	untyped map[string]ixgo.UntypedConst
}

// register binds a package. Its symbols are listed only when a cell needs them.
func register(path, name string, preload bool, list func() symbols) {
	generated[path] = name
	if preload {
		preloaded = append(preloaded, path)
	}
	ixgo.RegisterPackageLazy(path, func() *ixgo.Package {
		s := list()
		consts := map[string]ixgo.TypedConst{}
		for name, c := range s.consts {
			consts[name] = ixgo.TypedConst{Typ: reflect.TypeOf(c), Value: constantOf(reflect.ValueOf(c))}
		}
		return &ixgo.Package{
			Path: path, Name: name, NamedTypes: s.types, AliasTypes: s.aliases,
			Funcs: valuesOf(s.funcs), Vars: valuesOf(s.vars), TypedConsts: consts, UntypedConsts: s.untyped,
		}
	})
}

func valuesOf(m map[string]any) map[string]reflect.Value {
	values := make(map[string]reflect.Value, len(m))
	for name, v := range m {
		values[name] = reflect.ValueOf(v)
	}
	return values
}

func constantOf(v reflect.Value) constant.Value {
	switch {
	case v.CanInt():
		return constant.MakeInt64(v.Int())
	case v.CanUint():
		return constant.MakeUint64(v.Uint())
	case v.CanFloat():
		return constant.MakeFloat64(v.Float())
	case v.Kind() == reflect.Bool:
		return constant.MakeBool(v.Bool())
	}
	return constant.MakeString(v.String())
}

// untyped returns a constant from its kind and constant.Value.ExactString.
func untyped(kind, exact string) ixgo.UntypedConst {
	c := ixgo.UntypedConst{Typ: "untyped " + kind}
	switch kind {
	case "bool":
		c.Value = constant.MakeBool(exact == "true")
	case "string":
		c.Value = constant.MakeFromLiteral(exact, token.STRING, 0)
	case "float":
		numerator, denominator, isFraction := strings.Cut(exact, "/")
		if c.Value = constant.MakeFromLiteral(numerator, token.FLOAT, 0); isFraction {
			c.Value = constant.BinaryOp(c.Value, token.QUO, constant.MakeFromLiteral(denominator, token.FLOAT, 0))
		}
	default:
		c.Value = constant.MakeFromLiteral(exact, token.INT, 0)
	}
	return c
}

// A binding cannot carry a generic function, so rand.N comes as source.
func init() {
	ixgo.RegisterPatch("math/rand/v2", `package rand

import "math/rand/v2"

func N[Int ~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr](n Int) Int {
	if n <= 0 {
		panic("invalid argument to N")
	}
	return Int(rand.Uint64N(uint64(n)))
}`)
}
