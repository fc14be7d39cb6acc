package main

import (
	"fmt"
	"math"
	"slices"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// doubleSize is the size of a float64 in bytes.
const doubleSize = 8

// doubles writes the float64 kernels, whose contracts are given by kernelSet in
// package linalg. Loads, stores and masks take a float64 for two float32 lanes,
// so only the arithmetic is its own.
type doubles struct{ *emitter }

func float64Kernels(base *emitter) {
	e := doubles{base}
	e.products()
	e.kernel("dot", "func(x, y []float64) float64", e.dot)
	e.kernel("addScaled", "func(dst, x []float64, a float64)", func() {
		dst, x, a := e.base("dst"), e.base("x"), e.scalar("a")
		e.each(e.halves("dst"), func(c cursor) { c.store(dst, e.addProduct(c.load(dst), a, c.load(x))) })
	})
	e.kernel("mul", "func(dst, x, y []float64)", func() {
		dst, x, y := e.base("dst"), e.base("x"), e.base("y")
		e.each(e.halves("dst"), func(c cursor) { c.store(dst, e.mul(c.load(x), c.load(y))) })
	})
	e.kernel("exp", "func(x []float64)", e.flushing(func() {
		x := e.base("x")
		e.each(e.halves("x"), func(c cursor) { c.store(x, e.exp(c.load(x))) })
	}))
	fmt.Fprintf(&e.table, "panelWidth: %d,\n", panelVectors*e.lanes/2)
	e.kernel("rotate", "func(panel []float64, rotations [][2]float64)", e.flushing(e.rotate))
}

// halves returns the length of a slice in float32 lanes.
func (e doubles) halves(slice string) reg.Register {
	n := e.length(slice)
	e.ADDQ(n, n)
	return n
}

func (e doubles) byteStep(name string) reg.Register {
	r := e.integer(name)
	e.SHLQ(operand.U8(3), r)
	return r
}

func (e doubles) broadcast(from operand.Mem) vector {
	v := e.vector()
	if e.isa == neon {
		e.VMOVDDUP(from, v)
	} else {
		e.VBROADCASTSD(from, v)
	}
	return v
}

func (e doubles) scalar(name string) vector { return e.broadcast(e.address(e.Param(name))) }

func (e doubles) constant(x float64) vector {
	return e.broadcast(e.datum(operand.U64(math.Float64bits(x))))
}

func (e doubles) add(a, b vector) vector { return e.apply(e.VADDPD, a, b) }
func (e doubles) sub(a, b vector) vector { return e.apply(e.VSUBPD, a, b) }
func (e doubles) mul(a, b vector) vector { return e.apply(e.VMULPD, a, b) }

func (e doubles) addProduct(sum, a, b vector) vector {
	e.VFMADD231PD(a, b, sum)
	return sum
}

func (e doubles) subProduct(sum, a, b vector) vector {
	e.VFNMADD231PD(a, b, sum)
	return sum
}

// totals returns the sum of a's lanes beside that of b's.
func (e doubles) totals(a, b vector) reg.Register {
	v, upper := e.add(e.interleavePairs(a, b)), e.vector()
	switch e.isa {
	case neon:
		return v
	case avx512:
		e.VEXTRACTF64X4(operand.U8(1), v, upper.AsY())
		e.VADDPD(upper.AsY(), v.AsY(), v.AsY())
		e.VEXTRACTF64X2(operand.U8(1), v.AsY(), upper.AsX())
	default:
		e.VEXTRACTF128(operand.U8(1), v, upper.AsX())
	}
	e.VADDPD(upper.AsX(), v.AsX(), v.AsX())
	return v.AsX()
}

func (e doubles) dot() {
	x, y, n := e.base("x"), e.base("y"), e.halves("x")
	sums := e.zeros(1, 4)[0]
	e.consume(n, len(sums)*e.lanes, func() {
		for i, sum := range sums {
			e.addProduct(sum, e.load(at(x, i*e.lanes), nil), e.load(at(y, i*e.lanes), nil))
		}
		e.ADDQ(operand.U32(len(sums)*e.lanes*floatSize), x)
		e.ADDQ(operand.U32(len(sums)*e.lanes*floatSize), y)
	})
	total := e.add(e.add(sums[0], sums[1]), e.add(sums[2], sums[3]))
	e.each(n, func(c cursor) { e.addProduct(total, c.load(x), c.load(y)) })
	e.VMOVSD(e.totals(total, total), e.address(e.ReturnIndex(0)))
}

// exp is the method of package vec's exp, with a longer series.
func (e doubles) exp(x vector) vector {
	const rounder, ln2High = 3<<51 + 1022, 0x1.62e42feep-1
	r := e.apply(e.VMAXPD, e.constant(-708.5), e.apply(e.VMINPD, e.constant(710), x))
	sum := e.addProduct(e.constant(rounder), r, e.constant(math.Log2E))
	n, half := e.sub(sum, e.constant(rounder)), e.apply(e.VPSLLQ, sum, operand.U8(52))
	e.subProduct(r, n, e.constant(ln2High))
	e.subProduct(r, n, e.constant(math.Ln2-ln2High))
	series := []float64{2}
	for k := 1.0; k <= 13; k++ {
		series = append(series, series[len(series)-1]/k)
	}
	twice := e.constant(series[len(series)-1])
	for _, c := range slices.Backward(series[:len(series)-1]) {
		twice = e.addProduct(e.constant(c), twice, r)
	}
	return e.mul(half, twice)
}

// panelVectors is the width of the rows that rotate works on.
const panelVectors = 4

// rotate carries the row that two successive rotations share in registers.
func (e doubles) rotate() {
	row, rotation := e.base("panel"), e.base("rotations")
	e.LEAQ(operand.Mem{Base: row, Index: e.length("panel"), Scale: doubleSize, Disp: -panelVectors * e.lanes * floatSize}, row)
	carried := make([]vector, panelVectors)
	for j := range carried {
		carried[j] = e.load(at(row, j*e.lanes), nil)
	}
	e.repeat(e.length("rotations"), func() {
		cos, sin := e.broadcast(at(rotation, 0)), e.broadcast(at(rotation, 2))
		for j, below := range carried {
			above := e.load(at(row, (j-panelVectors)*e.lanes), nil)
			e.store(at(row, j*e.lanes), e.subProduct(e.mul(cos, below), sin, above), nil)
			e.VMULPD(sin, below, below)
			e.addProduct(below, cos, above)
		}
		e.SUBQ(operand.U32(panelVectors*e.lanes*floatSize), row)
		e.ADDQ(operand.U8(2*doubleSize), rotation)
	})
	for j, v := range carried {
		e.store(at(row, j*e.lanes), v, nil)
	}
}
