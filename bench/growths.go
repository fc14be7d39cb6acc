package main

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/baseline"
)

var tenfold = []int{10_000, 100_000}

var growths = []growth{
	{"growth/sghmc", "`Train`, 10 epochs of SGHMC", 90, tenfold, 3, train(stonet.Config{Epochs: 10})},
	{"growth/iro", "`Train`, 10 iterations of IRO", 90, tenfold, 3, train(stonet.Config{Epochs: 10, Trainer: stonet.IRO})},
	{"growth/lasso", "`baseline.Lasso`, 10 folds", 90, tenfold, 1, func(ctx context.Context, d *stonet.Data, t *turn) error {
		_, err := baseline.Lasso(ctx, d, baseline.LassoConfig{Seed: t.seed, Workers: t.threads})
		return err
	}},
	{"growth/fit", "Default `Fit`, `Predict` and `Intervals`", 20, tenfold, 1, fitAndUse},
	{"growth/year", "Default `Fit`, `Predict` and `Intervals`, at the size of Year", 90, []int{515_345}, 1, fitAndUse},
}

func train(cfg stonet.Config) func(context.Context, *stonet.Data, *turn) error {
	return func(ctx context.Context, d *stonet.Data, t *turn) error {
		cfg.Seed, cfg.Workers = t.seed, t.threads
		_, err := stonet.Train(ctx, d, cfg)
		return err
	}
}

// fitAndUse predicts every row.
func fitAndUse(ctx context.Context, d *stonet.Data, t *turn) error {
	m, err := stonet.Fit(ctx, d, stonet.Config{Seed: t.seed, Workers: t.threads})
	if err != nil {
		return err
	}
	if _, err := m.Predict(ctx, d); err != nil {
		return err
	}
	_, err = m.Intervals(ctx, d, stonet.IntervalConfig{})
	return err
}

// denseTable draws from a network of twelve units that all read every input, so
// that a fit can drop none and costs the most.
func denseTable(rows, inputs int) (x *mat.Dense, y *mat.VecDense) {
	random := rand.New(rand.NewPCG(1, 0))
	normal := func(rows int) *mat.Dense {
		values := make([]float64, rows*inputs)
		for k := range values {
			values[k] = random.NormFloat64()
		}
		return mat.NewDense(rows, inputs, values)
	}
	units := normal(12)
	x, y = normal(rows), mat.NewVecDense(rows, nil)
	for i := range rows {
		sum := random.NormFloat64()
		for unit := range units.RawMatrix().Rows {
			sum += math.Tanh(1 + 2*floats.Dot(units.RawRowView(unit), x.RawRowView(i))/math.Sqrt(float64(inputs)))
		}
		y.SetVec(i, sum)
	}
	return x, y
}
