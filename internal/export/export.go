// Package export writes a notebook as an ordinary Go program.
//
// The cells are checked as the kernel would check them, and never run. Each
// becomes a function that keeps its text. The names that outlive a cell become
// package-level names, numbered where one name has had several meanings. The
// program is then checked in turn, so that what Go cannot express is refused.
package export

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/stonotes/stonotes/internal/eval/cell"
	"github.com/stonotes/stonotes/internal/eval/check"
	"github.com/stonotes/stonotes/internal/eval/machine"
	"github.com/stonotes/stonotes/internal/magic"
	"github.com/stonotes/stonotes/internal/notebook"
)

// Program returns the source of the program for a notebook of the given name,
// and notes on what it leaves out. A refusal names the cell and the line.
func Program(nb *notebook.Notebook, name string) (source []byte, notes []string, err error) {
	defer func() {
		if v := recover(); v != nil { // go/types may give up on a strange cell, as it does in the kernel
			source, err = nil, fmt.Errorf("stonotes cannot check %s: %v", name, v)
		}
	}()
	m, err := machine.New()
	if err != nil {
		return nil, nil, err
	}
	scope, err := check.NewScope(m.Files(), m)
	if err != nil {
		return nil, nil, err
	}
	scope.KeepInterfaces = true
	p := newProgram(scope)
	for _, c := range nb.Cells {
		if err := p.add(c); err != nil {
			return nil, nil, err
		}
	}
	if len(p.steps) == 0 {
		return nil, nil, fmt.Errorf("%s has no code to export", name)
	}
	p.placeVariables()
	p.name()
	if err := p.vet(); err != nil {
		return nil, nil, err
	}
	source, err = p.finish(name)
	return source, p.notes, err
}

// step is a code cell.
type step struct {
	*check.Unit
	source   *cell.Source // with its commands blanked
	prose    []string     // the text cells above it
	commands []magic.Command
	function *entity
	decls    []*declaration // that first appear here
	assigns  []*declaration // the functions that it declares
}

func (p *program) add(c *notebook.Cell) error {
	switch {
	case strings.TrimSpace(c.Source) == "":
		return nil
	case c.Type != notebook.Code:
		p.prose = append(p.prose, c.Source)
		return nil
	case c.HasTag(notebook.SkipTag):
		p.prose = append(p.prose, "The notebook skips this cell:\n\n"+c.Source)
		return nil
	}
	cut := magic.Cut(c.Source)
	s := &step{source: &cell.Source{Count: len(p.steps) + 1, Code: cut.Go}, prose: p.prose, commands: cut.Commands}
	p.prose = nil
	if c.HasTag(notebook.MayFailTag) {
		return refuse(s.line(1), "the cell is tagged %s, and a program cannot go on after an error; tag it %s to leave it out", notebook.MayFailTag, notebook.SkipTag)
	}
	if err := p.vetCommands(s); err != nil {
		return err
	}
	var err error
	if s.Unit, err = p.scope.Check(s.source); err != nil {
		return err
	}
	if err := p.record(s); err != nil {
		return err
	}
	p.scope.Commit(s.Unit, len(s.Body.Body.List))
	p.steps = append(p.steps, s)
	return nil
}

// line returns the start of a line, counted from 1.
func (s *step) line(n int) cell.Place {
	before := strings.SplitAfter(s.source.Code, "\n")[:n-1]
	return cell.Place{Source: s.source, Offset: len(strings.Join(before, ""))}
}

func refuse(at cell.Place, format string, args ...any) error {
	return &cell.Error{Place: at, Message: fmt.Sprintf(format, args...)}
}

// comment makes any text into line comments that mean nothing to Go's tools.
func comment(text string) string {
	text = strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.IsControl(r) || r == '\uFEFF' {
			return -1
		}
		return r
	}, text)
	var b strings.Builder
	for line := range strings.Lines(strings.TrimSpace(text)) {
		if strings.HasPrefix(strings.TrimSpace(line), "+build") {
			line = `\` + line
		}
		for _, part := range wrap(strings.TrimRight(line, " \t\n")) {
			b.WriteString(strings.TrimSpace("// "+part) + "\n")
		}
	}
	return b.String()
}

// wrap breaks a long line at spaces.
func wrap(line string) (parts []string) {
	const width = 97
	for len(line) > width {
		i := strings.LastIndexByte(line[:width], ' ')
		if i <= 0 || strings.HasPrefix(strings.TrimSpace(line[i:]), "+build") {
			break
		}
		parts, line = append(parts, line[:i]), line[i+1:]
	}
	return append(parts, line)
}
