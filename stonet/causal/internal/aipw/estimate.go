package aipw

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// Estimate is an effect with its standard error.
type Estimate struct {
	Value, SE float64
	Freedom   int     // of the interval's Student distribution; 0 for a normal one
	Lost      float64 // the share of the information that went with the missing cells
}

// Estimate averages the scores of an arm over the given rows.
//
// The variance is that of a mean of independent scores, or of their sums by
// group, with divisor n − 1. With missing cells it follows Louis (1982): the
// information is that of the completed rows less what the completions disagree on.
func (t *Table) Estimate(arm int, rows []int) Estimate {
	scores, total, e := t.Scores[arm-1], 0.0, Estimate{}
	for _, i := range rows {
		e.Value, total = e.Value+t.Weight(i)*scores[i], total+t.Weight(i)*t.Counted(arm, i)
	}
	e.Value /= total

	var sums []float64
	place, between := map[int]int{}, 0.0
	for _, i := range rows {
		share, at := t.Weight(i)/total, len(sums)
		if t.Groups != nil {
			if _, seen := place[t.Groups[i]]; !seen {
				place[t.Groups[i]] = at
			}
			at = place[t.Groups[i]]
		}
		if at == len(sums) {
			sums = append(sums, 0)
		}
		sums[at] += share * (scores[i] - e.Value*t.Counted(arm, i))
		if t.Spread != nil {
			between += share * share * t.Spread[arm-1][i]
		}
	}
	if len(sums) < 2 { // rounding would leave a spread to divide by zero
		return Estimate{Value: e.Value, SE: math.NaN()}
	}
	for _, sum := range sums {
		e.SE = math.Hypot(e.SE, sum)
	}
	if e.SE *= math.Sqrt(float64(len(sums)) / float64(len(sums)-1)); between > 0 {
		const mostLost = 0.9
		e.Lost = min(between/(between+e.SE*e.SE), mostLost)
		e.SE /= 1 - e.Lost
	}
	if t.Widening != nil {
		e.SE *= t.Widening[arm-1]
	}
	if t.Groups != nil {
		e.Freedom = len(sums) - 1
	}
	return e
}

// Interval returns the ends of the confidence interval at a level.
func (e Estimate) Interval(level float64) (lower, upper float64) {
	quantile := distuv.UnitNormal.Quantile((1 + level) / 2)
	if e.Freedom > 0 {
		quantile = distuv.StudentsT{Sigma: 1, Nu: float64(e.Freedom)}.Quantile((1 + level) / 2)
	}
	return e.Value - quantile*e.SE, e.Value + quantile*e.SE
}

// RawDifference is the mean outcome of the treated less that of the controls.
func (t *Table) RawDifference() float64 {
	var sums, totals [2]float64
	for i, arm := range t.Arm {
		if arm <= sample.Treated {
			sums[arm], totals[arm] = sums[arm]+t.Weight(i)*t.Y[i], totals[arm]+t.Weight(i)
		}
	}
	return sums[sample.Treated]/totals[sample.Treated] - sums[sample.Control]/totals[sample.Control]
}
