package viz

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

const mostBars = 20

// Importance draws a model's most important inputs, at most twenty: a bar for
// the RMS gradient, and a diamond for the signed mean gradient, which gives
// the direction of the effect. [stonet.Importance] defines both.
func Importance(model interface{ Importance() []stonet.Importance }) *Chart {
	return &Chart{what: "the importance", takes: []option{optNames}, build: func(o options) (*figure.Figure, error) {
		if isNil(model) {
			return nil, errNil
		}
		scores, err := renamed(model.Importance(), o.names)
		if err != nil {
			return nil, err
		}
		return importanceFigure(scores)
	}}
}

// renamed returns a copy of scores under the given names.
func renamed(scores []stonet.Importance, given seriesNames) ([]stonet.Importance, error) {
	own := make([]string, len(scores))
	for j, s := range scores {
		own[j] = s.Input
	}
	names, err := given.or(own)
	scores = slices.Clone(scores)
	for j, name := range names {
		scores[j].Input = name
	}
	return scores, err
}

func importanceFigure(scores []stonet.Importance) (*figure.Figure, error) {
	total := len(scores)
	if total == 0 {
		return nil, errors.New("the model has no inputs; make it with stonet.Fit")
	}
	scores = slices.DeleteFunc(scores, func(s stonet.Importance) bool { return !figure.Finite(s.RMS) })
	if len(scores) == 0 {
		return nil, errors.New("every importance is missing or infinite; the fit may have diverged")
	}
	f := &figure.Figure{Title: "Importance of the inputs", X: figure.Axis{Label: "Gradient per standard deviation of the input"}}
	gaps := total - len(scores)
	slices.SortStableFunc(scores, func(a, b stonet.Importance) int { return cmp.Compare(b.RMS, a.RMS) })
	scores, f.Subtitle = strongest(scores, total)

	var rms, mean []float64
	heights := rowHeights(len(scores))
	for _, s := range scores {
		f.Rows = append(f.Rows, s.Input)
		rms, mean = append(rms, s.RMS), append(mean, s.Mean)
	}
	f.Add("RMS gradient", figure.Bars{X: rms, Y: heights, Color: figure.PaleBlue})
	f.Add("", figure.Rule{Upright: true})
	f.Add("Signed mean gradient", figure.Points{X: mean, Y: heights, Color: figure.Blue, Shape: figure.Diamond, Radius: 2.8})
	noteGaps(f, gaps+len(mean)-countFinite(mean))
	f.Height = heightForRows(max(len(scores), 3))
	return f, nil
}

// strongest cuts sorted scores down to those worth a bar, and says what it did.
func strongest(scores []stonet.Importance, total int) (shown []stonet.Importance, subtitle string) {
	used := slices.IndexFunc(scores, func(s stonet.Importance) bool { return s.RMS == 0 })
	if used < 0 {
		used = len(scores)
	}
	inputs := number.Count(total, "input")
	switch {
	case used == 0:
		return scores[:min(len(scores), mostBars)], "The model uses none of its " + inputs
	case used > mostBars:
		return scores[:mostBars], fmt.Sprintf("The %d most important of %s", mostBars, inputs)
	case used < len(scores):
		return scores[:used], fmt.Sprintf("The model uses %d of its %s; the others have no effect", used, inputs)
	}
	return scores, ""
}
