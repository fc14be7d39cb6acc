package viz

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/stonet/causal"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// Balance draws how far the arms differ in each covariate, as the rows come and
// under the estimate's weights. It shows at most the twenty that differ most
// either way, and marks 0.1 standard deviations, the usual tolerance.
// [causal.Balance] defines the differences, and keeps their signs.
func Balance(effect *causal.Effect) *Chart {
	return &Chart{what: "the balance", takes: []option{optNames}, build: func(o options) (*figure.Figure, error) {
		b := effect.Balance()
		if len(b.Covariates) == 0 {
			return nil, errNoEffect
		}
		names, err := o.names.or(b.Covariates)
		if err != nil {
			return nil, err
		}
		f := &figure.Figure{Title: "Balance of the covariates", X: figure.Axis{Label: "Absolute standardized mean difference", Zero: true}}
		before, after := mapped(b.Before, math.Abs), mapped(b.After, math.Abs)
		shown := leastBalanced(before, after)
		if len(shown) < len(names) {
			f.Subtitle = fmt.Sprintf("The %d that differ most, of %d", len(shown), len(names))
		}
		heights := rowHeights(len(shown))
		for k, j := range shown {
			if f.Rows = append(f.Rows, names[j]); b.After != nil {
				f.Add("", figure.Line{X: []float64{before[j], after[j]}, Y: []float64{heights[k], heights[k]}, Color: figure.Silver, Width: 0.8})
			}
		}
		f.Add("Unweighted", figure.Points{X: pick(before, shown), Y: heights, Color: figure.Vermillion, Shape: figure.Triangle, Radius: 2.8})
		if b.After != nil {
			f.Add("Weighted", figure.Points{X: pick(after, shown), Y: heights, Color: figure.Blue, Radius: 2.8})
		} else {
			f.Notes = append(f.Notes, effect.Config().Method.String()+" does not weight the rows.")
		}
		f.Mark("Usual tolerance", figure.Rule{At: 0.1, Upright: true})
		f.Height = heightForRows(max(len(shown), 3))
		return f, nil
	}}
}

// leastBalanced picks covariates by the larger of their differences, so that one
// which weighting made worse is not hidden, and orders them by the first.
func leastBalanced(before, after []float64) []int {
	worst, order := slices.Clone(before), indices(len(before))
	for j, d := range after {
		worst[j] = max(worst[j], d)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(worst[b], worst[a]) })
	order = order[:min(len(order), mostBars)]
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(before[b], before[a]) })
	return order
}
