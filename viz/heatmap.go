package viz

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/stonotes/stonotes/viz/internal/figure"
)

// HeatMap shades a grid of a frame's columns x and y by the mean of column value
// in each cell. With "" for value it counts the rows, as for a confusion matrix.
//
// Text, up to 20 different numbers, and evenly spaced numbers get a cell each.
// Other numbers are cut into bins; see [Chart.Bins]. Values of both signs are
// red below zero and blue above.
func HeatMap(frame dataframe.DataFrame, x, y, value string) *Chart {
	return &Chart{what: "the heat map", takes: []option{optBins, optLogX, optLogY}, build: func(o options) (*figure.Figure, error) {
		columns, err := heatColumns(frame, x, y, value, o)
		if err != nil {
			return nil, err
		}
		f := &figure.Figure{}
		var left omissions
		var rows []int
		for row := range frame.Nrow() {
			if left.admit(row, columns...) {
				rows = append(rows, row)
			}
		}
		if err := left.own(f, frame.Nrow(), "row"); err != nil {
			return nil, err
		}
		var sides [2]side
		for k := range sides {
			if sides[k], err = newSide(columns[k], rows, o.bins); err != nil {
				return nil, err
			}
		}
		drawTiles(f, sides[0], sides[1], columns[2:], rows)
		return f, nil
	}}
}

// heatColumns returns x, y and, if there is one, the value.
func heatColumns(frame dataframe.DataFrame, x, y, value string, o options) ([]column, error) {
	var columns []column
	for k, log := range []option{optLogX, optLogY} {
		c, err := readColumn(frame, []string{x, y}[k])
		if err == nil && o.has(log) {
			err = c.makeLog()
		}
		if err != nil {
			return nil, err
		}
		columns = append(columns, c)
	}
	// So that like meets like on the diagonal.
	if a, b := &columns[0], &columns[1]; within(a.levels, b.levels) {
		a.relevel(b.levels)
	} else if within(b.levels, a.levels) {
		b.relevel(a.levels)
	}
	if value == "" {
		return columns, nil
	}
	c, err := readAxis(frame, value, false)
	return append(columns, c), err
}

// within reports whether some levels are all among a few others.
func within(some, all []string) bool {
	return some != nil && len(all) <= mostNames && !slices.Contains(positions(some, all), -1)
}

// A side is one axis of a heat map, cut into cells.
type side struct {
	column
	edges []float64 // rising; nil if the cells are named
	keys  []float64 // the values of the named cells, rising
}

func newSide(c column, rows []int, bins int) (side, error) {
	const mostKeys, mostCells = 20, 30
	s := side{column: c}
	s.Tight = true
	values := slices.Sorted(slices.Values(pick(c.values, rows)))
	distinct := slices.Compact(slices.Clone(values))
	switch {
	case len(c.levels) > mostNames:
		return s, fmt.Errorf("column %q has %d different values; give text with at most %d", c.name, len(c.levels), mostNames)
	case c.levels != nil:
		s.keys = positions(c.levels, c.levels)
	case bins == 0 && len(distinct) <= mostKeys:
		s.keys = distinct
	case bins == 0 && len(distinct) <= mostBins && 2*len(distinct) <= len(rows):
		s.edges = gridEdges(distinct, c.Scale)
	}
	if s.keys != nil {
		s.Label = c.name
	} else if s.edges == nil {
		s.edges = binEdges(values, c.Scale, bins, mostCells)
	}
	return s, nil
}

// gridEdges returns edges midway between values that are evenly spaced on the
// scale, or nil if they are not.
func gridEdges(values []float64, scale figure.Scale) []float64 {
	if scale == figure.Log {
		if edges := gridEdges(mapped(values, math.Log), figure.Linear); edges != nil {
			return mapped(edges, math.Exp)
		}
		return nil
	}
	step := (values[len(values)-1] - values[0]) / float64(len(values)-1)
	edges := []float64{values[0] - step/2}
	for i, v := range values {
		if !(math.Abs(v-values[0]-float64(i)*step) < step/10) {
			return nil
		}
		edges = append(edges, values[0]+(float64(i)+0.5)*step)
	}
	return edges
}

func (s side) cells() int { return max(len(s.keys), len(s.edges)-1) }

func (s side) cell(row int) int {
	if s.keys == nil {
		return binOf(s.edges, s.values[row])
	}
	k, _ := slices.BinarySearch(s.keys, s.values[row])
	return k
}

// place returns the side's axis, its names if it has any, and its cells' edges.
// The k-th named cell stands at start + k·step.
func (s side) place(start, step float64) (axis figure.Axis, names []string, edges []float64) {
	if s.keys == nil {
		return s.Axis, nil, s.edges
	}
	for k := range len(s.keys) + 1 {
		edges = append(edges, start+(float64(k)-0.5)*step)
	}
	return figure.Axis{Label: s.Label, Tight: true}, s.labels(s.keys), edges
}

// drawTiles shades each cell by the mean of the one value column, or by its count if there is none.
func drawTiles(f *figure.Figure, x, y side, value []column, rows []int) {
	members := make([][]int, x.cells()*y.cells())
	for _, row := range rows {
		cell := x.cell(row)*y.cells() + y.cell(row)
		members[cell] = append(members[cell], row)
	}
	legend := figure.Axis{Label: "Rows", Scale: figure.Count, Zero: true}
	if len(value) > 0 {
		legend = figure.Axis{Label: value[0].name}
		if slices.ContainsFunc(members, func(m []int) bool { return len(m) > 1 }) {
			legend.Label = "Mean of " + legend.Label
		}
	}
	values := make([]float64, len(members))
	for cell, m := range members {
		if values[cell] = float64(len(m)); len(value) > 0 {
			values[cell] = mean(pick(value[0].values, m))
		} else if len(m) == 0 && (x.keys == nil || y.keys == nil) {
			values[cell] = math.NaN() // so that a lone row stands out
		}
	}
	if countFinite(values) < len(values) {
		f.Notes = append(f.Notes, "A cell that is blank or has a dash holds no rows.")
	}
	f.Shades = figure.NewShades(legend, values)
	tiles := figure.Tiles{Values: slices.Collect(slices.Chunk(values, y.cells())), Shades: f.Shades}
	f.X, f.Columns, tiles.X = x.place(0, 1)
	if y.levels != nil { // text reads down, and numbers rise
		f.Y, f.Rows, tiles.Y = y.place(figure.RowHeight(0), -1)
	} else {
		f.Y, f.Rows, tiles.Y = y.place(figure.RowHeight(y.cells()-1), 1)
		slices.Reverse(f.Rows)
	}
	f.Height = max(heightForRows(len(f.Rows)), figure.DefaultHeight)
	f.Add("", tiles)
}
