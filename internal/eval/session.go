package eval

import "context"

// Session holds what cells have declared.
type Session struct{}

// New returns a session in which no cell has run.
func New(Config) (*Session, error) { return &Session{}, nil }

// Run runs a cell. Its error is always an *Error.
func (*Session) Run(context.Context, Cell) (Result, error) {
	return Result{}, &Error{Name: CompileError, Message: "the interpreter is not connected yet"}
}

// Variables lists the cells' variables by name.
func (*Session) Variables() []Variable { return nil }

// TypeOf returns the type of a variable or constant.
func (*Session) TypeOf(string) (string, bool) { return "", false }

// Close ends the goroutines that cells left running.
func (*Session) Close() {}

// IsComplete reports whether code can run without further lines.
func IsComplete(string) bool { return true }
