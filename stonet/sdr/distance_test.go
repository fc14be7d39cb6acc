package sdr_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/sdr"
)

// distanceCovariance is S₁ + S₂ − 2S₃ of Székely, Rizzo and Bakirov (2007), which centers nothing.
func distanceCovariance(x, y *mat.Dense) float64 {
	rows, _ := x.Dims()
	n := float64(rows)
	var s1, s3, meanX, meanY float64
	for i := range rows {
		var ownX, ownY float64
		for j := range rows {
			a, b := floats.Distance(x.RawRowView(i), x.RawRowView(j), 2), floats.Distance(y.RawRowView(i), y.RawRowView(j), 2)
			s1, ownX, ownY = s1+a*b/n/n, ownX+a/n, ownY+b/n
		}
		s3, meanX, meanY = s3+ownX*ownY/n, meanX+ownX/n, meanY+ownY/n
	}
	return s1 + meanX*meanY - 2*s3
}

func TestDistanceCorrelationMatchesItsOtherFormula(t *testing.T) {
	t.Parallel()
	d := draw(50, 3, 1, stonet.DataConfig{}, sum)
	x, y := d.X(), d.Y()
	want := math.Sqrt(distanceCovariance(x, y) / math.Sqrt(distanceCovariance(x, x)*distanceCovariance(y, y)))
	x.Scale(1e200, x)
	if got := must(sdr.DistanceCorrelation(t.Context(), x, y)); math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := must(sdr.IndependenceTest(t.Context(), x, mat.NewDense(50, 1, nil), sdr.IndependenceConfig{})); got.Correlation != 0 || got.P != 1 {
		t.Errorf("against a constant: %v", got)
	}
}

func TestIndependenceTestHasItsLevelAndPower(t *testing.T) {
	t.Parallel()
	rejections := func(samples uint64, f func(x []float64, noise float64) float64) (share float64) {
		for seed := range samples {
			d := draw(30, 1, seed, stonet.DataConfig{}, f)
			if must(sdr.IndependenceTest(t.Context(), d.X(), d.Y(), sdr.IndependenceConfig{Permutations: 19, Seed: seed})).P <= 0.1 {
				share += 1 / float64(samples)
			}
		}
		return share
	}
	if level := rejections(1000, func(_ []float64, noise float64) float64 { return noise }); math.Abs(level-0.1) > 0.03 {
		t.Errorf("the test at 10%% rejects %.3f of independent samples", level)
	}
	if power := rejections(50, func(x []float64, noise float64) float64 { return x[0]*x[0] + noise/10 }); power < 0.9 {
		t.Errorf("the test finds a parabola in only %.2f of the samples", power)
	}
}

func TestDistancesRefuseBadInput(t *testing.T) {
	t.Parallel()
	three := mat.NewVecDense(3, []float64{1, 2, 4})
	for want, y := range map[string]mat.Matrix{
		"y is nil":             (*mat.Dense)(nil),
		"y is 1 by 3":          three.T(),
		"3 rows and y has 2":   mat.NewVecDense(2, nil),
		"row 2, column 1 of y": mat.NewVecDense(3, []float64{0, math.NaN(), 1}),
	} {
		wantError(t, errorOf(sdr.DistanceCorrelation(t.Context(), three, y)), want)
	}
	long := mat.NewVecDense(1e6, nil)
	wantError(t, errorOf(sdr.IndependenceTest(t.Context(), long, long, sdr.IndependenceConfig{})), "GB of memory")
	wantError(t, errorOf(sdr.IndependenceTest(t.Context(), three, three, sdr.IndependenceConfig{Permutations: -1})), "Permutations")
}
