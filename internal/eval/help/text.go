package help

import (
	"go/scanner"
	"go/token"
	"slices"
	"strings"
	"unicode"

	"github.com/stonotes/stonotes/internal/eval/cell"
)

// lexeme is a token or a comment. The semicolons that line ends imply are not.
type lexeme struct {
	tok   token.Token
	start int
	text  string
}

func (l lexeme) end() int { return l.start + len(l.text) }

func scan(code string) (tokens []lexeme) {
	// The scanner drops carriage returns from comments and raw strings.
	code = strings.ReplaceAll(code, "\r", " ")
	file := token.NewFileSet().AddFile("", -1, len(code))
	var s scanner.Scanner
	s.Init(file, []byte(code), nil, scanner.ScanComments)
	for {
		switch pos, tok, text := s.Scan(); {
		case tok == token.EOF:
			return tokens
		case tok == token.SEMICOLON && text != ";":
		case text == "":
			tokens = append(tokens, lexeme{tok, file.Offset(pos), tok.String()})
		default:
			tokens = append(tokens, lexeme{tok, file.Offset(pos), text})
		}
	}
}

// quoted returns the comment, string or character that code ends inside.
func quoted(code string) (lexeme, bool) {
	tokens := scan(code + " ") // only an unfinished token takes in the space
	if len(tokens) == 0 {
		return lexeme{}, false
	}
	last := tokens[len(tokens)-1]
	return last, last.tok != token.ILLEGAL && last.end() > len(code)
}

func isWordy(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// wordAround returns the bounds of the word that touches offset.
func wordAround(code string, offset int) (start, end int) {
	return len(strings.TrimRightFunc(code[:offset], isWordy)), len(code) - len(strings.TrimLeftFunc(code[offset:], isWordy))
}

var closers = map[token.Token]string{token.LPAREN: ")", token.LBRACK: "]", token.LBRACE: "}"}

// unclosed returns the indices of the brackets that stay open, innermost first.
func unclosed(tokens []lexeme) (open []int) {
	for i, t := range tokens {
		switch t.tok {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			open = append(open, i)
		case token.RPAREN, token.RBRACK, token.RBRACE:
			open = open[:max(0, len(open)-1)]
		}
	}
	slices.Reverse(open)
	return open
}

// closed mends code enough for the parser to keep what is there, at the same
// offsets. It closes the brackets, and drops go and defer, which need a whole call.
func closed(code string) string {
	mended, tokens := []byte(code), scan(code)
	for _, t := range tokens {
		if t.tok == token.GO || t.tok == token.DEFER {
			copy(mended[t.start:], strings.Repeat(" ", len(t.text)))
		}
	}
	for _, i := range unclosed(tokens) {
		mended = append(mended, closers[tokens[i].tok]...)
	}
	return string(mended)
}

// cutAt ends the statement or declaration at offset with the given word. The
// rest of it is often unfinished, and would only mislead the parser.
func cutAt(code string, offset int, word string) string {
	mended := closed(code[:offset] + word)
	for _, piece := range cell.Split(&cell.Source{Code: code}) {
		if piece.Start > offset {
			return mended + "\n" + code[piece.Start:]
		}
	}
	return mended
}

// inImport reports whether offset lies in an import declaration.
func inImport(code string, offset int) bool {
	return slices.ContainsFunc(cell.Split(&cell.Source{Code: code}), func(p cell.Piece) bool {
		return p.Kind == cell.Import && p.Start <= offset && offset <= p.End
	})
}

// commentAt returns the comment of what a cell declares at place: the lines of
// comment just above its line, or else the one at its end.
func commentAt(place cell.Place) string {
	code := place.Source.Code
	lineStart := strings.LastIndexByte(code[:place.Offset], '\n') + 1
	var above []string
	for _, line := range slices.Backward(strings.Split(strings.TrimSuffix(code[:lineStart], "\n"), "\n")) {
		text, ok := strings.CutPrefix(strings.TrimSpace(line), "//")
		if !ok {
			break
		}
		above = slices.Insert(above, 0, strings.TrimPrefix(text, " "))
	}
	if len(above) > 0 {
		return strings.Join(above, "\n")
	}
	line, _, _ := strings.Cut(code[place.Offset:], "\n")
	if beside, ok := quoted(line); ok && strings.HasPrefix(beside.text, "//") {
		return strings.TrimSpace(beside.text[2:])
	}
	return ""
}
