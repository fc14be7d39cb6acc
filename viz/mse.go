package viz

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// MSEPath draws the training and held-out error. For a model, or its
// [stonet.Trace], that is by epoch; for a [*stonet.Path] it is along the
// penalty λ. The lowest held-out error is marked. Errors that span more than a
// factor of 30 get a log axis.
func MSEPath(result stonet.Result) *Chart {
	return &Chart{what: "the MSE path", takes: []option{optNames, optLogX, optLogY}, build: func(o options) (*figure.Figure, error) {
		names := o.names
		if isNil(result) {
			return nil, errNil
		}
		switch r := result.(type) {
		case *stonet.Path:
			return errorByPenalty(r, names)
		case stonet.Trace:
			return errorByEpoch(r, names)
		case *stonet.Trace:
			return errorByEpoch(*r, names)
		case interface{ Trace() stonet.Trace }:
			return errorByEpoch(r.Trace(), names)
		}
		return nil, fmt.Errorf("a %T has no record of errors; give a model, a Trace or a Path", result)
	}}
}

// errorCurves are the errors at each x.
type errorCurves struct {
	loss              string
	x, train, heldOut []float64 // heldOut may be empty
	place             string    // goes before an x in a sentence
}

func errorByEpoch(t stonet.Trace, names seriesNames) (*figure.Figure, error) {
	if len(t.Epoch) == 0 {
		return nil, errors.New("the trace is empty, since this model was not trained in epochs; draw the Path from stonet.FitPath instead")
	}
	if err := checkErrors(t.Train, t.Validation, "Epoch", len(t.Epoch)); err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(t.Epoch, func(e float64) bool { return !figure.Finite(e) }); i >= 0 {
		return nil, fmt.Errorf("its Epoch[%d] is %v; give a finite number", i, t.Epoch[i])
	}
	f := &figure.Figure{Title: "Error during training", X: figure.Axis{Label: "Epoch"}}
	if !slices.ContainsFunc(t.Epoch, func(e float64) bool { return e != math.Trunc(e) }) {
		f.X.Scale = figure.Count
	}
	if last := t.Train[len(t.Train)-1]; slices.ContainsFunc(t.Train, func(v float64) bool { return 1.05*v < last }) && last < t.Train[0] {
		f.Notes = append(f.Notes, "The training error may rise as a penalty takes hold or weights are cut.")
	}
	return f, errorCurves{t.Loss, t.Epoch, t.Train, t.Validation, "epoch "}.draw(f, names)
}

func errorByPenalty(path *stonet.Path, names seriesNames) (*figure.Figure, error) {
	f := &figure.Figure{Title: "Error along the path"}
	steps, err := penaltyAxis(f, path.Lambda)
	if err == nil {
		err = checkErrors(path.Train, path.Validation, "Lambda", len(path.Lambda))
	}
	if err != nil {
		return nil, err
	}
	curves := errorCurves{loss: path.Loss, x: pick(path.Lambda, steps), train: pick(path.Train, steps), place: "λ = "}
	if len(path.Validation) > 0 {
		curves.heldOut = pick(path.Validation, steps)
	}
	return f, curves.draw(f, names)
}

func checkErrors(train, heldOut []float64, field string, want int) error {
	if err := sameLength("Train", len(train), field, want); err != nil || len(heldOut) == 0 {
		return err
	}
	return sameLength("Validation", len(heldOut), field, want)
}

func (e errorCurves) draw(f *figure.Figure, given seriesNames) error {
	curves, names := [][]float64{e.train}, []string{"Training"}
	if len(e.heldOut) > 0 {
		curves, names = append(curves, e.heldOut), append(names, "Held-out")
	}
	names, err := given.or(names)
	if err != nil {
		return err
	}
	all := slices.Concat(curves...)
	finite := slices.DeleteFunc(all, func(v float64) bool { return !figure.Finite(v) })
	if len(finite) == 0 {
		return errors.New("every error is missing or infinite; the fit may have diverged")
	}
	f.Y.Label = capitalize(cmp.Or(e.loss, "error"))
	if low := slices.Min(finite); low > 0 && slices.Max(finite) > 30*low {
		f.Y = logAxis(f.Y)
	}
	for k, curve := range curves {
		// Width and shape tell the curves apart in black and white.
		layers := []figure.Layer{figure.Line{X: e.x, Y: curve, Color: figure.Palette[k], Width: 1.2 + 0.6*vg.Length(k)}}
		if len(curve) <= 40 {
			layers = append(layers, figure.Points{X: e.x, Y: curve, Color: figure.Palette[k], Shape: figure.Shape(k), Radius: 2.2})
		}
		f.Add(names[k], layers...)
	}
	e.markLowest(f)
	noteGaps(f, len(all)-len(finite))
	return nil
}

func (e errorCurves) markLowest(f *figure.Figure) {
	best := -1
	for i, v := range e.heldOut {
		if figure.Finite(v) && (best < 0 || v < e.heldOut[best]) {
			best = i
		}
	}
	if best >= 0 && len(e.x) > 1 {
		name := fmt.Sprintf("Lowest held-out error: %s at %s%s", number.Format(e.heldOut[best]), e.place, number.Format(e.x[best]))
		f.Mark(name, figure.Rule{At: e.x[best], Upright: true})
	}
}

func capitalize(s string) string {
	if 'a' <= s[0] && s[0] <= 'z' {
		return strings.ToUpper(s[:1]) + s[1:]
	}
	return s
}
