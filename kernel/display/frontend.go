package display

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync/atomic"
)

// Show shows v under the running cell, as show(v) does.
func Show(v any) error { return frontend().Show("", v) }

// ShowAs is like [Show], and names the output so that [Update] can replace it.
func ShowAs(id string, v any) error {
	if id == "" {
		return errNoID
	}
	return frontend().Show(id, v)
}

// Update replaces every output that [ShowAs] named id, in whichever cell, by v.
func Update(id string, v any) error {
	if id == "" {
		return errNoID
	}
	return frontend().Update(id, v)
}

var errNoID = errors.New(`display: the id is empty; choose a name such as "status"`)

// Clear removes the running cell's output. With wait set, the old output stays
// until there is a new one, so that an animation does not flicker.
func Clear(wait bool) { frontend().Clear(wait) }

// Input asks the user for a line of text. It fails if nobody can answer, as in
// a notebook that runs unattended, and when the cell is stopped.
func Input(prompt string) (string, error) { return frontend().Input(prompt, false) }

// Password is like [Input], but a notebook neither shows nor saves the answer.
// Outside a notebook the terminal echoes it as usual.
func Password(prompt string) (string, error) { return frontend().Input(prompt, true) }

// A Frontend carries out this package's functions. Its methods may be called
// from several goroutines at once.
type Frontend interface {
	Show(id string, v any) error // id is empty for an output with no name
	Update(id string, v any) error
	Clear(wait bool)
	Input(prompt string, password bool) (string, error)
}

var connected atomic.Pointer[Frontend]

// Connect sends all later output to f, or to standard output if f is nil. The
// kernel calls it; a notebook has no need to.
func Connect(f Frontend) { connected.Store(&f) }

func frontend() Frontend {
	if f := connected.Load(); f != nil && *f != nil {
		return *f
	}
	return terminal{}
}

// terminal is the Frontend of an ordinary program.
type terminal struct{}

func (terminal) Show(_ string, v any) error {
	if d, ok := v.(Data); ok {
		if v, ok = d.Data[MIMETypeText]; !ok {
			return nil
		}
	}
	_, err := fmt.Println(v)
	return err
}

func (t terminal) Update(id string, v any) error { return t.Show(id, v) }

func (terminal) Clear(bool) {}

// Input reads byte by byte, so as to leave later lines to other readers.
func (terminal) Input(prompt string, _ bool) (string, error) {
	fmt.Print(prompt)
	var line []byte
	for b := make([]byte, 1); ; line = append(line, b[0]) {
		_, err := io.ReadFull(os.Stdin, b)
		if err != nil && len(line) == 0 {
			return "", fmt.Errorf("display: reading input: %w", err)
		}
		if err != nil || b[0] == '\n' {
			return strings.TrimSuffix(string(line), "\r"), nil
		}
	}
}
