package worker

import (
	"github.com/stonotes/stonotes/internal/eval/help"
	"github.com/stonotes/stonotes/internal/magic"
)

// The parent writes requests, as JSON, to the child's standard input, and the
// child writes messages to a pipe of their own. Before each message the child
// writes a mark to both its standard output and its standard error. The parent
// reads those two up to the mark before it takes the message, which puts all
// three in the order that the cell wrote them.

// setupVariable is the environment variable that holds a worker's setup.
const setupVariable = "STONOTES_WORKER"

type setup struct {
	Token string
	// Inherited descriptors. The marks have their own copies of the two outputs,
	// which a cell cannot close.
	Messages, Stdout, Stderr uintptr
}

// mark is short enough for a pipe to take in one piece, and starts with a byte
// that text never holds.
func (s setup) mark() []byte { return []byte("\xff" + s.Token) }

type operation int

const (
	opExecute operation = iota + 1
	opComplete
	opInspect
	opVariables
	opStop   // cancels the operation under way; has no reply
	opPing   // asks for an empty message, as a sign of life
	opAnswer // answers a question; has no reply
)

type request struct {
	Op operation

	Count  int        `json:",omitempty"`
	Cell   magic.Cell `json:",omitzero"`
	Code   string     `json:",omitempty"`
	Offset int        `json:",omitempty"`
	Answer answer     `json:",omitzero"`
}

// message has at most one field set.
type message struct {
	Event    *Event    `json:",omitempty"`
	Question *question `json:",omitempty"`
	Reply    *reply    `json:",omitempty"`
}

type question struct {
	ID       int
	Prompt   string
	Password bool
}

type answer struct {
	ID      int
	Text    string
	Failure string
}

type reply struct {
	Error      *Error          `json:",omitempty"`
	Dir        string          `json:",omitempty"` // the working directory after a cell
	Completion help.Completion `json:",omitzero"`
	Help       string          `json:",omitempty"`
	Variables  []Variable      `json:",omitempty"`
}
