package viz

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

var usualLevels = []float64{0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99}

// Coverage draws the share of observed responses that intervals cover against
// their nominal level, with 95% Wilson intervals as error bars. Points below the
// diagonal mean that the intervals are too narrow.
//
// A model's intervals are recomputed at levels from 50% to 99%; intervals made
// by hand give one point. Up to ten can be compared, and named with [Chart.Names].
// Intervals for the mean need the true means of a simulation as their Observed.
func Coverage(iv *stonet.Intervals, more ...*stonet.Intervals) *Chart {
	all := append([]*stonet.Intervals{iv}, more...)
	return &Chart{what: "the coverage", takes: []option{optNames}, build: func(o options) (*figure.Figure, error) {
		if len(all) > len(figure.Palette) {
			return nil, fmt.Errorf("%d sets of intervals cannot be told apart; give at most %d", len(all), len(figure.Palette))
		}
		series := make([][]stonet.Coverage, len(all))
		for k, iv := range all {
			var err error
			if series[k], err = coverageByLevel(iv); err != nil {
				if len(all) > 1 {
					err = fmt.Errorf("argument %d: %w", k+1, err)
				}
				return nil, err
			}
		}
		names, err := o.names.or(coverageNames(all))
		if err != nil {
			return nil, err
		}
		f := coverageFigure(series, names)
		f.Title = "Coverage of the intervals"
		if !slices.ContainsFunc(all, func(other *stonet.Intervals) bool { return kindOf(other) != kindOf(iv) }) {
			f.Title = "Coverage of the " + kindOf(iv)
		}
		if len(all) == 1 {
			f.Subtitle = coverageLine(iv, "Covered at "+number.Percent(iv.Level))
		}
		return f, nil
	}}
}

// coverageByLevel returns iv's coverage at its own level and, where they can be
// had, at the usual ones, in rising order.
func coverageByLevel(iv *stonet.Intervals) ([]stonet.Coverage, error) {
	if iv == nil {
		return nil, errNil
	}
	if !isLevel(iv.Level) {
		return nil, fmt.Errorf("its Level is %v; give a share between 0 and 1, such as 0.95", iv.Level)
	}
	if iv.Kind == meanKind && iv.Observed == nil {
		return nil, errors.New("intervals for the mean have no observed values; in a simulation, set Observed to the true means")
	}
	own, err := iv.CoverageOf(iv.Observed)
	if err != nil {
		return nil, err
	}
	points := []stonet.Coverage{own}
	// Intervals whose ends were changed by hand are no longer the model's.
	if same, err := iv.AtLevel(iv.Level); err != nil || !sameValues(same.Lower, iv.Lower) || !sameValues(same.Upper, iv.Upper) {
		return points, nil
	}
	for _, level := range usualLevels {
		if math.Abs(level-iv.Level) < 0.005 {
			continue
		}
		other, err := iv.AtLevel(level)
		if err != nil {
			return nil, err
		}
		c, err := other.CoverageOf(iv.Observed)
		if err != nil {
			return nil, err
		}
		points = append(points, c)
	}
	slices.SortFunc(points, func(a, b stonet.Coverage) int { return cmp.Compare(a.Level, b.Level) })
	return points, nil
}

// sameValues is slices.Equal with NaN equal to itself.
func sameValues(a, b []float64) bool { return slices.Compare(a, b) == 0 }

// coverageNames uses the responses' names, or the kinds, if they tell the intervals apart.
func coverageNames(all []*stonet.Intervals) []string {
	if len(all) == 1 {
		return []string{"Observed"}
	}
	var responses, kinds, numbered []string
	for k, iv := range all {
		responses, kinds = append(responses, iv.Response), append(kinds, capitalize(kindOf(iv)))
		numbered = append(numbered, fmt.Sprintf("Intervals %d", k+1))
	}
	for _, names := range [][]string{responses, kinds} {
		if distinct := slices.Compact(slices.Sorted(slices.Values(names))); len(distinct) == len(all) && distinct[0] != "" {
			return names
		}
	}
	return numbered
}

func coverageFigure(series [][]stonet.Coverage, names []string) *figure.Figure {
	f := &figure.Figure{
		X:     figure.Axis{Label: "Nominal level", Scale: figure.Percent},
		Y:     figure.Axis{Label: "Observed coverage", Scale: figure.Percent},
		Notes: []string{"Bars are 95% Wilson intervals. Below the line, intervals are too narrow."},
	}
	// The line starts at 50% or lower, so that no zoom inflates a small gap.
	diagonal := []float64{usualLevels[0], 1}
	var unbounded []float64
	for k, points := range series {
		shift := 3.5 * (vg.Length(k) - vg.Length(len(series)-1)/2) / max(1, vg.Length(len(series))/4)
		bars := figure.Ranges{Color: figure.Palette[k], Width: 1, Cap: 2, Shift: shift}
		dots := figure.Points{Color: figure.Palette[k], Shape: figure.Shape(k % figure.Shapes), Radius: 2.6, Shift: shift}
		for _, c := range points {
			low, high := wilson(c.Share, c.Rows)
			bars.X, bars.Low, bars.High = append(bars.X, c.Level), append(bars.Low, low), append(bars.High, high)
			dots.X, dots.Y = append(dots.X, c.Level), append(dots.Y, c.Share)
			diagonal[0] = min(diagonal[0], c.Level)
			if math.IsInf(c.MeanWidth, 0) {
				unbounded = append(unbounded, c.Level)
			}
		}
		f.Add(names[k], bars, dots)
	}
	if unbounded != nil {
		f.Notes = append(f.Notes, fmt.Sprintf("From the level %s some intervals are infinite, and cover for that reason alone.", number.Percent(slices.Min(unbounded))))
	}
	if len(series) > 1 {
		f.Notes = append(f.Notes, "Points at the same level are set side by side.")
	}
	line := figure.Line{X: diagonal, Y: diagonal, Color: figure.Slate, Width: 0.8, Dashed: true}
	f.Layers = slices.Insert(f.Layers, 0, figure.Layer(line))
	f.Explain("Exact coverage", line)
	return f
}

// wilson returns the 95% score interval for a share of n (Wilson, 1927). Unlike
// the share ± 2 SE, it has a width also when every row is covered.
func wilson(share float64, n int) (low, high float64) {
	const z = 1.959963984540054
	k := z * z / float64(n)
	center, half := share+k/2, math.Sqrt(k*share*(1-share)+k*k/4)
	return max((center-half)/(1+k), 0), min((center+half)/(1+k), 1)
}
