package check

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

const (
	noCallStack  = "interpreted code has no call stack of its own"
	noCollection = "the interpreter keeps values alive for longer than Go would"
)

// unfaithful lists what would compile but give a wrong answer in a cell.
var unfaithful = map[string]string{
	"runtime.Caller":       noCallStack,
	"runtime.Callers":      noCallStack,
	"runtime.FuncForPC":    noCallStack,
	"runtime.Stack":        noCallStack,
	"log.Llongfile":        noCallStack,
	"log.Lshortfile":       noCallStack,
	"runtime.SetFinalizer": noCollection,
	"runtime.AddCleanup":   noCollection,
}

func (c *checker) refuse() {
	for id, obj := range c.unit.Info.Uses {
		if obj.Pkg() == nil || obj.Pkg().Scope().Lookup(obj.Name()) != obj {
			continue
		}
		name := strings.TrimSuffix(obj.Pkg().Path(), "@patch") + "." + obj.Name()
		if why, ok := unfaithful[name]; ok {
			c.errors = append(c.errors, types.Error{Pos: id.Pos(), Msg: fmt.Sprintf("a cell cannot use %s: %s", name, why)})
		}
	}
}

// refuseEndlessGenerics finds generic code that instantiates itself without end.
// go/types looks for it only in a package without errors, which a cell never
// is, so the declarations are checked once more by themselves.
func (c *checker) refuseEndlessGenerics() {
	u := c.unit
	if len(c.errors) > 0 || !slices.ContainsFunc(c.compiled, func(d *decl) bool { return d.kind != constDecl && d.kind != funcDecl }) || len(u.Info.Instances) == 0 {
		return
	}
	pkg := types.NewPackage("main", "main")
	for obj := range c.bindings {
		if name, ok := obj.(*types.PkgName); ok {
			obj = types.NewPkgName(name.Pos(), pkg, name.Name(), name.Imported())
		}
		pkg.Scope().Insert(obj)
	}
	config := types.Config{Error: func(err error) {
		if e := typeError(err); strings.HasPrefix(e.Msg, "instantiation cycle") {
			e.Msg = "instantiation cycle"
			c.errors = append(c.errors, e)
		}
	}}
	file := &ast.File{Name: u.File.Name, Decls: u.File.Decls[1:]}
	_ = types.NewChecker(&config, c.scope.Files.Set, pkg, nil).Files([]*ast.File{file}) // config has the errors
}
