package kstonet_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/baseline"
	"github.com/stonotes/stonotes/stonet/kstonet"
)

func TestIdleCategoriesDoNotDrownTheNumbers(t *testing.T) {
	t.Parallel()
	levels := strings.Split("abcdefghijkl", "")
	table := func(rows int, seed uint64) *stonet.Data {
		x, y := draw(rows, seed, wave)
		random, codes := rand.New(rand.NewPCG(seed, 1)), mat.NewDense(rows, 2, nil)
		codes.Apply(func(int, int, float64) float64 { return float64(random.IntN(len(levels))) }, codes)
		var all mat.Dense
		all.Augment(x, codes)
		return must(stonet.NewData(&all, y, stonet.DataConfig{Levels: map[string][]string{"x3": levels, "x4": levels}}))
	}
	m := must(kstonet.Fit(t.Context(), table(200, 1), kstonet.Config{C: 2, Epochs: 3}))
	near(t, "test MSE", mse(t, m, table(500, 2)), 0.09, 0.6)
}

func TestCopiesOfARowAreHeldOutTogether(t *testing.T) {
	t.Parallel()
	noisy := func(a, _, noise float64) []float64 { return []float64{a + noise} }
	thrice, test := must(simulate(40, 1, noisy).Subset(slices.Repeat(data.Indices(40), 3))), simulate(1000, 2, noisy)
	for _, m := range []*kstonet.Model{
		must(kstonet.Fit(t.Context(), thrice, kstonet.Config{Epochs: 3})),
		must(baseline.KernelRidge(t.Context(), thrice, baseline.KernelRidgeConfig{})),
	} {
		wantText(t, m.String(), "exact copies")
		near(t, "test MSE", mse(t, m, test), 1, 0.6)
		near(t, "coverage", coverage(t, m, test, stonet.IntervalConfig{}), 0.92, 0.08)
	}
}

func TestEqualRowsOfACoarseTableAreNoCopies(t *testing.T) {
	t.Parallel()
	x, y := draw(300, 1, func(a, _, noise float64) []float64 { return []float64{math.Copysign(1, a+noise)} })
	x.Apply(func(_, _ int, v float64) float64 { return math.Round(v) }, x)
	m := must(baseline.KernelRidge(t.Context(), must(stonet.NewData(x, y, stonet.DataConfig{})), baseline.KernelRidgeConfig{Gamma: 0.5}))
	wantText(t, m.String(), "by leave-one-out error")
}
