package main

import (
	"math"
	"slices"

	"github.com/mmcloughlin/avo/ir"
)

// keeping wraps body so that, with AVX-512, the constants that it asks of kept
// are loaded once, before it.
func (e *emitter) keeping(body func()) func() {
	if e.isa != avx512 {
		return body
	}
	return func() {
		f := e.currentFunction()
		start := len(f.Nodes)
		e.keptRegisters, e.keptLoads = map[uint32]vector{}, nil
		body()
		f.Nodes, e.keptRegisters = slices.Insert(f.Nodes, start, e.keptLoads...), nil
	}
}

// kept is constant for an operand that is only read.
func (e *emitter) kept(x float32) vector { return e.keptBits(math.Float32bits(x)) }

func (e *emitter) keptBits(b uint32) vector {
	if e.keptRegisters == nil {
		return e.bits(b)
	}
	if _, ok := e.keptRegisters[b]; !ok {
		f := e.currentFunction()
		start := len(f.Nodes)
		e.keptRegisters[b] = e.bits(b)
		e.keptLoads, f.Nodes = append(e.keptLoads, f.Nodes[start:]...), f.Nodes[:start]
	}
	return e.keptRegisters[b]
}

func (e *emitter) currentFunction() *ir.Function {
	file, _ := e.Result() // generate reports the error
	functions := file.Functions()
	return functions[len(functions)-1]
}
