package worker

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/stonotes/stonotes/internal/eval/help"
	"github.com/stonotes/stonotes/internal/magic"
	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/kernel/display"
)

const resetCommand = "%reset"

var commandNames = []string{"%cd", "%help", resetCommand, magic.Time, "%who"}

const helpText = `These commands go at the top of a cell, before any Go:

  %cd [folder]    change the working directory; with no folder, go home
  %help           show this text
  %reset          forget all variables, functions, types and imports
  %time           say how long the rest of the cell takes
  %who            list the variables and their types
  $program args   run a program, without a shell: $ls -l
  name?           show the documentation of a name: stonet.Fit?

Every cell has these names:

  ctx             the cell's context, which Stop cancels
  must(f())       the value of f, or else the cell fails with f's error; must2 gives two values
  show(v)         display a value; a cell's last expression displays itself

Tab completes a name, and Shift-Tab explains it.
`

func (s *server) command(ctx context.Context, c magic.Command) error {
	switch c.Name {
	case magic.Time: // execute does the timing
		return nil
	case magic.Shell:
		return runProgram(ctx, strings.Fields(c.Arg))
	case magic.Inspect:
		return s.page(c.Arg)
	case "%cd":
		return changeDir(c.Arg)
	case "%go111module": // gophernotes' switch for fetching imports; ours are compiled in
		return nil
	case "%help", "%who", resetCommand:
		if c.Arg != "" {
			return fmt.Errorf("%s takes no argument; remove %q", c.Name, c.Arg)
		}
		if c.Name == "%who" {
			return listVariables(s.session.variables())
		}
		_, err := os.Stdout.WriteString(helpText)
		return err
	}
	return fmt.Errorf("%s is not a command; %s", c.Name, spell.Hint(c.Name, commandNames))
}

func (s *server) page(name string) error {
	text := s.session.Inspect(name, len(name))
	if text == "" {
		text = fmt.Sprintf("Nothing is called %s.", name)
	}
	return s.publish(Page, "", display.MakeData(display.MIMETypeText, text))
}

func runProgram(ctx context.Context, args []string) error {
	if len(args) == 0 {
		return errors.New("name a program after the $, as in $ls -l")
	}
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("$%s: %w", args[0], err)
	}
	return nil
}

func changeDir(dir string) error {
	dir = strings.Trim(dir, `"'`)
	if dir == "" || dir == "~" || strings.HasPrefix(dir, "~/") {
		home, err := os.UserHomeDir()
		if err != nil {
			return err
		}
		dir = filepath.Join(home, strings.TrimPrefix(dir, "~"))
	}
	return os.Chdir(dir)
}

func listVariables(variables []Variable) error {
	if len(variables) == 0 {
		_, err := fmt.Println("There are no variables.")
		return err
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, v := range variables {
		if _, err := fmt.Fprintf(table, "%s\t%s\n", v.Name, v.Type); err != nil {
			return err
		}
	}
	return table.Flush()
}

// completeCommand completes the name of a command that ends at offset.
func completeCommand(code string, offset int) (help.Completion, bool) {
	start := strings.LastIndexByte(code[:offset], '\n') + 1
	word := code[start:offset]
	if !strings.HasPrefix(word, "%") || strings.HasPrefix(word, magic.Time+" ") {
		return help.Completion{}, false
	}
	c := help.Completion{Start: start, End: offset}
	for _, name := range commandNames {
		if strings.HasPrefix(name, word) {
			c.Matches = append(c.Matches, help.Match{Text: name, Kind: "magic"})
		}
	}
	return c, true
}
