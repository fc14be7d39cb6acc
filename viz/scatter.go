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

// Scatter draws a point for each row of a frame: column y, and any more,
// against column x. [Chart.By] colours the points by a column, in shades if it
// has more than ten different numbers.
func Scatter(frame dataframe.DataFrame, x, y string, more ...string) *Chart {
	return pairChart("the scatter chart", frame, x, append([]string{y}, more...), drawScatter)
}

// Line draws column y of a frame, and any more, against column x in rising
// order. [Chart.By] gives a line for each value of a column. Rows of a line that
// share an x, such as replicates, are drawn as their mean with a bar of one
// standard error each way. A missing y leaves a gap.
func Line(frame dataframe.DataFrame, x, y string, more ...string) *Chart {
	return pairChart("the line chart", frame, x, append([]string{y}, more...), drawLines)
}

func pairChart(what string, frame dataframe.DataFrame, xName string, yNames []string, draw func(*figure.Figure, column, *grouping, options)) *Chart {
	return &Chart{what: what, takes: []option{optNames, optBy, optLogX, optLogY}, build: func(o options) (*figure.Figure, error) {
		x, err := readAxis(frame, xName, o.has(optLogX))
		if err != nil {
			return nil, err
		}
		f := &figure.Figure{X: x.Axis}
		g, err := readGroups(f, frame, yNames, o.has(optLogY), o, x)
		if err != nil {
			return nil, err
		}
		f.Y = g.axis
		draw(f, x, g, o)
		return f, nil
	}}
}

func drawScatter(f *figure.Figure, x column, g *grouping, o options) {
	var cloud figure.Cloud
	add := func(one group, look figure.Speck) {
		for _, row := range one.shown {
			look.X, look.Y = x.values[row], g.columns[one.column].values[row]
			cloud = append(cloud, look)
		}
	}
	explain := func(name string, look figure.Speck) {
		f.Explain(name, figure.Points{Color: look.Color, Shape: look.Shape, Radius: 2.6})
	}
	if len(g.groups) > len(figure.Palette) && len(g.columns) == 1 && g.by.levels == nil {
		f.Shades = figure.NewShades(g.by.Axis, g.by.values)
		for _, one := range g.groups {
			add(one, figure.Speck{Color: f.Shades.At(g.by.values[one.rows[0]])})
		}
		f.Add("", cloud)
		return
	}
	coloured, other := largest(g.groups), figure.Speck{Color: figure.Silver}
	for k, one := range g.groups {
		look := other
		if rank := slices.Index(coloured, k); rank >= 0 {
			look = figure.Speck{Color: figure.Palette[rank], Shape: figure.Shape(rank % figure.Shapes)}
			explain(g.key(k, o), look)
		}
		add(one, look)
	}
	if rest := len(g.groups) - len(coloured); rest > 0 {
		explain(fmt.Sprintf("%d other groups", rest), other)
	}
	f.Add("", cloud)
}

// largest returns the positions of the groups that get a colour, in rising order.
func largest(groups []group) []int {
	order := indices(len(groups))
	if len(order) > len(figure.Palette) {
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(groups[b].shown), len(groups[a].shown)) })
		order = order[:len(figure.Palette)-1]
		slices.Sort(order)
	}
	return order
}

func drawLines(f *figure.Figure, x column, g *grouping, o options) {
	curves, averaged := make([]curve, len(g.groups)), false
	for k, one := range g.groups {
		curves[k] = meanCurve(x, g.columns[one.column], one.rows)
		curves[k].name = g.key(k, o)
		averaged = averaged || countFinite(curves[k].se) > 0
	}
	addCurves(f, curves)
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
