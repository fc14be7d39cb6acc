package machine

import (
	"cmp"
	"fmt"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"strings"

	"github.com/goplus/ixgo"
	"github.com/goplus/reflectx"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/stonotes/stonotes/internal/eval/check"
)

// compiled describes the bound packages to go/types, by reflection. It takes
// the place of ixgo's loader, which loads every dependency of a package, can
// make two types of one, and does not know a compiled iter.Seq for what it is.
type compiled struct {
	ixgo.Loader // for the methods that nothing here calls
	ixgo        *ixgo.Context
	packages    map[string]*types.Package
	types       map[reflect.Type]types.Type
	named       typeutil.Map // to reflect.Type
	interfaces  typeutil.Map // unnamed to *types.Named
}

func newCompiled(ctx *ixgo.Context) *compiled {
	c := &compiled{Loader: ctx.Loader, ixgo: ctx, packages: map[string]*types.Package{"unsafe": types.Unsafe}, types: map[reflect.Type]types.Type{}}
	c.types[reflect.TypeFor[error]()] = types.Universe.Lookup("error").Type()
	c.types[reflect.TypeFor[any]()] = types.Universe.Lookup("any").Type()
	c.types[reflect.TypeFor[[]byte]()] = types.NewSlice(types.Universe.Lookup("byte").Type())
	return c
}

// LookupReflect returns the reflect type of a compiled named type.
func (c *compiled) LookupReflect(t types.Type) (reflect.Type, bool) {
	rt, ok := c.named.At(t).(reflect.Type)
	return rt, ok
}

// LookupTypes returns the type that has been made for rt, if any.
func (c *compiled) LookupTypes(rt reflect.Type) (types.Type, bool) {
	t, ok := c.types[rt]
	return t, ok
}

// Import declares the names of a bound package.
func (c *compiled) Import(path string) (*types.Package, error) {
	if pkg := c.packages[path]; pkg != nil && pkg.Complete() {
		return pkg, nil
	}
	bound, ok := ixgo.LookupPackage(path)
	if !ok {
		return nil, fmt.Errorf("the package %s is not bound", path)
	}
	if bound.Source != "" {
		if err := c.ixgo.AddImportFile(path, bound.Name+".go", bound.Source); err != nil {
			return nil, err
		}
		source := c.ixgo.SourcePackage(path)
		c.packages[path] = source.Package
		return source.Package, source.Load()
	}
	pkg := c.packageAt(path, bound.Name)
	c.declare(pkg, bound)
	pkg.MarkComplete()
	return pkg, nil
}

func (c *compiled) declare(pkg *types.Package, bound *ixgo.Package) {
	scope := pkg.Scope()
	for _, group := range []map[string]reflect.Type{bound.NamedTypes, bound.Interfaces} {
		for _, rt := range group {
			c.typeOf(rt) // declares it
		}
	}
	for name, rt := range bound.AliasTypes {
		scope.Insert(types.NewAlias(types.NewTypeName(token.NoPos, pkg, name, nil), c.typeOf(rt)).Obj())
	}
	for name, fn := range bound.Funcs {
		scope.Insert(types.NewFunc(token.NoPos, pkg, name, c.signature(nil, fn.Type(), 0)))
	}
	for name, pointer := range bound.Vars {
		scope.Insert(types.NewVar(token.NoPos, pkg, name, c.typeOf(pointer.Type().Elem())))
	}
	for name, k := range bound.TypedConsts {
		scope.Insert(types.NewConst(token.NoPos, pkg, name, c.typeOf(k.Typ), k.Value))
	}
	for name, k := range bound.UntypedConsts {
		scope.Insert(types.NewConst(token.NoPos, pkg, name, basicTypes[k.Typ], k.Value))
	}
}

// basicTypes holds the basic types by name, which is also how a reflect.Kind prints.
var basicTypes = func() map[string]types.Type {
	byName := map[string]types.Type{}
	for _, t := range types.Typ {
		byName[t.String()] = t
	}
	return byName
}()

func (c *compiled) packageAt(path, name string) *types.Package {
	if path != "" && c.packages[path] == nil {
		c.packages[path] = types.NewPackage(path, name)
	}
	return c.packages[path]
}

// owner returns the package of an unexported field or method.
func (c *compiled) owner(path string) *types.Package {
	if bound, ok := ixgo.LookupPackage(path); ok {
		return c.packageAt(path, bound.Name)
	}
	return c.packageAt(path, path[strings.LastIndex(path, "/")+1:])
}

func (c *compiled) typeOf(rt reflect.Type) types.Type {
	if t, ok := c.types[rt]; ok {
		return t
	}
	switch path := rt.PkgPath(); path {
	case "", "unsafe":
		c.types[rt] = c.underlying(rt, nil)
		if t, ok := c.types[rt].(*types.Interface); ok {
			c.types[rt] = c.nameInterface(t)
			c.named.Set(c.types[rt], rt)
		}
	case "iter":
		c.types[rt] = c.sequence(rt)
		c.named.Set(c.types[rt], rt)
	default:
		c.define(rt)
	}
	return c.types[rt]
}

