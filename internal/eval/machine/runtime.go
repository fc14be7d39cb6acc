package machine

import (
	_ "embed"
	"fmt"
	"go/token"
	"os"
	"reflect"
	"strings"

	"github.com/goplus/ixgo"
	_ "github.com/goplus/reflectx/icall/icall20480" // room for the methods of cells' types

	"github.com/stonotes/stonotes/internal/eval/control"
)

const runtimePath = "stonotes/runtime"

// runtimeSource declares the prelude, and what rewritten cells call.
//
//go:embed runtime.txt
var runtimeSource string

var preludeNames = []string{"must", "must2", "show", "Display"}

func init() {
	funcs := map[string]reflect.Value{}
	for name, f := range map[string]any{
		"await":    control.Await,
		"claim":    control.Claim,
		"display":  control.Show,
		"done":     control.Done,
		"drop":     control.Drop,
		"exact":    func() {},
		"fail":     control.Fail,
		"halted":   control.Halted,
		"invoke":   func() {},
		"method":   boundMethod,
		"offer":    control.Offer,
		"poll":     func() {},
		"print":    func(values ...any) { printBuiltin(values, "", "") },
		"println":  func(values ...any) { printBuiltin(values, " ", "\n") },
		"recovery": control.Recover,
		"results":  control.Results,
		"retrace":  retrace,
		"spawn":    control.Spawn,
		"unwind":   control.Unwind,
		"withdraw": control.Withdraw,
	} {
		funcs[name] = reflect.ValueOf(f)
	}
	ixgo.RegisterPackage(&ixgo.Package{Name: "runtime", Path: runtimePath, Source: runtimeSource, Funcs: funcs})
	// These are called without reflection, for speed and because invoke takes any
	// number of arguments. Their entries above are only placeholders.
	ixgo.RegisterDirectCalls(runtimePath, map[string]ixgo.DirectCallAdapter{
		"poll":   poll,
		"exact":  func(c ixgo.DirectCallContext) { c.SetResult(exact(argument(c, 0), argument(c, 1))) },
		"invoke": invoke,
	})
}

func poll(c ixgo.DirectCallContext) {
	control.CheckDepth()
	if control.Alert() {
		control.Poll(control.Frame{Function: argument(c, 0).(string), Pos: token.Pos(argument(c, 1).(int))})
	}
}

func argument(c ixgo.DirectCallContext, i int) any { return ixgo.DirectCallArg[any](c, i) }

// printBuiltin does the work of print and println, which call no methods and
// write to standard error. ixgo's own write to standard output.
func printBuiltin(values []any, separator, end string) {
	words := make([]string, len(values))
	for i, value := range values {
		switch v := reflect.ValueOf(value); {
		case v.CanInt():
			value = v.Int()
		case v.CanUint():
			value = v.Uint()
		case v.Kind() == reflect.Float32:
			value = float32(v.Float())
		case v.CanFloat():
			value = v.Float()
		case v.Kind() == reflect.String:
			value = v.String()
		case v.Kind() == reflect.Slice:
			value = fmt.Sprintf("[%d/%d]%#x", v.Len(), v.Cap(), v.Pointer())
		case v.Kind() == reflect.Pointer, v.Kind() == reflect.Map:
			value = fmt.Sprintf("%#x", v.Pointer())
		}
		words[i] = fmt.Sprint(value)
	}
	fmt.Fprint(os.Stderr, strings.Join(words, separator)+end)
}
