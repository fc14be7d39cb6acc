package rival

import (
	"cmp"
	"context"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/data"
)

// boostedLearner is stochastic gradient boosting (Friedman, 2002) of trees of the
// given depth. Cross-validation chooses their number.
func boostedLearner(depth int, rate float64) learner {
	const mostTrees, patience = 250, 12
	return func(ctx context.Context, r regression) ([]predictor, error) {
		table, err := r.bin(ctx)
		if err != nil {
			return nil, err
		}
		var boosters []*booster
		for f, part := range r.folds() {
			boosters = append(boosters, r.newBooster(table, part, depth, rate, uint64(depth*folds+f)))
		}
		best, err := r.crossValidate(ctx, mostTrees, patience, func(ctx context.Context, f, _ int) (float64, error) {
			return boosters[f].addTree(ctx), ctx.Err()
		})
		if err != nil {
			return nil, err
		}
		predictors := make([]predictor, folds)
		for f, b := range boosters {
			base, trees := b.base, b.trees[:best+1]
			predictors[f] = func(x []float64) float64 { return r.mean(base + sumOf(trees, x)) }
		}
		return predictors, nil
	}
}

func sumOf(trees []tree, x []float64) (sum float64) {
	for _, t := range trees {
		sum += t.predict(x)
	}
	return sum
}

// booster is the boosting of one fold.
type booster struct {
	r regression
	fold
	grower *grower
	base   float64
	trees  []tree
	scores []float64 // of all rows
}

func (r regression) newBooster(table *binned, part fold, depth int, rate float64, stream uint64) *booster {
	const ridge = 1
	b := &booster{r: r, fold: part, base: r.baseScore(part.train)}
	b.scores = slices.Repeat([]float64{b.base}, len(r.y))
	residuals, columns := make([]float64, len(r.y)), len(table.codes)
	leaf := max(2, min(len(part.train)/50, 20))
	b.grower = table.newGrower(shape{depth: depth, leaf: leaf, columns: data.Indices(columns), tries: columns}, residuals, r.Seed, stream)
	b.grower.leafValue = func(rows []int, sum float64) float64 { // a damped step of Newton's method
		curvature := float64(len(rows))
		if r.binary {
			curvature = 0
			for _, i := range rows {
				p := r.y[i] - residuals[i]
				curvature += p * (1 - p)
			}
		}
		return rate * sum / (curvature + ridge)
	}
	return b
}

// addTree fits a tree to the residuals of half of the rows, and returns the held-out loss.
func (b *booster) addTree(ctx context.Context) (loss float64) {
	rows, _ := b.grower.halve(b.train)
	for _, i := range rows {
		b.grower.target[i] = b.r.y[i] - b.r.mean(b.scores[i])
	}
	t := b.grower.grow(ctx, rows)
	b.trees = append(b.trees, t)
	b.grower.favorUseful()
	for i := range b.scores {
		b.scores[i] += t.predictBinned(b.grower.binned, i)
	}
	for _, i := range b.held {
		loss += b.r.loss(i, b.scores[i])
	}
	return loss
}

// favorUseful has later nodes try the columns that have gained most so far, and a
// tenth of the others. On a wide table that finds much the same splits far sooner.
func (g *grower) favorUseful() {
	const leaders, fewestOthers = 12, 12
	slices.SortStableFunc(g.columns, func(a, b int) int { return cmp.Compare(g.gains[b], g.gains[a]) })
	g.favored, g.tries = leaders, leaders+max(len(g.columns)/10, fewestOthers)
}
