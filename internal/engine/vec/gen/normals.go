package main

import (
	"math"

	"github.com/mmcloughlin/avo/operand"
)

// generators is the number of xoshiro generators that run side by side. It is
// the same for all kernel sets, so that they make the same draws.
const generators = 16

// normals emits the kernel that fills whole blocks of 2·generators draws.
func (e *emitter) normals() {
	e.kernel("normals", "func(dst []float32, state *[4][16]uint32)", func() {
		state := e.integer("state")
		for first := 0; first < generators; first += e.lanes {
			var s [4]vector
			for i := range s {
				s[i] = e.load(at(state, i*generators+first), nil)
			}
			dst := e.base("dst")
			e.consume(e.length("dst"), 2*generators, func() {
				radius := e.radius(e.xoshiro(s))
				cos, sin := e.direction(e.xoshiro(s))
				e.store(at(dst, first), e.mul(radius, cos), nil)
				e.store(at(dst, generators+first), e.mul(radius, sin), nil)
				e.ADDQ(operand.U32(2*generators*floatSize), dst)
			})
			for i := range s {
				e.store(at(state, i*generators+first), s[i], nil)
			}
		}
	})
}

// xoshiro advances xoshiro128++ in every lane and returns its output.
func (e *emitter) xoshiro(s [4]vector) vector {
	out := e.addInts(e.rotateLeft(e.addInts(s[0], s[3]), 7), s[0])
	shifted := e.shiftLeft(s[1], 9)
	e.VXORPS(s[0], s[2], s[2])
	e.VXORPS(s[1], s[3], s[3])
	e.VXORPS(s[2], s[1], s[1])
	e.VXORPS(s[3], s[0], s[0])
	e.VXORPS(shifted, s[2], s[2])
	e.VMOVAPS(e.rotateLeft(s[3], 11), s[3])
	return out
}

// radius returns sqrt(-2 log u) for a uniform u made from the random bits.
func (e *emitter) radius(random vector) vector {
	u := e.addProduct(e.constant(0x1p-32), e.toFloats(e.shiftRight(random, 1)), e.constant(0x1p-31))
	n := e.apply(e.VPSRAD, e.subInts(u, e.constant(math.Sqrt2/2)), operand.U8(23))
	m, one := e.subInts(u, e.shiftLeft(n, 23)), e.constant(1)
	minusLog := e.logRatio(e.div(e.sub(one, m), e.add(one, m)), 5)
	e.subProduct(minusLog, e.toFloats(n), e.constant(math.Ln2))
	return e.sqrt(e.add(minusLog, minusLog))
}

// direction returns a uniform point on the unit circle.
func (e *emitter) direction(random vector) (cos, sin vector) {
	angle := e.mul(e.toFloats(random), e.constant(math.Pi*0x1p-32))
	square := e.mul(angle, angle)
	cos = e.polynomial(square, 1, -1./2, 1./24, -1./720, 1./40320, -1./3628800, 1./479001600)
	sin = e.polynomial(square, 1, -1./6, 1./120, -1./5040, 1./362880, -1./39916800)
	return e.xor(cos, e.shiftLeft(random, 31)), e.mul(sin, angle)
}