// nameInterface wraps an unnamed interface in a type that prints the same. Each
// interpreter would make its own reflect type for the unnamed one, and a slice
// of it, or a function that takes it, could not pass between them.
func (c *compiled) nameInterface(t *types.Interface) *types.Named {
	named, ok := c.interfaces.At(t).(*types.Named)
	if !ok {
		named = types.NewNamed(types.NewTypeName(token.NoPos, nil, check.TypeString(t), nil), t, nil)
		c.interfaces.Set(t, named)
	}
	return named
}

// sequence returns iter.Seq or iter.Seq2 as an instance of the generic type
// that cells see, so that slices.Collect can take what strings.Lines returns.
func (c *compiled) sequence(rt reflect.Type) types.Type {
	pkg, err := c.ixgo.Importer.Import("iter")
	if err != nil {
		panic(err)
	}
	var args []types.Type
	for yielded := range rt.In(0).Ins() {
		args = append(args, c.typeOf(yielded))
	}
	name, _, _ := strings.Cut(rt.Name(), "[")
	t, _ := types.Instantiate(nil, pkg.Scope().Lookup(name).Type(), args, false) // only validation can fail
	return t
}

// define makes a named type, which is on record before its parts refer to it.
func (c *compiled) define(rt reflect.Type) {
	name, _, _ := strings.Cut(rt.String(), ".")
	pkg := c.packageAt(rt.PkgPath(), name)
	named := types.NewNamed(types.NewTypeName(token.NoPos, pkg, rt.Name(), nil), nil, nil)
	c.types[rt] = named
	c.named.Set(named, rt)
	if token.IsIdentifier(rt.Name()) {
		pkg.Scope().Insert(named.Obj())
	}
	named.SetUnderlying(c.underlying(rt, named))
	if rt.Kind() == reflect.Interface {
		return
	}
	for _, receiver := range []reflect.Type{rt, reflect.PointerTo(rt)} {
		recv := types.NewParam(token.NoPos, pkg, "", c.typeOf(receiver))
		for i := range reflectx.NumMethodX(receiver) {
			// The linker drops the type of an unexported method that no interface
			// needs. AddMethod ignores the second method of a name.
			if m := reflectx.MethodX(receiver, i); m.Type != nil {
				named.AddMethod(types.NewFunc(token.NoPos, pkg, m.Name, c.signature(recv, m.Type, 1)))
			}
		}
	}
}

// underlying converts the structure of rt, whose named type may be nil.
func (c *compiled) underlying(rt reflect.Type, named *types.Named) types.Type {
	switch rt.Kind() {
	case reflect.Array:
		return types.NewArray(c.typeOf(rt.Elem()), int64(rt.Len()))
	case reflect.Chan:
		directions := map[reflect.ChanDir]types.ChanDir{reflect.BothDir: types.SendRecv, reflect.RecvDir: types.RecvOnly, reflect.SendDir: types.SendOnly}
		return types.NewChan(directions[rt.ChanDir()], c.typeOf(rt.Elem()))
	case reflect.Func:
		return c.signature(nil, rt, 0)
	case reflect.Interface:
		return c.interfaceOf(rt, named)
	case reflect.Map:
		return types.NewMap(c.typeOf(rt.Key()), c.typeOf(rt.Elem()))
	case reflect.Pointer:
		return types.NewPointer(c.typeOf(rt.Elem()))
	case reflect.Slice:
		return types.NewSlice(c.typeOf(rt.Elem()))
	case reflect.Struct:
		var fields []*types.Var
		var tags []string
		for f := range rt.Fields() {
			fields = append(fields, types.NewField(token.NoPos, c.owner(cmp.Or(f.PkgPath, rt.PkgPath())), f.Name, c.typeOf(f.Type), f.Anonymous))
			tags = append(tags, string(f.Tag))
		}
		return types.NewStruct(fields, tags)
	}
	return basicTypes[rt.Kind().String()]
}

func (c *compiled) interfaceOf(rt reflect.Type, named *types.Named) types.Type {
	var methods []*types.Func
	for m := range rt.Methods() {
		var recv *types.Var
		if named != nil {
			recv = types.NewParam(token.NoPos, nil, "", named)
		}
		methods = append(methods, types.NewFunc(token.NoPos, c.owner(cmp.Or(m.PkgPath, rt.PkgPath())), m.Name, c.signature(recv, m.Type, 0)))
	}
	return types.NewInterfaceType(methods, nil).Complete()
}

// signature converts a function type, leaving out its first skip parameters.
func (c *compiled) signature(recv *types.Var, rt reflect.Type, skip int) *types.Signature {
	tuple := func(list []reflect.Type) *types.Tuple {
		vars := make([]*types.Var, len(list))
		for i, t := range list {
			vars[i] = types.NewParam(token.NoPos, nil, "", c.typeOf(t))
		}
		return types.NewTuple(vars...)
	}
	return types.NewSignatureType(recv, nil, nil, tuple(slices.Collect(rt.Ins())[skip:]), tuple(slices.Collect(rt.Outs())), rt.IsVariadic())
}
