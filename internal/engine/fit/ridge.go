package fit

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/linalg"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/number"
)

// Ridge is baseline.Ridge. A lambda of 0 is chosen by leave-one-out error.
func Ridge(ctx context.Context, r Request, lambda float64) (*model.Model, error) {
	switch err := model.CheckSize("the Lambda setting", lambda); {
	case err != nil:
		return nil, err
	case r.Data.Class:
		return nil, errors.New("the response is a class, and Ridge is for numbers; use Lasso")
	case r.Data.Groups != nil:
		return nil, errors.New("the rows have groups, which leaving out one row at a time would not keep whole; leave out the groups, or use Lasso")
	}
	r.Trainer, r.Linear, r.Activation = model.Convex, true, engine.Tanh
	return within(ctx, r, "Fitting the ridge regression", func(s *session, ctx context.Context) (*model.Model, error) {
		return s.ridge(ctx, lambda)
	})
}

func (s *session) ridge(ctx context.Context, lambda float64) (*model.Model, error) {
	pc, err := s.components(ctx)
	if err != nil {
		return nil, err
	}
	choice := "the given ridge penalty"
	if lambda == 0 {
		if lambda, err = pc.choose(ctx); err != nil {
			return nil, err
		}
		choice = "the ridge penalty of least leave-one-out error"
	}
	c := s.fresh("ridge", nil, nil)
	c.methods, c.noise = []string{string(model.Convex)}, engine.NoiseRule{Ratio: warmNoise}
	pc.setWeights(c.net.Layers[0], lambda)
	m, err := s.finish(ctx, c, model.Residual{})
	if err != nil {
		return nil, err
	}
	m.Title, m.Choice = "Ridge regression", choice+", λ = "+number.Format(lambda)
	m.Settings.Lambda = nil // which is the Lasso's

	// Eq. 12 becomes the posterior variance, in which the prior adds to the cross-products.
	m.Residual, m.Information, m.Moments[0].Ridged = pc.residual(lambda), nil, true
	for k := range m.Network.Inputs {
		m.Moments[0].Covariance[k*(k+1)/2+k] += lambda
	}
	return m, nil
}

// components is a regression on principal components, in which every ridge fit is
// cheap. Each row is multiplied by the root of its share of the weight.
type components struct {
	shares, variances []float64
	axes, scores      *mat.Dense // a column for each component
	y, cross          *mat.Dense // a column for each response; cross has a row for each component
	means             []float64  // of the inputs
	weighted          bool
}

func (s *session) components(ctx context.Context) (*components, error) {
	n, p := s.rows.Len(), s.rows.X.Cols
	if err := memory.Check(8*float64(p)*float64(2*n+4*p), "a ridge regression"); err != nil {
		return nil, fmt.Errorf("%w; give fewer inputs, or use Lasso", err)
	}
	c := &components{shares: slices.Repeat([]float64{1 / float64(n)}, n), means: make([]float64, p), y: mat.NewDense(n, s.rows.Y.Cols, nil)}
	if c.weighted = s.rows.Weights != nil; c.weighted {
		floats.Mul(c.shares, s.rows.Weights)
	}
	for i, share := range c.shares {
		for j, v := range s.rows.X.Row(i) {
			c.means[j] += share * float64(v) // not 0 where gaps were filled
		}
	}
	x := mat.NewDense(n, p, nil)
	for i, share := range c.shares {
		for j, v := range s.rows.X.Row(i) {
			x.Set(i, j, math.Sqrt(share)*(float64(v)-c.means[j]))
		}
		for k, v := range s.rows.Y.Row(i) {
			c.y.Set(i, k, math.Sqrt(share)*float64(v))
		}
	}
	gram, err := linalg.Gram(ctx, x, s.Workers)
	if err != nil {
		return nil, err
	}
	if c.variances, c.axes, err = linalg.EigenSym(ctx, gram, min(n, p), s.Workers); err != nil {
		return nil, err
	}
	if c.scores, err = linalg.Mul(ctx, x, c.axes, s.Workers); err != nil {
		return nil, err
	}
	c.cross, err = linalg.Mul(ctx, c.scores.T(), c.y, s.Workers)
	return c, err
}

// coefficients returns those of the components, for response k.
func (c *components) coefficients(k int, lambda float64) []float64 {
	b := mat.Col(nil, k, c.cross)
	for j, v := range c.variances {
		b[j] /= max(v, 0) + lambda
	}
	return b
}

func (c *components) setWeights(l engine.Layer, lambda float64) {
	for k := range l.B {
		copy(l.Row(k), linalg.MulVec(c.axes, c.coefficients(k, lambda)))
		l.B[k] = -floats.Dot(l.Row(k), c.means)
	}
}

// errors returns each response's residuals over (1 − leverage) to the given
// power. At 1 they are the leave-one-out errors, and at ½ they have the noise's variance.
func (c *components) errors(lambda, power float64) [][]float64 {
	divisors := make([]float64, len(c.shares))
	for i, leverage := range c.shares {
		for j, z := range c.scores.RawRowView(i) {
			leverage += z * z / (max(c.variances[j], 0) + lambda)
		}
		divisors[i] = math.Pow(max(1-leverage, 1e-12), power)
	}
	errors := make([][]float64, c.y.RawMatrix().Cols)
	for k := range errors {
		errors[k] = mat.Col(nil, k, c.y)
		floats.Sub(errors[k], linalg.MulVec(c.scores, c.coefficients(k, lambda)))
		floats.Div(errors[k], divisors)
	}
	return errors
}

// leverage is the mean over the rows.
func (c *components) leverage(lambda float64) float64 {
	sum := 1.0
	for _, v := range c.variances {
		sum += max(v, 0) / (max(v, 0) + lambda)
	}
	return sum / float64(len(c.shares))
}

// choose stops short of fits that pass through nearly every row, as their
// leave-one-out errors move together, and can all be small by luck.
func (c *components) choose(ctx context.Context) (best float64, err error) {
	const mostLeverage = 0.9
	least := math.Inf(1)
	for _, lambda := range floats.LogSpan(make([]float64, 41), 100*c.variances[0], 1e-8*c.variances[0]) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		if best > 0 && c.leverage(lambda) > mostLeverage {
			break
		}
		if size := floats.Norm(slices.Concat(c.errors(lambda, 1)...), 2); size < least {
			best, least = lambda, size
		}
	}
	return best, nil
}

func (c *components) residual(lambda float64) model.Residual {
	n := len(c.shares)
	r := model.Residual{Freedom: n - 1, HeldOut: true}
	for _, misses := range c.errors(lambda, 0.5) {
		variance := max(floats.Dot(misses, misses), 1e-12)
		for i, e := range misses {
			misses[i] = math.Abs(e) * math.Sqrt(float64(n)/variance)
		}
		slices.Sort(misses)
		if r.Variance = append(r.Variance, variance); !c.weighted {
			r.Misses = append(r.Misses, misses)
		}
	}
	return r
}
