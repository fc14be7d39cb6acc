package aipw

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// Inverses returns each row's inverse-probability weight in the contrast of the
// treated arm with the control, or nil without propensities.
func (t *Table) Inverses() []float64 {
	if t.Propensity == nil {
		return nil
	}
	inverses := make([]float64, len(t.Y))
	for i := range inverses {
		inverses[i] = t.Inverse(t.Values, sample.Treated, i)
	}
	return inverses
}

// ClippedRows counts those in which clipping changed the propensity of the treated arm or the control.
func (t *Table) ClippedRows() int {
	count := 0
	for i := range t.Y {
		if t.Clipped(t.Values, sample.Treated, i) != t.Propensity[sample.Treated][i] || t.Clipped(t.Values, sample.Control, i) != t.Propensity[sample.Control][i] {
			count++
		}
	}
	return count
}

// Effective returns how many equally weighted rows the control and the treated
// arm are worth, under the given weights times the rows' own.
func (t *Table) Effective(weights []float64) (sizes [2]float64) {
	var sums, squares [2]float64
	for i, arm := range t.Arm {
		if w := weights[i] * t.Weight(i); arm <= sample.Treated {
			sums[arm], squares[arm] = sums[arm]+w, squares[arm]+w*w
		}
	}
	for arm := range sizes {
		sizes[arm] = sums[arm] * sums[arm] / max(squares[arm], math.SmallestNonzeroFloat64)
	}
	return sizes
}

// Balance returns, for each coded covariate, the mean of the treated less that of
// the controls over their pooled standard deviation: as the rows come, and under
// the given weights unless those are nil. Missing cells are passed over.
func (t *Table) Balance(s *sample.Sample, weights []float64) (before, after []float64) {
	for j, gaps := range s.Gaps {
		var rows [2][]int
		var own, adjusted [2][]float64
		for i, arm := range t.Arm {
			if len(gaps) > 0 && gaps[0] == i {
				gaps = gaps[1:]
			} else if arm <= sample.Treated {
				if rows[arm], own[arm] = append(rows[arm], i), append(own[arm], t.Weight(i)); weights != nil {
					adjusted[arm] = append(adjusted[arm], t.Weight(i)*weights[i])
				}
			}
		}
		for column, end := s.Span(j); column < end; column++ {
			var x [2][]float64
			for arm := range x {
				x[arm] = make([]float64, len(rows[arm]))
				for k, i := range rows[arm] {
					x[arm][k] = float64(s.Rows.X.Row(i)[column])
				}
			}
			if before = append(before, difference(x, own, own)); weights != nil {
				after = append(after, difference(x, own, adjusted))
			}
		}
	}
	return before, after
}

// difference is 0 for a covariate that one arm never shows.
func difference(x, spreadWeights, meanWeights [2][]float64) float64 {
	const least = 0.01 // of a standardized column's, for one that is constant within each arm
	spread := math.Sqrt((stat.PopVariance(x[0], spreadWeights[0]) + stat.PopVariance(x[1], spreadWeights[1])) / 2)
	d := (stat.Mean(x[sample.Treated], meanWeights[sample.Treated]) - stat.Mean(x[sample.Control], meanWeights[sample.Control])) / max(spread, least)
	if math.IsNaN(d) {
		return 0
	}
	return d
}
