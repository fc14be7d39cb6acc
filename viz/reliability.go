package viz

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/stonet/post"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// Reliability draws a reliability diagram: for each bin of predicted probability,
// how often the event came true, with 95% Wilson intervals as error bars. Points
// below the diagonal mean that the probabilities are too high.
//
// Up to ten calibrations from [post.Measure] can be compared, and named with
// [Chart.Names]. They must share their definition of the ECE.
func Reliability(c *post.Calibration, more ...*post.Calibration) *Chart {
	all := append([]*post.Calibration{c}, more...)
	return &Chart{what: "the reliability diagram", takes: []option{optNames}, build: func(o options) (*figure.Figure, error) {
		if err := checkCalibrations(all); err != nil {
			return nil, err
		}
		names := []string{"Observed"}
		if len(all) > 1 {
			names = nil
			for k := range all {
				names = append(names, fmt.Sprintf("Model %d", k+1))
			}
		}
		names, err := o.names.or(names)
		if err != nil {
			return nil, err
		}
		return reliabilityFigure(all, names), nil
	}}
}

func checkCalibrations(all []*post.Calibration) error {
	if len(all) > len(figure.Palette) {
		return fmt.Errorf("%d calibrations cannot be told apart; give at most %d", len(all), len(figure.Palette))
	}
	for _, c := range all {
		switch {
		case c == nil:
			return errNil
		case !slices.ContainsFunc(c.Bins, func(b post.Bin) bool { return b.Rows > 0 }):
			return errors.New("a calibration has no rows; make it with post.Measure")
		case c.Definition != all[0].Definition:
			return errors.New("top-label and positive-class calibrations have different axes; measure all by one Definition")
		}
	}
	return nil
}

func reliabilityFigure(all []*post.Calibration, names []string) *figure.Figure {
	f := &figure.Figure{
		Title:    "Reliability diagram",
		Subtitle: fmt.Sprintf("%s calibration, in bins of equal width", capitalize(all[0].Definition.String())),
		X:        figure.Axis{Label: "Probability of the likeliest class", Scale: figure.Percent},
		Y:        figure.Axis{Label: "Share in which it is right", Scale: figure.Percent},
		Notes:    []string{"Bars are 95% Wilson intervals. Below the line, probabilities are too high."},
	}
	if all[0].Definition == post.PositiveClass {
		f.X.Label, f.Y.Label = "Probability of the positive class", "Share in which it occurs"
	}
	diagonal := figure.Line{X: []float64{0, 1}, Y: []float64{0, 1}, Color: figure.Slate, Width: 0.8, Dashed: true}
	f.Layers = append(f.Layers, diagonal)
	for k, c := range all {
		bars := figure.Ranges{Color: figure.Palette[k], Width: 0.7}
		dots := figure.Points{Color: figure.Palette[k], Shape: figure.Shape(k % figure.Shapes), Radius: 2.6}
		for _, b := range c.Bins {
			if b.Rows > 0 && !math.IsNaN(b.Share) {
				low, high := wilson(b.Share, b.Rows)
				bars.X, bars.Low, bars.High = append(bars.X, b.Probability), append(bars.Low, low), append(bars.High, high)
				dots.X, dots.Y = append(dots.X, b.Probability), append(dots.Y, b.Share)
			}
		}
		f.Layers = append(f.Layers, bars)
		f.Add(fmt.Sprintf("%s (ECE %.3f)", names[k], c.ECE), dots)
	}
	f.Explain("Exact calibration", diagonal)
	return f
}
