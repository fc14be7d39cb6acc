package help_test

import (
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stonotes/stonotes/internal/eval"
	"github.com/stonotes/stonotes/internal/eval/bindings"
	"github.com/stonotes/stonotes/internal/eval/check"
	"github.com/stonotes/stonotes/internal/eval/help"
	"github.com/stonotes/stonotes/internal/eval/help/manual"
	"github.com/stonotes/stonotes/internal/eval/machine"
)

const earlier = `import "sync"
// trial is one arm of a study.
type trial struct {
	sync.Mutex
	dose  float64 // in milligrams
	label string
}
// scaled multiplies the dose.
func (t trial) scaled(factor float64) float64 { return t.dose * factor }
// logit is the log of the odds.
func logit(share float64) float64 { return math.Log(share / (1 - share)) }
calls := 0
type loud int
func (loud) String() string { calls++; return "loud" }
arm, noisy := trial{dose: 2}, loud(3)
größe := 1.5 // in metres
xs := []float64{1, 2, 3}
var model *stonet.Model`

func newSession(t testing.TB) *eval.Session {
	t.Helper()
	s, err := eval.New(eval.Config{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	if _, err := s.Run(t.Context(), eval.Cell{Count: 1, Code: earlier}); err != nil {
		t.Fatal(err)
	}
	return s
}

// cursor takes the mark ‸ out of code. Without one, the cursor is at the end.
func cursor(marked string) (code string, offset int) {
	before, after, _ := strings.Cut(marked, "‸")
	return before + after, len(before)
}

func texts(c help.Completion) (list []string) {
	for _, m := range c.Matches {
		list = append(list, m.Text)
	}
	return list
}

var completions = map[string]string{
	"logi":                           "logit",
	"grö":                            "größe",
	"mus":                            "must must2",
	"ran":                            "rand range",
	"appe":                           "append",
	"fallt":                          "fallthrough",
	"stone":                          "stonet",
	"strco":                          "strconv",
	"strconv.Ito":                    "Itoa",
	"math.Sq":                        "Sqrt Sqrt2 SqrtE SqrtPhi SqrtPi",
	"stat.stddev":                    "StdDev",
	"slices.SortS":                   "SortStableFunc",
	"arm.":                           "Lock Mutex TryLock Unlock dose label scaled",
	"model.Selec":                    "Selected",
	"ctx.Do":                         "Done",
	"var m mat.SymD":                 "SymDense",
	"plot.New().X.Tick.Label.XA":     "XAlign",
	"time.Now().\n\tYearD":           "YearDay",
	"[]trial{arm}[0].do":             "dose",
	"fmt.Println(arm.do‸, 3)\nxs":    "dose",
	"fmt.Println(1, logit(arm.do":    "dose",
	"if arm.do":                      "dose",
	"if a := arm; a.do‸ > 1 {\n}":    "dose",
	"for i := 0; i < arm.do":         "dose",
	"for _, v := range arm.la":       "label",
	"switch {\ncase arm.do":          "dose",
	"defer arm.Unl":                  "Unlock",
	"go func() { arm.Unl":            "Unlock",
	"xs = nil +\n)\narm.do":          "dose",
	"fresh := 1\nfres":               "fresh",
	"fresh := fres":                  "",
	"{ inner := 1 }\ninne":           "",
	"late‸\nfunc later() {}":         "later",
	"arm := time.Now()\narm.YearD":   "YearDay",
	"func f(tr *trial) {\n\ttr.do":   "dose",
	"func f() { late‸ }\nlater := 1": "later",
	"func (t trial) g() { t.sc":      "scaled",
	"for _, a := range []trial{arm} {\n\tif true {\n\t\ta.do":   "dose",
	"switch v := any(1).(type) {\ncase trial:\n\tv.do":          "dose",
	"m := must(stonet.Fit(ctx, nil, stonet.Config{}))\nm.Selec": "Selected",
	"type box[T any] struct{ item T }\nbox[trial]{}.item.do":    "dose",
	"import du \"gonum.org/v1/gonum/stat/distuv\"\ndu.UnitN":    "UnitNormal",
	"import du \"gonum.org/v1/gonum/stat/distuv\"\ndu":          "du",
	"stonet.Fit(ctx, nil, stonet.Config{Hid":                    "Hidden",
	"stonet.Config{\n\tSeed: 1,\n\tEpo‸\n}":                     "Epochs",
	"trial{":                    "Mutex dose label",
	"&trial{dose: 1, ‸}":        "Mutex label",
	"[]*trial{{do":              "dose",
	"trial{dose: logi":          "logit",
	"map[float64]int{grö":       "größe",
	`import "encoding/cs`:       "encoding/csv",
	"import (\n\t\"distu‸\"\n)": "gonum.org/v1/gonum/stat/distuv",
	"// logi":                   "",
	"nothing.":                  "",
	"1.":                        "",
}

func TestComplete(t *testing.T) {
	s := newSession(t)
	for marked, want := range completions {
		code, offset := cursor(marked)
		if got := strings.Join(texts(s.Complete(code, offset)), " "); got != want {
			t.Errorf("%q gives %q, want %q", marked, got, want)
		}
	}
}

func TestCompletionSaysWhatItReplaces(t *testing.T) {
	want := help.Completion{Start: 10, End: 13, Matches: []help.Match{{Text: "Atan2", Kind: "function", Detail: "func Atan2(y, x float64) float64"}}}
	got := newSession(t).Complete("y := math.Ata + 1", 13)
	got.Matches = slices.DeleteFunc(got.Matches, func(m help.Match) bool { return m.Text != "Atan2" })
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestCompleteFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.MkdirAll(filepath.Join("data", "trials"), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join("data", "trial.csv"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	code := `datasets.Read(ctx, "data/tr`
	c := newSession(t).Complete(code, len(code))
	if got := texts(c); !slices.Equal(got, []string{"trial.csv", "trials/"}) || code[c.Start:c.End] != "tr" {
		t.Errorf("got %+v", c)
	}
}

// inspections holds parts of each answer, in order. The first starts it.
var inspections = map[string][]string{
	"stonet.Fit":                         {"func Fit(ctx context.Context, d *Data, cfg Config) (*Model, error)\n\nFit "},
	"stonet.F‸it(ctx, nil)":              {"func Fit("},
	"stonet.Config":                      {"type Config struct {", "Hidden", "// units in each hidden layer", "Config controls"},
	"stonet.Config.Trainer":              {"field Trainer Trainer", "Values:", "stonet.IRO"},
	"stonet.Config{Seed‸: 1}":            {"field Seed uint64", "never the clock"},
	"stonet.Config{Seed: 1, ":            {"type Config struct {"},
	"stonet":                             {"package stonet", "Functions:", "Fit ", "Types:"},
	"model":                              {"var model *stonet.Model = nil", "Methods:", "Predict(ctx context.Context"},
	"model.Save":                         {"func (m *Model) Save(path string) error"},
	"stat.Mean(":                         {"func Mean(x, weights []float64) float64", "weighted mean"},
	"stat.Mean(xs‸, nil)":                {"func Mean(", "var xs []float64 // length 3"},
	"stat.Mean([]float64{1, ‸})":         {"func Mean("},
	"show(stat.Mean(xs, nil), ‸)":        {"func show("},
	"stat.Mean(xs, nil)":                 {"func Mean("},
	`fmt.Printf("a (b`:                   {"func Printf(format string, a ...any)"},
	"if logit(‸ {\n\tx := \n":            {"func logit("},
	"mat.Dense":                          {"type Dense struct", "Made by:", "mat.NewDense(r, c int, data []float64)", "Methods:", "At(i, j int) float64"},
	"var v mat.Vector\nv.Dims":           {"func (Matrix) Dims() (r, c int)", "dimensions"},
	"plotter.Scatter{}.Radius":           {"field Radius vg.Length"},
	"dataframe.DataFrame.Filter":         {"func (df DataFrame) Filter(filters ...F) DataFrame"},
	"slices.Sort":                        {"func Sort[S ~[]E, E cmp.Ordered](x S)", "ascending", "Example:"},
	"math.Pi":                            {"const Pi = 3.14159"},
	"distuv.Normal":                      {"type Normal struct", "Mu", `import "gonum.org/v1/gonum/stat/distuv"`},
	`import "encoding/c‸sv"`:             {"package csv", "comma-separated", "the Go Authors"},
	"arm.Lock":                           {"func (m *Mutex) Lock()", "Lock locks m"},
	"append":                             {"func append(slice []Type, elems ...Type) []Type", "appends"},
	"float64":                            {"type float64\n", "IEEE"},
	"ctx":                                {"var ctx context.Context", "Stop"},
	"must":                               {"func must[T any]", "fails the cell"},
	"range":                              {"for is Go's only loop"},
	"logit":                              {"func logit(share float64) float64\n\nlogit is the log of the odds."},
	"arm.scaled(":                        {"func (t trial) scaled(factor float64) float64\n\nscaled multiplies the dose."},
	"arm.dose":                           {"field dose float64\n\nin milligrams"},
	"trial":                              {"type trial struct", "// in milligrams", "one arm of a study", "scaled(factor float64)"},
	"größe":                              {"var größe float64 = 1.5\n\nin metres"},
	"noisy":                              {"var noisy loud = 3"},
	"fre‸sh := 2":                        {"var fresh int"},
	"// f is new.\nfunc f(n int) {}\nf(": {"func f(n int)\n\nf is new."},
	"show := 1\nshow":                    {"var show int"},
	"nothing":                            nil,
	"stonet.Nothing":                     nil,
	"":                                   nil,
}

func TestInspect(t *testing.T) {
	s := newSession(t)
	for marked, parts := range inspections {
		got := s.Inspect(cursor(marked))
		ok, rest := got == "" || len(parts) > 0 && strings.HasPrefix(got, parts[0]), got
		for _, part := range parts {
			var found bool
			_, rest, found = strings.Cut(rest, part)
			ok = ok && found
		}
		if !ok {
			t.Errorf("%q gives\n%s\nwant %q", marked, got, parts)
		}
	}
}

func TestHelpChangesNothing(t *testing.T) {
	s := newSession(t)
	for _, code := range []string{"noisy", "calls++\ncalls", "calls := \"\"\ncalls", "import \"os\"\nos.", "func (t trial) scaled() { t.", "type trial int\ntrial"} {
		s.Complete(code, len(code))
		s.Inspect(code, len(code))
	}
	result, err := s.Run(t.Context(), eval.Cell{Code: "calls, arm.scaled(2), trial{dose: 1}.dose"})
	if diff := cmp.Diff([]any{0, 4.0, 1.0}, result.Values); err != nil || diff != "" {
		t.Error(err, diff)
	}
	if _, err := s.Run(t.Context(), eval.Cell{Code: "os.Args"}); err == nil {
		t.Error("help has imported a package")
	}
}

func TestEveryPackageIsInTheManual(t *testing.T) {
	for path := range bindings.Available() {
		if len(manual.Load(bindings.Resolve(path))) < 2 {
			t.Errorf("%s has no help: run go generate ./internal/eval/help/..., or embed it in sources.go if it is ours", path)
		}
	}
}

func TestEveryKeywordIsExplained(t *testing.T) {
	s := newSession(t)
	for tok := token.BREAK; tok.IsKeyword(); tok++ {
		if word := tok.String(); !strings.Contains(s.Inspect(word, len(word)), word) {
			t.Errorf("%s has no help", word)
		}
	}
}

// FuzzHelp goes without a Session, which would hide a panic.
func FuzzHelp(f *testing.F) {
	for marked := range completions {
		code, offset := cursor(marked)
		f.Add(code, offset)
	}
	for marked := range inspections {
		code, offset := cursor(marked)
		f.Add(code, offset)
	}
	m, err := machine.New()
	if err != nil {
		f.Fatal(err)
	}
	scope, err := check.NewScope(m.Files(), m)
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, code string, offset int) {
		help.Inspect(scope, code, offset)
		if c := help.Complete(scope, code, offset); len(c.Matches) > 0 && (c.Start < 0 || c.Start > c.End || c.End != offset) {
			t.Errorf("the completion replaces %d to %d", c.Start, c.End)
		}
	})
}
