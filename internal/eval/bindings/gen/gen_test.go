package main

import (
	"bytes"
	"go/constant"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestBindingsAreCurrent(t *testing.T) {
	paths := slices.Concat(preloaded, importable)
	onDisk, err := filepath.Glob("../*_gen.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range onDisk {
		if !slices.ContainsFunc(paths, func(p string) bool { return fileName(p) == filepath.Base(file) }) {
			t.Errorf("%s binds a package that is not listed; delete it", file)
		}
	}
	// The standard library grows with each version of Go, and bindings made with
	// the older one serve both.
	files, err := generate(slices.DeleteFunc(paths, func(p string) bool { return !strings.Contains(p, ".") }))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range files {
		got, _ := os.ReadFile(filepath.Join("..", name)) // a missing file is stale too
		if !bytes.Equal(bytes.ReplaceAll(got, []byte("\r\n"), []byte("\n")), want) {
			t.Errorf("%s is stale: run go run ./internal/eval/bindings/gen", name)
		}
	}
}

func TestOwnAPIMustBeBindable(t *testing.T) {
	for path, wantError := range map[string]bool{module + "viz": true, "example.com/viz": false} {
		pkg := types.NewPackage(path, "viz")
		param := types.NewTypeParam(types.NewTypeName(0, pkg, "T", nil), types.NewInterfaceType(nil, nil))
		pkg.Scope().Insert(types.NewFunc(0, pkg, "Map", types.NewSignatureType(nil, nil, []*types.TypeParam{param}, nil, nil, false)))
		pkg.Scope().Insert(types.NewConst(0, pkg, "Size", types.Typ[types.UntypedInt], constant.MakeInt64(3)))
		text, err := render(pkg, false)
		if (err != nil) != wantError || bytes.Contains(text, []byte("Map")) {
			t.Errorf("%s: got the error %v and\n%s", path, err, text)
		}
	}
}
