// Package cell cuts the text of a cell into declarations and statements,
// parses them, and maps positions back to the text.
package cell

import (
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
)

// Source is the text of one run of a cell.
type Source struct {
	Count int // the n of In[n]; 0 if the cell has no number
	Code  string
}

// Kind says what a Piece is.
type Kind int

// The kinds of piece.
const (
	Statement   Kind = iota
	Package          // a package clause
	Import           // an import declaration
	Declaration      // of constants, types, a function or a method
	Var              // a var declaration
	Result           // the expressions that end the cell
)

// Piece is one top-level declaration or statement, without the semicolon and
// comments around it.
type Piece struct {
	Source     *Source
	Kind       Kind
	Start, End int  // byte offsets in the code
	Semicolon  bool // the author wrote one after it
}

// Text returns the piece's code.
func (p Piece) Text() string { return p.Source.Code[p.Start:p.End] }

// Split cuts a cell into pieces. It accepts any text: a mistake surfaces when
// the piece that holds it is parsed.
func Split(src *Source) []Piece {
	var pieces []Piece
	tokens, _ := scan(src.Code)
	for len(tokens) > 0 {
		n := pieceLen(src.Code, tokens)
		if n > 0 {
			p := Piece{Source: src, Kind: kindOf(tokens[:n]), Start: tokens[0].start, End: tokens[n-1].end}
			p.Semicolon = n < len(tokens) && !tokens[n].implied()
			pieces = append(pieces, p)
		}
		tokens = tokens[min(n+1, len(tokens)):]
	}
	if n := len(pieces); n > 0 && pieces[n-1].Kind == Statement && parses("return "+pieces[n-1].Text()) {
		pieces[n-1].Kind = Result
	}
	return pieces
}

// IsComplete reports whether code needs no further line. Code that no line
// could mend is complete, so that running it shows the mistake.
func IsComplete(code string) bool {
	tokens, open := scan(code)
	depth := 0
	for _, t := range tokens {
		if depth += t.nesting(); depth < 0 {
			return true
		}
	}
	if open || depth > 0 {
		return false
	}
	if len(tokens) == 0 {
		return true
	}
	last := tokens[len(tokens)-1].tok
	return last == token.SEMICOLON || last == token.ILLEGAL
}

type lexeme struct {
	tok        token.Token
	start, end int
}

// implied reports whether a semicolon stands for the end of a line.
func (l lexeme) implied() bool { return l.start == l.end }

func (l lexeme) nesting() int {
	switch l.tok {
	case token.LPAREN, token.LBRACK, token.LBRACE:
		return 1
	case token.RPAREN, token.RBRACK, token.RBRACE:
		return -1
	}
	return 0
}

// scan returns the tokens of code, and whether it ends inside a raw string or a
// comment. Such a comment counts as an illegal token.
func scan(code string) (tokens []lexeme, open bool) {
	file := token.NewFileSet().AddFile("", -1, len(code))
	var s scanner.Scanner
	s.Init(file, []byte(code), func(_ token.Position, msg string) {
		open = open || msg == "raw string literal not terminated" || msg == "comment not terminated"
	}, scanner.ScanComments)
	for {
		pos, tok, lit := s.Scan()
		l := lexeme{tok: tok, start: file.Offset(pos)}
		switch {
		case tok == token.EOF:
			return tokens, open
		case tok == token.SEMICOLON && lit != ";":
			l.end = l.start
		case open:
			l.tok, l.end = token.ILLEGAL, len(code)
		case tok == token.COMMENT:
			continue
		case strings.HasPrefix(lit, "`"): // lit has lost its carriage returns
			l.end = l.start + 2 + strings.IndexByte(code[l.start+1:], '`')
		case lit != "":
			l.end = min(l.start+len(lit), len(code))
		default:
			l.end = l.start + len(tok.String())
		}
		if tok == token.ILLEGAL && !strings.HasPrefix(code[l.start:], lit) {
			l.end = l.start + 1 // a byte that is not UTF-8
		}
		tokens = append(tokens, l)
	}
}

// pieceLen counts the tokens before the semicolon that ends the first piece.
func pieceLen(code string, tokens []lexeme) int {
	depth, header := 0, false
	for i, t := range tokens {
		depth += t.nesting()
		switch {
		case depth > 0:
		case t.tok == token.FOR || t.tok == token.IF || t.tok == token.SWITCH:
			header = true
		case t.tok != token.SEMICOLON:
		case !header || t.implied():
			return i
		case tokens[i-1].tok == token.RBRACE && parses(code[tokens[0].start:t.start]):
			// Otherwise the semicolon is part of a header, as in for a; b; c {}.
			return i
		}
	}
	if n := len(tokens) - 1; tokens[n].implied() {
		return n
	}
	return len(tokens)
}

func parses(statement string) bool {
	_, err := parser.ParseExpr("func(){" + statement + "\n}")
	return err == nil
}

func kindOf(tokens []lexeme) Kind {
	switch tokens[0].tok {
	case token.PACKAGE:
		return Package
	case token.IMPORT:
		return Import
	case token.VAR:
		return Var
	case token.CONST, token.TYPE:
		return Declaration
	case token.FUNC:
		if namesFunction(tokens[1:]) {
			return Declaration
		}
	}
	return Statement
}

// namesFunction tells a function or method from a function literal by the
// tokens after "func".
func namesFunction(tokens []lexeme) bool {
	var outer []token.Token // with each pair of brackets as its closing one
	depth := 0
	for _, t := range tokens {
		if depth += t.nesting(); depth == 0 {
			outer = append(outer, t.tok)
		}
	}
	starts := func(prefix ...token.Token) bool { return slices.Equal(outer[:min(len(prefix), len(outer))], prefix) }
	return starts(token.IDENT) || starts(token.RPAREN, token.IDENT, token.RPAREN) || starts(token.RPAREN, token.IDENT, token.RBRACK, token.RPAREN)
}
