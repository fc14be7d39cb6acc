package machine

import (
	"errors"
	"reflect"
	"regexp"
	"strconv"

	"github.com/goplus/ixgo"

	"github.com/stonotes/stonotes/internal/eval/cell"
	"github.com/stonotes/stonotes/internal/eval/control"
)

// entries calls a cell's functions and methods from outside its interpreter.
// A panic that passes through collects the frames inside.
type entries struct {
	interp *ixgo.Interp
}

// function returns the implementation of a function with the given results.
func (e *entries) function(name string, t reflect.Type) func([]reflect.Value) []reflect.Value {
	return func(args []reflect.Value) []reflect.Value {
		result := e.call(name, interfaces(args))
		if t.NumOut() == 1 {
			return []reflect.Value{valueOf(result, t.Out(0))}
		}
		results := make([]reflect.Value, t.NumOut())
		for i := range results {
			results[i] = valueOf(result.(ixgo.Tuple)[i], t.Out(i))
		}
		return results
	}
}

func (e *entries) call(name string, args []any) any {
	result, err := e.interp.RunFunc(name, args...)
	if err == nil {
		return result
	}
	fatal, ok := errors.AsType[ixgo.FatalError](err)
	if !ok {
		panic(err)
	}
	fault := withFrames(fatal.Value, parseStack(fatal.Stack()))
	if fault.Truncated {
		// ixgo passes this kind on without walking the stack, which at every
		// level of a deep recursion would take minutes.
		panic(ixgo.PanicError{Value: fault})
	}
	panic(fault)
}

// retrace resumes a panic from a deferred call, with the frames that it has left.
func retrace(caller *ixgo.Frame, recovered any) {
	var frames []control.Frame
	for _, f := range caller.CallerFrames() {
		if pos := cell.PosAt(f.File, f.Line); pos.IsValid() {
			frames = append(frames, control.Frame{Function: f.Function, Pos: pos})
		}
	}
	panic(withFrames(recovered, frames))
}

func withFrames(recovered any, frames []control.Frame) *control.Fault {
	fault := control.FaultOf(recovered)
	for _, frame := range frames {
		switch n := len(fault.Frames); {
		case n == maxFrames:
			fault.Truncated = true
		case n != 1 || fault.Frames[0].Pos != frame.Pos: // notePanic may have the first
			fault.Frames = append(fault.Frames, frame)
		}
	}
	return fault
}

const maxFrames = 10

// notePanic turns the interpreter's own panics into faults that know their place.
func notePanic(info *ixgo.PanicInfo) {
	if _, over := errors.AsType[ixgo.FatalError](info.Error); !over {
		fault := control.FaultOf(info.Error)
		if fn := info.Parent(); fn != nil && len(fault.Frames) == 0 {
			fault.Frames = []control.Frame{{Function: fn.Name(), Pos: info.Pos()}}
		}
		info.Error = fault
	}
}

var stackFrame = regexp.MustCompile(`(?m)^(.*)\(\)\n\t(\d+):(\d+)`)

// parseStack returns the frames of cells in a stack trace from ixgo.
func parseStack(stack []byte) (frames []control.Frame) {
	for _, m := range stackFrame.FindAllStringSubmatch(string(stack), -1) {
		line, _ := strconv.Atoi(m[3]) // the pattern allows only digits
		frames = append(frames, control.Frame{Function: m[1], Pos: cell.PosAt(m[2], line)})
	}
	return frames
}
