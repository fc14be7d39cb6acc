package reduce

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// lsmie is minus the squared-loss mutual information of Suzuki and Sugiyama (2013).
// It models the ratio p(z, y)/p(z)p(y) as Σ αₗ·k(z, zₗ)·k(y, yₗ) over the landmarks,
// and fits α by least squares:
//
//	½ + min ½αᵀHα − hᵀα + ½λ‖α‖²,   h = column means of Kz∘Ky,   H = KzᵀKz ∘ KyᵀKy/n².
type lsmie struct {
	train, held responseKernel
}

// responseKernel is Ky, and KyᵀKy/n².
type responseKernel struct{ k, gram *mat.Dense }

func newLSMIE(a *algebra, p *Problem, f Fold, landmarks int, width float64) criterion {
	y := p.responses()
	own := pick(y, f.Train[:landmarks])
	kernel := func(rows []int) responseKernel {
		var k *mat.Dense
		if p.Rows.Class {
			k = a.mul(pick(y, rows), own.T())
		} else {
			k = a.gaussian(pick(y, rows), own, gammaFor(y, width))
		}
		n := float64(len(rows))
		return responseKernel{k, scaled(1/(n*n), a.gram(k))}
	}
	c := lsmie{train: kernel(f.Train)}
	if f.Held != nil {
		c.held = kernel(f.Held)
	}
	return c
}

// moments returns H, and h as a column.
func (y responseKernel) moments(a *algebra, k *mat.Dense) (product, joint *mat.Dense) {
	product = a.gram(k)
	product.MulElem(product, y.gram)
	sums, row := make([]float64, width(k)), make([]float64, width(k))
	for i := range height(k) {
		floats.Add(sums, floats.MulTo(row, k.RawRowView(i), y.k.RawRowView(i)))
	}
	return product, scaled(1/float64(height(k)), mat.NewDense(len(sums), 1, sums))
}

func (c lsmie) at(a *algebra, k *mat.Dense, ridge float64) (float64, *mat.Dense) {
	product, joint := c.train.moments(a, k)
	alpha := a.solve(product, ridge, joint)
	pairs := a.gram(alpha.T())
	pairs.MulElem(pairs, c.train.gram)
	slope, row := a.mul(k, pairs), make([]float64, width(k))
	for i := range height(k) {
		floats.AddScaled(slope.RawRowView(i), -1/float64(height(k)), floats.MulTo(row, c.train.k.RawRowView(i), alpha.RawMatrix().Data))
	}
	return (1 - inner(joint, alpha)) / 2, slope
}

func (c lsmie) heldOut(a *algebra, k, held *mat.Dense, ridge float64) float64 {
	product, joint := c.train.moments(a, k)
	alpha := a.solve(product, ridge, joint)
	product, joint = c.held.moments(a, held)
	return inner(alpha, a.mul(product, alpha))/2 - inner(joint, alpha)
}
