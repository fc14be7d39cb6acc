package kernelnet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/linalg"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/number"
)

// Ridge is baseline.KernelRidge.
func Ridge(ctx context.Context, r Request) (*Model, error) {
	return solve(ctx, r, "Fitting kernel ridge", (*problem).ridge)
}

// ridgeFit is one setting of kernel ridge with its leave-one-out errors.
type ridgeFit struct {
	scaling      Scaling
	gamma, ridge float64
	left         pooled // each row's outputs, fitted without its group
	loss         float64
}

func (p *problem) ridge(ctx context.Context) (*Model, error) {
	n := float64(p.rows.Len())
	if err := memory.Check(16*n*n, "kernel ridge on "+number.Count(p.rows.Len(), "row")); err != nil {
		return nil, fmt.Errorf("%w; use fewer rows, or kstonet.Fit", err)
	}
	set := p.sample(1500)
	if len(set.Units()) < 2 {
		return nil, errors.New("the rows form one group, so none can be left out to tune on; drop the groups")
	}
	best, tried, err := p.tuneRidge(ctx, set)
	if err != nil {
		return nil, err
	}
	if err := p.adopt(ctx, best.scaling); err != nil {
		return nil, err
	}
	p.task.Stage("solving", 0)
	s, err := solveRidge(ctx, p.rows, best.gamma, best.ridge, p.Workers)
	if err != nil {
		return nil, err
	}
	outputs := p.rows.Y.Cols
	net := &Net{
		Gamma: best.gamma, Centers: Table(p.rows.X), Coefficients: Table(narrow(s.alpha.T())), Rows: p.rows.Len(),
		Network: &engine.Network{Inputs: data.Indices(outputs), Layers: []engine.Layer{engine.IdentityLayer(outputs)}, Activation: p.Activation},
	}
	copy(net.Network.Layers[0].B, s.bias)
	sharpness, _ := best.left.calibrate()
	sharpen(net.Network, sharpness)
	net.Loss = s.fitted().losses(sharpness)

	p.Ridge = best.ridge
	m := p.model("Kernel ridge", "one linear system", net)
	if tried > 1 {
		unit := ""
		if set.Groups != nil {
			unit = "group-"
		}
		m.Choice = fmt.Sprintf("the best of %d settings by leave-one-%sout error%s", tried, unit, p.among(set))
	}
	if !p.rows.Class {
		for k, loss := range best.left[0].losses(1) {
			m.Calibration = append(m.Calibration, loss/max(net.Loss[k], leastVariance))
		}
	}
	return m, nil
}

// tuneRidge walks over a grid of γ and the penalty, under each scaling, while the
// leave-one-out error falls.
func (p *problem) tuneRidge(ctx context.Context, set *data.Set) (best ridgeFit, tried int, err error) {
	best.loss = math.Inf(1)
	p.task.Stage("tuning", 0)
	groups := set.Units()
	for _, scaling := range p.scalings() {
		rows, err := engine.NewRows(ctx, p.codingFor(scaling), set)
		if err != nil {
			return best, 0, err
		}
		usual := usualGamma(rows.X)
		_, err = descend(p.Gamma == 0, p.Ridge == 0, func(gamma, slack int) (float64, error) {
			f := ridgeFit{scaling: scaling, gamma: cmp.Or(p.Gamma, usual*onGrid(gamma)), ridge: cmp.Or(p.Ridge, 0.1/onGrid(slack))}
			s, err := solveRidge(ctx, rows, f.gamma, f.ridge, p.Workers)
			if err == nil {
				f.left, f.loss, err = s.leaveOut(ctx, groups, p.Workers)
			}
			if tried++; err == nil && (f.loss < best.loss || best.left == nil) {
				best = f
			}
			p.task.Add(1)
			return f.loss, err
		})
		if err != nil {
			return best, 0, err
		}
	}
	return best, tried, nil
}

// ridgeSystem is the solution of (K + R)α + b = y with Σα = 0, where the diagonal R
// holds the penalty over each row's weight. Classes are coded ±1.
type ridgeSystem struct {
	rows     *engine.Rows
	y, alpha *mat.Dense
	bias     []float64
	ridges   []float64
	factor   *linalg.Cholesky
	ones     []float64 // (K + R)⁻¹1
}

func solveRidge(ctx context.Context, rows *engine.Rows, gamma, ridge float64, workers int) (*ridgeSystem, error) {
	s := &ridgeSystem{rows: rows, y: widen(rows.Y), ridges: slices.Repeat([]float64{ridge}, rows.Len())}
	if rows.Class {
		s.y.Apply(func(_, _ int, v float64) float64 { return 2*v - 1 }, s.y)
	}
	if rows.Weights != nil {
		for i, w := range rows.Weights {
			s.ridges[i] /= max(w, 1e-9) // as good as none, and the system stays well conditioned
		}
	}
	k, err := gramOf(ctx, widen(rows.X), gamma, workers)
	if err != nil {
		return nil, err
	}
	for i, r := range s.ridges {
		k.SetSym(i, i, 1+r)
	}
	if s.factor, err = linalg.NewCholesky(ctx, k, 0, workers); err != nil {
		return nil, err
	}
	if s.alpha, err = s.factor.Solve(ctx, s.y, workers); err != nil {
		return nil, err
	}
	s.ones = s.factor.SolveVec(slices.Repeat([]float64{1}, rows.Len()))
	for k := range rows.Y.Cols {
		s.bias = append(s.bias, mat.Sum(s.alpha.ColView(k))/floats.Sum(s.ones))
	}
	s.alpha.Apply(func(i, k int, v float64) float64 { return v - s.bias[k]*s.ones[i] }, s.alpha)
	return s, nil
}

// fitted returns the outputs at the training rows.
func (s *ridgeSystem) fitted() scored {
	var outputs mat.Dense
	outputs.Apply(func(i, k int, y float64) float64 { return y - s.ridges[i]*s.alpha.At(i, k) }, s.y)
	return scored{&outputs, s.rows}
}

// leaveOut predicts each group of rows from the others. It is exact and needs no
// refit: a group's errors e solve Pe = α, where P is its block of the inverse of
// the whole system (Cawley and Talbot, 2004).
func (s *ridgeSystem) leaveOut(ctx context.Context, groups [][]int, workers int) (left pooled, loss float64, err error) {
	inverse, err := s.factor.Inverse(ctx, workers)
	if err != nil {
		return nil, 0, err
	}
	total, outputs := floats.Sum(s.ones), mat.DenseCopyOf(s.y)
	for _, rows := range groups {
		block, alpha := mat.NewSymDense(len(rows), nil), mat.NewDense(len(rows), len(s.bias), nil)
		for a, i := range rows {
			alpha.SetRow(a, s.alpha.RawRowView(i))
			for b, j := range rows[:a+1] {
				block.SetSym(a, b, inverse.At(i, j)-s.ones[i]*s.ones[j]/total)
			}
		}
		var factor mat.Cholesky
		var misses mat.Dense
		if !factor.Factorize(block) || factor.SolveTo(&misses, alpha) != nil {
			return nil, 0, errors.New("some rows outweigh all others, so they cannot be left out to tune on; make the weights less uneven")
		}
		for a, i := range rows {
			floats.Sub(outputs.RawRowView(i), misses.RawRowView(a))
		}
	}
	left = pooled{{outputs, s.rows}}
	_, loss = left.calibrate()
	return left, loss, nil
}
