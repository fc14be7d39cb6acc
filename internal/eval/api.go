// Package eval runs notebook cells in this process. Cells are checked by
// go/types and interpreted; the packages that they call are compiled in.
// docs/cells.md says what Go in a cell means.
package eval

import "strings"

// Config connects a Session to its front end.
type Config struct {
	// Show displays a value for show(v) and Display(v), on the goroutine that
	// called them. Nil prints the value to standard output.
	Show func(v any) error
}

// Cell is the Go code of one cell, without magics.
type Cell struct {
	Count int // the n of In[n], for errors
	Code  string

	// InTask reports whether the cell is in a fit or the like, which heeds its
	// context and changes no variable. Stop need not wait for that. It may be nil.
	InTask func() bool
}

// Result is what a cell leaves to display. A cell that fails may still have
// warnings.
type Result struct {
	Values   []any // of the last expression, without a trailing error
	Warnings []string
}

// The names of an Error.
const (
	CompileError = "CompileError" // the cell was refused, and none of it ran
	Panic        = "Panic"        // in any of the cell's goroutines
	Failure      = "Error"        // from must or a trailing error
	Exit         = "Exit"         // os.Exit or log.Fatal
	Interrupted  = "Interrupted"  // by Stop
)

// Error says why a cell failed.
type Error struct {
	Name    string
	Message string
	// Trace shows where, in lines of plain text: for each frame of a cell,
	// outermost first, its place, its line of code and a caret.
	Trace []string
	// Abandoned reports that the cell was blocked in a compiled call that ignores
	// Stop. The call waits on, and the cell goes no further when it returns.
	Abandoned bool
}

func (e *Error) Error() string {
	return strings.Join(append([]string{e.Name + ": " + e.Message}, e.Trace...), "\n")
}

// Variable is a variable that a cell declared.
type Variable struct {
	Name  string
	Type  string // as a cell would write it
	Value any
}
