package cell

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"strconv"
	"sync"
)

// Files parses pieces and remembers where their positions came from. It is
// safe for concurrent use.
type Files struct {
	Set     *token.FileSet
	origins sync.Map // *token.File to origin
}

type origin struct {
	piece  Piece
	prefix int // bytes of wrapping before the piece
}

// Syntax is a parsed piece. The field that suits the piece's kind is set.
type Syntax struct {
	Decl   ast.Decl   // Import, Declaration and Var
	Stmts  []ast.Stmt // Statement
	Values []ast.Expr // Result
	File   *token.File
}

// Parse parses a piece. With an error, which is an *Error, it also returns what
// it could make of the text.
func (f *Files) Parse(p Piece) (Syntax, error) {
	prefix, suffix := "package main;", ""
	switch p.Kind {
	case Package:
		prefix = ""
	case Statement:
		prefix, suffix = prefix+"func _(){", "\n}"
	case Result:
		prefix, suffix = prefix+"func _(){return ", "\n}"
	}
	// The name lets PosAt turn a printed position back into a token.Pos.
	base := f.Set.Base()
	file, err := parser.ParseFile(f.Set, strconv.Itoa(base), prefix+p.Text()+suffix, parser.SkipObjectResolution)
	syntax := Syntax{File: f.Set.File(token.Pos(base))}
	o := origin{p, len(prefix)}
	f.origins.Store(syntax.File, o)
	if len(file.Decls) > 0 {
		syntax.unwrap(p.Kind, file.Decls[0])
	}
	if place, ok := strayBracket(p); ok {
		return syntax, &Error{place, "syntax error: this " + p.Source.Code[place.Offset:][:1] + " closes nothing"}
	}
	if list, ok := errors.AsType[scanner.ErrorList](err); ok {
		return syntax, syntaxError(p, o.place(list[0].Pos.Offset), list[0].Msg)
	}
	return syntax, nil
}

func (s *Syntax) unwrap(kind Kind, decl ast.Decl) {
	wrapper, ok := decl.(*ast.FuncDecl)
	switch {
	case kind != Statement && kind != Result:
		s.Decl = decl
	case !ok || wrapper.Body == nil || len(wrapper.Body.List) == 0:
	case kind == Statement:
		s.Stmts = wrapper.Body.List
	default:
		if ret, ok := wrapper.Body.List[0].(*ast.ReturnStmt); ok {
			s.Values = ret.Results
		}
	}
}

// strayBracket finds a bracket that would close the piece's wrapping.
func strayBracket(p Piece) (Place, bool) {
	tokens, _ := scan(p.Text())
	depth := 0
	for _, t := range tokens {
		if depth += t.nesting(); depth < 0 {
			return Place{p.Source, p.Start + t.start}, true
		}
	}
	return Place{}, false
}

// syntaxAdvice goes with the errors that come of writing R or Python.
var syntaxAdvice = map[string]string{
	"illegal character U+0023 '#'":     "; a comment starts with //",
	"illegal character U+0024 '$'":     "; a field is x.Name, and a $command goes at the top of the cell",
	"illegal rune literal":             "; text goes in double quotes",
	"expected statement, found 'else'": "; else belongs on the line of the } before it",
}

// syntaxError keeps the wrapping out of a mistake found at the end of a piece.
func syntaxError(p Piece, at Place, msg string) *Error {
	if at.Offset < p.End {
		return &Error{at, "syntax error: " + msg + syntaxAdvice[msg]}
	}
	tokens, _ := scan(p.Text())
	var open []lexeme
	for _, t := range tokens {
		switch t.nesting() {
		case 1:
			open = append(open, t)
		case -1:
			open = open[:len(open)-1]
		}
	}
	if n := len(open); n > 0 {
		return &Error{Place{p.Source, p.Start + open[n-1].start}, "syntax error: this " + open[n-1].tok.String() + " is never closed"}
	}
	return &Error{at, "syntax error: the line ends too soon; an opening { belongs on the line that it continues"}
}

func (o origin) place(offset int) Place {
	p := o.piece
	return Place{p.Source, min(max(p.Start+offset-o.prefix, p.Start), p.End)}
}

// Locate returns the place of a position, if it is in a cell.
func (f *Files) Locate(pos token.Pos) (Place, bool) {
	file := f.Set.File(pos)
	o, ok := f.origins.Load(file)
	if !ok {
		return Place{}, false
	}
	return o.(origin).place(file.Offset(pos)), true
}

// Forget releases a parsed piece whose positions are no longer needed.
func (f *Files) Forget(file *token.File) {
	f.origins.Delete(file)
	f.Set.RemoveFile(file)
}

// LinePerByte makes every byte of a parsed piece a line. The interpreter's
// stack traces give lines alone, and this way they give columns too.
func LinePerByte(file *token.File) {
	lines := make([]int, file.Size())
	for i := range lines {
		lines[i] = i
	}
	file.SetLines(lines)
}

// PosAt returns the position that prints as file:line after LinePerByte, or
// token.NoPos if the file is not a piece.
func PosAt(file string, line int) token.Pos {
	base, err := strconv.Atoi(file)
	if err != nil {
		return token.NoPos
	}
	return token.Pos(base + line - 1)
}
