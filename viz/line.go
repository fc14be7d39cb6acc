package viz

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/viz/internal/figure"
)

// Line draws column y of a frame, and any more, against column x in rising
// order. [Chart.By] gives a line for each value of a column. Rows of a line that
// share an x, such as replicates, are drawn as their mean with a bar of one
// standard error each way. A missing y leaves a gap.
func Line(frame dataframe.DataFrame, x, y string, more ...string) *Chart {
	return pairChart("the line chart", frame, x, append([]string{y}, more...), drawLines)
}

func drawLines(f *figure.Figure, x column, g *grouping, o options) {
	curves, averaged := make([]curve, len(g.groups)), false
	for k, one := range g.groups {
		curves[k] = meanCurve(x, g.columns[one.column], one.rows)
		curves[k].name = g.key(k, o)
		averaged = averaged || countFinite(curves[k].se) > 0
	}
	addCurves(f, curves)
	if averaged && f.Y.Scale == figure.Count {
		f.Y.Scale = figure.Linear
	}
	if averaged {
		f.Notes = append(f.Notes, fmt.Sprintf("Rows with the same %s are drawn as their mean ± one standard error.", x.name))
	}
}

// meanCurve returns the mean of y at each x in the rows.
func meanCurve(x, y column, rows []int) curve {
	rows = slices.DeleteFunc(slices.Clone(rows), func(row int) bool { return !x.Scale.Shows(x.values[row]) })
	slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(x.values[a], x.values[b]) })
	var c curve
	var tied []float64
	for i, row := range rows {
		if y.Scale.Shows(y.values[row]) {
			tied = append(tied, y.values[row])
		}
		if i+1 < len(rows) && x.values[rows[i+1]] == x.values[row] {
			continue
		}
		se := math.NaN()
		if len(tied) > 1 {
			se = stat.StdErr(stat.StdDev(tied, nil), float64(len(tied)))
		}
		c.x, c.y, c.se = append(c.x, x.values[row]), append(c.y, mean(tied)), append(c.se, se)
		tied = tied[:0]
	}
	return c
}

// mean is NaN for no values. Unlike a plain sum, it does not overflow.
func mean(values []float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	half := 0.0
	for _, v := range values {
		half += v / 2 / float64(len(values))
	}
	return min(max(2*half, slices.Min(values)), slices.Max(values))
}
