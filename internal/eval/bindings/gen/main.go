// Gen writes the bindings of the packages listed in packages.go. Run it from
// anywhere in the module:
//
//	go run ./internal/eval/bindings/gen [NAME...]
//
// With names, such as stonet or mat, it writes only those packages' bindings.
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/stonotes/stonotes/internal/atomicfile"
)

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal("gen: ", err)
	}
}

func run(names []string) error {
	paths := slices.Concat(preloaded, importable)
	if len(names) > 0 {
		paths = slices.DeleteFunc(paths, func(p string) bool { return !slices.Contains(names, path.Base(p)) })
		if len(paths) < len(names) {
			return fmt.Errorf("not all of %v are listed in internal/eval/bindings/gen/packages.go", names)
		}
	}
	files, err := generate(paths)
	if err != nil {
		return err
	}
	self, err := packages.Load(&packages.Config{Mode: packages.NeedFiles}, module+"internal/eval/bindings/gen")
	if err != nil {
		return err
	}
	for name, text := range files {
		if err := atomicfile.WriteBytes(filepath.Join(self[0].Dir, "..", name), text); err != nil {
			return err
		}
	}
	return nil
}

// generate returns the bindings of the packages, by file name.
func generate(paths []string) (map[string][]byte, error) {
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, paths...)
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(pkgs) > 0 {
		return nil, errors.New("the packages must compile first")
	}
	files := map[string][]byte{}
	for _, pkg := range pkgs {
		if files[fileName(pkg.PkgPath)], err = render(pkg.Types, slices.Contains(preloaded, pkg.PkgPath)); err != nil {
			return nil, fmt.Errorf("%s: %w", pkg.PkgPath, err)
		}
	}
	return files, nil
}

func fileName(path string) string {
	for _, prefix := range []string{module, "gonum.org/v1/", "github.com/go-gota/"} {
		path = strings.TrimPrefix(path, prefix)
	}
	return strings.ReplaceAll(path, "/", "_") + "_gen.go"
}
