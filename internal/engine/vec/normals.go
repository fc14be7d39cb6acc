package vec

import (
	"math"
	"math/bits"
)

const (
	generators = 16             // xoshiro generators that run side by side
	drawBlock  = 2 * generators // draws from one round of them all
)

// generatorState holds the four words of each generator, word by word.
type generatorState = [4][generators]uint32

// Normals is a stream of standard normal draws, made by the Box–Muller
// transform from xoshiro128++ (Blackman and Vigna, 2021). No draw exceeds 6.66
// in size, which leaves out a probability of 3e-11.
//
// The stream does not depend on how it is divided among calls of Fill, and
// every kernel set gives the same one up to rounding. The zero value is the
// stream of Seed(0, 0).
type Normals struct {
	state  generatorState
	block  [drawBlock]float32
	spare  int // draws at the end of block that are still to be handed out
	seeded bool
}

// Seed restarts n. Distinct pairs give independent streams.
func (n *Normals) Seed(seed, stream uint64) {
	// A Feistel network: each half depends on both numbers, and no two pairs
	// collide.
	stream ^= mix(seed)
	seed ^= mix(stream)
	stream ^= mix(seed)
	for i := range generators {
		seed += golden
		stream += golden
		low, high := mix(seed), mix(stream)
		n.state[0][i], n.state[1][i] = uint32(low), uint32(low>>32)
		n.state[2][i], n.state[3][i] = uint32(high), uint32(high>>32)
	}
	n.spare, n.seeded = 0, true
}

// Fill sets dst to the next draws.
func (n *Normals) Fill(dst []float32) {
	if !n.seeded {
		n.Seed(0, 0)
	}
	used := copy(dst, n.block[drawBlock-n.spare:])
	n.spare -= used
	dst = dst[used:]

	whole := len(dst) - len(dst)%drawBlock
	active.normals(dst[:whole], &n.state)
	if whole < len(dst) {
		active.normals(n.block[:], &n.state)
		n.spare = drawBlock - copy(dst[whole:], n.block[:])
	}
}

// golden and mix are the increment and the output function of SplitMix64
// (Steele, Lea and Flood, 2014).
const golden = 0x9e3779b97f4a7c15

func mix(x uint64) uint64 {
	x += golden
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// portableNormals fills dst, whose length is a multiple of drawBlock.
func portableNormals(dst []float32, state *generatorState) {
	for ; len(dst) > 0; dst = dst[drawBlock:] {
		for i := range generators {
			r := radius(xoshiro(state, i))
			cos, sin := direction(xoshiro(state, i))
			dst[i], dst[generators+i] = r*cos, r*sin
		}
	}
}

// xoshiro advances generator i and returns its output.
func xoshiro(s *generatorState, i int) uint32 {
	a, b, c, d := s[0][i], s[1][i], s[2][i], s[3][i]
	s[0][i], s[1][i], s[2][i], s[3][i] = a^b^d, a^b^c, a^c^b<<9, bits.RotateLeft32(b^d, 11)
	return bits.RotateLeft32(a+d, 7) + a
}

// radius returns sqrt(-2 log u) for a uniform u in [2⁻³², 1]. It splits u into
// (1+t)·2ⁿ with 1+t between 1/√2 and √2. The polynomials here and in direction
// are minimax fits, good to float32's precision.
func radius(random uint32) float32 {
	u := math.Float32bits(float32(int32(random>>1))*0x1p-31 + 0x1p-32)
	n := int32(u-math.Float32bits(math.Sqrt2/2)) >> 23
	t := math.Float32frombits(u-uint32(n)<<23) - 1
	tail := -0.397684719 + t*(0.344248551+t*(-0.326762842+t*0.207574132))
	return sqrt(float32(n)*(-2*math.Ln2) + t*(-1.99999984+t*(1.00000689+t*(-0.666712158+t*(0.499431204+t*tail)))))
}

// direction returns a uniform point on the unit circle. The angle π·turn covers
// the right half, and the lowest bit picks the half.
func direction(random uint32) (cos, sin float32) {
	turn := float32(int32(random)) * 0x1p-32
	q := turn * turn
	cos = 0.999999953 + q*(-4.93479286+q*(4.05841191+q*(-1.33188016+q*0.219696798)))
	sin = 3.1415926 + q*(-5.16770773+q*(2.55004213+q*(-0.598097988+q*0.0773087421)))
	return flipSign(cos, random<<31), sin * turn
}
