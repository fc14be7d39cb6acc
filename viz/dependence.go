package viz

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// Dependence draws a partial dependence (Friedman, 2001): the mean prediction as
// one input is set to each value of a grid, with a curve for each output. Marks
// along the bottom are the input's deciles; where they are far apart, the curve
// rests on few rows. A categorical input gets a row of points for each level.
func Dependence(d *stonet.Dependence) *Chart {
	takes := []option{optNames}
	if d != nil && len(d.Levels) == 0 {
		takes = append(takes, optLogX, optLogY)
	}
	return &Chart{what: "the partial dependence", takes: takes, build: func(o options) (*figure.Figure, error) {
		gaps, err := checkDependence(d)
		if err != nil {
			return nil, err
		}
		names, err := o.names.or(d.Outputs)
		if err != nil {
			return nil, err
		}
		f := &figure.Figure{Title: "Partial dependence on " + cmp.Or(d.Input, "an input")}
		outcome := figure.Axis{Label: "Mean prediction"}
		if len(names) == 1 {
			outcome.Label, names = "Mean prediction of "+cmp.Or(names[0], "the response"), []string{""}
		}
		noteGaps(f, gaps)
		if len(d.Levels) > 0 {
			f.X = outcome
			return f, drawLevels(f, d, names)
		}
		f.X, f.Y = figure.Axis{Label: d.Input}, outcome
		curves := make([]curve, len(names))
		for k, name := range names {
			curves[k] = curve{name: name, x: d.Grid, y: d.Mean[k], plain: len(d.Grid) > 10}
		}
		addCurves(f, curves)
		if len(d.Quantiles) > 0 {
			f.Add("Deciles of "+cmp.Or(d.Input, "the input"), figure.Rug(d.Quantiles))
		}
		return f, nil
	}}
}

// checkDependence returns the number of means that cannot be drawn.
func checkDependence(d *stonet.Dependence) (gaps int, err error) {
	if d == nil {
		return 0, errNil
	}
	field, points := "Grid", len(d.Grid)
	if len(d.Levels) > 0 {
		field, points = "Levels", len(d.Levels)
	} else if countFinite(d.Grid) < points || !slices.IsSorted(d.Grid) {
		return 0, errors.New("its Grid is not a rising list of finite numbers; make it with Model.PartialDependence")
	}
	if points == 0 || len(d.Outputs) == 0 {
		return 0, errors.New("it is empty; make it with Model.PartialDependence")
	}
	if err := sameLength("Mean", len(d.Mean), "Outputs", len(d.Outputs)); err != nil {
		return 0, err
	}
	for k, means := range d.Mean {
		if err := sameLength(fmt.Sprintf("Mean[%d]", k), len(means), field, points); err != nil {
			return 0, err
		}
		gaps += points - countFinite(means)
	}
	if gaps == points*len(d.Mean) {
		return 0, errors.New("every mean is missing or infinite; the fit may have diverged")
	}
	return gaps, nil
}

func drawLevels(f *figure.Figure, d *stonet.Dependence, names []string) error {
	if len(d.Levels) > mostNames || len(names) > len(figure.Palette) {
		return fmt.Errorf("%d levels by %d outputs cannot be told apart; show its table instead", len(d.Levels), len(names))
	}
	f.Rows, f.Height = d.Levels, heightForRows(len(d.Levels))
	for k, name := range names {
		// Outputs stand a little apart, so that equal means do not hide each other.
		down := 0.6 * ((float64(k)+0.5)/float64(len(names)) - 0.5)
		heights := mapped(rowHeights(len(d.Levels)), func(y float64) float64 { return y - down })
		f.Add(name, figure.Points{X: d.Mean[k], Y: heights, Color: figure.Palette[k], Shape: figure.Shape(k % figure.Shapes), Radius: 3})
	}
	return nil
}
