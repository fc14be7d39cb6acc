package viz

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// SelectionPath draws each input's RMS gradient against the penalty λ. Inputs
// that matter keep their importance as the penalty rises.
//
// Up to ten inputs, those with the largest area under their curves, are coloured
// and named; the others are grey. Colour is not selection: see Model.Selected.
// Upright lines mark the penalties that the path's rules chose.
func SelectionPath(path *stonet.Path) *Chart { return pathChart(path, false) }

// SignedPath is SelectionPath with the signed mean gradient (Liang, 2024,
// Figure 3). It shows the direction of an effect, but an input whose effects
// cancel stays near zero. Inputs have the same colours in both charts.
func SignedPath(path *stonet.Path) *Chart { return pathChart(path, true) }

func pathChart(path *stonet.Path, signed bool) *Chart {
	takes := []option{optNames, optLogX}
	if !signed {
		takes = append(takes, optLogY)
	}
	return &Chart{what: "the selection path", takes: takes, build: func(o options) (*figure.Figure, error) {
		if path == nil {
			return nil, errNil
		}
		f := &figure.Figure{Title: "Selection path", Y: figure.Axis{Label: "RMS gradient", Zero: true}}
		steps, err := penaltyAxis(f, path.Lambda)
		if err != nil {
			return nil, err
		}
		inputs, err := o.names.or(path.Inputs)
		if err != nil {
			return nil, err
		}
		strength, err := inputCurves(path, "RMS", path.RMS, steps)
		curves := strength
		if signed && err == nil {
			f.Y.Label = "Mean gradient"
			f.Add("", figure.Rule{})
			curves, err = inputCurves(path, "Mean", path.Mean, steps)
		}
		if err != nil {
			return nil, err
		}
		if o.has(optLogY) {
			f.Y = logAxis(f.Y)
		}
		drawCurves(f, pick(path.Lambda, steps), curves, inputs, leading(strength))
		markChoices(f, path)
		return f, noteRefused(f)
	}}
}

// penaltyAxis makes λ the x axis. It returns the positions of the penalties that
// the axis can show, in rising order.
func penaltyAxis(f *figure.Figure, lambda []float64) ([]int, error) {
	if len(lambda) == 0 {
		return nil, errors.New("the path has no penalties; make it with stonet.FitPath")
	}
	var positive, zero []int
	for l, penalty := range lambda {
		switch {
		case !figure.Finite(penalty) || penalty < 0:
			return nil, fmt.Errorf("its Lambda[%d] is %v; a penalty is a finite number, zero or more", l, penalty)
		case penalty == 0:
			zero = append(zero, l)
		default:
			positive = append(positive, l)
		}
	}
	f.X.Label = "Penalty λ"
	if positive == nil {
		return zero, nil
	}
	f.X.Scale = figure.Log
	if zero != nil {
		f.Notes = append(f.Notes, "Not drawn: λ = 0, which has no place on a log axis.")
	}
	slices.SortStableFunc(positive, func(a, b int) int { return cmp.Compare(lambda[a], lambda[b]) })
	return positive, nil
}

// inputCurves turns the given steps of a path's field into one curve per input.
func inputCurves(path *stonet.Path, field string, scores [][]float64, steps []int) ([][]float64, error) {
	if len(path.Inputs) == 0 {
		return nil, errors.New("the path has no inputs; make it with stonet.FitPath")
	}
	if err := sameLength(field, len(scores), "Lambda", len(path.Lambda)); err != nil {
		return nil, err
	}
	curves := make([][]float64, len(path.Inputs))
	finite := 0
	for _, l := range steps {
		if err := sameLength(fmt.Sprintf("%s[%d]", field, l), len(scores[l]), "Inputs", len(curves)); err != nil {
			return nil, err
		}
		for j, score := range scores[l] {
			curves[j] = append(curves[j], score)
		}
		finite += countFinite(scores[l])
	}
	if finite == 0 {
		return nil, fmt.Errorf("every value of %s is missing or infinite; the fits may have diverged", field)
	}
	return curves, nil
}

// leading returns the inputs to name, strongest first. Among more inputs than
// there are colours, it passes over the crowd: those with under a twentieth of
// the largest area, and those below a threefold drop after the first three.
func leading(curves [][]float64) []int {
	areas := make([]float64, len(curves))
	order := indices(len(curves))
	for j, curve := range curves {
		for _, v := range curve {
			if figure.Finite(v) {
				areas[j] += math.Abs(v) / float64(len(curve))
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(areas[b], areas[a]) })
	if len(order) <= len(figure.Palette) {
		return order
	}
	n := 0
	for n < len(figure.Palette) && areas[order[n]] > areas[order[0]]/20 {
		n++
	}
	for cut := n; cut >= 3; cut-- {
		if areas[order[cut-1]] > 3*areas[order[cut]] {
			return order[:cut]
		}
	}
	return order[:n]
}

func drawCurves(f *figure.Figure, lambda []float64, curves [][]float64, inputs []string, named []int) {
	gaps := 0
	for j, curve := range curves {
		gaps += len(curve) - countFinite(curve)
		if !slices.Contains(named, j) {
			f.Add("", figure.Line{X: lambda, Y: curve, Color: figure.Grey(len(curves)), Width: 0.6})
		}
	}
	for rank, j := range slices.Backward(named) {
		color := figure.Palette[rank]
		f.Add("", figure.Line{X: lambda, Y: curves[j], Color: color, Width: 1.6})
		if start := slices.IndexFunc(curves[j], f.Y.Scale.Shows); start >= 0 {
			f.Tags = append(f.Tags, figure.Tag{Name: inputs[j], X: lambda[start], Y: curves[j][start], Color: color})
		}
	}
	switch {
	case len(named) == 0:
		f.Subtitle = "No input has any effect at these penalties"
	case len(named) < len(curves):
		f.Subtitle = fmt.Sprintf("In colour: the %d of %d inputs with the largest RMS gradient along the path", len(named), len(curves))
	}
	noteGaps(f, gaps)
}
