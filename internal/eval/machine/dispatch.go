package machine

import (
	"fmt"
	"go/types"
	"reflect"
	"slices"
	"strings"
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

var (
	// promotions maps an unexported method that a struct has from an embedded
	// field to the path of that field. ixgo's own wrappers cannot call these.
	promotions sync.Map
	targets    sync.Map // methodKey to target
)

// promotionKey goes by the text of an unnamed struct, since every interpreter
// makes its own reflect type for one that has methods.
func promotionKey(receiver reflect.Type, name string) any {
	if t := receiver.String(); strings.HasPrefix(strings.TrimPrefix(t, "*"), "struct {") {
		return t + name
	}
	return methodKey{receiver, name}
}

func notePromotions(methods *types.MethodSet, receiver reflect.Type) {
	for m := range methods.Methods() {
		if path := m.Index(); !m.Obj().Exported() && len(path) > 1 {
			promotions.Store(promotionKey(receiver, m.Obj().Name()), path[:len(path)-1])
		}
	}
}

// target is how to call a method on a value of some type.
type target struct {
	fields   []int // if not nil, the method is that of this embedded field
	indirect bool  // the method takes the value that the receiver points to
	method   reflect.Value
}

func findTarget(key methodKey) target {
	if fields, ok := promotions.Load(promotionKey(key.receiver, key.name)); ok {
		return target{fields: fields.([]int)}
	}
	t := key.receiver
	// The Func of reflect's own Method cannot be called for a cell's type.
	if t == reflect.TypeOf(t) && key.name == "Method" {
		return target{method: reflect.ValueOf(reflectx.MethodByIndex)}
	}
	if t == reflect.TypeOf(t) && key.name == "MethodByName" {
		return target{method: reflect.ValueOf(reflectx.MethodByName)}
	}
	if t.Kind() == reflect.Pointer && t.Elem().PkgPath() == "main" {
		if m, ok := reflectx.MethodByName(t.Elem(), key.name); ok {
			return target{indirect: true, method: m.Func}
		}
	}
	m, ok := reflectx.MethodByName(t, key.name)
	if !ok || !m.Func.IsValid() {
		panic(fmt.Sprintf("the interpreter cannot find the method %s of %v", key.name, t))
	}
	return target{method: m.Func}
}

// lookupMethod returns a method, exported or not, and the receiver to give it.
func lookupMethod(value any, name string) (method, receiver reflect.Value) {
	if value == nil {
		panic(control.ErrNilDereference)
	}
	receiver = reflect.ValueOf(value)
	key := methodKey{receiver.Type(), name}
	cached, ok := targets.Load(key)
	if !ok {
		cached, _ = targets.LoadOrStore(key, findTarget(key))
	}
	t := cached.(target)
	if t.indirect || t.fields != nil {
		if receiver = reflect.Indirect(receiver); !receiver.IsValid() {
			panic(control.ErrNilDereference)
		}
	}
	if t.fields == nil {
		return t.method, receiver
	}
	field := reflectx.FieldByIndexX(receiver, t.fields)
	if field.CanAddr() && field.Kind() != reflect.Pointer && field.Kind() != reflect.Interface {
		field = field.Addr()
	}
	return lookupMethod(field.Interface(), name)
}

// invoke calls a method through an interface, which ixgo cannot do for a type
// from another cell. Its arguments are the receiver, the method's name, and
// then those of the method.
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

// boundMethod returns a method of a value as a function.
func boundMethod(value any, name string) any {
	if value == nil {
		panic(control.ErrNilDereference)
	}
	m, _ := reflectx.MethodByName(reflect.TypeOf(value), name) // the cell was checked
	ins, outs := slices.Collect(m.Type.Ins()), slices.Collect(m.Type.Outs())
	return reflect.MakeFunc(reflect.FuncOf(ins[1:], outs, m.Type.IsVariadic()), func(args []reflect.Value) []reflect.Value {
		method, receiver := lookupMethod(value, name)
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
