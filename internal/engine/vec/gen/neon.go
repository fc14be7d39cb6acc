package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"slices"

	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/pass"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"
)

// avo knows only amd64. So the NEON kernels are emitted like the others, as
// four-lane amd64 instructions on virtual registers, and these are translated one
// by one. Each kernel is thus written once for all sets.

// macros names the instructions that Go's assembler lacks.
//
//go:embed neon_macros.txt
var macros string

// moveFirst emits a load or store of as many lanes as count holds.
func (e *emitter) moveFirst(opcode string, from, count, to operand.Op) {
	e.Instruction(&ir.Instruction{
		Opcode: opcode, Operands: []operand.Op{from, count, to},
		Inputs: []operand.Op{from, count}, Outputs: []operand.Op{to},
	})
}

// arm64 translates the functions of one file.
type arm64 struct {
	bytes.Buffer
	constants map[operand.Symbol]operand.Constant // all that the emitter made
	table     []operand.Constant                  // those in use, each filling a vector

	// These describe the current function.
	numbers   map[reg.ID]int
	firstLane map[reg.ID]bool
}

func (e *emitter) assembleARM64(file *ir.File, config printer.Config) ([]byte, error) {
	a := &arm64{constants: map[operand.Symbol]operand.Constant{}}
	for value, address := range e.words {
		a.constants[address.Symbol] = value
	}
	fmt.Fprintf(a, "// %s\n\n%s", config.GeneratedWarning(), macros)
	for _, f := range file.Functions() {
		if err := a.function(f); err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
	}
	a.WriteString("\n")
	for i, value := range a.table {
		for offset := i * vectorSize; offset < (i+1)*vectorSize; offset += value.Bytes() {
			fmt.Fprintf(a, "DATA constants<>+%d(SB)/%d, %s\n", offset, value.Bytes(), value.Asm())
		}
	}
	fmt.Fprintf(a, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", len(a.table)*vectorSize)
	return a.Bytes(), nil
}

func (a *arm64) function(f *ir.Function) (err error) {
	analyze := pass.Concat(
		pass.FunctionPass(pass.LabelTarget), pass.FunctionPass(pass.CFG),
		pass.InstructionPass(pass.ZeroExtend32BitOutputs), pass.FunctionPass(pass.Liveness))
	if err := analyze.Execute(&ir.File{Sections: []ir.Section{f}}); err != nil {
		return err
	}
	code := f.Instructions()
	if a.numbers, err = allocate(code); err != nil {
		return err
	}
	a.firstLane = a.factors(code)
	fmt.Fprintf(a, "\n// %s\nTEXT ·%s(SB), NOSPLIT, $0-%d\n", f.Stub(), f.Name, f.ArgumentBytes())
	if slices.ContainsFunc(code, a.loadsConstant) {
		a.line("MOVD $constants<>(SB), R%d", tableRegister)
	}
	for _, node := range f.Nodes {
		switch node := node.(type) {
		case ir.Label:
			fmt.Fprintf(a, "\n%s:\n", node)
		case *ir.Instruction:
			if err := a.translate(node); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *arm64) line(format string, args ...any) { fmt.Fprintf(a, "\t"+format+"\n", args...) }

func isBroadcast(i *ir.Instruction) bool {
	return i.Opcode == "VBROADCASTSS" || i.Opcode == "VMOVDDUP"
}

func (a *arm64) loadsConstant(i *ir.Instruction) bool {
	return isBroadcast(i) && a.constants[i.Operands[0].(operand.Mem).Symbol] != nil
}

// factors finds the broadcasts that serve only as one factor of multiply-adds.
// NEON can take such a factor from a single lane, which spares the broadcast.
func (a *arm64) factors(code []*ir.Instruction) map[reg.ID]bool {
	found := map[reg.ID]bool{}
	for _, i := range code {
		if isBroadcast(i) && !a.loadsConstant(i) {
			found[i.Operands[1].(reg.Register).ID()] = true
		}
	}
	for _, i := range code {
		mayTakeLane := byLane[i.Opcode] != ""
		for k, op := range i.Operands {
			r, ok := op.(reg.Register)
			switch {
			case !ok || !found[r.ID()] || isBroadcast(i):
			case mayTakeLane && k < 2:
				mayTakeLane = false
			default:
				delete(found, r.ID())
			}
		}
	}
	return found
}

// The translation keeps these registers for itself. Go keeps R18 and those from R27 on.
const (
	tableRegister   = 25
	addressRegister = 26
	spareVector     = 31
)

// allocate gives each virtual register, in the order of appearance, the lowest
// number that no register alive at the same time has.
func allocate(code []*ir.Instruction) (map[reg.ID]int, error) {
	var order []reg.ID
	clashes := map[reg.ID][]reg.ID{}
	for _, i := range code {
		for _, written := range i.OutputRegisters() {
			id := written.ID()
			if !slices.Contains(order, id) {
				order = append(order, id)
			}
			for alive := range i.LiveOut.OfKind(id.Kind()) {
				clashes[id], clashes[alive] = append(clashes[id], alive), append(clashes[alive], id)
			}
		}
	}
	numbers := map[reg.ID]int{}
	for _, id := range order {
		taken, limit := map[int]bool{}, spareVector
		if id.Kind() == reg.KindGP {
			taken[18], limit = true, tableRegister
		}
		for _, other := range clashes[id] {
			if number, ok := numbers[other]; ok {
				taken[number] = true
			}
		}
		number := 0
		for taken[number] {
			number++
		}
		if number >= limit {
			return nil, errors.New("the kernel needs more registers than there are")
		}
		numbers[id] = number
	}
	return numbers, nil
}
