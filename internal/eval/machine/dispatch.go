package machine

import (
	"fmt"
	"go/types"
	"reflect"
	"sync"

	"github.com/goplus/ixgo"
	"github.com/goplus/reflectx"

	"github.com/stonotes/stonotes/internal/eval/control"
)

// anotherType takes the place of a value in a type assertion that must fail.
type anotherType struct{}

// exact prepares an assertion of value to the type that pointer points to. ixgo
// accepts any value that is assignable, where Go demands the identical type.
func exact(value, pointer any) any {
	have, want := reflect.TypeOf(value), reflect.TypeOf(pointer).Elem()
	// Unnamed types that print alike are one type, made by different cells.
	if have == nil || have == want || !have.AssignableTo(want) || have.Name() == "" && have.String() == want.String() {
		return value
	}
	return anotherType{}
}

type methodKey struct {
	receiver reflect.Type
	name     string
}

// promotions maps an unexported method that a struct has from an embedded
// interface to the path of that field. ixgo's own wrapper cannot call it.
var promotions sync.Map

func notePromotions(methods *types.MethodSet, receiver reflect.Type) {
	for m := range methods.Methods() {
		fn, path := m.Obj().(*types.Func), m.Index()
		if !fn.Exported() && len(path) > 1 && types.IsInterface(fn.Signature().Recv().Type()) {
			promotions.Store(methodKey{receiver, fn.Name()}, path[:len(path)-1])
		}
	}
}

// lookupMethod returns a method, exported or not, and the receiver to give it.
func lookupMethod(value any, name string) (method, receiver reflect.Value) {
	if value == nil {
		panic(control.ErrNilDereference)
	}
	receiver = reflect.ValueOf(value)
	if fields, ok := promotions.Load(methodKey{receiver.Type(), name}); ok {
		return lookupMethod(reflectx.FieldByIndexX(reflect.Indirect(receiver), fields.([]int)).Interface(), name)
	}
	m, ok := reflectx.MethodByName(receiver.Type(), name)
	if !ok {
		panic(fmt.Sprintf("the interpreter cannot find the method %s of %T", name, value))
	}
	return m.Func, receiver
}

// invoke calls an unexported method through an interface. Its arguments are the
// receiver, the method's name, and then those of the method.
func invoke(c ixgo.DirectCallContext) {
	method, receiver := lookupMethod(argument(c, 0), argument(c, 1).(string))
	t := method.Type()
	args := []reflect.Value{receiver}
	for i := 1; i < t.NumIn(); i++ {
		args = append(args, valueOf(argument(c, i+1), t.In(i)))
	}
	switch results := control.Call(method, args); len(results) {
	case 0:
	case 1:
		c.SetResult(results[0].Interface())
	default:
		c.SetResult(ixgo.Tuple(interfaces(results)))
	}
}

// boundMethod returns an unexported method of a value as a function.
func boundMethod(value any, name string) any {
	method, receiver := lookupMethod(value, name)
	var ins, outs []reflect.Type
	for in := range method.Type().Ins() {
		ins = append(ins, in)
	}
	for out := range method.Type().Outs() {
		outs = append(outs, out)
	}
	return reflect.MakeFunc(reflect.FuncOf(ins[1:], outs, method.Type().IsVariadic()), func(args []reflect.Value) []reflect.Value {
		return control.Call(method, append([]reflect.Value{receiver}, args...))
	}).Interface()
}

func valueOf(v any, t reflect.Type) reflect.Value {
	if v == nil {
		return reflect.Zero(t)
	}
	return reflect.ValueOf(v)
}

func interfaces(values []reflect.Value) []any {
	list := make([]any, len(values))
	for i, v := range values {
		list[i] = v.Interface()
	}
	return list
}
