package machine

import (
	"go/ast"
	"go/types"
	"reflect"
	"slices"
	"strconv"

	"github.com/goplus/ixgo"
	"golang.org/x/tools/go/ssa"

	"github.com/stonotes/stonotes/internal/eval/check"
)

// program is the SSA form of one cell.
type program struct {
	loader   *loader
	main     *ssa.Package
	runtime  *ssa.Package
	entries  *entries
	queue    []*ssa.Function
	seen     map[*ssa.Function]bool
	deferred map[*ssa.Function]bool // the literals of defer statements
}

// disguise hides the path "main" from ixgo, which would otherwise expect the
// code of every method of that package, earlier cells' included.
var disguise = types.NewPackage("cell", "cell")

func (m *Machine) build(u *check.Unit) *program {
	building.Lock()
	defer building.Unlock()
	var roots []types.Object
	for _, name := range instrumentNames {
		roots = append(roots, m.runtime.Scope().Lookup(name))
	}
	needs := m.closureOf(u, roots...)
	p := &program{loader: m.loader, entries: &entries{}, seen: map[*ssa.Function]bool{}, deferred: map[*ssa.Function]bool{}}
	p.create(ssa.NewProgram(m.files.Set, ssa.InstantiateGenerics|ssa.BareInits), needs)
	p.runtime = p.main.Prog.Package(m.runtime)

	m.loader.program = p
	defer func() { m.loader.program = nil }()
	for _, name := range u.Package.Scope().Names() {
		if obj, ok := u.Package.Scope().Lookup(name).(*types.TypeName); ok && !isGeneric(obj) {
			p.convert(obj.Type())
		}
	}
	vars := map[string]reflect.Value{}
	for _, slot := range needs.slots {
		m.loader.allocate(slot)
		vars[slot.Var.Name()] = slot.Pointer
	}
	m.loader.slots = &ixgo.Package{Vars: vars}
	for _, member := range p.main.Members {
		if fn, ok := member.(*ssa.Function); ok && fn.TypeParams().Len() == 0 {
			p.queue = append(p.queue, fn)
		}
	}
	for len(p.queue) > 0 {
		fn := p.queue[0]
		p.queue = p.queue[1:]
		p.prepare(fn)
	}
	p.main.Pkg = disguise
	return p
}

// create builds the unit's package and the parts of others that it needs.
func (p *program) create(prog *ssa.Program, needs *closure) {
	var withCode []*ssa.Package
	for pkg, part := range needs.parts {
		created := prog.CreatePackage(pkg, []*ast.File{part.file}, part.info, false)
		if !part.stub {
			withCode = append(withCode, created)
		}
	}
	u := needs.unit
	functions := &ast.File{Decls: slices.DeleteFunc(slices.Clone(u.File.Decls), func(d ast.Decl) bool {
		_, ok := d.(*ast.FuncDecl)
		return !ok
	})}
	p.main = prog.CreatePackage(u.Package, []*ast.File{functions}, u.Info, false)
	p.main.Build()
	for _, pkg := range withCode {
		pkg.Build()
		// ixgo takes a package whose init has code for one that it must run whole.
		if path := pkg.Pkg.Path(); path == "main" || path == runtimePath {
			pkg.Func("init").Blocks = nil
		}
	}
}

// addMethod compiles a method of a new type, and returns the way to call it.
func (p *program) addMethod(method *types.Func, signature reflect.Type) func([]reflect.Value) []reflect.Value {
	fn := p.main.Prog.LookupMethod(method.Signature().Recv().Type(), method.Pkg(), method.Name())
	if fn.Blocks == nil {
		panic("the source of " + fn.String() + " is missing")
	}
	name := "method·" + strconv.Itoa(len(p.main.Members))
	p.main.Members[name] = fn
	p.queue = append(p.queue, fn)
	return p.entries.function(name, signature)
}

// convert makes the reflect type now, while its methods can still be compiled.
func (p *program) convert(t types.Type) {
	if iface, ok := t.Underlying().(*types.Interface); !ok || iface.IsMethodSet() {
		p.loader.reflectType(t)
	}
}

// prepare readies a function for ixgo, and queues those that it refers to.
func (p *program) prepare(fn *ssa.Function) {
	if p.seen[fn] {
		return
	}
	p.seen[fn] = true
	p.convert(fn.Signature)
	if recv := fn.Signature.Recv(); recv != nil {
		p.convert(recv.Type())
	}
	if fn.Blocks == nil {
		if fn.Pkg == nil {
			// ixgo finds a method by reflection only if it has some package.
			fn.Pkg = p.runtime
		}
		return
	}
	for _, t := range fn.TypeArgs() {
		p.convert(t)
	}
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			p.scan(instr)
		}
	}
	p.instrument(fn)
}

func (p *program) scan(instr ssa.Instruction) {
	switch instr := instr.(type) {
	case *ssa.Next:
		return // its operand has no Go type
	case *ssa.Range:
	case *ssa.TypeAssert:
		p.convert(instr.AssertedType)
	case *ssa.MakeInterface:
		p.convert(instr.Type())
		notePromotions(p.main.Prog.MethodSets.MethodSet(instr.X.Type()), p.loader.reflectType(instr.X.Type()))
	case ssa.Value:
		if _, ok := instr.Type().(*types.Tuple); !ok {
			p.convert(instr.Type())
		}
	}
	for _, operand := range instr.Operands(nil) {
		switch v := (*operand).(type) {
		case *ssa.Function:
			p.queue = append(p.queue, v)
		case *ssa.Const:
			p.convert(v.Type())
		}
	}
}
