package cell

import (
	"errors"
	"go/scanner"
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

var splits = map[string][]string{
	"":                                      nil,
	"// note\n/* more */":                   nil,
	"package main\nimport (\"a\"; \"b\")":   {"package: package main", "import: import (\"a\"; \"b\")"},
	"var x = 1 // note\nx, -x":              {"var: var x = 1", "result: x, -x"},
	"x := `a\r\n;b`; f()\n":                 {"statement: x := `a\r\n;b`", "result: f()"},
	"for i := 0; i < 2; i++ {}; type T int": {"statement: for i := 0; i < 2; i++ {}", "declaration: type T int"},
	"l: for s := []int{1}; ; {}":            {"statement: l: for s := []int{1}; ; {}"},
	"if a {} else if b := 1; b > 0 {}\nb":   {"statement: if a {} else if b := 1; b > 0 {}", "result: b"},
	"func f[T any]() {}\nfunc (T) m() {}":   {"declaration: func f[T any]() {}", "declaration: func (T) m() {}"},
	"func(x int) T { return x }(1)\nx++":    {"statement: func(x int) T { return x }(1)", "statement: x++"},
	"f(1,\n2).\ng()":                        {"result: f(1,\n2).\ng()"},
}

func TestSplit(t *testing.T) {
	kinds := []string{Statement: "statement", Package: "package", Import: "import", Declaration: "declaration", Var: "var", Result: "result"}
	for code, want := range splits {
		var got []string
		for _, p := range Split(&Source{Code: code}) {
			got = append(got, kinds[p.Kind]+": "+p.Text())
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q:\n%s", code, diff)
		}
	}
}

func TestIsComplete(t *testing.T) {
	for want, codes := range map[bool][]string{
		true:  {"", "// note", "x := 1", "x++\n", "if x {\n}", "f())", "\"open", "x := 1 // {", "x ?"},
		false: {"func f() {", "x := 1 +", "f(1,", "x.", "s := `open", "/* open", "x :=\n", "if x {\n} else"},
	} {
		for _, code := range codes {
			if IsComplete(code) != want {
				t.Errorf("IsComplete(%q) = %t", code, !want)
			}
		}
	}
}

func TestExcerptOfLongLine(t *testing.T) {
	code := "x\n\t" + strings.Repeat("é", 500) + "!" + strings.Repeat("b", 500)
	line, caret := Place{&Source{Code: code}, strings.Index(code, "!")}.Excerpt()
	if runes := []rune(line); len(runes) > 210 || runes[len(caret)-1] != '!' {
		t.Errorf("got\n%s\n%s", line, caret)
	}
}

// FuzzSplit checks that pieces are in order, lose no token, and fail to parse
// only with an error inside them.
func FuzzSplit(f *testing.F) {
	for code := range splits {
		f.Add(code)
	}
	for _, code := range []string{"}func f() {", "for ;", "\xff\x00", "'", "`", "/*", "func (", "\ufeffx", "//line f:9\nx y"} {
		f.Add(code)
	}
	f.Fuzz(func(t *testing.T, code string) {
		IsComplete(code)
		files, end, valid := &Files{Set: token.NewFileSet()}, 0, true
		var kept []string
		for _, p := range Split(&Source{Code: code}) {
			if p.Start < end || p.End < p.Start || p.End > len(code) {
				t.Fatalf("a piece spans %d to %d after %d", p.Start, p.End, end)
			}
			end, kept = p.End, append(kept, words(p.Text())...)
			_, err := files.Parse(p)
			if e, ok := errors.AsType[*Error](err); ok {
				valid = false
				if e.Place.Excerpt(); e.Place.Offset < p.Start || e.Place.Offset > p.End {
					t.Fatalf("%v is outside its piece", e)
				}
			}
		}
		if want := words(code); valid && !slices.Equal(kept, want) {
			t.Fatalf("the pieces hold %q, want %q", kept, want)
		}
	})
}

// words returns the tokens of code, without semicolons.
func words(code string) (list []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	for {
		switch _, tok, lit := s.Scan(); tok {
		case token.EOF:
			return list
		case token.SEMICOLON:
		default:
			list = append(list, tok.String()+lit)
		}
	}
}
