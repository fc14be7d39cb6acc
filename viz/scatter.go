package viz

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/stonotes/stonotes/viz/internal/figure"
)

// Scatter draws a point for each row of a frame: column y, and any more,
// against column x. [Chart.By] colours the points by a column, in shades if it
// has more than ten different numbers.
func Scatter(frame dataframe.DataFrame, x, y string, more ...string) *Chart {
	return pairChart("the scatter chart", frame, x, append([]string{y}, more...), drawScatter)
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
	for k, look := range groupLooks(f, g, o) {
		one := g.groups[k]
		for _, row := range one.shown {
			look.X, look.Y = x.values[row], g.columns[one.column].values[row]
			cloud = append(cloud, look)
		}
	}
	f.Add("", cloud)
	if cloud.Crowded() {
		f.Notes = append(f.Notes, "Where points overlap, their density is understated.")
	}
}

// groupLooks gives each group a colour and a shape, and explains them on f.
func groupLooks(f *figure.Figure, g *grouping, o options) []figure.Speck {
	looks := slices.Repeat([]figure.Speck{{Color: figure.Silver}}, len(g.groups))
	if len(g.groups) > len(figure.Palette) && len(g.columns) == 1 && g.by.levels == nil {
		f.Shades = figure.NewShades(g.by.Axis, g.by.values)
		for k, one := range g.groups {
			looks[k].Color = f.Shades.At(g.by.values[one.rows[0]])
		}
		return looks
	}
	coloured := largest(g.groups)
	for rank, k := range coloured {
		looks[k] = figure.Speck{Color: figure.Palette[rank], Shape: figure.Shape(rank % figure.Shapes)}
		f.Explain(g.key(k, o), figure.Points{Color: looks[k].Color, Shape: looks[k].Shape, Radius: 2.6})
	}
	if rest := len(g.groups) - len(coloured); rest > 0 {
		f.Explain(fmt.Sprintf("%d other groups", rest), figure.Points{Color: figure.Silver, Radius: 2.6})
	}
	return looks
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
