package tablefile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/spell"
)

// remarks collects the guesses made in reading. A guess that applies to many
// columns is stated once.
type remarks struct {
	list []remark
}

type remark struct {
	text    string   // with a %s for the columns, if there are any
	columns []string // nil for a remark on the whole file
	doubt   bool
}

// note records a guess that is almost surely right.
func (r *remarks) note(format string, args ...any) {
	r.add(remark{text: fmt.Sprintf(format, args...)})
}

// doubt records a guess that the user should check.
func (r *remarks) doubt(format string, args ...any) {
	r.add(remark{text: fmt.Sprintf(format, args...), doubt: true})
}

func (r *remarks) noteOn(column, text string) {
	r.add(remark{text: text, columns: []string{column}})
}

func (r *remarks) doubtOn(column, text string) {
	r.add(remark{text: text, columns: []string{column}, doubt: true})
}

func (r *remarks) add(m remark) {
	if i := slices.IndexFunc(r.list, func(old remark) bool { return old.text == m.text }); i >= 0 {
		r.list[i].columns = append(r.list[i].columns, m.columns...)
		return
	}
	r.list = append(r.list, m)
}

func (r *remarks) sentences() (notes, doubts []string) {
	for _, m := range r.list {
		if m.columns != nil {
			m.text = strings.Replace(m.text, "%s", spell.List(m.columns), 1)
		}
		if m.text = strings.ToUpper(m.text[:1]) + m.text[1:] + "."; m.doubt {
			doubts = append(doubts, m.text)
		} else {
			notes = append(notes, m.text)
		}
	}
	return notes, doubts
}

// quote shows the start of a cell in a message.
func quote(text string) string {
	const most = 40
	if letters := []rune(text); len(letters) > most {
		text = string(letters[:most]) + "…"
	}
	return fmt.Sprintf("%q", text)
}

// lines names a range of lines.
func lines(first, last int) string {
	if first == last {
		return fmt.Sprintf("line %d", first)
	}
	return fmt.Sprintf("lines %d to %d", first, last)
}
