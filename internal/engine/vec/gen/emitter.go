package main

import (
	"fmt"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	"github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// floatSize is the size of a float32 in bytes.
const floatSize = 4

// Values of the MXCSR register. Both have every exception flag raised already,
// because raising one afresh stalls the processor.
const (
	mxcsrGo    = 0x1fbf           // the mode that Go's ABI requires
	mxcsrFlush = mxcsrGo | 0x8040 // denormal operands and results are zero
)

// emitter writes the kernels of one instruction set.
type emitter struct {
	*build.Context
	isa
	table    strings.Builder // fields of the kernelSet literal
	words    map[operand.Constant]operand.Mem
	laneList operand.Mem // the integers 0, 1, 2, …
	labels   int

	keptRegisters map[uint32]vector // nil outside keeping
	keptLoads     []ir.Node
}

func newEmitter(set isa) *emitter {
	e := &emitter{Context: build.NewContext(), isa: set, words: map[operand.Constant]operand.Mem{}}
	e.laneList = e.StaticGlobal("lanes")
	e.DataAttributes(attr.RODATA | attr.NOPTR)
	for i := range set.lanes {
		e.AppendDatum(operand.U32(i))
	}
	return e
}

// function emits a function and returns its full name.
func (e *emitter) function(name, signature string, body func()) string {
	e.Function(name + e.name)
	e.Attributes(attr.NOSPLIT)
	e.SignatureExpr(signature)
	e.Pragma("noescape")
	e.labels = 0
	body()
	e.VZEROUPPER()
	e.RET()
	return name + e.name
}

// flushing wraps body so that it treats denormal numbers as zero; each would
// otherwise cost over a hundred cycles. Go never preempts assembly, so no other
// code sees the changed mode.
func (e *emitter) flushing(body func()) func() {
	return func() {
		e.VLDMXCSR(e.word(mxcsrFlush))
		body()
		e.VLDMXCSR(e.word(mxcsrGo))
	}
}

// kernel emits the function that fills the kernelSet's field of that name.
func (e *emitter) kernel(field, signature string, body func()) {
	fmt.Fprintf(&e.table, "%s: %s,\n", field, e.function(field, signature, body))
}

// word returns the address of a 32-bit constant.
func (e *emitter) word(bits uint32) operand.Mem { return e.datum(operand.U32(bits)) }

func (e *emitter) datum(bits operand.Constant) operand.Mem {
	if _, ok := e.words[bits]; !ok {
		e.words[bits] = e.StaticGlobal(fmt.Sprintf("x%0*x", 2*bits.Bytes(), bits))
		e.DataAttributes(attr.RODATA | attr.NOPTR)
		e.AppendDatum(bits)
	}
	return e.words[bits]
}

// label returns a label that is new to the current function.
func (e *emitter) label(name string) operand.LabelRef {
	e.labels++
	return operand.LabelRef(fmt.Sprintf("%s%d", name, e.labels))
}

func (e *emitter) place(label operand.LabelRef) { e.Label(string(label)) }

// address returns the place of a scalar argument or result.
func (e *emitter) address(c gotypes.Component) operand.Mem {
	basic, err := c.Resolve()
	if err != nil {
		panic(err)
	}
	return basic.Addr
}

// integer loads an integer or pointer argument.
func (e *emitter) integer(name string) reg.Register { return e.Load(e.Param(name), e.GP64()) }

// byteStep loads an argument that counts float32 values, in bytes.
func (e *emitter) byteStep(name string) reg.Register {
	r := e.integer(name)
	e.SHLQ(operand.U8(2), r)
	return r
}

func (e *emitter) base(slice string) reg.Register   { return e.Load(e.Param(slice).Base(), e.GP64()) }
func (e *emitter) length(slice string) reg.Register { return e.Load(e.Param(slice).Len(), e.GP64()) }

func (e *emitter) copyOf(r reg.Register) reg.Register {
	out := e.GP64()
	e.MOVQ(r, out)
	return out
}

func at(base reg.Register, floats int) operand.Mem {
	return operand.Mem{Base: base, Disp: floats * floatSize}
}

// repeat emits body in a loop that runs count times, at least once, and uses
// up count.
func (e *emitter) repeat(count reg.Register, body func()) {
	loop := e.label("repeat")
	e.place(loop)
	body()
	e.DECQ(count)
	e.JNZ(loop)
}

// consume emits body in a loop that takes size from left for as long as it can.
func (e *emitter) consume(left reg.Register, size int, body func()) {
	loop, done := e.label("loop"), e.label("done")
	e.SUBQ(operand.U8(size), left)
	e.JLT(done)
	e.place(loop)
	body()
	e.SUBQ(operand.U8(size), left)
	e.JGE(loop)
	e.place(done)
	e.ADDQ(operand.U8(size), left)
}

// unlessZero emits body so that it is skipped when r is zero.
func (e *emitter) unlessZero(r reg.Register, body func()) {
	skip := e.label("skip")
	e.TESTQ(r, r)
	e.JZ(skip)
	body()
	e.place(skip)
}

// ifZero emits body so that it is skipped unless r is zero.
func (e *emitter) ifZero(r reg.Register, body func()) {
	skip := e.label("skip")
	e.TESTQ(r, r)
	e.JNZ(skip)
	body()
	e.place(skip)
}
