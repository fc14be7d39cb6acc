// Gen brings table.zip up to date with the bound packages that are not our own.
// Run it with go generate.
//
// The standard library's comments differ between releases of Go, and the table
// must not, so a standard package that is in the table stays as it is. To take
// them all from the installed Go, run "go run ./gen -std".
package main

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/stonotes/stonotes/internal/atomicfile"
	"github.com/stonotes/stonotes/internal/eval/bindings"
	"github.com/stonotes/stonotes/internal/eval/help/manual"
)

func main() {
	std := flag.Bool("std", false, "read the standard packages again")
	flag.Parse()
	if err := run(*std); err != nil {
		log.SetFlags(0)
		log.Fatal("gen: ", err)
	}
}

func run(std bool) error {
	paths := []string{manual.Builtin}
	for path := range bindings.Available() {
		if !strings.HasPrefix(bindings.Resolve(path), manual.Module) {
			paths = append(paths, path)
		}
	}
	pkgs, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedFiles | packages.NeedModule}, paths...)
	if err != nil {
		return err
	}
	if packages.PrintErrors(pkgs) > 0 {
		return errors.New("cannot find every bound package")
	}
	table, changed := map[string]manual.Package{}, false
	for _, pkg := range pkgs {
		old := manual.Load(pkg.PkgPath)
		if table[pkg.PkgPath] = old; pkg.Module == nil && len(old) > 0 && !std {
			continue
		}
		if table[pkg.PkgPath], err = manual.Extract(os.DirFS(pkg.Dir), ".", pkg.PkgPath); err != nil {
			return fmt.Errorf("%s: %w", pkg.PkgPath, err)
		}
		changed = changed || !reflect.DeepEqual(table[pkg.PkgPath], old)
	}
	if !changed {
		return nil // another Go might compress the same text differently
	}
	return atomicfile.Write("table.zip", func(w io.Writer) error { return write(w, table) })
}

func write(w io.Writer, table map[string]manual.Package) error {
	archive := zip.NewWriter(w)
	for _, path := range slices.Sorted(maps.Keys(table)) {
		file, err := archive.Create(path + ".json")
		if err != nil {
			return err
		}
		if err := json.NewEncoder(file).Encode(table[path]); err != nil {
			return err
		}
	}
	return archive.Close()
}
