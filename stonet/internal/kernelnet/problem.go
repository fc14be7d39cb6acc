package kernelnet

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/internal/progress"
)

// Request is one call of an estimator.
type Request struct {
	Settings
	Data    *data.Set
	Monitor *data.Set // may be nil
	Workers int       // 0 means all cores
}

// problem is a Request with its rows coded.
type problem struct {
	Request
	coding        *data.Learned
	rows, monitor *engine.Rows
	task          *progress.Task
}

// solve checks and codes a request, and hands it to fit under a task of the given name.
func solve(ctx context.Context, r Request, name string, fit func(*problem, context.Context) (*Model, error)) (*Model, error) {
	ctx, task := progress.Start(ctx, name, 0)
	defer task.Finish()
	if err := cmp.Or(ctx.Err(), r.check()); err != nil {
		return nil, err
	}
	if r.Workers < 0 {
		return nil, fmt.Errorf("the Workers setting is %d; give a positive number, or 0 for all cores", r.Workers)
	}
	if r.Data.Rows == 0 {
		return nil, data.ErrNoRows
	}
	r.Workers, r.Settings = min(cmp.Or(r.Workers, runtime.GOMAXPROCS(0)), 1024), r.Clone()
	coding, err := data.Learn(ctx, r.Data, r.Missing, false)
	if err != nil {
		return nil, err
	}
	p := &problem{Request: r, coding: coding, task: task}
	if err := p.code(ctx); err != nil {
		return nil, err
	}
	return fit(p, ctx)
}

// code codes the rows with the scaling of the settings. The coding must still be
// the standard one.
func (p *problem) code(ctx context.Context) (err error) {
	p.coding.Coding = rescaled(p.coding.Coding, p.Scaling)
	if p.rows, err = engine.NewRows(ctx, p.coding.Coding, p.coding.Set); err != nil {
		return err
	}
	if p.Monitor != nil {
		if p.monitor, err = engine.NewRows(ctx, p.coding.Coding, p.Monitor); err != nil {
			return fmt.Errorf("the rows in Monitor: %w", err)
		}
	}
	return p.checkUnits()
}

// checkUnits refuses what float32 cannot resolve.
func (p *problem) checkUnits() error {
	const widest, narrowest = 1e8, 1e4
	if p.Scaling == Unscaled {
		for _, m := range []vec.Matrix{p.rows.X, p.rows.Y} {
			if size := max(slices.Max(m.Data), -slices.Min(m.Data)); size > widest || size < 1/widest {
				return fmt.Errorf("the data stray up to %.3g from their means, too extreme for NoScaling; change their units, or choose another Scaling", size)
			}
		}
	}
	if usual := usualGamma(p.rows.X); p.Gamma > narrowest*usual {
		return fmt.Errorf("the Gamma setting is %v, at which the kernel is zero between any two rows; give one near %.3g, or 0 to have it chosen", p.Gamma, usual)
	}
	return nil
}

// rescaled returns a standard coding with another scaling. Columns stay centered.
func rescaled(standard *data.Coding, s Scaling) *data.Coding {
	c := *standard
	change := func(variables []data.Variable) []data.Variable {
		variables = slices.Clone(variables)
		for j, v := range variables {
			variables[j].Scale = slices.Repeat([]float64{s.divisor(v)}, len(v.Scale))
		}
		return variables
	}
	if c.Inputs = change(c.Inputs); s == Unscaled {
		c.Outputs = change(c.Outputs)
	}
	return &c
}

// divisor returns what the coded columns of v are divided by. A category's indicators
// share a variance of 1: with 1 each, its levels would outvote all numbers.
func (s Scaling) divisor(v data.Variable) float64 {
	switch {
	case s == Unscaled, s == Range && v.Levels != nil:
		return 1
	case s == Range:
		return v.Most - v.Least
	case len(v.Scale) == 1:
		return v.Scale[0]
	}
	variance := 0.0
	for _, share := range v.Center {
		variance += share * (1 - share)
	}
	return math.Sqrt(variance)
}

// usualGamma is one over the total variance of centered inputs, which is 1/p if
// they are standardized. The kernel is then e⁻² at the typical distance.
func usualGamma(x vec.Matrix) float64 {
	sum := 0.0
	for _, v := range x.Data {
		sum += float64(v) * float64(v)
	}
	return float64(x.Rows) / cmp.Or(sum, 1)
}

// model wraps a fitted net.
func (p *problem) model(title, training string, n *Net) *Model {
	n.dropIdle()
	p.Gamma = n.Gamma
	return &Model{
		Title: title, Training: training, Settings: p.Settings, Coding: p.coding.Coding, Net: *n,
		Monitored: p.monitor != nil, Notes: p.coding.Notes,
	}
}
