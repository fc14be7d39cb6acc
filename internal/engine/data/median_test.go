package data

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMedianIsThatOfSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for n := 1; n < 400; n++ {
		for name, value := range map[string]func(i int) float64{
			"distinct": func(int) float64 { return random.NormFloat64() },
			"tied":     func(int) float64 { return float64(random.IntN(3)) },
			"falling":  func(i int) float64 { return float64(-i) },
			"peaked":   func(i int) float64 { return float64(min(i, n-i)) },
		} {
			values := make([]float64, n)
			for i := range values {
				values[i] = value(i)
			}
			sorted := slices.Sorted(slices.Values(values))
			if got, want := median(values), (sorted[n/2]+sorted[(n-1)/2])/2; got != want {
				t.Fatalf("%d %s values: got %v, want %v", n, name, got, want)
			}
		}
	}
}
