package eval

import (
	"errors"
	"fmt"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/eval/cell"
	"github.com/stonotes/stonotes/internal/eval/check"
	"github.com/stonotes/stonotes/internal/eval/control"
	"github.com/stonotes/stonotes/internal/eval/lower"
)

// job is a cell that is ready to run.
type job struct {
	lower.Outcome
	unit *check.Unit
	body func()
}

// statement returns the position of the statement after the first done, or of
// the last.
func (j *job) statement(done int) token.Pos {
	if len(j.Statements) == 0 {
		return token.NoPos
	}
	return j.Statements[min(done, len(j.Statements)-1)]
}

// conclude fills in the result of a run, and returns its fault, or nil.
func (j *job) conclude(result *Result, state control.State) *control.Fault {
	if f := state.Fault; f != nil {
		if exit, ok := f.Value.(control.Exit); ok && exit.Status == 0 {
			result.Warnings = append(result.Warnings, f.Error())
			return nil
		}
		return new(*f) // other goroutines may still be unwinding with f
	}
	if state.Dropped != nil {
		result.Warnings = append(result.Warnings, fmt.Sprintf("a call failed, and the cell ignored its error: %v", state.Dropped))
	}
	values := state.Results
	if n := len(values); j.Fallible && n > 0 {
		if err := values[n-1]; err != nil {
			return &control.Fault{Kind: control.Failed, Value: err}
		}
		values = values[:n-1]
	}
	if !j.Quiet && len(values) > 0 {
		result.Values = values
	}
	if slot := j.unit.Unread; slot != nil && !slot.Pointer.Elem().IsNil() {
		result.Warnings = append(result.Warnings, fmt.Sprintf(
			"err is not nil, and the cell never looked at it: %v; must(...) would fail the cell instead", slot.Pointer.Elem().Interface()))
	}
	return nil
}

func compileError(err error) *Error {
	e := &Error{Name: CompileError, Message: err.Error()}
	if located, ok := errors.AsType[*cell.Error](err); ok {
		e.Message, e.Trace = located.Message, traceLines(located.Place, "")
	}
	return e
}

func traceLines(place cell.Place, function string) []string {
	code, caret := place.Excerpt()
	heading := place.String()
	if function != "" {
		heading += ", in " + function
	}
	return []string{heading, "    " + code, "    " + caret}
}

var faultNames = map[control.Kind]string{
	control.Panicked:   Panic,
	control.Overflowed: Panic,
	control.Failed:     Failure,
	control.Exited:     Exit,
	control.Stopped:    Interrupted,
}

var unnamedTypeClash = regexp.MustCompile(`^reflect.*(struct|interface) \{ `)

// faultError describes a fault. The statement that was running, if known, stands
// in for missing frames.
func (s *Session) faultError(f *control.Fault, statement token.Pos) *Error {
	e := &Error{Name: faultNames[f.Kind], Message: f.Error()}
	if f.Kind == control.Panicked && unnamedTypeClash.MatchString(e.Message) {
		e.Message += "; this is a limit of the interpreter, which a name for the struct or interface type avoids"
	}
	lines := func(frame control.Frame) []string {
		if place, ok := s.scope.Files.Locate(frame.Pos); ok {
			return traceLines(place, functionName(frame.Function))
		}
		return nil
	}
	for i, frame := range slices.Backward(f.Frames) {
		if i == 0 || frame.Pos != f.Frames[i-1].Pos { // recursion repeats a frame
			e.Trace = append(e.Trace, lines(frame)...)
		}
	}
	switch start := lines(control.Frame{Pos: statement}); {
	case e.Trace == nil:
		e.Trace = start
	case f.Truncated:
		e.Trace = slices.Concat(start, []string{"…"}, e.Trace)
	}
	// Compiled code may have returned the fault of a cell's function as its error.
	if cause, ok := errors.AsType[*control.Fault](f.Unwrap()); ok && f.Kind == control.Failed {
		e.Trace = append(e.Trace, s.faultError(cause, token.NoPos).Trace...)
	}
	return e
}

var closureSuffix = regexp.MustCompile(`(\.func|\$)\d+.*|\[.*\]|·\d+$`)

// functionName returns the declared function that a frame lies in, or "".
func functionName(name string) string {
	name = strings.TrimPrefix(strings.TrimPrefix(name, "cell."), "main.")
	if name = closureSuffix.ReplaceAllString(name, ""); name == "cell·" {
		return ""
	}
	return name
}
