package sdr_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/sdr"
)

func TestChooseDimFindsTheTrueDimension(t *testing.T) {
	t.Parallel()
	d := draw(300, 4, 1, stonet.DataConfig{}, func(x []float64, noise float64) float64 { return 10 * (math.Abs(x[0]) + math.Abs(x[1]) + noise/4) })
	c := must(sdr.ChooseDim(t.Context(), d, sdr.Config{Method: sdr.SAVE, Dim: 3, Epochs: 15}))
	// The noise has a variance of 6.25, and each term one of 36.
	if c.Dim != 2 || c.Error[0] < 35 || c.Error[1] < 5 || c.Error[1] > 20 {
		t.Error(c)
	}
	wantError(t, errorOf(sdr.ChooseDim(t.Context(), must(d.Subset([]int{0, 1, 2})), sdr.Config{})), "too few rows")
}

func TestCompareAgreesWithFitAndLeastSquares(t *testing.T) {
	t.Parallel()
	d := draw(200, 4, 1, stonet.DataConfig{}, func(x []float64, noise float64) float64 { return 50 * sum(x, noise) })
	c := must(sdr.Compare(t.Context(), d, sdr.CompareConfig{Methods: []sdr.Method{sdr.SIR}, Dims: []int{3, 1}, LinearJudge: true, Splits: 2, Seed: 7}))
	var mses, correlations []float64
	for seed := uint64(7); seed <= 8; seed++ {
		train, test, _ := d.Split(0.2, seed)
		m := must(sdr.Fit(t.Context(), train, sdr.Config{Method: sdr.SIR, Dim: 1, Seed: seed}))
		z, y := mat.Col(nil, 0, features(t.Context(), m, train)), mat.Col(nil, 0, train.Y())
		_, slope := stat.LinearRegression(z, y, nil, false)
		predicted, observed, mse := mat.Col(nil, 0, features(t.Context(), m, test)), mat.Col(nil, 0, test.Y()), 0.0
		for i := range predicted {
			predicted[i] = stat.Mean(y, nil) + slope*predicted[i]*160/161 // the ridge counts as one row
			mse += (predicted[i] - observed[i]) * (predicted[i] - observed[i]) / 40
		}
		mses, correlations = append(mses, mse), append(correlations, stat.Correlation(predicted, observed, nil))
	}
	if math.Abs(c.Error[0][0]/stat.Mean(mses, nil)-1) > 1e-3 || math.Abs(c.SE[0][0]-math.Abs(mses[0]-mses[1])/2) > 0.2 || math.Abs(c.Correlation[0][0]-stat.Mean(correlations, nil)) > 1e-6 {
		t.Errorf("got %+v, want the means of the MSEs %v and the correlations %v", *c, mses, correlations)
	}
	for want, cfg := range map[string]sdr.CompareConfig{
		"Dims setting holds 0":    {Dims: []int{0}},
		"Splits":                  {Splits: -1},
		"TestShare setting":       {TestShare: 1},
		"both Test and TestShare": {Test: d, TestShare: 0.5},
		"Method(-1)":              {Methods: []sdr.Method{-1}},
		"the test rows":           {Test: must(d.Only("x1"))},
	} {
		wantError(t, errorOf(sdr.Compare(t.Context(), d, cfg)), want)
	}
}

func TestDefaultDimensionsFollowWhatThePredictorsSpan(t *testing.T) {
	t.Parallel()
	// A number and three levels are four coded columns, which span three directions.
	d := must(trial(stonet.DataConfig{}).Only("site", "grade"))
	if c := must(sdr.ChooseDim(t.Context(), d, sdr.Config{Method: sdr.SIR, Epochs: 1})); !slices.Equal(c.Dims, []int{1, 2, 3}) {
		t.Error(c)
	}
	line := draw(30, 3, 1, stonet.DataConfig{}, func(x []float64, noise float64) float64 {
		x[1], x[2] = 1.8*x[0]+32, 7
		return x[0] + noise
	})
	if m := must(sdr.Fit(t.Context(), line, sdr.Config{Method: sdr.SIR})); m.Dim() != 1 {
		t.Error(m)
	}
	if c := must(sdr.Compare(t.Context(), line, sdr.CompareConfig{Methods: []sdr.Method{sdr.PCA}, LinearJudge: true})); !slices.Equal(c.Dims, []int{1}) {
		t.Error(c)
	}
}

func TestCompareCountsAnUnknownClassAsWrong(t *testing.T) {
	t.Parallel()
	rows := func(x, y, weights []float64) *stonet.Data {
		return must(stonet.NewData(mat.NewVecDense(len(x), x), mat.NewVecDense(len(y), y), stonet.DataConfig{Response: stonet.ClassResponse, Weights: weights}))
	}
	train := rows([]float64{-3, -2, -1, 1, 2, 3}, []float64{0, 0, 0, 1, 1, 1}, nil)
	test := rows([]float64{-2, 2, 2, 0, 0}, []float64{0, 1, 0, 2, math.NaN()}, []float64{2, 2, 1, 3, 9})
	c := must(sdr.Compare(t.Context(), train, sdr.CompareConfig{Methods: []sdr.Method{sdr.SIR}, LinearJudge: true, Test: test}))
	if got := c.Error[0][0]; math.Abs(got-0.5) > 1e-12 {
		t.Errorf("the error is %v, want the weights 1 and 3 out of 8", got)
	}
}

func TestCompareNamesAMissingCellByItsRowInTheTable(t *testing.T) {
	t.Parallel()
	row := 0
	d := draw(40, 2, 1, stonet.DataConfig{}, func(x []float64, noise float64) float64 {
		if row++; row == 39 {
			x[1] = math.NaN()
		}
		return x[0] + noise
	})
	wantError(t, errorOf(sdr.Compare(t.Context(), d, sdr.CompareConfig{})), `row 39, column "x2"`)
}

func TestTiesShareTheirRanks(t *testing.T) {
	t.Parallel()
	c := sdr.Comparison{Methods: allMethods[:3], Error: [][]float64{{0.1, 0.1, 0.3}, {0.2, 0.3, 0.1}}}
	if got, want := c.Ranks(), []float64{1.75, 2.25, 2}; !slices.Equal(got, want) {
		t.Errorf("the ranks are %v, want %v", got, want)
	}
}
