package linalg

import (
	"errors"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// withSpectrum reflects a diagonal matrix twice.
func withSpectrum(values []float64) *mat.SymDense {
	n := len(values)
	a := mat.NewSymDense(n, nil)
	for i, v := range values {
		a.SetSym(i, i, v)
	}
	for _, row := range viewOf(random(2, n)).rowList() {
		v := mat.NewVecDense(n, floats.ScaleTo(row, math.Sqrt2/floats.Norm(row, 2), row))
		var w mat.VecDense
		w.MulVec(a, v)
		w.AddScaledVec(&w, -mat.Dot(&w, v)/2, v)
		a.RankTwo(a, -1, v, &w)
	}
	return upperOnly(a)
}

func spectrum(n int, value func(i float64) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = value(float64(i))
	}
	return values
}

func TestEigenSymFindsAKnownSpectrum(t *testing.T) {
	decaying := func(i float64) float64 { return math.Pow(0.7, math.Floor(i/3)) }
	lowRank := func(i float64) float64 { return max(2-i, 0) }
	indefinite := func(i float64) float64 { return 5 - i }
	for name, c := range map[string]struct {
		values   []float64
		k        int
		byKrylov bool
	}{
		"one":             {values: []float64{-3}},
		"two":             {values: []float64{1, -1}},
		"zero":            {values: make([]float64, 5)},
		"huge":            {values: []float64{3e300, 2e300, 0}},
		"tiny":            {values: []float64{3e-300, 2e-300, 0}},
		"repeated":        {values: spectrum(70, decaying)},
		"low rank":        {values: spectrum(70, lowRank)},
		"indefinite":      {values: spectrum(70, indefinite), k: 35},
		"few, repeated":   {spectrum(390, decaying), 4, true},
		"few, above rank": {spectrum(390, lowRank), 4, true},
		"few, no gap":     {spectrum(390, indefinite), 2, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			a := withSpectrum(c.values)
			values, vectors, err := EigenSym(t.Context(), a, c.k, 1)
			if err != nil || len(values) != c.k && len(values) != len(c.values) {
				t.Fatalf("%d values, err = %v", len(values), err)
			}
			k, tolerance := len(values), 1e-11*floats.Norm(c.values, math.Inf(1))
			if !(floats.Distance(values, c.values[:k], 1) <= tolerance) {
				t.Errorf("values = %v, want %v", values, c.values[:k])
			}
			checkNear(t, "VᵀV", times(vectors.T(), vectors), mat.NewDiagDense(k, slices.Repeat([]float64{1}, k)), 1e-13)
			residual := times(a, vectors)
			residual.Sub(residual, times(vectors, mat.NewDiagDense(k, values)))
			if worst := mat.Norm(residual, math.Inf(1)); !(worst <= tolerance) {
				t.Errorf("AV − VΛ reaches %g", worst)
			}
			if c.byKrylov && must(leadingByKrylov(t.Context(), viewOf(a), k, 1)) == nil {
				t.Error("the iteration gave up")
			}
		})
	}
}

func TestEigenSymRefusesNaN(t *testing.T) {
	if _, _, err := EigenSym(t.Context(), mat.NewSymDense(2, []float64{1, math.NaN(), 0, 1}), 0, 1); !errors.Is(err, ErrNotFinite) {
		t.Errorf("err = %v", err)
	}
}
