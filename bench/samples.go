package main

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/stonet"
)

// A sample makes the rows that both contenders train on.
type sample func(context.Context) (*engine.Rows, error)

// simulated draws a simulation at its published size.
func simulated(simulate func(datasets.SimulationConfig) (*datasets.Simulation, error)) sample {
	return func(context.Context) (*engine.Rows, error) {
		s, err := simulate(datasets.SimulationConfig{Seed: 1})
		if err != nil {
			return nil, err
		}
		return rowsOf(s.Data), nil
	}
}

// observational is the causal simulation, with the treatment in Side.
func observational(context.Context) (*engine.Rows, error) {
	s, err := datasets.SimulateTreatment(datasets.CausalConfig{Rows: 10_000, Inputs: 100, Seed: 1})
	if err != nil {
		return nil, err
	}
	r := rowsOf(s.Data)
	r.Side = vec.NewMatrix(r.Len(), 1)
	for i, treated := range s.Treated {
		if treated {
			r.Side.Data[i] = 1
		}
	}
	return r, nil
}

// rowsOf takes inputs that are standard already, and standardizes the response.
func rowsOf(d *stonet.Data) *engine.Rows {
	return &engine.Rows{X: narrowed(d.X()), Y: standardized(mat.Col(nil, 0, d.Y()))}
}

// mnist is the sample of Table 2: the first 20,000 images, scaled as published.
func mnist(ctx context.Context) (*engine.Rows, error) {
	const images, digits, mean, sd = 20_000, 10, 0.1307, 0.3081
	set, err := datasets.Load(ctx, "mnist")
	if err != nil {
		return nil, err
	}
	d, err := set.Data()
	if err != nil {
		return nil, err
	}
	pixels, labels := d.X(), d.Y()
	r := &engine.Rows{X: narrowed(pixels.Slice(0, images, 0, len(d.Predictors())).(*mat.Dense)), Y: vec.NewMatrix(images, digits), Class: true}
	for k, v := range r.X.Data {
		r.X.Data[k] = (v/255 - mean) / sd
	}
	for i := range images {
		r.Y.Row(i)[int(labels.At(i, 0))] = 1
	}
	return r, nil
}

// narrowed returns m in float32.
func narrowed(m *mat.Dense) vec.Matrix {
	to := vec.NewMatrix(m.Dims())
	for i := range to.Rows {
		for j, v := range m.RawRowView(i) {
			to.Data[i*to.Cols+j] = float32(v)
		}
	}
	return to
}

// widened returns m in float64.
func widened(m vec.Matrix) *mat.Dense {
	to := mat.NewDense(m.Rows, m.Cols, nil)
	to.Apply(func(i, j int, _ float64) float64 { return float64(m.Row(i)[j]) }, to)
	return to
}

// standardized returns a column of mean 0 and variance 1.
func standardized(values []float64) vec.Matrix {
	mean, variance := stat.PopMeanVariance(values, nil)
	column := vec.NewMatrix(len(values), 1)
	for i, v := range values {
		column.Data[i] = float32((v - mean) / math.Sqrt(variance))
	}
	return column
}
