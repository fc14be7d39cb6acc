package vec

import (
	"math"
	"slices"
	"strings"
	"testing"
)

// activation is a function of one variable with its float64 definition.
type activation struct {
	name  string
	apply func(dst, x []float32)
	exact func(float64) float64
}

var activations = []activation{
	{"Tanh", Tanh, math.Tanh},
	{"Exp", Exp, math.Exp},
	{"Sigmoid", Sigmoid, func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }},
	{"Softplus", Softplus, func(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }},
	{"ReLU", ReLU, func(x float64) float64 { return max(x, 0) }},
}

// operation is an element-wise function in a uniform shape: it works on count
// slices, and exact does to one element of each what apply does to them all.
type operation struct {
	name  string
	count int
	apply func(s [][]float32)
	exact func(v []float64)
}

func operations() []operation {
	list := []operation{
		{"TanhSlope", 2, func(s [][]float32) { TanhSlope(s[0], s[1]) }, func(v []float64) { v[0] *= 1 - v[1]*v[1] }},
		{"Fill", 1, func(s [][]float32) { Fill(s[0], 0.75) }, func(v []float64) { v[0] = 0.75 }},
		{"Scale", 2, func(s [][]float32) { Scale(s[0], s[1], 0.3) }, func(v []float64) { v[0] = 0.3 * v[1] }},
		{"Mul", 3, func(s [][]float32) { Mul(s[0], s[1], s[2]) }, func(v []float64) { v[0] = v[1] * v[2] }},
		{"AddScaled", 3, func(s [][]float32) { AddScaled(s[0], s[1], s[2], 0.3) }, func(v []float64) { v[0] = v[1] + 0.3*v[2] }},
		{"AddSquares", 2, func(s [][]float32) { AddSquares(s[0], s[1], 0.3) }, func(v []float64) { v[0] += 0.3 * v[1] * v[1] }},
	}
	for _, f := range activations {
		list = append(list, operation{f.name, 2, func(s [][]float32) { f.apply(s[0], s[1]) }, func(v []float64) { v[0] = f.exact(v[1]) }})
	}
	return list
}

// checkOperation runs op on the middle of longer slices, at every length up to
// a few vectors and at changing alignments. All else must stay as it was.
func checkOperation(t *testing.T, op operation) {
	t.Helper()
	r := newRand()
	for n := range 100 {
		start := 16 + n%7
		var before, after, middles [][]float32
		for i := range op.count {
			before = append(before, random(r, start+n+16))
			if strings.HasPrefix(op.name, "Adam") && i == 2 {
				Mul(before[i], before[i], before[i]) // a second moment is not negative
			}
			after = append(after, slices.Clone(before[i]))
			middles = append(middles, after[i][start:start+n])
		}
		op.apply(middles)
		for j := range before[0] {
			want, tolerance := make([]float64, op.count), 0.0
			for i := range want {
				want[i] = float64(before[i][j])
			}
			if start <= j && j < start+n {
				op.exact(want)
				tolerance = 8 * epsilon
			}
			for i := range want {
				if !near(after[i][j], want[i], tolerance) {
					t.Fatalf("%s, length %d: element %d of slice %d is %v, want %v", op.name, n, j-start, i, after[i][j], want[i])
				}
			}
		}
	}
}

func TestOperationsMatchFloat64(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, op := range slices.Concat(operations(), steps()) {
			checkOperation(t, op)
		}
	})
}

func TestResultMayBeAnArgument(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, op := range operations() {
			x := random(newRand(), 45)
			want := slices.Clone(x)
			op.apply([][]float32{want, x, x})
			op.apply([][]float32{x, x, x})
			if !sameBits(x, want) {
				t.Errorf("%s differs in place", op.name)
			}
		}
	})
}

func TestShortArgumentsPanic(t *testing.T) {
	for _, op := range slices.Concat(operations(), steps()) {
		for short := 1; short < op.count; short++ {
			s := slices.Repeat([][]float32{make([]float32, 9)}, op.count)
			s[short] = s[short][:8]
			if !panics(func() { op.apply(s) }) {
				t.Errorf("%s accepted a short slice %d", op.name, short)
			}
		}
	}
}

// wholeRange samples every binade of both signs, and the range where the
// activations bend more densely.
func wholeRange() []float32 {
	x := []float32{inf, -inf, math.MaxFloat32, -math.MaxFloat32, 88.72, 88.73}
	for bits := uint32(0); bits < math.Float32bits(inf); bits += 40009 {
		x = append(x, math.Float32frombits(bits), -math.Float32frombits(bits))
	}
	for v := -110.0; v < 110; v += 0.001 {
		x = append(x, float32(v))
	}
	return x
}

func TestActivationsHaveSmallRelativeError(t *testing.T) {
	const flushed = 4e-38
	x := wholeRange()
	got := make([]float32, len(x))
	eachSet(t, func(t *testing.T) {
		for _, f := range activations {
			f.apply(got, x)
			for i, v := range x {
				want := f.exact(float64(v))
				if got[i] != float32(want) && !near(got[i], want, 3*epsilon*math.Abs(want)+flushed) {
					t.Fatalf("%s(%v) = %v, want %v", f.name, v, got[i], want)
				}
			}
		}
	})
}

func TestActivationsAtSpecialValues(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		for _, f := range activations {
			got := []float32{nan, -nan, inf, -inf, 0}
			f.apply(got, got)
			if !math.IsNaN(float64(got[0])) || !math.IsNaN(float64(got[1])) {
				t.Errorf("%s(NaN) = %v", f.name, got[:2])
			}
			for i, x := range []float64{math.Inf(1), math.Inf(-1), 0} {
				if want := float32(f.exact(x)); got[2+i] != want {
					t.Errorf("%s(%v) = %v, want %v", f.name, x, got[2+i], want)
				}
			}
		}
	})
}

func TestTanhIsOddAndBounded(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		x := wholeRange()
		mirrored := make([]float32, len(x))
		for i, v := range x {
			mirrored[i] = -v
		}
		Tanh(x, x)
		Tanh(mirrored, mirrored)
		for i, v := range x {
			if v != -mirrored[i] || abs(v) > 1 {
				t.Fatalf("a pair of values is %v and %v", v, mirrored[i])
			}
		}
	})
}

func TestSum(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		x := random(newRand(), 300)
		var want float64
		for n, v := range x {
			if got := Sum(x[:n]); !near(got, want, epsilon*float64(n)) {
				t.Fatalf("the sum of %d values is %v, want %v", n, got, want)
			}
			want += float64(v)
		}
		const n = 1_000_003
		if got := Sum(slices.Repeat([]float32{0.1}, n)); !near(got, 0.1*n, 8*epsilon*0.1*n) {
			t.Errorf("the sum of %d tenths is %v", n, got)
		}
	})
}

// tiny is a variable so that the compiler cannot do arithmetic on it.
var tiny = 0x1p-1022

func TestKernelsLeaveGoItsDenormals(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		check := func(name string) {
			if math.Float64bits(tiny/2) == 0 {
				t.Fatalf("%s left the processor flushing denormals", name)
			}
		}
		for _, op := range slices.Concat(operations(), steps()) {
			op.apply(slices.Repeat([][]float32{make([]float32, 20)}, op.count))
			check(op.name)
		}
		for _, f := range methods {
			c, a, b := f.operands(shape{2, 40, 3}, NewMatrix)
			f.add(new(Multiplier), c, a, b)
			check(f.name)
		}
	})
}
