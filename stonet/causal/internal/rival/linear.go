package rival

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/linalg"
	"github.com/stonotes/stonotes/internal/engine/parallel"
)

// linear is a penalized linear or logistic regression on some of the rows. It
// works on standardized columns and, unless that is binary, a standardized
// response. Each fit starts from the last.
type linear struct {
	r       regression
	design  *convex.Design
	columns [][]float64
	y       []float64

	centers, scales []float64 // of the columns
	center, scale   float64   // of the response

	w []float64
	b float64
}

func (r regression) newLinear(ctx context.Context, rows []int) (*linear, error) {
	_, p := r.x.Dims()
	l := &linear{r: r, y: data.Pick(r.y, rows), scale: 1, w: make([]float64, p), columns: make([][]float64, p)}
	for j := range l.columns {
		l.columns[j] = make([]float64, len(rows))
	}
	const block = 32 // rows that stay in the cache while they are dealt to the columns
	x := r.x.RawMatrix()
	for first := 0; first < len(rows); first += block {
		for j, column := range l.columns {
			for k, row := range rows[first:min(first+block, len(rows))] {
				column[first+k] = x.Data[row*x.Stride+j]
			}
		}
	}
	for _, column := range l.columns {
		center, scale := standardize(column)
		l.centers, l.scales = append(l.centers, center), append(l.scales, scale)
	}
	if r.binary {
		l.b = r.baseScore(rows)
	} else {
		l.center, l.scale = standardize(l.y)
	}
	l.design = convex.NewDesign(len(rows), l.columns, nil)
	if r.binary || p > min(len(rows), 500) { // few of the covariances will be needed
		return l, ctx.Err()
	}
	return l, l.design.Prepare(ctx)
}

func standardize(values []float64) (center, scale float64) {
	center, scale = standardScale(values)
	floats.AddConst(-center, values)
	floats.Scale(1/scale, values)
	return center, scale
}

// solverStop is far finer than the noise of any sample.
var solverStop = convex.Stop{Tolerance: 1e-4, Iterations: 300}

func (l *linear) fit(ctx context.Context, p convex.Penalty) (err error) {
	if p.Exempt = l.r.spared; l.r.binary {
		b := []float64{l.b}
		_, err = l.design.Logistic(ctx, [][]float64{l.y}, l.w, b, p, solverStop)
		l.b = b[0]
		return err
	}
	l.b, _, err = l.design.Lasso(ctx, l.y, l.w, p, solverStop)
	return err
}

// scores returns the standardized fit in each of l's rows.
func (l *linear) scores() []float64 {
	scores := slices.Repeat([]float64{l.b}, len(l.y))
	for j, w := range l.w {
		if w != 0 {
			linalg.AddScaled(scores, w, l.columns[j])
		}
	}
	return scores
}

// scorer returns the present fit as a function of a row as it was given.
func (l *linear) scorer() func(x []float64) float64 {
	w := floats.DivTo(make([]float64, len(l.w)), l.w, l.scales)
	floats.Scale(l.scale, w)
	b := l.center + l.scale*l.b - floats.Dot(w, l.centers)
	return func(x []float64) float64 { return b + linalg.Dot(w, x) }
}

func (l *linear) predictor() predictor {
	score, r := l.scorer(), l.r
	return func(x []float64) float64 { return r.mean(score(x)) }
}

// netPath is an elastic net that has been cross-validated down to its best penalty.
type netPath struct {
	penalties []convex.Penalty // falling; the last is the best
	folds     []predictor      // at the best
}

// validateNet cross-validates an elastic net with the given share of Lasso.
func (r regression) validateNet(ctx context.Context, lassoShare float64) (path netPath, err error) {
	const steps, patience, fall = 32, 3, 0.75
	parts, fits, top := r.folds(), make([]*linear, folds), 1e-9
	for f, part := range parts {
		if fits[f], err = r.newLinear(ctx, part.train); err != nil {
			return netPath{}, err
		}
		top = max(top, floats.Norm(fits[f].design.Cross(fits[f].y), math.Inf(1)))
	}
	penalties, predictors := make([]convex.Penalty, steps), make([][folds]predictor, steps)
	for step := range penalties {
		lambda := top * math.Pow(fall, float64(step))
		penalties[step] = convex.Penalty{Lasso: lambda, Ridge: lambda * (1 - lassoShare) / lassoShare}
	}
	best, err := r.crossValidate(ctx, steps, patience, func(ctx context.Context, f, step int) (loss float64, err error) {
		err = fits[f].fit(ctx, penalties[step])
		score := fits[f].scorer()
		for _, i := range parts[f].held {
			loss += r.loss(i, score(r.x.RawRowView(i)))
		}
		predictors[step][f] = fits[f].predictor()
		return loss, err
	})
	return netPath{penalties[:best+1], predictors[best][:]}, err
}

// elasticNet fits all rows at the penalty that cross-validation prefers.
func (r regression) elasticNet(ctx context.Context, lassoShare float64) (predictor, error) {
	path, err := r.validateNet(ctx, lassoShare)
	if err != nil {
		return nil, err
	}
	l, err := r.newLinear(ctx, data.Indices(len(r.y)))
	if err != nil {
		return nil, err
	}
	for _, p := range path.penalties {
		if err := l.fit(ctx, p); err != nil {
			return nil, err
		}
	}
	return l.predictor(), nil
}

// lassoLearner is the cross-validated Lasso.
func lassoLearner(ctx context.Context, r regression) ([]predictor, error) {
	path, err := r.validateNet(ctx, 1)
	return path.folds, err
}

// plainLearner is least squares or logistic regression on all columns, with just
// the ridge that keeps it finite. It stands aside when the rows are too few for it.
func plainLearner(ctx context.Context, r regression) ([]predictor, error) {
	rows, columns := r.x.Dims()
	if 2*columns > rows {
		return nil, nil
	}
	parts, predictors := r.folds(), make([]predictor, folds)
	return predictors, parallel.For(ctx, r.Workers, folds, func(ctx context.Context, _, f int) error {
		l, err := r.newLinear(ctx, parts[f].train)
		if err != nil {
			return err
		}
		err = l.fit(ctx, convex.Penalty{Ridge: 0.1 / float64(rows)})
		predictors[f] = l.predictor()
		return err
	})
}
