package sdr

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet"
)

// IndependenceConfig controls IndependenceTest. The zero value is valid.
type IndependenceConfig struct {
	Permutations int    // 0 means 999
	Seed         uint64 // 0 is an ordinary seed, never the clock
	Workers      int    // 0 means all cores; does not affect the result
}

// Independence is the outcome of IndependenceTest.
type Independence struct {
	Correlation        float64 // the distance correlation
	P                  float64 // the p-value, which is at least 1/(Permutations + 1)
	Rows, Permutations int
}

// IndependenceTest tests whether the rows of x are independent of those of y. It
// shuffles y's rows R times, and if r shuffles give a DistanceCorrelation at least
// as large as the observed one, the p-value is (r + 1)/(R + 1). That is exact when
// the rows are drawn independently, and neither matrix was fitted to the other.
//
// It takes 16n² bytes, and time in proportion to Rn².
func IndependenceTest(ctx context.Context, x, y mat.Matrix, cfg IndependenceConfig) (*Independence, error) {
	if cfg.Permutations < 0 || cfg.Workers < 0 {
		return nil, fmt.Errorf("sdr: the settings Permutations and Workers are %d and %d; each must be positive, or 0 for its default", cfg.Permutations, cfg.Workers)
	}
	t := &Independence{Permutations: cmp.Or(cfg.Permutations, 999)}
	ctx, task := progress.Start(ctx, "Permuting", int64(t.Permutations))
	defer task.Finish()
	xs, ys, err := readPair(x, y)
	if err != nil {
		return nil, wrap(err)
	}
	t.Rows, _ = xs.Dims()
	if err := memory.Check(16*math.Pow(float64(t.Rows), 2), "the test"); err != nil {
		return nil, fmt.Errorf("sdr: %w; test a random sample of the rows", err)
	}
	fromX, fromY := newDistances(ctx, xs), newDistances(ctx, ys)
	if t.Correlation, err = correlate(ctx, fromX, fromY); err != nil {
		return nil, err
	}
	a, b := fromX.matrix(ctx), fromY.matrix(ctx)
	// Ties must count although their sums are rounded in another order.
	bar := shuffledProduct(a, b, data.Indices(t.Rows)) - 1e-10*mat.Norm(a, 2)*mat.Norm(b, 2)
	var reached atomic.Int64
	err = parallel.For(ctx, allCores(cfg.Workers), t.Permutations, func(_ context.Context, _, i int) error {
		if shuffledProduct(a, b, rand.New(rand.NewPCG(cfg.Seed, uint64(i))).Perm(t.Rows)) >= bar {
			reached.Add(1)
		}
		task.Add(1)
		return nil
	})
	if err != nil {
		return nil, wrap(err)
	}
	t.P = float64(reached.Load()+1) / float64(t.Permutations+1)
	return t, nil
}

// shuffledProduct returns ⟨A, B⟩ with the rows and columns of B in the given order.
func shuffledProduct(a, b *mat.Dense, order []int) (sum float64) {
	for i, own := range order {
		rowA, rowB, below := a.RawRowView(i), b.RawRowView(own), 0.0
		for j, other := range order[:i] {
			below += rowA[j] * rowB[other]
		}
		sum += 2*below + rowA[i]*rowB[own]
	}
	return sum
}

// Summary gives the statistic and the p-value.
func (t *Independence) Summary() stonet.Summary {
	if t == nil || t.Rows == 0 {
		return stonet.Summary{Title: "Empty test"}
	}
	return stonet.Summary{Title: "Permutation test of independence", Facts: []stonet.Fact{
		{Name: "Distance correlation", Value: number.Format(t.Correlation)},
		{Name: "p-value", Value: number.Format(t.P)},
		{Name: "Rows", Value: strconv.Itoa(t.Rows)},
		{Name: "Permutations", Value: strconv.Itoa(t.Permutations)},
	}}
}

func (t *Independence) String() string { return t.Summary().String() }
