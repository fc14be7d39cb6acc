package rival

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// TMLELasso is targeted maximum likelihood (van der Laan and Rubin, 2006) with
// super learners of a cross-validated Lasso and a plain regression.
func TMLELasso(ctx context.Context, s Sample, cfg Config) (Estimator, error) {
	return tmle(ctx, s, cfg, lassoLearner, plainLearner)
}

// TMLEEnsemble is targeted maximum likelihood with super learners of a
// cross-validated Lasso and of shallow and deep boosted trees.
func TMLEEnsemble(ctx context.Context, s Sample, cfg Config) (Estimator, error) {
	return tmle(ctx, s, cfg, lassoLearner, boostedLearner(2, 0.2), boostedLearner(5, 0.1))
}

// tmle predicts each training row from the folds that lack it (Zheng and van der
// Laan, 2011), since a flexible learner leaves too little in its own residuals to
// correct it by.
func tmle(ctx context.Context, s Sample, cfg Config, library ...learner) (Estimator, error) {
	ctx, task, err := start(ctx, s, "TMLE", 2*int64(len(library)))
	if err != nil {
		return nil, err
	}
	defer task.Finish()
	propensity, err := s.propensity(cfg).superLearn(ctx, library, task)
	if err != nil {
		return nil, err
	}
	a := s.treatment()
	_, last := s.X.Dims()
	pooled := regression{Config: cfg, x: withColumn(s.X, a), y: s.Y, binary: s.Binary, strata: a, spared: []int{last}}
	outcome, err := pooled.superLearn(ctx, library, task)
	if err != nil {
		return nil, err
	}
	return estimator{s, func(ctx context.Context, s Sample, trained bool) (r Result, err error) {
		if r.Propensity, err = propensity.predict(ctx, s.X, trained, cfg.Workers); err != nil {
			return Result{}, err
		}
		for arm, mu := range []*[]float64{&r.Mu0, &r.Mu1} {
			x := withColumn(s.X, slices.Repeat([]float64{float64(arm)}, len(s.Y)))
			if *mu, err = outcome.predict(ctx, x, trained, cfg.Workers); err != nil {
				return Result{}, err
			}
		}
		return r.targeted(s, cfg), nil
	}}, nil
}

func withColumn(x *mat.Dense, column []float64) *mat.Dense {
	var wider mat.Dense
	wider.Augment(x, mat.NewDense(len(column), 1, column))
	return &wider
}

// targeted moves each arm's fitted means until its residuals, weighted by the
// inverse propensity, add up to zero. The move is on the logit scale of the
// outcome's range, which the means then cannot leave (Gruber and van der Laan, 2010).
func (r Result) targeted(s Sample, cfg Config) Result {
	const margin, farthest = 5e-4, 40 // the first as in R's tmle
	low, span := floats.Min(s.Y), floats.Max(s.Y)-floats.Min(s.Y)
	for arm, rows := range s.arms() {
		mu := [][]float64{r.Mu0, r.Mu1}[arm]
		offsets, clever := make([]float64, len(mu)), make([]float64, len(mu))
		for i, g := range r.Propensity {
			if span > 0 {
				offsets[i] = logit(max(margin, min((mu[i]-low)/span, 1-margin)))
			}
			clever[i] = 1 / cfg.clipped([]float64{1 - g, g}[arm])
		}
		moved := func(i int, epsilon float64) float64 { return low + span*logistic(offsets[i]+epsilon*clever[i]) }
		epsilon := bisect(-farthest, farthest, func(epsilon float64) (score float64) {
			for _, i := range rows {
				score += clever[i] * (s.Y[i] - moved(i, epsilon))
			}
			return score
		})
		for i := range mu {
			mu[i] = moved(i, epsilon)
		}
	}
	return r.augmented(s, r.inverseWeights(s, cfg))
}
