package aipw

import (
	"math"
	"slices"

	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// Inverses returns each row's inverse-probability weight in the contrast of an
// arm with the control, or nil without propensities.
func (t *Table) Inverses(arm int) []float64 {
	if t.Propensity == nil {
		return nil
	}
	inverses := make([]float64, len(t.Y))
	for i := range inverses {
		inverses[i] = t.Inverse(t.Values, arm, i)
	}
	return inverses
}

// ClippedRows counts those in which clipping changed the propensity of an arm or of the control.
func (t *Table) ClippedRows(arm int) int {
	count := 0
	for i := range t.Y {
		if t.Clipped(t.Values, arm, i) != t.Propensity[arm][i] || t.Clipped(t.Values, sample.Control, i) != t.Propensity[sample.Control][i] {
			count++
		}
	}
	return count
}

// Effective returns how many equally weighted rows the control and another
// arm are worth, under the given weights times the rows' own.
func (t *Table) Effective(other int, weights []float64) (sizes [2]float64) {
	var sums, squares [2]float64
	for i, arm := range t.Arm {
		if w, k := weights[i]*t.Weight(i), min(arm, 1); arm == sample.Control || arm == other {
			sums[k], squares[k] = sums[k]+w, squares[k]+w*w
		}
	}
	for arm := range sizes {
		sizes[arm] = sums[arm] * sums[arm] / max(squares[arm], math.SmallestNonzeroFloat64)
	}
	return sizes
}

// moments are the weighted sums of one covariate in one arm.
type moments struct {
	total, sum, squares float64
	adjusted            struct{ total, sum float64 }
}

func (m *moments) add(x, weight, adjustment float64) {
	m.total, m.sum, m.squares = m.total+weight, m.sum+weight*x, m.squares+weight*x*x
	m.adjusted.total, m.adjusted.sum = m.adjusted.total+weight*adjustment, m.adjusted.sum+weight*adjustment*x
}

func (m *moments) mean() float64     { return m.sum / m.total }
func (m *moments) variance() float64 { return max(m.squares/m.total-m.mean()*m.mean(), 0) }

// Balance returns, for each coded covariate, the mean of the treated less that of
// the controls over their pooled standard deviation: as the rows come, and under
// the given weights unless those are nil. Missing cells are passed over.
func (t *Table) Balance(s *sample.Sample, weights []float64) (before, after []float64) {
	owners, gaps := s.Coding.Owners(), slices.Clone(s.Gaps)
	sums := make([][2]moments, len(owners))
	for i, arm := range t.Arm {
		adjustment := 1.0
		if weights != nil {
			adjustment = weights[i]
		}
		for column, x := range s.Rows.X.Row(i) {
			j := owners[column]
			for len(gaps[j]) > 0 && gaps[j][0] < i {
				gaps[j] = gaps[j][1:]
			}
			if arm <= sample.Treated && (len(gaps[j]) == 0 || gaps[j][0] != i) {
				sums[column][arm].add(float64(x), t.Weight(i), adjustment)
			}
		}
	}
	for _, arms := range sums {
		control, treated := &arms[sample.Control], &arms[sample.Treated]
		spread := math.Sqrt((control.variance() + treated.variance()) / 2)
		if before = append(before, standardized(treated.mean()-control.mean(), spread)); weights != nil {
			after = append(after, standardized(treated.adjusted.sum/treated.adjusted.total-control.adjusted.sum/control.adjusted.total, spread))
		}
	}
	return before, after
}

// standardized is 0 for a covariate that one arm never shows.
func standardized(difference, spread float64) float64 {
	const least = 0.01 // of the column's own, for one that is constant within each arm
	if math.IsNaN(difference) {
		return 0
	}
	return difference / max(spread, least)
}
