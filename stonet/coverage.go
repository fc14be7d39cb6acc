package stonet

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/stonotes/stonotes/internal/number"
)

// Coverage is how often intervals held the observed response.
type Coverage struct {
	Level     float64 // the share that was promised
	Share     float64 // the share that was covered
	SE        float64 // binomial standard error of Share
	MeanWidth float64 // for prediction sets, the mean number of classes
	Rows      int     // rows with both an interval and a response
}

// Coverage counts the rows whose observed response lies in its interval, ends
// included. Rows with a missing response or interval are left out.
func (iv *Intervals) Coverage() (Coverage, error) {
	if iv == nil {
		return Coverage{}, errNoIntervals
	}
	if iv.Kind == meanKind {
		return Coverage{}, errors.New("stonet: intervals for a mean are not meant to cover observations; give the true means to CoverageOf")
	}
	return iv.CoverageOf(iv.Observed)
}

// CoverageOf is Coverage for other values than the observed ones, such as the
// true means of a simulation.
func (iv *Intervals) CoverageOf(values []float64) (Coverage, error) {
	if iv == nil {
		return Coverage{}, errNoIntervals
	}
	if values != nil && (len(iv.Lower) != len(values) || len(iv.Upper) != len(values)) {
		return Coverage{}, fmt.Errorf("stonet: there are %d values for %d lower and %d upper ends; give one of each for every row", len(values), len(iv.Lower), len(iv.Upper))
	}
	c := Coverage{Level: iv.Level}
	for i, y := range values {
		lower, upper := iv.Lower[i], iv.Upper[i]
		if math.IsNaN(y) || math.IsNaN(lower) || math.IsNaN(upper) {
			continue
		}
		if lower > upper {
			return Coverage{}, fmt.Errorf("stonet: row %d: the lower end %v lies above the upper end %v; swap them", i+1, lower, upper)
		}
		c.Rows++
		c.MeanWidth += upper - lower
		if lower <= y && y <= upper {
			c.Share++
		}
	}
	if c.Rows == 0 {
		return Coverage{}, fmt.Errorf("stonet: coverage needs observed values of %q, and these rows have none; use rows with the response, such as a test set", iv.Response)
	}
	return c.averaged(), nil
}

// averaged turns the sums over the rows into means.
func (c Coverage) averaged() Coverage {
	n := float64(c.Rows)
	c.Share, c.MeanWidth = c.Share/n, c.MeanWidth/n
	c.SE = math.Sqrt(c.Share * (1 - c.Share) / n)
	return c
}

// Summary gives the coverage, its error and the mean width.
func (c Coverage) Summary() Summary {
	return Summary{Title: "Coverage at the " + number.Percent(c.Level) + " level", Facts: []Fact{
		{"Covered", fmt.Sprintf("%.1f%% of %s (standard error %.1f)", 100*c.Share, number.Count(c.Rows, "row"), 100*c.SE)},
		{"Mean width", number.Format(c.MeanWidth)},
	}}
}

func (c Coverage) String() string { return c.Summary().String() }

// fallsShort reports a shortfall too large both for chance and to ignore.
func (c Coverage) fallsShort() bool {
	chance := distuv.Binomial{N: float64(c.Rows), P: c.Level}.CDF(math.Round(c.Share * float64(c.Rows)))
	return c.Level-c.Share > 0.03 && chance < 0.001
}
