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

// mostIntervals is as many as can be told apart; more only slow the drawing.
const mostIntervals = 3000

// Intervals draws each row's interval, in the order of the predictions, with the
// observed response if there is one. The title gives their level and Kind. Misses
// are crosses, and an infinite end is an arrow. Of more than 3,000 rows an evenly
// spaced sample is drawn; the coverage below the title always counts them all.
func Intervals(iv *stonet.Intervals) *Chart {
	return &Chart{what: "the intervals", build: func(options) (*figure.Figure, error) {
		if iv == nil {
			return nil, errNil
		}
		if err := checkIntervals(iv); err != nil {
			return nil, err
		}
		f := &figure.Figure{
			Title:    capitalize(kindOf(iv)),
			Subtitle: coverageLine(iv, "Covered"),
			X:        figure.Axis{Label: "Rows, in order of prediction", Scale: figure.Count},
			Y:        figure.Axis{Label: cmp.Or(iv.Response, "Response")},
		}
		if isLevel(iv.Level) {
			f.Title = number.Percent(iv.Level) + " " + kindOf(iv)
		}
		if iv.Kind == meanKind {
			f.Notes = append(f.Notes, "New observations scatter more widely than these intervals, which are for their mean.")
		}
		rows, ranks := rowsToDraw(f, iv)
		if len(rows) == 0 {
			return nil, errors.New("no row has both a prediction and an interval; look for missing inputs or a diverged fit")
		}
		drawIntervals(f, iv, rows, ranks)
		noteInfinite(f, iv)
		return f, nil
	}}
}

const meanKind = "mean"

// kindOf names the intervals in the plural.
func kindOf(iv *stonet.Intervals) string {
	if iv.Kind == meanKind {
		return "intervals for the mean"
	}
	return cmp.Or(iv.Kind, "prediction") + " intervals"
}

func isLevel(level float64) bool { return level > 0 && level < 1 }

func checkIntervals(iv *stonet.Intervals) error {
	n := len(iv.Lower)
	if n == 0 {
		return errors.New("there are no rows; make intervals with Model.Intervals")
	}
	err := cmp.Or(sameLength("Upper", len(iv.Upper), "Lower", n), sameLength("Center", len(iv.Center), "Lower", n))
	if err == nil && iv.Observed != nil {
		err = sameLength("Observed", len(iv.Observed), "Lower", n)
	}
	if err != nil {
		return err
	}
	for i, lower := range iv.Lower {
		if lower > iv.Upper[i] {
			return fmt.Errorf("in row %d the lower end %v lies above the upper end %v; swap them", i+1, lower, iv.Upper[i])
		}
	}
	return nil
}

func coverageLine(iv *stonet.Intervals, lead string) string {
	c, err := iv.CoverageOf(iv.Observed)
	if err != nil { // nothing was observed
		return ""
	}
	width := number.Format(c.MeanWidth)
	if !figure.Finite(c.MeanWidth) {
		width = "infinite"
	}
	return fmt.Sprintf("%s: %.1f%% of %s (standard error %.1f). Mean width: %s", lead, 100*c.Share, number.Count(c.Rows, "row"), 100*c.SE, width)
}

// rowsToDraw returns rows in the order of their predictions, and their ranks.
func rowsToDraw(f *figure.Figure, iv *stonet.Intervals) (rows []int, ranks []float64) {
	var all []int
	for i, center := range iv.Center {
		if figure.Finite(center) && !math.IsNaN(iv.Lower[i]) && !math.IsNaN(iv.Upper[i]) {
			all = append(all, i)
		}
	}
	if lost := len(iv.Center) - len(all); lost > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("Not drawn: %s without a prediction or an interval.", number.Count(lost, "row")))
	}
	slices.SortStableFunc(all, func(a, b int) int { return cmp.Compare(iv.Center[a], iv.Center[b]) })
	n := min(len(all), mostIntervals)
	for k := range n {
		rank := int(int64(k) * int64(len(all)-1) / int64(max(n-1, 1)))
		rows, ranks = append(rows, all[rank]), append(ranks, float64(rank+1))
	}
	if n < len(all) {
		f.Notes = append(f.Notes, fmt.Sprintf("An evenly spaced %d of the %d rows are drawn.", n, len(all)))
	}
	return rows, ranks
}

func noteInfinite(f *figure.Figure, iv *stonet.Intervals) {
	count := 0
	for i, lower := range iv.Lower {
		if math.IsInf(lower, 0) || math.IsInf(iv.Upper[i], 0) {
			count++
		}
	}
	if count > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("An arrow is an infinite end, as in %d of the %s.", count, number.Count(len(iv.Lower), "interval")))
	}
}

func drawIntervals(f *figure.Figure, iv *stonet.Intervals, rows []int, ranks []float64) {
	n := vg.Length(len(rows))
	bars := figure.Ranges{X: ranks, Low: pick(iv.Lower, rows), High: pick(iv.Upper, rows), Color: figure.PaleBlue}
	f.Add("Interval", bars)
	radius := min(max(8/vg.Length(math.Cbrt(float64(n))), 0.7), 2.4)
	centers := pick(iv.Center, rows)
	covered := figure.Points{Color: figure.Slate, Radius: radius}
	missed := figure.Points{Color: figure.Vermillion, Shape: figure.Cross, Radius: radius + 0.8}
	unseen := 0
	for k, i := range rows {
		switch {
		case iv.Observed == nil:
		case !figure.Finite(iv.Observed[i]):
			unseen++
		case iv.Lower[i] <= iv.Observed[i] && iv.Observed[i] <= iv.Upper[i]:
			covered.X, covered.Y = append(covered.X, ranks[k]), append(covered.Y, iv.Observed[i])
		default:
			missed.X, missed.Y = append(missed.X, ranks[k]), append(missed.Y, iv.Observed[i])
		}
	}
	if unseen > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("No observed value is drawn for %s.", number.Count(unseen, "row")))
	}
	what := "Observed"
	if iv.Kind == meanKind {
		what = "True mean"
	}
	if covered.X != nil {
		f.Add(what+", covered", covered)
	}
	if missed.X != nil {
		f.Add(what+", missed", missed)
	}
	f.Add("Prediction", figure.Line{X: ranks, Y: centers, Color: figure.Blue, Width: 1.3})
}
