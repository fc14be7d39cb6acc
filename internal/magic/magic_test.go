package magic

import (
	"slices"
	"strings"
	"testing"
)

var cells = []struct {
	code     string
	commands []Command
	rest     string // with spaces trimmed
}{
	{"x % 2", nil, "x % 2"},
	{"s := `\n%cd\n$ls\n`", nil, "s := `\n%cd\n$ls\n`"},
	{"\r\n  %cd\tZoë Stats \r\n$ ls -l\nx", []Command{{2, "%cd", "Zoë Stats"}, {3, Shell, "ls -l"}}, "x"},
	{"// note\n%who", []Command{{2, "%who", ""}}, "// note"},
	{"%time e := `\n%who`", []Command{{1, Time, "e := `"}}, "e := `\n%who`"},
	{"%time time", []Command{{1, Time, "time"}}, "time"},
	{"%%time\n%who\nf()", []Command{{1, Time, ""}, {2, "%who", ""}}, "f()"},
	{"stonet.Fit?\n??größe", []Command{{1, Inspect, "stonet.Fit"}, {2, Inspect, "größe"}}, ""},
	{"f() // why?", nil, "f() // why?"},
}

func TestCut(t *testing.T) {
	for _, test := range cells {
		if got := Cut(test.code); !slices.Equal(got.Commands, test.commands) || strings.TrimSpace(got.Go) != test.rest {
			t.Errorf("Cut(%q) = %+v", test.code, got)
		}
	}
}

// FuzzCut checks that Cut only ever blanks the lines of commands.
func FuzzCut(f *testing.F) {
	for _, test := range cells {
		f.Add(test.code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		cell := Cut(code)
		if len(cell.Go) != len(code) {
			t.Fatalf("%q became %q", code, cell.Go)
		}
		line := 1
		for i := range len(code) {
			isCommand := slices.ContainsFunc(cell.Commands, func(c Command) bool { return c.Line == line })
			if cell.Go[i] != code[i] && (cell.Go[i] != ' ' || code[i] == '\n' || !isCommand) {
				t.Fatalf("%q became %q", code, cell.Go)
			}
			if code[i] == '\n' {
				line++
			}
		}
	})
}
