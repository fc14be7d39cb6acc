package stonet_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/stonotes/stonotes/stonet"
)

func TestLinearIntervalIsTheTextbookOne(t *testing.T) {
	const n, p = 25, 3
	line := func(x []float64, noise func() float64) []float64 {
		x[1], x[2] = 50+10*x[1]+5*x[0], x[2]/100
		return []float64{3 + 4*x[0] - 0.5*x[1] + 300*x[2] + noise()}
	}
	train, test := simulate(n, p, 1, line), simulate(5, p, 2, line)
	withOnes := func(d *stonet.Data) *mat.Dense {
		z := mat.NewDense(d.Len(), p+1, nil)
		z.Apply(func(int, int, float64) float64 { return 1 }, z)
		z.Slice(0, d.Len(), 1, p+1).(*mat.Dense).Copy(d.X())
		return z
	}
	z := withOnes(train)
	var beta, residual, gram, inverse mat.Dense
	gram.Mul(z.T(), z)
	if beta.Solve(z, train.Y()) != nil || inverse.Inverse(&gram) != nil {
		t.Fatal("the design is singular")
	}
	residual.Mul(z, &beta)
	residual.Sub(&residual, train.Y())
	s := mat.Norm(&residual, 2) / math.Sqrt(n-p-1)
	quantile := distuv.StudentsT{Sigma: 1, Nu: n - p - 1}.Quantile(0.95)

	for _, m := range []*stonet.Model{
		must(stonet.Train(t.Context(), train, stonet.Config{Linear: true, Penalty: stonet.NoPenalty()})),
		must(stonet.Fit(t.Context(), train, stonet.Config{Linear: true})),
	} {
		iv := must(m.Intervals(t.Context(), test, stonet.IntervalConfig{Level: 0.9}))
		for i := range test.Len() {
			row := withOnes(test).RowView(i)
			center, half := mat.Dot(row, beta.ColView(0)), quantile*s*math.Sqrt(1+mat.Inner(row, &inverse, row))
			near(t, "lower end", iv.Lower[i], center-half, 1e-5)
			near(t, "upper end", iv.Upper[i], center+half, 1e-5)
		}
		for k, c := range must(m.Coefficients()) {
			near(t, c.Term, c.Value, beta.At(k, 0), 1e-6*math.Abs(beta.At(k, 0))+1e-5)
		}
	}
}

func TestOverfittingWarnsAndHeldOutRowsMendIt(t *testing.T) {
	m := must(stonet.Train(t.Context(), simulate(150, 10, 1, curved), stonet.Config{Hidden: []int{16, 8}, Penalty: stonet.NoPenalty()}))
	test := simulate(2000, 10, 2, curved)
	unlabelled := must(stonet.NewData(test.X(), nil, stonet.DataConfig{}))
	wantText(t, must(m.Intervals(t.Context(), unlabelled, stonet.IntervalConfig{})).String(), "Warning:", "overfitted")
	wantText(t, must(m.Intervals(t.Context(), test, stonet.IntervalConfig{})).String(), "of these rows are covered")
	if share := coverage(t, m, test, stonet.IntervalConfig{}); share > 0.8 {
		t.Errorf("the warning was needless: coverage is %.3f", share)
	}

	mended := must(m.Intervals(t.Context(), test, stonet.IntervalConfig{HeldOut: simulate(500, 10, 3, curved)}))
	near(t, "coverage", must(mended.Coverage()).Share, 0.95, 0.035)
	if warnings := mended.Summary().Warnings; len(warnings) > 0 {
		t.Errorf("warnings: %q", warnings)
	}
}

func TestCoverageCountsEndsAndOrdinaryMisses(t *testing.T) {
	iv := &stonet.Intervals{Level: 0.9, Lower: []float64{0, 0, 0, 0}, Upper: []float64{5, 5, 5, 5}, Observed: []float64{0, 5, 9, math.NaN()}}
	c := must(iv.Coverage())
	near(t, "share", c.Share, 2.0/3, 1e-15)
	near(t, "standard error", c.SE, math.Sqrt(2.0/27), 1e-15)
	if c.Rows != 3 || c.MeanWidth != 5 || len(iv.Summary().Warnings) > 0 {
		t.Errorf("%+v, warnings %q", c, iv.Summary().Warnings)
	}
	iv.Lower[1] = 6
	wantError(t, errorOf(iv.Coverage()), "row 2", "above the upper")
}
