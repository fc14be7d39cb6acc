package vec

import (
	"math"
	"slices"
	"testing"
)

// zLimit bounds the tests' standardised statistics. A sound generator passes a
// thousand of them with probability 0.999.
const zLimit = 5

func draws(seed, stream uint64, count int) []float32 {
	var n Normals
	n.Seed(seed, stream)
	x := make([]float32, count)
	n.Fill(x)
	return x
}

func normalCDF(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }

// checkNormal compares counts with the normal law, in bins a quarter wide that
// reach as far into the tails as the sample does.
func checkNormal(t *testing.T, x []float32) {
	t.Helper()
	n := float64(len(x))
	reach := 0
	for n*normalCDF(-float64(reach+1)/4) > 20 {
		reach++
	}
	counts := make([]float64, 2*reach+2)
	var sum, squares float64
	for _, v := range x {
		z := float64(v)
		counts[max(0, min(int(math.Floor(4*z))+reach+1, 2*reach+1))]++
		sum, squares = sum+z, squares+z*z
	}
	below := 0.0
	for i, count := range counts {
		edge := float64(i-reach) / 4
		if i == len(counts)-1 {
			edge = math.Inf(1)
		}
		p := normalCDF(edge) - below
		below += p
		if math.Abs(count-n*p) > zLimit*math.Sqrt(n*p*(1-p)) {
			t.Errorf("%v draws are in the bin below %v, want about %.0f", count, edge, n*p)
		}
	}
	if !(math.Abs(sum) < zLimit*math.Sqrt(n) && math.Abs(squares-n) < zLimit*math.Sqrt(2*n)) {
		t.Errorf("mean %v, mean square %v", sum/n, squares/n)
	}
}

// checkIndependent looks for correlation between paired draws and between their
// squares, where a shared radius would show.
func checkIndependent(t *testing.T, what string, x, y []float32) {
	t.Helper()
	var plain, squared float64
	for i, v := range y {
		a, b := float64(x[i]), float64(v)
		plain += a * b
		squared += (a*a - 1) * (b*b - 1) / 2
	}
	root := math.Sqrt(float64(len(y)))
	if !(math.Abs(plain) < zLimit*root && math.Abs(squared) < zLimit*root) {
		t.Errorf("%s: z is %.1f for the draws and %.1f for their squares", what, plain/root, squared/root)
	}
}

func TestNormalsFollowTheLaw(t *testing.T) {
	eachSet(t, func(t *testing.T) { checkNormal(t, draws(0, 0, 1<<23)) })
}

func TestNormalsHaveNoSerialDependence(t *testing.T) {
	x := draws(1, 0, 1<<19)
	for lag := 1; lag <= 2*drawBlock+1; lag++ {
		checkIndependent(t, "within a stream", x, x[lag:])
	}
}

func TestNeighbouringStreamsAreIndependent(t *testing.T) {
	pairs := [][2]uint64{{0, 0}, {0, 1}, {1, 0}, {1, 1}, {0, 2}, {2, 1}, {1, 2}, {0, 1 << 32}, {1 << 63, 0}, {0, golden}, {golden, golden}}
	var streams [][]float32
	for _, pair := range pairs {
		x := draws(pair[0], pair[1], 1<<16)
		for _, y := range streams {
			for shift := range 3 {
				checkIndependent(t, "two streams", x, y[shift:])
				checkIndependent(t, "two streams", y, x[shift:])
			}
		}
		streams = append(streams, x)
	}
}

// Training reseeds for every batch, so the first draws of consecutive streams
// matter most.
func TestFirstDrawsOfManyStreams(t *testing.T) {
	var bySeed, byStream []float32
	for i := range uint64(1 << 14) {
		bySeed = append(bySeed, draws(i, 7, drawBlock)...)
		byStream = append(byStream, draws(7, i, drawBlock)...)
	}
	for _, x := range [][]float32{bySeed, byStream} {
		checkNormal(t, x)
		for _, lag := range []int{1, generators, drawBlock - 1, drawBlock, drawBlock + 1, 2 * drawBlock} {
			checkIndependent(t, "first draws", x, x[lag:])
		}
	}
}

func TestStreamDoesNotDependOnCalls(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		var n Normals
		var got []float32
		for size := range 100 {
			part := make([]float32, size+1)
			n.Fill(part[:size])
			if part[size] != 0 {
				t.Fatalf("filling %d draws wrote one more", size)
			}
			got = append(got, part[:size]...)
		}
		if !sameBits(got, draws(0, 0, len(got))) {
			t.Error("the zero value, filled in pieces, is not the stream (0, 0)")
		}
		n.Seed(3, 4)
		n.Fill(got)
		if !sameBits(got, draws(3, 4, len(got))) {
			t.Error("Seed does not restart a used stream")
		}
	})
}

func TestXoshiroMatchesPublishedOutput(t *testing.T) {
	state := generatorState{{1}, {2}, {3}, {4}}
	for i, want := range []uint32{641, 1573767, 3222811527, 3517856514, 836907274, 4247214768} {
		if got := xoshiro(&state, 0); got != want {
			t.Fatalf("output %d is %d, want %d", i, got, want)
		}
	}
}

// checkBoxMuller compares the draws from a state with the transform in float64.
func checkBoxMuller(t *testing.T, state generatorState, count int) []float32 {
	t.Helper()
	n := Normals{state: state, seeded: true}
	x := make([]float32, count)
	n.Fill(x)
	for block := range slices.Chunk(x, drawBlock) {
		for i := range generators {
			u := float32(xoshiro(&state, i)>>1)*0x1p-31 + 0x1p-32
			r, turn := math.Sqrt(-2*math.Log(float64(u))), xoshiro(&state, i)
			sin, cos := math.Sincos(float64(int32(turn)) * math.Pi * 0x1p-32)
			cos *= 1 - 2*float64(turn&1)
			if !near(block[i], r*cos, 4*epsilon*r) || !near(block[generators+i], r*sin, 4*epsilon*r) {
				t.Fatalf("drew %v and %v, want %v and %v", block[i], block[generators+i], r*cos, r*sin)
			}
		}
	}
	return x
}

func TestEverySetMakesTheSameDraws(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		var n Normals
		n.Seed(5, 6)
		checkBoxMuller(t, n.state, 1<<18)
	})
}

func TestNormalsAtTheExtremes(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		// Generator 0 starts with no bit set, and generator 1 with all of them.
		x := checkBoxMuller(t, generatorState{3: {0, math.MaxUint32}}, drawBlock)
		if !near(x[0], 6.66, 0.001) || x[1] != 0 {
			t.Errorf("the largest and smallest radii are %v and %v", x[0], x[1])
		}
	})
}
