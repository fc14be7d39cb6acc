package control

import (
	"fmt"
	"go/token"
	"reflect"
	"runtime"
	"strings"
	"sync"

	"github.com/goplus/ixgo"
)

// Kind says why a goroutine unwinds.
type Kind int

// The kinds of fault. A cell can recover only from the first two.
const (
	Panicked Kind = iota // Value is the argument of panic
	Failed               // Value is the error given to must
	Exited               // Value is an Exit
	Stopped
	Overflowed
	goexit
)

// Fault is the value with which interpreted code panics.
type Fault struct {
	Kind      Kind
	Value     any
	Frames    []Frame // innermost first
	Truncated bool    // there were more frames
}

// Frame is a call in progress.
type Frame struct {
	Function string
	Pos      token.Pos
}

// Exit is a call that ends a program, such as os.Exit or log.Fatal.
type Exit struct {
	Call   string
	Status int
}

func (f *Fault) Error() string {
	switch f.Kind {
	case Exited:
		return f.Value.(Exit).Call + " ended the cell"
	case Overflowed:
		return "stack overflow: the recursion is too deep; does it ever reach its base case?"
	case Stopped, goexit:
		return "the cell was stopped"
	}
	return fmt.Sprint(f.Value)
}

// Unwrap returns the error given to must or panic, or nil.
func (f *Fault) Unwrap() error {
	err, _ := f.Value.(error)
	return err
}

// ErrNilDereference is the panic for a nil pointer.
const ErrNilDereference = ixgo.RuntimeError("invalid memory address or nil pointer dereference")

// FaultOf returns the fault for a recovered value.
func FaultOf(v any) *Fault {
	switch e := v.(type) {
	case *Fault:
		return e
	case ixgo.PanicError:
		if v = e.Value; v == nil {
			v = new(runtime.PanicNilError)
		}
	case ixgo.RuntimeError:
		v = ixgo.RuntimeError(strings.TrimPrefix(string(e), "runtime error: "))
	case *reflect.ValueError:
		// The interpreter meets some nil pointers through package reflect.
		if e.Kind == reflect.Invalid {
			v = ErrNilDereference
		}
	case string:
		if strings.HasPrefix(e, "reflect") && strings.HasSuffix(e, "call of nil function") {
			v = ErrNilDereference
		}
	}
	if f, ok := v.(*Fault); ok {
		return f
	}
	return &Fault{Value: v}
}

// Fail fails the cell with an error.
func Fail(err error) { panic(&Fault{Kind: Failed, Value: err}) }

// Goexit stands in for runtime.Goexit, which the interpreter's frames do not survive.
func Goexit() { panic(&Fault{Kind: goexit}) }

// Quit halts the run and parks the goroutine for good. As after os.Exit, its
// deferred calls never happen.
func Quit(exit Exit) {
	r := Current()
	r.Halt(&Fault{Kind: Exited, Value: exit})
	if current() != nil {
		goroutines.Delete(ixgo.GoroutineID())
		r.count(-1)
	}
	r.end()
	select {}
}

// The interpreter's recover sees only the panics of the cell that declared the
// function. So a deferred call that may lead to another cell is bracketed by
// Offer and Withdraw, and the first function entered can Claim the panic.
type offer struct {
	fault          *Fault // nil if the goroutine is not panicking
	claimed, taken bool
	outer          *offer
}

var offers sync.Map // goroutine id to its innermost *offer

// Offer precedes a deferred call. It resumes the recovered panic, if any.
func Offer(recovered any) {
	id, o := ixgo.GoroutineID(), &offer{}
	if outer, ok := offers.Swap(id, o); ok {
		o.outer = outer.(*offer)
	}
	if recovered != nil {
		o.fault = FaultOf(recovered)
		alerts.Add(1)
		panic(o.fault)
	}
}

// Withdraw follows a deferred call, and reports whether it recovered.
func Withdraw() bool {
	id := ixgo.GoroutineID()
	top, ok := offers.LoadAndDelete(id)
	if !ok {
		return false
	}
	o := top.(*offer)
	if o.outer != nil {
		offers.Store(id, o.outer)
	}
	if o.fault != nil {
		alerts.Add(-1)
	}
	return o.taken
}

// Claim is called on entering a function that calls recover. Its result is for
// Recover.
func Claim() (claim any) {
	if !Alert() {
		return nil
	}
	if top, ok := offers.Load(ixgo.GoroutineID()); ok {
		if o := top.(*offer); !o.claimed {
			o.claimed = true
			return o
		}
	}
	return nil
}

// Recover gives the result of recover, from that of the interpreter's own.
func Recover(claim, recovered any) any {
	o, _ := claim.(*offer)
	if recovered == nil && o != nil && o.fault != nil && !o.taken {
		recovered = o.fault
	}
	if recovered == nil {
		return nil
	}
	f := FaultOf(recovered)
	if f.Kind != Panicked && f.Kind != Failed {
		panic(f)
	}
	if o != nil {
		o.taken = true
	}
	return f.Value
}
