package policy

import (
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stonotes/stonotes/internal/testenv"
)

const module = "github.com/stonotes/stonotes/"

// layers lists the parts of the product from the top down. A part may depend on
// those below it, but not on those above or beside it. The other packages are
// helpers, which any part may use as long as they lead it nowhere forbidden.
var layers = [][]string{
	{"cmd", "bench"},
	{"kernel", "internal/notebook"},
	{"internal/eval"},
	{"viz", "datasets", displayPackage},
	{"stonet"},
	{"internal/engine"},
}

// displayPackage imports nothing of ours, so that any library can afford it.
const displayPackage = "kernel/display"

// presentation is what stonet and the engine know nothing of.
var presentation = []string{"html", "gonum.org/v1/plot", "github.com/go-gota", "github.com/go-zeromq", "github.com/goplus"}

func TestImportsPointOneWay(t *testing.T) {
	g := readGraph(t)
	for _, part := range slices.Concat(layers...) {
		if !slices.ContainsFunc(slices.Collect(maps.Keys(g)), func(pkg string) bool { return within(pkg, part) }) {
			t.Errorf("there is no package in %s; update the layers", part)
		}
	}
	for _, chain := range g.violations() {
		t.Errorf("forbidden dependency: %s", chain)
	}
}

func TestViolationsAreFound(t *testing.T) {
	g := graph{
		"kernel":              {"internal/eval", "kernel/display"},
		"kernel/display":      {"internal/helper"},
		"internal/eval":       {"viz"},
		"viz":                 {"datasets", "html"},
		"datasets":            nil,
		"stonet/causal":       {"stonet", "internal/helper"},
		"stonet":              nil,
		"internal/helper":     {"html/template"},
		"internal/engine/vec": {"stonet"},
	}
	want := []string{
		"internal/engine/vec → stonet",
		"kernel/display → internal/helper",
		"stonet/causal → internal/helper → html/template",
		"viz → datasets",
	}
	if got := g.violations(); !slices.Equal(got, want) {
		t.Errorf("found %q, want %q", got, want)
	}
}

// A graph gives the imports of each of our packages, which it names by folder.
type graph map[string][]string

// readGraph reads the files of every platform, but not tests. Opening them here
// also lets `go test` notice when a cached result is out of date.
func readGraph(t *testing.T) graph {
	t.Helper()
	root, g := os.DirFS(testenv.Root(t)), graph{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if entry.IsDir() && (entry.Name() == "testdata" || entry.Name()[0] == '.') {
			return fs.SkipDir
		}
		if path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") {
			return nil
		}
		source, err := fs.ReadFile(root, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
		if err != nil {
			return err
		}
		imports := g[path.Dir(name)]
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			imports = append(imports, strings.TrimPrefix(imported, module))
		}
		g[path.Dir(name)] = imports
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// violations returns each chain of imports that leads somewhere forbidden.
func (g graph) violations() []string {
	var found []string
	for from := range g {
		seen := map[string]bool{}
		var follow func(pkg, chain string)
		follow = func(pkg, chain string) {
			for _, next := range g[pkg] {
				if seen[next] {
					continue
				}
				seen[next] = true
				if longer := fmt.Sprintf("%s → %s", chain, next); g.forbids(from, next) {
					found = append(found, longer)
				} else {
					follow(next, longer)
				}
			}
		}
		follow(from, from)
	}
	slices.Sort(found)
	return found
}

func (g graph) forbids(from, to string) bool {
	fromPart, fromLayer := partOf(from)
	toPart, toLayer := partOf(to)
	_, ours := g[to]
	switch {
	case fromPart == displayPackage:
		return ours
	case !ours:
		isNumerical := fromPart == "stonet" || fromPart == "internal/engine"
		return isNumerical && slices.ContainsFunc(presentation, func(p string) bool { return within(to, p) })
	}
	return fromPart != "" && toPart != "" && toPart != fromPart && toLayer <= fromLayer
}

// partOf returns the innermost part that holds pkg, or "" for a helper.
func partOf(pkg string) (part string, layer int) {
	for i, parts := range layers {
		for _, p := range parts {
			if within(pkg, p) && len(p) > len(part) {
				part, layer = p, i
			}
		}
	}
	return part, layer
}

func within(pkg, folder string) bool { return strings.HasPrefix(pkg+"/", folder+"/") }
