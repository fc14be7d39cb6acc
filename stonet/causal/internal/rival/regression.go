package rival

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
)

// regression is the task of predicting y from x.
type regression struct {
	Config
	x      *mat.Dense
	y      []float64
	binary bool
	strata []float64 // what each fold gets its share of; nil for nothing
	spared []int     // columns that the Lasso does not penalize
}

// A predictor returns the mean of the response for one row. It is safe for concurrent use.
type predictor func(x []float64) float64

// all predicts every row of x.
func (f predictor) all(ctx context.Context, x *mat.Dense, workers int) ([]float64, error) {
	return eachRow(ctx, x, workers, func(_ int, row []float64) float64 { return f(row) })
}

func eachRow(ctx context.Context, x *mat.Dense, workers int, value func(i int, row []float64) float64) ([]float64, error) {
	const chunk = 256
	values := make([]float64, x.RawMatrix().Rows)
	err := parallel.For(ctx, workers, (len(values)+chunk-1)/chunk, func(_ context.Context, _, c int) error {
		for i := c * chunk; i < min((c+1)*chunk, len(values)); i++ {
			values[i] = value(i, x.RawRowView(i))
		}
		return nil
	})
	return values, err
}

// fold is one part of a cross-validation.
type fold struct{ train, held []int }

// folds gives the same parts at every call.
func (r regression) folds() []fold {
	set, deal := data.Set{Rows: len(r.y)}, data.Partition{Seed: r.Seed}
	if r.strata != nil {
		deal.Strata = &data.Column{Values: r.strata}
	}
	var parts []fold
	for _, held := range set.Folds(folds, deal) {
		parts = append(parts, fold{set.Complement(held), held})
	}
	return parts
}

// crossValidate has all folds take a step at a time along a path of growing
// complexity, and returns the step of least held-out loss. It gives up after
// patience steps without a gain, which spares the costly end of the path.
func (r regression) crossValidate(ctx context.Context, steps, patience int, advance func(ctx context.Context, fold, step int) (loss float64, err error)) (best int, err error) {
	least, losses := math.Inf(1), make([]float64, folds)
	for step := 0; step < steps && step <= best+patience && err == nil; step++ {
		err = parallel.For(ctx, r.Workers, folds, func(ctx context.Context, _, f int) (err error) {
			losses[f], err = advance(ctx, f, step)
			return err
		})
		if loss := stat.Mean(losses, nil); loss < least {
			best, least = step, loss
		}
	}
	return best, err
}

// mean turns a score, which is a logit for a binary response, into the response's mean.
func (r regression) mean(score float64) float64 {
	if r.binary {
		return logistic(score)
	}
	return score
}

// loss is the cross-entropy or the squared error of a score for row i.
func (r regression) loss(i int, score float64) float64 {
	if r.binary {
		return crossEntropy(r.y[i], score)
	}
	return (r.y[i] - score) * (r.y[i] - score)
}

// baseScore is the best constant score for the given rows, kept finite if they are all of one class.
func (r regression) baseScore(rows []int) float64 {
	mean, n := stat.Mean(data.Pick(r.y, rows), nil), float64(len(rows))
	if r.binary {
		return logit((n*mean + 0.5) / (n + 1))
	}
	return mean
}

func logistic(v float64) float64 { return 1 / (1 + math.Exp(-v)) }
func logit(p float64) float64    { return math.Log(p / (1 - p)) }

func crossEntropy(y, logit float64) float64 {
	return max(logit, 0) - y*logit + math.Log1p(math.Exp(-math.Abs(logit)))
}

// standardScale returns the mean and the standard deviation, or 1 for that of a constant.
func standardScale(values []float64) (mean, sd float64) {
	if mean, sd = stat.PopMeanStdDev(values, nil); !(sd > 1e-12*math.Abs(mean)) {
		sd = 1
	}
	return mean, sd
}

// bisect returns the point between low and high at which a falling function passes zero.
func bisect(low, high float64, f func(float64) float64) float64 {
	for range 50 {
		if middle := (low + high) / 2; f(middle) > 0 {
			low = middle
		} else {
			high = middle
		}
	}
	return (low + high) / 2
}
