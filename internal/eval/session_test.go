package eval_test

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stonotes/stonotes/internal/eval"
	"github.com/stonotes/stonotes/internal/eval/bindings"
	"github.com/stonotes/stonotes/internal/testenv"
)

func Example() {
	session, err := eval.New(eval.Config{})
	if err != nil {
		fmt.Println(err)
		return
	}
	defer session.Close()
	for i, code := range []string{"xs := []float64{1, 2, 6}", "stat.Mean(xs, nil)", "xs[3]"} {
		result, err := session.Run(context.Background(), eval.Cell{Count: i + 1, Code: code})
		fmt.Println(result.Values, err)
	}
	// Output:
	// [] <nil>
	// [3] <nil>
	// [] Panic: runtime error: index out of range [3] with length 3
	// In[3], line 1
	//     xs[3]
	//       ^
}

func TestVariables(t *testing.T) {
	nb := newNotebook(t)
	nb.mustRun("type id int\nconst rate = 0.5\nfunc f() {}\nwait, ids := time.Duration(0).Abs, []id{}\nvar m *mat.Dense\nn := 1", "n := 2.5\nwait := 'x'")
	var got []string
	for _, v := range nb.Variables() {
		got = append(got, fmt.Sprint(v.Name, " ", v.Type, " ", v.Value))
	}
	if diff := cmp.Diff([]string{"ids []id []", "m *mat.Dense <nil>", "n float64 2.5", "wait rune 120"}, got); diff != "" {
		t.Error(diff)
	}
	for name, want := range map[string]string{"rate": "float64", "ids": "[]id", "f": "", "fmt": "", "absent": ""} {
		if got, ok := nb.TypeOf(name); got != want || ok != (want != "") {
			t.Errorf("TypeOf(%q) = %q, %t; want %q", name, got, ok, want)
		}
	}
}

func TestEveryPackageLoads(t *testing.T) {
	t.Setenv("PATH", "")
	nb := newNotebook(t)
	for path := range bindings.Available() {
		// Only a use loads a package, and then this name is all that is wrong.
		if out := nb.run(fmt.Sprintf("import p %q\np.Zzzzzzzz", path)); out.err == nil || out.err.Message != "undefined: p.Zzzzzzzz" {
			t.Errorf("%s: %v", path, out.err)
		}
	}
}

func TestUnavailableImport(t *testing.T) {
	for path, hint := range map[string]string{
		"database/sql":          "",
		"unsafe":                "",
		"stonotes/runtime":      "",
		"github.com/gonum/stat": `did you mean "gonum.org/v1/gonum/stat"?`,
		"strngs":                `did you mean "strings"?`,
	} {
		out := newNotebook(t).run(fmt.Sprintf("fmt.Println(1)\nimport %q", path))
		if out.err == nil || out.stdout != "" {
			t.Fatalf("%s: the cell ran", path)
		}
		for _, want := range []string{"In[1], line 2", "is not available", "encoding/csv, ", hint} {
			if !strings.Contains(out.err.Error(), want) {
				t.Errorf("%s: the error lacks %q:\n%v", path, want, out.err)
			}
		}
	}
}

func TestOutputRoutes(t *testing.T) {
	nb, stdout := newNotebook(t), ""
	stderr := capture(t, &os.Stderr, func() {
		stdout = nb.mustRun(`import "os"; println("a", time.Second, 0.5); print("b"); fmt.Fprintln(os.Stderr, "c")`)
	})
	if stdout != "" || stderr != "a 1000000000 0.5\nbc\n" {
		t.Errorf("got %q and %q", stdout, stderr)
	}
}

// The kernel's tests cover a function that calls itself, and a deep recursion that ends.
func TestEndlessMutualRecursion(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(128 << 20))
	nb := newNotebook(t)
	nb.mustRun(`
		func even(n int) bool { return odd(n - 1) }
		func odd(n int) bool { return even(n - 1) }`)
	if out := nb.run("even(1)"); out.err == nil || !strings.Contains(out.err.Message, "stack overflow") || out.err.Trace[1] != "    even(1)" {
		t.Errorf("the error is %v", out.err)
	}
}

func TestRerunsStaySmall(t *testing.T) {
	const cell = `
		type point struct{ x, y float64 }
		func (p point) String() string { return fmt.Sprint(p.x, p.y, %d) }
		func (p point) norm() float64 { return math.Hypot(p.x, p.y) }
		func (p *point) Scale(k float64) { p.x *= k; p.y *= k }
		p := point{3, 4}
		p.Scale(2)
		fmt.Sprint(p, p.norm())`
	for name, edit := range map[string]int{"unchanged": 0, "edited each time": 1} {
		t.Run(name, func(t *testing.T) {
			if edit != 0 {
				testenv.Study(t) // it uses up a sixth of the process's room for methods
			}
			nb, before := newNotebook(t), liveBytes()
			for i := range 1000 {
				result, err := nb.Run(context.Background(), eval.Cell{Count: i, Code: fmt.Sprintf(cell, i*edit)})
				if want := fmt.Sprintf("6 8 %d 10", i*edit); err != nil || result.Values[0] != want {
					t.Fatalf("run %d gave %v, %v; want %s", i, result.Values, err, want)
				}
			}
			// The collector lets the heap grow to twice what is live.
			grown := (liveBytes() - before) >> 20
			if t.Logf("the live heap grew by %d MB", grown); grown > 110 {
				t.Error("the process could pass 300 MB")
			}
			runtime.KeepAlive(nb)
		})
	}
}

func liveBytes() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // empties the pools
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
