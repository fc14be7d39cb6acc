package vec

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// epsilon is the gap between 1 and the next float32.
const epsilon = 0x1p-23

var (
	nan = float32(math.NaN())
	inf = float32(math.Inf(1))
)

// using runs f with the given kernels.
func using(set *kernelSet, f func()) {
	defer func(old *kernelSet) { active = old }(active)
	active = set
	f()
}

// eachSet runs the test with every kernel set that the processor has.
func eachSet(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	for _, set := range supported() {
		using(set, func() { t.Run(set.name, test) })
	}
}

func skipUnlessDenormalsAreSlow(t *testing.T) {
	if active.name == "neon" {
		t.Skip("arm64 computes with denormals in hardware, so these kernels do not flush them")
	}
}

func newRand() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// randomize fills x with values between -1 and 1.
func randomize(r *rand.Rand, x []float32) []float32 {
	for i := range x {
		x[i] = 2*r.Float32() - 1
	}
	return x
}

func random(r *rand.Rand, n int) []float32 { return randomize(r, make([]float32, n)) }

func sameBits(x, y []float32) bool {
	return slices.EqualFunc(x, y, func(a, b float32) bool { return math.Float32bits(a) == math.Float32bits(b) })
}

// near reports whether got is within the tolerance of want. NaN is near nothing.
func near(got float32, want, tolerance float64) bool { return math.Abs(float64(got)-want) <= tolerance }

func panics(f func()) (did bool) {
	defer func() { did = recover() != nil }()
	f()
	return false
}

func TestChoose(t *testing.T) {
	sets := []*kernelSet{{name: "avx2"}, {name: "portable"}}
	for name, want := range map[string]string{"": "avx2", "avx2": "avx2", "portable": "portable"} {
		if set, err := choose(sets, name); err != nil || set.name != want {
			t.Errorf("choose(%q) = %s, %v; want %s", name, set.name, err, want)
		}
	}
	set, err := choose(sets, "avx512")
	if set.name != "avx2" || err == nil || !strings.Contains(err.Error(), "avx2, portable") {
		t.Errorf("choosing a set that is not there gave %s, %v", set.name, err)
	}
}

func TestSteadyStateDoesNotAllocate(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		r := newRand()
		a, b, c := randomMatrix(r, 210, 210, 0), randomMatrix(r, 210, 210, 0), NewMatrix(210, 210)
		x, y, z := a.Row(0), a.Row(1), make([]float32, 210)
		m := Multiplier{Workers: 2}
		allocations := testing.AllocsPerRun(5, func() {
			m.AddNN(c, a, b)
			m.AddTN(c, a, b)
			m.AddNT(c, a, b)
			Tanh(x, y)
			(&Langevin{z, z, Sum(y), 1}).Apply(x, y, z, z)
			step := AdamStep{Epsilon: 1}
			step.Apply(x, y, z, c.Row(0), nil, 64)
		})
		if allocations != 0 {
			t.Errorf("%v allocations per step", allocations)
		}
		var n Normals
		if allocations := testing.AllocsPerRun(5, func() { n.Seed(1, 2); n.Fill(x) }); allocations != 0 {
			t.Errorf("%v allocations per batch of draws", allocations)
		}
	})
}
