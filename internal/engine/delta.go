package engine

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/linalg"
)

// Information returns JᵀJ, where J holds the slopes of the outputs in n's
// parameters at the rows, each over its response's variance. It is the lower
// triangle, row by row. Weights that were cut count too, since the data leave it
// open whether they are zero.
func Information(ctx context.Context, n *Network, r *Rows, variances []float64) ([]float64, error) {
	const mostRows, together = 4096, 256
	sample, size := r.spaced(mostRows), n.Parameters()
	lower, pass := make([]float64, size*(size+1)/2), n.NewPass()
	x := make([]float64, r.X.Cols)
	var g, slopes []float64
	for i := range sample.Len() {
		convert(x, sample.input(i))
		for output := range pass.Forward(x) {
			g = pass.ParameterGradient(g[:0], output)
			floats.Scale(math.Sqrt(sample.weight(i)*r.EffectiveLen()/float64(sample.Len())/max(variances[output], 1e-12)), g)
			slopes = append(slopes, g...)
		}
		if len(slopes) < together*size && i < sample.Len()-1 {
			continue
		}
		gram, err := linalg.Gram(ctx, mat.NewDense(len(slopes)/size, size, slopes), 1)
		if err != nil {
			return nil, err
		}
		for k := range size {
			floats.Add(lower[k*(k+1)/2:][:k+1], gram.RawSymmetric().Data[k*size:][:k+1])
		}
		slopes = slopes[:0]
	}
	return lower, nil
}

// Delta finds the variance of the fitted mean by the delta method, gᵀ(JᵀJ + cI)⁻¹g.
// Unlike Eve, it does not take the imputed latents for observed.
type Delta struct{ covariance *mat.SymDense }

// NewDelta inverts the Information of n.
func NewDelta(n *Network, information []float64) (*Delta, error) {
	// A weak prior gives a finite variance to the combinations of weights that
	// leave the function unchanged.
	const priorPrecision = 0.4
	m := mat.NewSymDense(n.Parameters(), nil)
	for k := range n.Parameters() {
		for l, v := range information[k*(k+1)/2:][:k+1] {
			m.SetSym(k, l, v)
		}
		m.SetSym(k, k, m.At(k, k)*(1+1e-12)+priorPrecision)
	}
	return &Delta{m}, invert(m)
}

// Variance returns that of each output at the row that p last took forward.
func (d *Delta) Variance(p *Pass) []float64 {
	variances := make([]float64, len(p.out))
	for output := range variances {
		g := mat.NewVecDense(p.net.Parameters(), p.ParameterGradient(nil, output))
		variances[output] = max(mat.Inner(g, d.covariance, g), 0)
	}
	return variances
}

// invert replaces a positive definite matrix by its inverse.
func invert(m *mat.SymDense) error {
	var factor mat.Cholesky
	var ill mat.Condition
	if !factor.Factorize(m) {
		return errors.New("the model's record of its training rows is not a valid covariance matrix; fit the model again")
	}
	if err := factor.InverseTo(m); err != nil && !errors.As(err, &ill) {
		return err
	}
	return nil
}
