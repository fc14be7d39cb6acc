package rival

import "context"

// LassoAIPW is augmented inverse propensity weighting with cross-validated Lassos
// for the propensity and for each arm's outcome (Farrell, 2015).
func LassoAIPW(ctx context.Context, s Sample, cfg Config) (Estimator, error) {
	ctx, task, err := start(ctx, s, "Lasso AIPW", 3)
	if err != nil {
		return nil, err
	}
	defer task.Finish()
	var fits [3]predictor
	arms := s.arms()
	for k, r := range []regression{s.outcome(cfg, arms[0]), s.outcome(cfg, arms[1]), s.propensity(cfg)} {
		if fits[k], err = r.elasticNet(ctx, 1); err != nil {
			return nil, err
		}
		task.Add(1)
	}
	return estimator{s, func(ctx context.Context, s Sample, _ bool) (r Result, err error) {
		for k, values := range []*[]float64{&r.Mu0, &r.Mu1, &r.Propensity} {
			if *values, err = fits[k].all(ctx, s.X, cfg.Workers); err != nil {
				return Result{}, err
			}
		}
		return r.augmented(s, r.inverseWeights(s, cfg)), nil
	}}, nil
}

// inverseWeights returns one over each row's chance of the arm that it is in.
func (r Result) inverseWeights(s Sample, cfg Config) []float64 {
	weights := make([]float64, len(s.Y))
	for i, treated := range s.Treated {
		if g := cfg.clipped(r.Propensity[i]); treated {
			weights[i] = 1 / g
		} else {
			weights[i] = 1 / (1 - g)
		}
	}
	return weights
}

// augmented corrects the difference of the fitted means by the weighted residuals.
func (r Result) augmented(s Sample, weights []float64) Result {
	scores := make([]float64, len(s.Y))
	for i, y := range s.Y {
		if scores[i] = r.Mu1[i] - r.Mu0[i]; s.Treated[i] {
			scores[i] += weights[i] * (y - r.Mu1[i])
		} else {
			scores[i] -= weights[i] * (y - r.Mu0[i])
		}
	}
	return r.withScores(scores)
}
