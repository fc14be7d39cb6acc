package machine

import (
	"go/constant"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// instrumentNames are the functions of the runtime package that instrument uses.
var instrumentNames = []string{"afterDeferred", "beforeDeferred", "claim", "exact", "invoke", "method", "poll", "recovery", "specimen"}

// instrument adds the polls that let a function be stopped, and works around
// what ixgo gets wrong. It edits finished SSA: ixgo holds every value as an any,
// so the new instructions need no types of their own.
func (p *program) instrument(fn *ssa.Function) {
	if fn.Pkg == p.runtime {
		return
	}
	entry := p.call("poll")
	for _, block := range fn.Blocks {
		var instrs []ssa.Instruction
		for _, instr := range block.Instrs {
			instrs = append(instrs, p.rewrite(instr, entry)...)
		}
		// Every cycle has an edge that does not lead to a later block.
		if slices.ContainsFunc(block.Succs, func(next *ssa.BasicBlock) bool { return next.Index <= block.Index }) {
			instrs = slices.Insert(instrs, len(instrs)-1, ssa.Instruction(p.call("poll")))
		}
		block.Instrs = instrs
	}
	if isWritten(fn) {
		fn.Blocks[0].Instrs = slices.Insert(fn.Blocks[0].Instrs, 0, ssa.Instruction(entry))
	}
}

// isWritten tells a function with source from a wrapper, which recover sees through.
func isWritten(fn *ssa.Function) bool { return fn.Syntax() != nil }

// call returns a new call of a function of the runtime package.
func (p *program) call(name string, args ...ssa.Value) *ssa.Call {
	call := *p.runtime.Func("specimen").Blocks[0].Instrs[0].(*ssa.Call)
	call.Call.Value, call.Call.Args = p.runtime.Func(name), args
	return &call
}

// rewrite returns the instructions that replace instr.
func (p *program) rewrite(instr ssa.Instruction, entry *ssa.Call) []ssa.Instruction {
	switch instr := instr.(type) {
	case *ssa.Call:
		if builtin, ok := instr.Call.Value.(*ssa.Builtin); ok && builtin.Name() == "recover" {
			native := *instr
			entry.Call.Value = p.runtime.Func("claim")
			instr.Call.Value, instr.Call.Args = p.runtime.Func("recovery"), []ssa.Value{entry, &native}
			return []ssa.Instruction{&native, instr}
		}
		if c := &instr.Call; invokesUnexported(c) {
			c.Args = append([]ssa.Value{c.Value, stringConst(c.Method.Name())}, c.Args...)
			c.Value, c.Method = p.runtime.Func("invoke"), nil
		}
	case *ssa.Defer:
		return p.rewriteDefer(instr)
	case *ssa.TypeAssert:
		if t := instr.AssertedType; hasAssignableTwins(t) {
			exact := p.call("exact", instr.X, ssa.NewConst(nil, types.NewPointer(t)))
			instr.X = exact
			return []ssa.Instruction{exact, instr}
		}
	}
	return []ssa.Instruction{instr}
}

func (p *program) rewriteDefer(d *ssa.Defer) (instrs []ssa.Instruction) {
	c := &d.Call
	if !mayLeaveCell(c) {
		return []ssa.Instruction{d}
	}
	bracket := func(name string) ssa.Instruction {
		other := *d
		other.Call.Value, other.Call.Method, other.Call.Args = p.runtime.Func(name), nil, nil
		return &other
	}
	if invokesUnexported(c) {
		bound := p.call("method", c.Value, stringConst(c.Method.Name()))
		c.Value, c.Method, instrs = bound, nil, append(instrs, bound)
	}
	return append(instrs, bracket("afterDeferred"), d, bracket("beforeDeferred"))
}

// mayLeaveCell reports whether a call may enter another cell's code.
func mayLeaveCell(c *ssa.CallCommon) bool {
	if _, ok := c.Value.(*ssa.Builtin); ok {
		return false
	}
	callee := c.StaticCallee()
	if callee == nil {
		return true
	}
	obj := callee.Object()
	return !isWritten(callee) && obj != nil && obj.Pkg() != nil && obj.Pkg().Path() == "main"
}

// invokesUnexported finds the interface calls that ixgo cannot make on a value
// from another cell.
func invokesUnexported(c *ssa.CallCommon) bool { return c.IsInvoke() && !c.Method.Exported() }

// hasAssignableTwins reports whether t is concrete and another type may be
// assignable to it, as a named slice is to its underlying type.
func hasAssignableTwins(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Basic, *types.Interface:
		return false
	}
	return true
}

func stringConst(s string) ssa.Value {
	return ssa.NewConst(constant.MakeString(s), types.Typ[types.String])
}
