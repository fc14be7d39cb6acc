package kernel

import (
	"context"
	"go/scanner"
	"go/token"
	"strings"
	"unicode/utf8"

	"github.com/stonotes/stonotes/internal/eval"
	"github.com/stonotes/stonotes/internal/magic"
	"github.com/stonotes/stonotes/kernel/display"
)

type cursorRequest struct {
	Code   string
	Cursor int `json:"cursor_pos"` // in code points
}

// offset returns the cursor's place in bytes.
func (r cursorRequest) offset() int {
	points := 0
	for i := range r.Code {
		if points >= r.Cursor {
			return i
		}
		points++
	}
	return len(r.Code)
}

// cursor is the inverse of offset.
func (r cursorRequest) cursor(offset int) int {
	return utf8.RuneCountInString(r.Code[:max(0, min(offset, len(r.Code)))])
}

func (k *kernel) complete(ctx context.Context, r cursorRequest) (object, error) {
	c, err := k.worker.Complete(ctx, r.Code, r.offset())
	if err != nil {
		return nil, err
	}
	if len(c.Matches) == 0 {
		c.Start, c.End = r.offset(), r.offset()
	}
	start, end := r.cursor(c.Start), r.cursor(c.End)
	matches, kinds := []string{}, []object{}
	for _, m := range c.Matches {
		matches = append(matches, m.Text)
		kinds = append(kinds, object{"start": start, "end": end, "text": m.Text, "type": m.Kind, "signature": m.Detail})
	}
	return object{
		"status":       "ok",
		"matches":      matches,
		"cursor_start": start,
		"cursor_end":   end,
		"metadata":     object{"_jupyter_types_experimental": kinds}, // JupyterLab labels its menu from this
	}, nil
}

func (k *kernel) inspect(ctx context.Context, r cursorRequest) (object, error) {
	text, err := k.worker.Inspect(ctx, r.Code, r.offset())
	if err != nil {
		return nil, err
	}
	data := display.MIMEMap{}
	if text != "" {
		data[display.MIMETypeText] = text
	}
	return object{"status": "ok", "found": text != "", "data": data, "metadata": object{}}, nil
}

// isComplete tells a console whether Enter should run the code or add a line.
func isComplete(code string) object {
	code = magic.Cut(code).Go
	depth, valid := nesting(code)
	switch {
	case !valid:
		return object{"status": "invalid"}
	case eval.IsComplete(code):
		return object{"status": "complete"}
	}
	return object{"status": "incomplete", "indent": strings.Repeat("\t", depth)}
}

// nesting counts the open brackets. It reports false if no further line could
// make the code valid, because of a stray bracket or character.
func nesting(code string) (depth int, valid bool) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	for {
		switch _, tok, _ := s.Scan(); tok {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			if depth--; depth < 0 {
				return 0, false
			}
		case token.ILLEGAL:
			return 0, false
		case token.EOF:
			return depth, true
		}
	}
}
