package cell

import (
	"fmt"
	"strings"
)

// Place is a byte in a cell.
type Place struct {
	Source *Source
	Offset int
}

// String names the cell and the line.
func (p Place) String() string {
	line := 1 + strings.Count(p.Source.Code[:p.Offset], "\n")
	if p.Source.Count == 0 {
		return fmt.Sprintf("line %d", line)
	}
	return fmt.Sprintf("In[%d], line %d", p.Source.Count, line)
}

// Excerpt returns the line of code, cut down if it is long, and a line that
// puts a caret under the place.
func (p Place) Excerpt() (code, caret string) {
	const reach = 100 // characters on either side
	before, after := p.Source.Code[:p.Offset], p.Source.Code[p.Offset:]
	before = strings.TrimLeft(before[strings.LastIndexByte(before, '\n')+1:], " \t")
	after, _, _ = strings.Cut(after, "\n")
	left, right := []rune(before), []rune(strings.TrimRight(after, " \t\r"))
	if len(left) > reach {
		left = append([]rune("…"), left[len(left)-reach:]...)
	}
	if len(right) > reach {
		right = append(right[:reach], '…')
	}
	code = strings.ReplaceAll(string(left)+string(right), "\t", " ")
	return code, strings.Repeat(" ", len(left)) + "^"
}

// Error is a reason to refuse a cell.
type Error struct {
	Place   Place
	Message string
}

func (e *Error) Error() string { return e.Place.String() + ": " + e.Message }
