package rival

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/linalg"
)

// ARBE is approximate residual balancing (Athey, Imbens and Wager, 2018). It fits
// an elastic net to each arm, and adds the residuals under weights that make the
// arm's covariates resemble those of all rows. It needs no propensity, but assumes
// that the outcome is linear, even a binary one.
func ARBE(ctx context.Context, s Sample, cfg Config) (Estimator, error) {
	const lassoShare = 0.9
	ctx, task, err := start(ctx, s, "ARBE", 2)
	if err != nil {
		return nil, err
	}
	defer task.Finish()
	var fits [2]predictor
	for arm, rows := range s.arms() {
		r := s.outcome(cfg, rows)
		r.binary = false
		if fits[arm], err = r.elasticNet(ctx, lassoShare); err != nil {
			return nil, err
		}
		task.Add(1)
	}
	return estimator{s, func(ctx context.Context, s Sample, _ bool) (r Result, err error) {
		n := float64(len(s.Y))
		target := linalg.MulVec(s.X.T(), slices.Repeat([]float64{1 / n}, len(s.Y)))
		r.Weights = make([]float64, len(s.Y))
		for arm, mu := range []*[]float64{&r.Mu0, &r.Mu1} {
			rows := s.arms()[arm]
			if *mu, err = fits[arm].all(ctx, s.X, cfg.Workers); err != nil {
				return Result{}, err
			}
			weights, err := balance(ctx, s.outcome(cfg, rows).x, target)
			if err != nil {
				return Result{}, err
			}
			for k, i := range rows {
				r.Weights[i] = weights[k]
			}
		}
		return r.augmented(s, floats.ScaleTo(make([]float64, len(s.Y)), n, r.Weights)), nil
	}}, nil
}

// balance minimizes ‖w‖² + ‖x′w − target‖∞² over weights that add up to 1 and lie
// between 0 and n^(−2/3). It takes over x.
//
// It solves the dual problem, which has a variable for each column rather than each
// row, by accelerated proximal gradient with backtracking.
func balance(ctx context.Context, x *mat.Dense, target []float64) ([]float64, error) {
	const iterations, tolerance = 5000, 1e-4 // on the relative duality gap
	rows, columns := x.Dims()
	for i := range rows {
		floats.Sub(x.RawRowView(i), target)
	}
	at, ahead := make([]float64, columns), make([]float64, columns)
	step, run := 1/float64(rows), 0.0
	var best []float64
	upper := math.Inf(1)
	for range iterations {
		w, value := bestWeights(x, ahead)
		imbalance := linalg.MulVec(x.T(), w)
		if primal := (floats.Dot(w, w) + math.Pow(floats.Norm(imbalance, math.Inf(1)), 2)) / 2; best == nil || primal < upper {
			best, upper = w, primal
		}
		var next []float64
		var nextValue float64
		for step *= 1.1; ; step /= 2 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			next = shrinkSquaredNorm(floats.AddScaledTo(make([]float64, columns), ahead, step, imbalance), step)
			_, nextValue = bestWeights(x, next)
			move := floats.SubTo(make([]float64, columns), next, ahead)
			if !(nextValue < value+floats.Dot(imbalance, move)-floats.Dot(move, move)/(2*step)-1e-12*upper) {
				break
			}
		}
		if lower := nextValue - math.Pow(floats.Norm(next, 1), 2)/2; !(upper-lower > tolerance*upper) {
			break
		}
		at, run = next, extrapolate(ahead, at, next, run)
	}
	return best, nil
}

// bestWeights returns the allowed weights with the least ‖w‖²/2 + w′xu, and that value.
func bestWeights(x *mat.Dense, u []float64) (w []float64, value float64) {
	price := linalg.MulVec(x, u)
	n := float64(len(price))
	most := math.Pow(n, -2.0/3)
	w = make([]float64, len(price))
	// The sum of the weights is piecewise linear in their common level, so Newton's
	// method ends in a few steps. The bracket catches those that overshoot.
	low, high := floats.Min(price), floats.Max(price)+most
	level := (1 + floats.Sum(price)) / n
	for range 100 {
		excess, free := -1.0, 0.0
		for i, p := range price {
			if w[i] = level - p; w[i] <= 0 {
				w[i] = 0
			} else if w[i] >= most {
				w[i] = most
			} else {
				free++
			}
			excess += w[i]
		}
		if math.Abs(excess) < 1e-12 {
			break
		} else if excess > 0 {
			high = level
		} else {
			low = level
		}
		if level -= excess / free; !(level > low && level < high) {
			level = (low + high) / 2
		}
	}
	return w, floats.Dot(w, w)/2 + floats.Dot(w, price)
}

// shrinkSquaredNorm applies to v the proximal map of step·‖v‖₁²/2: a soft
// threshold at step times the norm of the result.
func shrinkSquaredNorm(v []float64, step float64) []float64 {
	threshold := bisect(0, floats.Norm(v, math.Inf(1)), func(t float64) float64 {
		norm := 0.0
		for _, value := range v {
			norm += max(math.Abs(value)-t, 0)
		}
		return step*norm - t
	})
	for j, value := range v {
		v[j] = math.Copysign(max(math.Abs(value)-threshold, 0), value)
	}
	return v
}

// extrapolate is Nesterov's momentum with the restart of O'Donoghue and Candès
// (2015). A step from ahead has led to next, which replaces at; it moves ahead
// beyond next, and returns the number of steps since the last restart.
func extrapolate(ahead, at, next []float64, run float64) float64 {
	uphill := 0.0
	for k := range at {
		uphill += (ahead[k] - next[k]) * (next[k] - at[k])
	}
	if uphill > 0 {
		run = 0
	}
	for k := range at {
		ahead[k] = next[k] + run/(run+3)*(next[k]-at[k])
	}
	return run + 1
}
