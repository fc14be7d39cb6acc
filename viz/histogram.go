package viz

import (
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/stonotes/stonotes/viz/internal/figure"
)

// Histogram counts the values of a frame's column, and of any more, in bins of
// equal width. A bin includes its lower edge. Several columns, or the groups of
// [Chart.By], are overlaid on the same bins. See also [Chart.Bins].
func Histogram(frame dataframe.DataFrame, column string, more ...string) *Chart {
	names := append([]string{column}, more...)
	return &Chart{what: "the histogram", takes: []option{optNames, optBy, optBins, optLogX, optLogY}, build: func(o options) (*figure.Figure, error) {
		f := &figure.Figure{Y: figure.Axis{Label: "Rows", Scale: figure.Count}}
		g, err := readGroups(f, frame, names, o.has(optLogX), o)
		if err != nil {
			return nil, err
		}
		if len(g.groups) > len(figure.Palette) {
			return nil, fmt.Errorf("%d histograms cannot be told apart; give at most %d, or use Box", len(g.groups), len(figure.Palette))
		}
		if f.X = g.axis; o.has(optLogY) {
			f.Y = logAxis(f.Y)
		}
		var all []float64
		for _, one := range g.groups {
			all = append(all, g.values(one)...)
		}
		slices.Sort(all)
		edges := binEdges(all, f.X.Scale, o.bins, mostBins)
		for k, one := range g.groups {
			counts := make([]float64, len(edges)-1)
			for _, v := range g.values(one) {
				counts[binOf(edges, v)]++
			}
			f.Add(g.key(k, o), figure.Bins{Edges: edges, Counts: counts, Color: figure.Palette[k], Overlaid: len(g.groups) > 1})
		}
		return f, nil
	}}
}
