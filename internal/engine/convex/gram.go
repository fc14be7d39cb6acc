package convex

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/linalg"
)

// Prepare computes all covariances in one matrix product. That is many times
// faster than one input at a time, if a good share of them will be needed. It
// does nothing for weighted rows.
func (d *Design) Prepare(ctx context.Context) error {
	if d.weights != nil || len(d.columns) == 0 {
		return nil
	}
	transposed := mat.NewDense(len(d.columns), d.rows, nil)
	for k, column := range d.columns {
		transposed.SetRow(k, column)
	}
	gram, err := linalg.Gram(ctx, transposed.T(), 1)
	if err != nil {
		return err
	}
	raw := gram.RawSymmetric()
	floats.Scale(1/float64(d.rows), raw.Data)
	for k := range d.columns {
		d.once[k].Do(func() { d.covariance[k] = raw.Data[k*raw.Stride:][:raw.N] })
	}
	return nil
}
