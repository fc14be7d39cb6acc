package machine

import (
	"go/constant"
	"go/token"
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
	claim, recovers := p.call("claim"), false
	for _, block := range fn.Blocks {
		var instrs []ssa.Instruction
		for _, instr := range block.Instrs {
			recovers = recovers || callsRecover(instr)
			instrs = append(instrs, p.rewrite(instr, claim)...)
		}
		// Every cycle has an edge that does not lead to a later block.
		if slices.ContainsFunc(block.Succs, func(next *ssa.BasicBlock) bool { return next.Index <= block.Index }) {
			instrs = slices.Insert(instrs, len(instrs)-1, p.poll(fn, lastPos(block)))
		}
		block.Instrs = instrs
	}
	var entry []ssa.Instruction
	if recovers {
		entry = append(entry, claim)
	}
	// A deferred literal cleans up, which a stop must not prevent.
	if isWritten(fn) && !p.deferred[fn] {
		entry = append(entry, p.poll(fn, fn.Pos()))
	}
	fn.Blocks[0].Instrs = append(entry, fn.Blocks[0].Instrs...)
}

// isWritten tells a function with source from a wrapper, which recover sees through.
func isWritten(fn *ssa.Function) bool { return fn.Syntax() != nil }

func (p *program) poll(fn *ssa.Function, pos token.Pos) ssa.Instruction {
	return p.call("poll", stringConst(fn.Name()), ssa.NewConst(constant.MakeInt64(int64(pos)), types.Typ[types.Int]))
}

// lastPos returns the position of the last instruction that has one, in the
// block or those that lead to it.
func lastPos(block *ssa.BasicBlock) token.Pos {
	for b := block; b != nil; b = b.Idom() {
		for _, instr := range slices.Backward(b.Instrs) {
			if instr.Pos().IsValid() {
				return instr.Pos()
			}
		}
	}
	return block.Parent().Pos()
}

func callsRecover(instr ssa.Instruction) bool {
	call, ok := instr.(*ssa.Call)
	if !ok {
		return false
	}
	builtin, ok := call.Call.Value.(*ssa.Builtin)
	return ok && builtin.Name() == "recover"
}

// call returns a new call of a function of the runtime package.
func (p *program) call(name string, args ...ssa.Value) *ssa.Call {
	call := *p.runtime.Func("specimen").Blocks[0].Instrs[0].(*ssa.Call)
	call.Call.Value, call.Call.Args = p.runtime.Func(name), args
	return &call
}

// rewrite returns the instructions that replace instr.
func (p *program) rewrite(instr ssa.Instruction, claim *ssa.Call) []ssa.Instruction {
	switch instr := instr.(type) {
	case *ssa.Call:
		if callsRecover(instr) {
			native := *instr
			instr.Call.Value, instr.Call.Args = p.runtime.Func("recovery"), []ssa.Value{claim, &native}
			return []ssa.Instruction{&native, instr}
		}
		if c := &instr.Call; c.IsInvoke() {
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
	if callee := c.StaticCallee(); callee != nil && callee.Parent() != nil {
		p.deferred[callee] = true
	}
	if !mayLeaveCell(c) {
		return []ssa.Instruction{d}
	}
	bracket := func(name string) ssa.Instruction {
		other := *d
		other.Call.Value, other.Call.Method, other.Call.Args = p.runtime.Func(name), nil, nil
		return &other
	}
	if c.IsInvoke() {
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
