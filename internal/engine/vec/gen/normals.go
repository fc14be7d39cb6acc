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
	e.kernel("normals", "func(dst []float32, state *[4][16]uint32)", e.keeping(func() {
		state := e.integer("state")
		for first := 0; first < generators; first += e.lanes {
			var s [4]vector
			for i := range s {
				s[i] = e.load(at(state, i*generators+first), nil)
			}
			dst := e.base("dst")
			left := e.length("dst")
			for _, blocks := range []int{2, 1} {
				e.consume(left, blocks*2*generators, func() { e.drawBlocks(at(dst, first), s, blocks) })
			}
			for i := range s {
				e.store(at(state, i*generators+first), s[i], nil)
			}
		}
	}))
}

// drawBlocks fills some lanes of a few blocks, and moves the base of dst past them.
func (e *emitter) drawBlocks(dst operand.Mem, s [4]vector, blocks int) {
	radii, angles := make([]vector, blocks), make([]vector, blocks)
	for i := range blocks {
		radii[i], angles[i] = e.xoshiro(s), e.xoshiro(s)
	}
	e.abreast(blocks, func(i int) { radii[i] = e.radius(radii[i]) })
	for i := range blocks {
		cos, sin := e.direction(angles[i])
		e.store(dst.Offset(2*i*generators*floatSize), e.mul(radii[i], cos), nil)
		e.store(dst.Offset((2*i+1)*generators*floatSize), e.mul(radii[i], sin), nil)
	}
	e.ADDQ(operand.U32(blocks*2*generators*floatSize), dst.Base)
}

// xoshiro advances xoshiro128++ in every lane and returns its output.
func (e *emitter) xoshiro(s [4]vector) vector {
	out := e.addInts(e.rotateLeft(e.addInts(s[0], s[3]), 7), s[0])
	shifted, mixed := e.shiftLeft(s[1], 9), e.xor(s[1], s[3])
	if e.isa == avx512 {
		const xorOfThree = operand.U8(0x96)
		e.VPTERNLOGD(xorOfThree, s[0], s[2], s[1])
		e.VPTERNLOGD(xorOfThree, s[0], shifted, s[2])
	} else {
		e.VXORPS(s[0], s[2], s[2])
		e.VXORPS(s[2], s[1], s[1])
		e.VXORPS(shifted, s[2], s[2])
	}
	e.VXORPS(mixed, s[0], s[0])
	e.VMOVAPS(e.rotateLeft(mixed, 11), s[3])
	return out
}

// radius returns sqrt(-2 log u) for a uniform u made from the random bits.
func (e *emitter) radius(random vector) vector {
	u := e.addProduct(e.constant(0x1p-32), e.toFloats(e.shiftRight(random, 1)), e.constant(0x1p-31))
	n := e.apply(e.VPSRAD, e.subInts(u, e.constant(math.Sqrt2/2)), operand.U8(23))
	t := e.sub(e.subInts(u, e.shiftLeft(n, 23)), e.constant(1))
	whole := e.mul(e.toFloats(n), e.constant(-2*math.Ln2))
	return e.sqrt(e.addProduct(whole, t, e.polynomial(t, radiusTerms...)))
}

// direction returns a uniform point on the unit circle.
func (e *emitter) direction(random vector) (cos, sin vector) {
	turn := e.mul(e.toFloats(random), e.constant(0x1p-32))
	square := e.mul(turn, turn)
	cos, sin = e.polynomial(square, cosTerms...), e.polynomial(square, sinTerms...)
	return e.xor(cos, e.shiftLeft(random, 31)), e.mul(sin, turn)
}

// The polynomials of the portable radius and direction.
var (
	radiusTerms = []float32{-1.99999984, 1.00000689, -0.666712158, 0.499431204, -0.397684719, 0.344248551, -0.326762842, 0.207574132}
	cosTerms    = []float32{0.999999953, -4.93479286, 4.05841191, -1.33188016, 0.219696798}
	sinTerms    = []float32{3.1415926, -5.16770773, 2.55004213, -0.598097988, 0.0773087421}
)
