// Package magic cuts from a cell the lines that are not Go: %commands,
// $commands and requests for help.
package magic

import (
	"regexp"
	"strings"
	"unicode"
)

// Names of the commands that are not spelt with a percent sign.
const (
	Shell   = "$" // $program arguments
	Inspect = "?" // name? or ?name
)

// Time is the command that times its cell. Go may follow it on the same line.
const Time = "%time"

// Command is one line of a cell that is not Go.
type Command struct {
	Line int    // counted from 1
	Name string // Shell, Inspect, or a word with its percent sign, such as "%cd"
	Arg  string // the rest of the line, trimmed
}

// Cell is a cell taken apart.
type Cell struct {
	Commands []Command
	Go       string // the cell with its commands blanked, so that positions stay true
}

var question = regexp.MustCompile(`^(?:\?{1,2}\s*([\pL_][\pL\pN_.]*)|([\pL_][\pL\pN_.]*)\s*\?{1,2})$`)

// Cut separates a cell's commands from its Go. Commands stand at the top, where
// only blank lines and line comments may come between them, so a line of a raw
// string is never taken for one.
func Cut(code string) Cell {
	var cell Cell
	lines := strings.Split(code, "\n")
	for i, line := range lines {
		text := strings.TrimSpace(line)
		if text == "" || strings.HasPrefix(text, "//") {
			continue
		}
		command, ok := parse(text)
		if !ok {
			break
		}
		command.Line = i + 1
		cell.Commands = append(cell.Commands, command)
		if command.Name == Time && command.Arg != "" {
			start := strings.LastIndex(line, command.Arg)
			lines[i] = blank(line[:start]) + line[start:]
			break
		}
		lines[i] = blank(line)
	}
	cell.Go = strings.Join(lines, "\n")
	return cell
}

func blank(s string) string { return strings.Repeat(" ", len(s)) }

func parse(text string) (Command, bool) {
	if m := question.FindStringSubmatch(text); m != nil {
		return Command{Name: Inspect, Arg: m[1] + m[2]}, true
	}
	switch text[0] {
	case '$':
		return Command{Name: Shell, Arg: strings.TrimSpace(text[1:])}, true
	case '%':
		end := strings.IndexFunc(text+" ", unicode.IsSpace)
		name := text[:end]
		if name == "%"+Time { // IPython's spelling for a whole cell
			name = Time
		}
		return Command{Name: name, Arg: strings.TrimSpace(text[end:])}, true
	}
	return Command{}, false
}
