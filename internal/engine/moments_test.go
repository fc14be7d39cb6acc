package engine

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

func TestMomentsOfSeveralSlabsAreThoseOfAllRows(t *testing.T) {
	const n, hiddenVariance = 2*slabRows + 100, 1e-4
	random := rand.New(rand.NewPCG(1, 0))
	r := &Rows{X: vec.NewMatrix(n, 2), Y: vec.NewMatrix(n, 1), Weights: make([]float64, n)}
	for i := range n {
		trend := float64(i) / n // so that the slabs differ in mean and in weight
		r.X.Row(i)[0], r.X.Row(i)[1] = float32(3*trend+random.NormFloat64()), float32(random.NormFloat64()-2*trend)
		r.Weights[i] = 0.1 + trend
	}
	floats.Scale(n/floats.Sum(r.Weights), r.Weights)
	j := Job{Start: NewNetwork([]int{0, 1}, []int{1}, 1, Tanh, 1), Rows: r, Sampler: DefaultSampler(), Noise: NoiseRule{Output: 1, Ratio: hiddenVariance}}
	moments, err := j.Moments(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	x := r.inputColumns(j.Start)
	covariance := func(k, l int) float64 { return stat.Covariance(x[k], x[l], r.Weights) * (n - 1) / n }
	if want := []float64{stat.Mean(x[0], r.Weights), stat.Mean(x[1], r.Weights)}; !floats.EqualApprox(moments[0].Mean, want, 1e-10) {
		t.Errorf("means %v, want %v", moments[0].Mean, want)
	}
	if want := []float64{covariance(0, 0), covariance(1, 0), covariance(1, 1)}; !floats.EqualApprox(moments[0].Covariance, want, 1e-10) {
		t.Errorf("covariances %v, want %v", moments[0].Covariance, want)
	}
	if got := moments[0].Residual[0]; math.Abs(got/hiddenVariance-1) > 0.1 {
		t.Errorf("the latents' variance is %v, want %v", got, hiddenVariance)
	}
}
