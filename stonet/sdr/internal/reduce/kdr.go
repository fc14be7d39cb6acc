package reduce

import "gonum.org/v1/gonum/mat"

// kdr is the criterion of Fukumizu, Bach and Jordan (2009), ε·tr Gy(Gz + nεI)⁻¹.
// That is the least value of a kernel ridge regression of the embedded responses H,
//
//	‖H − KA‖²/n + ε·tr AᵀK₀A,
//
// with K centered and K₀ its landmarks' rows. In this form it costs n·m² for m
// landmarks, and A can be held fixed to differentiate it.
type kdr struct {
	h, held *mat.Dense // less the mean of h
}

func newKDR(a *algebra, p *Problem, f Fold, _ int, _ float64) criterion {
	all := p.embedding(a)
	c := kdr{h: pick(all, f.Train)}
	if mean := center(c.h); f.Held != nil {
		c.held = shift(pick(all, f.Held), -1, mean)
	}
	return c
}

// regress returns A, with the centered k and its means.
func (c kdr) regress(a *algebra, k *mat.Dense, ridge float64) (coefficients, centered *mat.Dense, means []float64) {
	const jitter = 1e-10 // landmarks may repeat
	n := float64(height(k))
	centered = mat.DenseCopyOf(k)
	means = center(centered)
	normal := scaled(n*ridge, mat.DenseCopyOf(top(k, width(k))))
	normal.Add(normal, a.gram(centered))
	return a.solve(normal, n*jitter*(1+ridge), a.mul(centered.T(), c.h)), centered, means
}

func (c kdr) at(a *algebra, k *mat.Dense, ridge float64) (float64, *mat.Dense) {
	n := float64(height(k))
	coefficients, centered, _ := c.regress(a, k, ridge)
	residuals := a.mul(centered, coefficients)
	residuals.Sub(c.h, residuals)
	slope := scaled(-2/n, a.mul(residuals, coefficients.T()))
	own := top(slope, width(k))
	own.Add(own, scaled(ridge, a.gram(coefficients.T())))
	return inner(c.h, residuals) / n, slope
}

func (c kdr) heldOut(a *algebra, k, held *mat.Dense, ridge float64) float64 {
	coefficients, _, means := c.regress(a, k, ridge)
	miss := a.mul(shift(mat.DenseCopyOf(held), -1, means), coefficients)
	miss.Sub(miss, c.held)
	return inner(miss, miss)
}
