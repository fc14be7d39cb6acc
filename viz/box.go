package viz

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"
	"gonum.org/v1/plot/vg"

	"github.com/stonotes/stonotes/viz/internal/figure"
)

// Box draws a level box for a frame's column and for any more, or for each group
// of [Chart.By]. The box spans the quartiles, as R's quantile gives them, and
// marks the median. Whiskers reach the last values within 1.5 box lengths, and
// values beyond are points (Tukey, 1977). With [Chart.LogX], these lengths are
// measured on the log axis.
func Box(frame dataframe.DataFrame, column string, more ...string) *Chart {
	names := append([]string{column}, more...)
	return &Chart{what: "the box chart", takes: []option{optNames, optBy, optLogX}, build: func(o options) (*figure.Figure, error) {
		f := &figure.Figure{}
		g, err := readGroups(f, frame, names, o.has(optLogX), o)
		if err != nil {
			return nil, err
		}
		if len(g.groups) > mostNames {
			return nil, fmt.Errorf("%d boxes are too many; give at most %d, or use Scatter", len(g.groups), mostNames)
		}
		f.X = g.axis
		var beyond figure.Cloud
		for k, one := range g.groups {
			values := slices.Sorted(slices.Values(g.values(one)))
			f.Rows = append(f.Rows, fmt.Sprintf("%s (n = %d)", one.name, len(values)))
			if len(values) == 0 {
				continue
			}
			box := tukey(values, f.X.Scale)
			if box.Y, box.Color = figure.RowHeight(k), figure.Blue; g.by != nil {
				box.Color = figure.Palette[one.column%len(figure.Palette)]
			}
			f.Add("", box)
			for _, v := range values {
				if v < box.Low || v > box.High {
					beyond = append(beyond, figure.Speck{X: v, Y: box.Y, Color: box.Color})
				}
			}
		}
		f.Add("", beyond)
		f.Notes = append(f.Notes, "Boxes span the quartiles and mark the median. Whiskers reach the last values within 1.5 box lengths.")
		f.Height = max(heightForRows(len(f.Rows)), min(90+30*vg.Length(len(f.Rows)), figure.DefaultHeight))
		return f, nil
	}}
}

func tukey(sorted []float64, scale figure.Scale) figure.Box {
	b := figure.Box{Q1: quantile(sorted, 0.25), Median: quantile(sorted, 0.5), Q3: quantile(sorted, 0.75)}
	reach := 1.5 * (b.Q3 - b.Q1)
	low, high := b.Q1-reach, b.Q3+reach
	if scale == figure.Log {
		factor := math.Pow(b.Q3/b.Q1, 1.5)
		low, high = b.Q1/factor, b.Q3*factor
	}
	b.Low, b.High = b.Q1, b.Q3
	for _, v := range sorted {
		if low <= v && v <= high {
			b.Low, b.High = min(b.Low, v), max(b.High, v)
		}
	}
	return b
}
