package vec

import (
	"math"
	"slices"
	"testing"
)

// testStep has no two coefficients alike, and a threshold that catches some of
// the weights.
var testStep = AdamStep{
	GradScale: 0.5, Ridge: 0.25, Lasso: 1.5, Rate: 0.125,
	Beta1: 0.75, Beta2: 0.875, Unbias1: 1.25, Unbias2: 2, Epsilon: 0.375,
}

func exactAdam(x []float64) {
	g := 0.5*x[3] + 0.25*x[0]
	x[1] = 0.75*x[1] + 0.25*g
	x[2] = 0.875*x[2] + 0.125*g*g
	h := 0.125 / (math.Sqrt(2*x[2]) + 0.375)
	w := x[0] - h*x[1]*1.25
	x[0] = math.Copysign(max(math.Abs(w)-1.5*h, 0), w)
}

func exactLangevin(x []float64) {
	w := x[1] + x[4]*(0.75*x[2]-x[0])
	x[1] = 0.625*w + x[5]*x[3]
	x[0] += (w + x[1]) / 2
}

func steps() []operation {
	return []operation{
		{
			"Langevin", 6,
			func(s [][]float32) { (&Langevin{s[4], s[5], 0.75, 0.625}).Apply(s[0], s[1], s[2], s[3]) },
			exactLangevin,
		},
		{
			"LangevinThroughTanh", 7,
			func(s [][]float32) {
				(&Langevin{s[4], s[5], 0.75, 0.625}).ApplyThroughTanh(s[0], s[1], s[2], s[6], s[3])
			},
			func(x []float64) { x[2] *= 1 - x[6]*x[6]; exactLangevin(x) },
		},
		{
			"NoisyTanh", 4,
			func(s [][]float32) { NoisyTanh(s[0], s[1], s[2], s[3], 0.3) },
			func(x []float64) { x[1] = x[2] + 0.3*x[3]; x[0] = math.Tanh(x[1]) },
		},
		{"Adam", 4, func(s [][]float32) { testStep.Apply(s[0], s[1], s[2], s[3], nil, 64) }, exactAdam},
		{
			"AdamMasked", 5,
			func(s [][]float32) { testStep.Apply(s[0], s[1], s[2], s[3], s[4], 64) },
			func(x []float64) { exactAdam(x); x[0] *= x[4] },
		},
	}
}

func TestAdamGivesExactZeros(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		w := []float32{0.01, -0.01, 5, -5}
		testStep.Apply(w, make([]float32, 4), make([]float32, 4), make([]float32, 4), []float32{1, 1, 0, 0}, 64)
		if !sameBits(w, make([]float32, 4)) {
			t.Errorf("thresholded and masked weights are %v", w)
		}
	})
}

func TestAdamPassesNaNOn(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		const n = 19
		for _, mask := range [][]float32{nil, make([]float32, n)} {
			for input, bad := range []float32{nan, nan, nan, nan, inf} {
				for _, at := range []int{2, n - 1} {
					s := [4][n]float32{}
					s[min(input, 3)][at] = bad
					testStep.Apply(s[0][:], s[1][:], s[2][:], s[3][:], mask, 64)
					for i, w := range s[0] {
						if math.IsNaN(float64(w)) != (i == at) {
							t.Fatalf("%v at %d of input %d gives weights %v", bad, at, input, s[0])
						}
					}
				}
			}
		}
	})
}

// Without flushing, rounding would hold a decaying moment at a small denormal
// for ever.
func TestAdamMomentsDecayToZero(t *testing.T) {
	eachSet(t, func(t *testing.T) {
		skipUnlessDenormalsAreSlow(t)
		const n = 19
		zeros := make([]float32, n)
		w, m, v := make([]float32, n), slices.Repeat([]float32{1e-3}, n), slices.Repeat([]float32{1e-3}, n)
		for range 1000 {
			testStep.Apply(w, m, v, zeros, nil, 64)
		}
		if !sameBits(m, zeros) || !sameBits(v, zeros) {
			t.Errorf("the moments end at %v and %v", m, v)
		}
	})
}
