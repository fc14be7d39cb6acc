package nuisance

import (
	"cmp"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// Correction is a linear term added to the outcome's network, for what selection
// left out. Many confounders that are each too weak to select add up to a bias of
// a standard error or more, and a propensity shrunk by the Lasso removes only part.
// Files of effects store its fields.
//
// Its regressors are the Columns; the log odds of each arm against the control,
// which lie along the direction of the confounding (Hahn, Murray and Carvalho,
// 2020); an intercept for each arm; and the first Varying columns again for each
// arm after the control.
type Correction struct {
	Columns []int     `json:"columns"` // coded covariates
	Varying int       `json:"varying"`
	Arms    int       `json:"arms"`
	Weights []float64 `json:"weights"` // for the standardized outcome, or the probability of a class
}

// newCorrection chooses the regressors. The first so many columns are the
// selected covariates, which the network has already fitted without shrinkage.
func newCorrection(s *sample.Sample, ofOutcome, ofTreatment []int) (c *Correction, selected int) {
	const mostColumns, rowsPerSlope = 500, 10
	c = &Correction{Arms: len(s.Arms.Labels)}
	owners := s.Coding.Owners()
	// Of the other columns, only those in which the arms differ can do harm.
	rank, imbalance := make([]int, len(owners)), imbalances(s)
	for column, j := range owners {
		switch {
		case slices.Contains(ofOutcome, j):
			c.Varying, selected = c.Varying+1, selected+1
		case slices.Contains(ofTreatment, j):
			rank[column], selected = 1, selected+1
		default:
			rank[column] = 2
		}
	}
	c.Columns = data.Indices(len(owners))
	slices.SortStableFunc(c.Columns, func(a, b int) int { return cmp.Or(rank[a]-rank[b], cmp.Compare(imbalance[b], imbalance[a])) })
	c.Columns = c.Columns[:min(len(owners), mostColumns, s.Len()/2)]
	if c.Varying > len(c.Columns) || rowsPerSlope*(c.Varying+1) > slices.Min(s.Counts()) {
		c.Varying = 0
	}
	return c, min(selected, len(c.Columns), s.Len()/rowsPerSlope)
}

// imbalances returns, for each column, the largest gap between an arm's mean and the control's.
func imbalances(s *sample.Sample) []float64 {
	counts, gaps := s.Counts(), make([]float64, s.Rows.X.Cols)
	means := make([][]float64, len(counts))
	for arm := range means {
		means[arm] = make([]float64, len(gaps))
	}
	for i, arm := range s.Arm {
		for column, v := range s.Rows.X.Row(i) {
			means[arm][column] += float64(v) / float64(counts[arm])
		}
	}
	for _, own := range means {
		for column, mean := range own {
			gaps[column] = max(gaps[column], math.Abs(mean-means[sample.Control][column]))
		}
	}
	return gaps
}

func (c *Correction) intercept(arm int) int { return len(c.Columns) + c.Arms - 1 + arm }
func (c *Correction) width() int            { return c.intercept(c.Arms) + (c.Arms-1)*c.Varying }

// regressors fills z for row i, whose covariates are x, under an arm.
func (c *Correction) regressors(z []float64, x []float32, propensity [][]float64, i, arm int) []float64 {
	const least = 0.01 // keeps a few extreme rows from deciding the slope
	for k, column := range c.Columns {
		z[k] = float64(x[column])
	}
	clear(z[len(c.Columns):])
	for k, p := range propensity[1:] {
		z[len(c.Columns)+k] = math.Log(max(p[i], least) / max(propensity[sample.Control][i], least))
	}
	if z[c.intercept(arm)] = 1; arm != sample.Control {
		copy(z[c.intercept(c.Arms)+(arm-1)*c.Varying:], z[:c.Varying])
	}
	return z
}

func (c *Correction) fits(columns, arms int) bool {
	return c != nil && c.Arms == arms && c.Varying >= 0 && c.Varying <= len(c.Columns) && len(c.Weights) == c.width() &&
		!slices.ContainsFunc(c.Columns, func(column int) bool { return column < 0 || column >= columns })
}
