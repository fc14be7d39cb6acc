package notebook

import (
	"errors"
	"fmt"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/eval/worker"
	"github.com/stonotes/stonotes/internal/magic"
	"github.com/stonotes/stonotes/internal/spell"
)

// The tags that papermill and nbconvert give a meaning, which we share.
const (
	parametersTag = "parameters"
	injectedTag   = "injected-parameters"
	mayFailTag    = "raises-exception"
	skipTag       = "skip-execution"
)

// Parameter is a new value for a variable of the cell tagged "parameters".
type Parameter struct {
	Name, Value string
}

// UnmarshalText reads name=value.
func (p *Parameter) UnmarshalText(setting []byte) error {
	name, value, ok := strings.Cut(string(setting), "=")
	if !ok || name == "" {
		return fmt.Errorf("%q is not of the form name=value", setting)
	}
	p.Name, p.Value = name, value
	return nil
}

// makeRoom checks the parameters' names, and puts an empty cell for their
// values after the parameters cell, in place of that of an earlier run.
func (nb *Notebook) makeRoom(parameters []Parameter) (*Cell, error) {
	cells := slices.DeleteFunc(slices.Clone(nb.Cells), func(c *Cell) bool { return c.HasTag(injectedTag) })
	at := slices.IndexFunc(cells, func(c *Cell) bool { return c.Type == Code && c.HasTag(parametersTag) })
	if at < 0 {
		return nil, errors.New(`the notebook takes no parameters: give the cell that declares them the tag "parameters"`)
	}
	names := declared(magic.Cut(cells[at].Source).Go)
	for _, p := range parameters {
		if !slices.Contains(names, p.Name) {
			return nil, fmt.Errorf("unknown parameter %q: the parameters cell declares no such variable; %s",
				p.Name, spell.Hint(p.Name, names))
		}
	}
	cell := &Cell{
		Type:   Code,
		Tags:   []string{injectedTag},
		fields: object{"metadata": object{"tags": []string{injectedTag}}},
	}
	nb.Cells = slices.Insert(cells, at+1, cell)
	return cell, nil
}

// declared lists the variables that a cell declares at its top level. It reads
// tokens, since a cell is neither a Go file nor a function's body.
func declared(code string) []string {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	var (
		names, list []string
		depth       int
		start       = true // nothing but names and commas since the statement began
		isVar       bool   // the statement is a var declaration
	)
	for {
		_, tok, literal := s.Scan()
		if start && tok == token.IDENT && len(list) == 0 || start && tok == token.COMMA {
			if tok == token.COMMA {
				_, _, literal = s.Scan()
			}
			list = append(list, literal)
			continue
		}
		if isVar || tok == token.DEFINE {
			names = append(names, list...)
		}
		opensGroup := start && isVar && len(list) == 0 && tok == token.LPAREN
		start, list = false, nil
		switch tok {
		case token.EOF:
			return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
		case token.VAR:
			if depth == 0 {
				start, isVar = true, true
			}
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
			start = opensGroup
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		case token.SEMICOLON:
			isVar = isVar && depth > 0
			start = depth == 0 || isVar && depth == 1
		}
	}
}

// assignments returns the cell that gives the variables their new values. Each
// value is parsed as its variable's type and spelled anew, so none can be code.
func assignments(parameters []Parameter, variables []worker.Variable) (string, error) {
	source := "// Parameters"
	for _, p := range parameters {
		i := slices.IndexFunc(variables, func(v worker.Variable) bool { return v.Name == p.Name })
		if i < 0 {
			return "", fmt.Errorf("parameter %s: the parameters cell did not get as far as declaring it", p.Name)
		}
		value, err := literal(p.Value, variables[i])
		if err != nil {
			return "", fmt.Errorf("parameter %s has type %s: %w", p.Name, variables[i].Type, err)
		}
		source += "\n" + p.Name + " = " + value
	}
	return source, nil
}
