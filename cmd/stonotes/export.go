package main

import (
	"fmt"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/stonotes/stonotes/internal/export"
	"github.com/stonotes/stonotes/internal/terminal"
)

type exportCommand struct {
	Notebook string `arg:"" help:"The .ipynb file to export. It is neither run nor changed."`
	Output   string `short:"o" placeholder:"FILE" help:"The .go file to write. By default, the notebook's name with .go."`
	Force    bool   `help:"Replace the file even if it has been edited, or export did not write it."`
}

func (c exportCommand) Run(console *terminal.Console) error {
	if c.Output == "" {
		c.Output = export.DefaultOutput(c.Notebook)
	}
	notes, err := export.File(c.Notebook, c.Output, c.Force)
	if err != nil {
		return err
	}
	for _, note := range notes {
		fmt.Fprintln(console.Stderr, "Note:", note)
	}
	source, err := filepath.Abs(c.Output)
	if err != nil {
		return err
	}
	program := strings.TrimSuffix(source, ".go")
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	_, err = fmt.Fprintf(console.Stdout, `Wrote %s. To build it, go to a clone of stonotes, or to a module that requires it, and run:

    go build -o %s %s

Start the program in the notebook's folder if it opens files by relative paths.
`, c.Output, shellWord(program), shellWord(source))
	return err
}

var plainWord = regexp.MustCompile(`^[\pL\pN_./:+-]+$`)

// shellWord quotes a path for a command that the user will paste.
func shellWord(path string) string {
	switch {
	case plainWord.MatchString(path):
		return path
	case runtime.GOOS == "windows":
		return `"` + path + `"`
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
