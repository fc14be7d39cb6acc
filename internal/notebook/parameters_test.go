package notebook

import (
	"go/constant"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/stonotes/stonotes/internal/eval/worker"
)

func TestDeclared(t *testing.T) {
	for code, want := range map[string]string{
		"file := \"a := b\" // c := 1\nseed := uint64(1)":                                              "file seed",
		"import \"os\"\na, _, b := f(x, y)":                                                            "a b",
		"var n, m int\nvar d time.Duration = 5\nvar s = []int{u, v}":                                   "n m d s",
		"var (\n\ta = f(\n\t\tz,\n\t)\n\tb, c stonet.Trainer\n)\nd = 1":                                "a b c",
		"const k = 1\ntype T struct{ x int }\ny = 2":                                                   "",
		"func f() { in := 1; var v int }\nfor i := range 3 { j := i }\nif ok := g(); ok {}; last := 1": "last",
		"var f = func() { a := 1; b := 2 }":                                                            "f",
	} {
		if got := strings.Join(declared(code), " "); got != want {
			t.Errorf("%q declares %q, want %q", code, got, want)
		}
	}
}

func TestLiteral(t *testing.T) {
	for _, c := range []struct{ typ, underlying, value, want string }{
		{"string", "string", `7`, `"7"`},
		{"bool", "bool", "True", "true"},
		{"int", "int", "010", "10"},
		{"uint64", "uint64", "18446744073709551615", "18446744073709551615"},
		{"float64", "float64", "1e-3", "0.001"},
		{"stonet.Trainer", "int", "2", "2"},
		{"time.Duration", "int64", "1.5s", "1500000000 /* 1.5s */"},
		{"[]int", "[]int", "8, 4", "[]int{8, 4}"},
		{"[]int", "[]int", "", "[]int{}"},
		{"[]string", "[]string", `a,"b,c"`, `[]string{"a", "b,c"}`},

		{"int", "int", "1+1", `"1+1" is not a whole number`},
		{"int8", "int8", "200", "200 does not fit in it"},
		{"uint64", "uint64", "-1", `"-1" is not a whole number of 0 or more`},
		{"float64", "float64", "NaN", `"NaN" is not a finite number such as 0.25 or 1e-3`},
		{"bool", "bool", "yes", `"yes" is neither true nor false`},
		{"[]int", "[]int", "1}; f(); _ = []int{2", `"1}; f(); _ = []int{2" is not a whole number`},
		{"map[int]int", "map[int]int", "1", "only text, numbers, booleans, durations and slices of them can be set; edit the cell instead"},
	} {
		got, err := literal(c.value, worker.Variable{Type: c.typ, Underlying: c.underlying})
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%q as %s gave %s, want %s", c.value, c.typ, got, c.want)
		}
	}
}

func TestAnyTextIsTheSameConstantToGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := string(rapid.SliceOf(rapid.Byte()).Draw(t, "bytes")) + rapid.String().Draw(t, "text")
		code, _ := literal(value, worker.Variable{Type: "string"})
		got, err := types.Eval(token.NewFileSet(), nil, token.NoPos, code)
		if err != nil || constant.StringVal(got.Value) != value {
			t.Fatalf("%q became %s (%v)", value, code, err)
		}
	})
}
