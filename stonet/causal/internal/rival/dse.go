package rival

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
)

// DSE is double selection (Belloni, Chernozhukov and Hansen, 2014): least squares
// of the outcome on the treatment and on the covariates that a Lasso selects for
// either. It is computed from the residuals of both on those covariates, which
// carries over to other rows. It assumes one effect for all rows; where the effect
// varies, it favours those whose propensity is near a half.
func DSE(ctx context.Context, s Sample, cfg Config) (Estimator, error) {
	ctx, task, err := start(ctx, s, "DSE", 2)
	if err != nil {
		return nil, err
	}
	defer task.Finish()
	var fits [2]*linear
	selected := map[int]bool{}
	for k, y := range [][]float64{s.Y, s.treatment()} {
		if fits[k], err = (regression{Config: cfg, x: s.X, y: y}).newLinear(ctx, data.Indices(len(y))); err != nil {
			return nil, err
		}
		if err := fits[k].postLasso(ctx); err != nil {
			return nil, err
		}
		for j, w := range fits[k].w {
			if w != 0 {
				selected[j] = true
			}
		}
		task.Add(1)
	}
	for _, l := range fits {
		for j := range selected {
			l.w[j] = 1
		}
		if err := l.fit(ctx, convex.Penalty{KeepZeros: true}); err != nil {
			return nil, err
		}
	}
	return estimator{s, partialling{fits[0].predictor(), fits[1].predictor(), len(selected) + 2}.estimate}, nil
}

// postLasso selects with the penalty that theory gives, and refits without it.
// The penalty is a multiple of the noise, which each round estimates anew.
func (l *linear) postLasso(ctx context.Context) error {
	const rounds = 15
	n, p := float64(len(l.y)), float64(len(l.w))
	multiple := 1.1 * distuv.UnitNormal.Quantile(1-0.05/(p*math.Log(n))) / math.Sqrt(n)
	noise := 0.5 // of the response's; starting from all of it can select nothing, and stay there
	for range rounds {
		for _, penalty := range []convex.Penalty{{Lasso: multiple * noise}, {KeepZeros: true}} {
			if err := l.fit(ctx, penalty); err != nil {
				return err
			}
		}
		freedom := float64(floats.Count(func(w float64) bool { return w != 0 }, l.w)) + 1
		last := noise
		if noise = max(floats.Distance(l.y, l.scores(), 2)/math.Sqrt(max(n-freedom, 1)), 1e-3); math.Abs(noise-last) < 1e-4 {
			break
		}
	}
	return nil
}

// partialling regresses the outcome's residual on the treatment's.
type partialling struct {
	outcome, treatment predictor
	parameters         int
}

func (p partialling) estimate(_ context.Context, s Sample, trained bool) (Result, error) {
	y, a, n := make([]float64, len(s.Y)), s.treatment(), float64(len(s.Y))
	for i := range y {
		y[i] = s.Y[i] - p.outcome(s.X.RawRowView(i))
		a[i] -= p.treatment(s.X.RawRowView(i))
	}
	variance := floats.Dot(a, a) / n
	if variance < 1e-8 {
		return Result{}, errors.New("the covariates determine the treatment, so its effect cannot be told from theirs; leave out those that copy or follow from it")
	}
	effect, inflation := floats.Dot(a, y)/n/variance, 1.0
	if trained { // residuals are smaller than errors
		inflation = math.Sqrt((n - 1) / max(n-float64(p.parameters), 1))
	}
	scores := make([]float64, len(y))
	for i := range scores {
		scores[i] = effect + inflation*a[i]*(y[i]-effect*a[i])/variance
	}
	return Result{}.withScores(scores), nil
}
