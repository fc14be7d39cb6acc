// Package manual holds the documentation of the packages that cells can use,
// whose bindings have neither parameter names nor comments.
//
// Our own packages are read from their embedded source. The others are in
// table.zip, whose licences are in LICENSES.txt. A package is read when it is
// first asked for.
package manual

//go:generate go run ./gen

import (
	"archive/zip"
	_ "embed"
	"encoding/json"
	"io/fs"
	"strings"
	"sync"
)

// Module starts the import paths of our own packages.
const Module = "github.com/stonotes/stonotes/"

// Builtin is the path under which Go documents its predeclared names.
const Builtin = "builtin"

// Own holds the source of our own packages. The module's root package sets it.
var Own fs.FS

//go:embed table.zip
var table string

// Package is the documentation of a package, by name. A method or field is under
// "Type.Name", and the package itself under "".
type Package map[string]Entry

// Entry is the documentation of one name.
type Entry struct {
	Decl    string `json:",omitempty"` // as Go source, without a body
	Doc     string `json:",omitempty"` // the comment, without its slashes
	Example string `json:",omitempty"`

	// Of a type:
	Values  []string `json:",omitempty"` // the names of its constants and variables
	Makers  []string `json:",omitempty"` // the names of the functions that return it
	Borrows []Name   `json:",omitempty"` // the types that it embeds or stands for
}

// Name is a name in a package.
type Name struct{ Path, Name string }

var loaded sync.Map // import path to Package

// Load returns the documentation of a package, which is empty if there is none.
func Load(path string) Package {
	if p, ok := loaded.Load(path); ok {
		return p.(Package)
	}
	p, _ := read(path) // types alone still give some help
	loaded.Store(path, p)
	return p
}

func read(path string) (p Package, err error) {
	if dir, ok := strings.CutPrefix(path, Module); ok && Own != nil {
		return Extract(Own, dir, path)
	}
	archive, err := zip.NewReader(strings.NewReader(table), int64(len(table)))
	if err != nil {
		return nil, err
	}
	text, err := fs.ReadFile(archive, path+".json")
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(text, &p)
	return p, err
}

// Member returns the entry of a type's method or field, which may be promoted.
func Member(owner Name, member string) (Entry, bool) {
	seen := map[Name]bool{}
	for queue := []Name{owner}; len(queue) > 0; queue = queue[1:] {
		t := queue[0]
		if seen[t] {
			continue
		}
		seen[t] = true
		p := Load(t.Path)
		if e, ok := p[t.Name+"."+member]; ok {
			return e, true
		}
		queue = append(queue, p[t.Name].Borrows...)
	}
	return Entry{}, false
}
