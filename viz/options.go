package viz

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/viz/internal/figure"
)

// options are the choices that a chart must know before it is built.
type options struct {
	given []option
	names seriesNames
	by    string
	bins  int
}

// An option is known by what a chart that cannot follow it says.
type option struct{ refusal string }

var (
	optNames = option{"it has nothing for Names to rename; use Title, XLabel or YLabel"}
	optBy    = option{"it has no rows for By to group; By suits Scatter, Line, Histogram and Box"}
	optBins  = option{"it has no bins; Bins suits Histogram and HeatMap"}
	optLogX  = option{"its horizontal axis cannot be logarithmic; leave out LogX"}
	optLogY  = option{"its vertical axis cannot be logarithmic; leave out LogY, or use LogX for a Box"}
)

const mostBins = 200

// Names renames what the chart compares, with one name for each: the inputs in
// the order of the result, the curves, groups or boxes in the order of the
// chart, or the arguments of Coverage.
func (c *Chart) Names(names ...string) *Chart {
	next := c.choose(optNames)
	next.options.names = slices.Clone(names)
	return next
}

// By splits the rows of a Scatter, Line, Histogram or Box by the values of a
// column. Numbers are put in rising order, and text in order of first appearance.
func (c *Chart) By(column string) *Chart {
	next := c.choose(optBy)
	next.options.by = column
	return next
}

// Bins cuts the range of a Histogram, or each numeric axis of a HeatMap, into n
// equal bins, at most 200. Zero chooses from the data.
func (c *Chart) Bins(n int) *Chart {
	next := c.choose(optBins)
	next.options.bins = n
	return next
}

// LogX makes the horizontal axis logarithmic. Values of zero or less are left
// out, with a note.
func (c *Chart) LogX() *Chart { return c.choose(optLogX) }

// LogY makes the vertical axis logarithmic, as LogX does the horizontal one.
func (c *Chart) LogY() *Chart { return c.choose(optLogY) }

func (c *Chart) choose(o option) *Chart {
	next := c.clone()
	next.options.given = append(slices.Clip(next.options.given), o)
	return next
}

func (o options) has(one option) bool { return slices.Contains(o.given, one) }

// check refuses what the chart would otherwise ignore.
func (o options) check(takes []option) error {
	for _, one := range o.given {
		if !slices.Contains(takes, one) {
			return errors.New(one.refusal)
		}
	}
	if o.bins < 0 || o.bins > mostBins {
		return fmt.Errorf("it was given %d bins; give from 1 to %d, or 0 to choose from the data", o.bins, mostBins)
	}
	return nil
}

// scale makes the log axes that the chart has not made itself.
func (o options) scale(f *figure.Figure) error {
	x, y := f.X, f.Y
	if o.has(optLogX) && f.Columns == nil {
		f.X = logAxis(f.X)
	}
	if o.has(optLogY) && f.Rows == nil {
		f.Y = logAxis(f.Y)
	}
	if x == f.X && y == f.Y {
		return nil
	}
	return noteRefused(f)
}

// noteRefused owns up to numbers that a log axis cannot show.
func noteRefused(f *figure.Figure) error {
	some, all := f.Refuses()
	if all {
		return errors.New("no value is positive, as a log axis needs; leave out LogX or LogY")
	}
	const note = "Not drawn: values of zero or less, which have no place on a log axis."
	if some && !slices.Contains(f.Notes, note) {
		f.Notes = append(f.Notes, note)
	}
	return nil
}

func logAxis(a figure.Axis) figure.Axis {
	if a.Scale != figure.Log {
		a.Scale, a.Label = figure.Log, strings.TrimSpace(a.Label+" (log scale)")
	}
	return a
}
