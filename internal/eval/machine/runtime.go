package machine

import (
	_ "embed"
	"reflect"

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
		"exact":    exact,
		"fail":     control.Fail,
		"halted":   control.Halted,
		"invoke":   func() {},
		"method":   boundMethod,
		"offer":    control.Offer,
		"poll":     control.Poll,
		"recovery": control.Recover,
		"results":  control.Results,
		"spawn":    control.Spawn,
		"unwind":   control.Unwind,
		"withdraw": control.Withdraw,
	} {
		funcs[name] = reflect.ValueOf(f)
	}
	ixgo.RegisterPackage(&ixgo.Package{Name: "runtime", Path: runtimePath, Source: runtimeSource, Funcs: funcs})
	// These are called without reflection: poll and exact for speed, and invoke
	// because it takes any number of arguments.
	ixgo.RegisterDirectCalls(runtimePath, map[string]ixgo.DirectCallAdapter{
		"poll":   func(ixgo.DirectCallContext) { control.Poll() },
		"exact":  func(c ixgo.DirectCallContext) { c.SetResult(exact(argument(c, 0), argument(c, 1))) },
		"invoke": invoke,
	})
}

func argument(c ixgo.DirectCallContext, i int) any { return ixgo.DirectCallArg[any](c, i) }
