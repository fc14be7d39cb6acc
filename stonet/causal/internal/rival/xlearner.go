package rival

import (
	"context"
	"math"

	"gonum.org/v1/gonum/stat"
)

// XLearner is the X-learner with random forests (Künzel, Sekhon, Bickel and Yu,
// 2019). It imputes each row's effect from the other arm's forest, smooths those
// effects in each arm, and mixes the two by the propensity. It has no standard
// error, and on other rows it reads only the covariates.
func XLearner(ctx context.Context, s Sample, cfg Config) (Estimator, error) {
	ctx, task, err := start(ctx, s, "the X-learner", 5)
	if err != nil {
		return nil, err
	}
	defer task.Finish()
	arms := s.arms()
	var effects [2]*forest
	for arm, sign := range []float64{-1, 1} {
		other, err := s.outcome(cfg, arms[1-arm]).tunedForest(ctx)
		if err != nil {
			return nil, err
		}
		task.Add(1)
		r := s.outcome(cfg, arms[arm])
		r.y, err = eachRow(ctx, r.x, cfg.Workers, func(i int, x []float64) float64 { return sign * (r.y[i] - other.predict(x)) })
		if err != nil {
			return nil, err
		}
		if effects[arm], err = r.tunedForest(ctx); err != nil {
			return nil, err
		}
		task.Add(1)
	}
	propensity, err := s.propensity(cfg).tunedForest(ctx)
	if err != nil {
		return nil, err
	}
	return estimator{s, func(ctx context.Context, s Sample, trained bool) (Result, error) {
		g := make([]float64, len(s.Y))
		byRow, err := eachRow(ctx, s.X, cfg.Workers, func(i int, x []float64) float64 {
			if trained {
				g[i] = propensity.outOfBag[i]
			} else {
				g[i] = propensity.predict(x)
			}
			return g[i]*effects[0].predict(x) + (1-g[i])*effects[1].predict(x)
		})
		return Result{Estimate: stat.Mean(byRow, nil), SE: math.NaN(), Propensity: g}, err
	}}, nil
}
