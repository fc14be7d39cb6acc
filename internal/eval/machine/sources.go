package machine

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/stonotes/stonotes/internal/eval/check"
)

// sources holds the declarations that each program must build for itself: the
// generic ones of cells, and those that ixgo ships as source, such as slices.Sort.
type sources map[types.Object]*source

type source struct {
	node  ast.Node // a function declaration or a type specification
	info  *types.Info
	slots []*check.Slot
}

// add records the functions and types of a file for which keep is true.
func (s sources) add(file *ast.File, info *types.Info, slots []*check.Slot, keep func(types.Object) bool) {
	record := func(name *ast.Ident, node ast.Node) {
		if obj := info.Defs[name]; obj != nil && keep(obj) {
			s[obj] = &source{node, info, slots}
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			record(decl.Name, decl)
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				if spec, ok := spec.(*ast.TypeSpec); ok {
					record(spec.Name, spec)
				}
			}
		}
	}
}

func (s sources) addGenerics(u *check.Unit) {
	used := map[types.Object]bool{}
	for _, decl := range u.File.Decls {
		if fn, ok := decl.(*ast.FuncDecl); ok && isGeneric(u.Info.Defs[fn.Name]) {
			eachUse(fn, u.Info, func(obj types.Object) { used[obj] = true })
		}
	}
	var slots []*check.Slot // only these are kept alive
	for _, slot := range u.Slots {
		if used[slot.Var] {
			slots = append(slots, slot)
		}
	}
	s.add(u.File, u.Info, slots, isGeneric)
}

func isGeneric(obj types.Object) bool {
	switch t := obj.Type().(type) {
	case *types.Signature:
		return t.TypeParams().Len()+t.RecvTypeParams().Len() > 0
	case *types.Named:
		return t.TypeParams().Len() > 0
	case *types.Alias:
		return t.TypeParams().Len() > 0
	}
	return false
}

func eachUse(node ast.Node, info *types.Info, visit func(types.Object)) {
	for n := range ast.Preorder(node) {
		if id, ok := n.(*ast.Ident); ok && info.Uses[id] != nil {
			visit(info.Uses[id])
		}
	}
}

// sourceOf returns the declaration of obj, or nil if it is compiled already.
func (m *Machine) sourceOf(obj types.Object) *source {
	if src, ok := m.sources[obj]; ok {
		return src
	}
	if pkg := m.ixgo.SourcePackage(obj.Pkg().Path()); pkg != nil && obj.Parent() == obj.Pkg().Scope() {
		m.sources[obj] = nil // a constant, unless the next lines find otherwise
		for _, file := range pkg.Files {
			m.sources.add(file, pkg.Info, nil, func(types.Object) bool { return true })
		}
	}
	return m.sources[obj]
}

// closure finds everything outside a unit that building it needs.
type closure struct {
	machine *Machine
	unit    *check.Unit
	seen    map[types.Object]bool
	parts   map[*types.Package]*part
	slots   []*check.Slot
}

// part is what a program needs of one package.
type part struct {
	file *ast.File
	info *types.Info
	stub bool // the declarations have no code
}

func (m *Machine) closureOf(u *check.Unit, roots ...types.Object) *closure {
	c := &closure{machine: m, unit: u, seen: map[types.Object]bool{}, parts: map[*types.Package]*part{}}
	for _, slot := range u.Slots {
		c.slots = append(c.slots, slot)
	}
	eachUse(u.File, u.Info, c.need)
	for _, obj := range roots {
		c.need(obj)
	}
	return c
}

func (c *closure) need(obj types.Object) {
	if fn, ok := obj.(*types.Func); ok {
		obj = fn.Origin()
	}
	if c.seen[obj] || obj.Pkg() == nil || obj.Pkg() == c.unit.Package {
		return
	}
	c.seen[obj] = true
	src := c.machine.sourceOf(obj)
	if src == nil {
		c.stub(obj)
		return
	}
	if fn, ok := src.node.(*ast.FuncDecl); ok {
		c.add(obj.Pkg(), src.info, fn)
	}
	c.slots = append(c.slots, src.slots...)
	eachUse(src.node, src.info, c.need)
	if named, ok := obj.Type().(*types.Named); ok {
		for method := range named.Methods() {
			c.need(method)
		}
	}
}

// stub declares a compiled function or variable, or a slot.
func (c *closure) stub(obj types.Object) {
	if obj.Pkg() != check.Slots && (obj.Pkg().Scope().Lookup(obj.Name()) != obj || obj.Pkg().Path() == "main") {
		return // a local name, a field, a method, or a constant or type of a cell
	}
	name := ast.NewIdent(obj.Name())
	var decl ast.Decl
	switch obj.(type) {
	case *types.Func:
		decl = &ast.FuncDecl{Name: name}
	case *types.Var:
		decl = &ast.GenDecl{Tok: token.VAR, Specs: []ast.Spec{&ast.ValueSpec{Names: []*ast.Ident{name}}}}
	default:
		return
	}
	p := c.add(obj.Pkg(), &types.Info{Defs: map[*ast.Ident]types.Object{}}, decl)
	p.stub, p.info.Defs[name] = true, obj
}

func (c *closure) add(pkg *types.Package, info *types.Info, decl ast.Decl) *part {
	p := c.parts[pkg]
	if p == nil {
		p = &part{file: &ast.File{}, info: info}
		c.parts[pkg] = p
	}
	p.file.Decls = append(p.file.Decls, decl)
	return p
}
