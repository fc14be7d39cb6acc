package viz

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/modular"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// MSEPath draws the training and held-out error, and marks the lowest of the
// latter. For a model, its [stonet.Trace] or its [stonet.Diagnosis], that is by
// epoch. For a [*stonet.Path] it is along the penalty λ, with the standard errors
// of cross-validation and the choices of the one-standard-error rule and EBIC.
// [modular.Paths] have a curve for each method, by epoch; a [*modular.Comparison]
// stands for its prediction paths.
// Errors that span more than a factor of 30 get a log axis.
func MSEPath(result stonet.Result) *Chart {
	return &Chart{what: "the MSE path", takes: []option{optNames, optLogX, optLogY}, build: func(o options) (*figure.Figure, error) {
		if isNil(result) {
			return nil, errNil
		}
		switch r := result.(type) {
		case *stonet.Path:
			return errorByPenalty(r, o.names)
		case stonet.Trace:
			return errorByEpoch(r, o.names)
		case *stonet.Trace:
			return errorByEpoch(*r, o.names)
		case *stonet.Diagnosis:
			return errorByEpoch(r.Trace, o.names)
		case modular.Paths:
			return errorByMethod(r, o.names)
		case *modular.Comparison:
			return errorByMethod(r.PredictionPaths(), o.names)
		case interface{ Trace() stonet.Trace }:
			return errorByEpoch(r.Trace(), o.names)
		}
		return nil, fmt.Errorf("a %T has no record of errors; give a model, a Trace or a Path", result)
	}}
}

// errorCurves are the errors at each x.
type errorCurves struct {
	loss              string
	x, train, heldOut []float64 // heldOut may be empty
	se                []float64 // of heldOut, from cross-validation; may be empty
}

func errorByEpoch(t stonet.Trace, names seriesNames) (*figure.Figure, error) {
	if len(t.Epoch) == 0 {
		return nil, errors.New("the trace is empty, since this model was not trained in epochs; draw the Path from stonet.FitPath instead")
	}
	if err := cmp.Or(checkErrors(t.Train, t.Validation, "Epoch", len(t.Epoch)), checkEpochs(t.Epoch)); err != nil {
		return nil, err
	}
	f := &figure.Figure{Title: "Error during training", X: figure.Axis{Label: "Epoch"}}
	if !slices.ContainsFunc(t.Epoch, func(e float64) bool { return e != math.Trunc(e) }) {
		f.X.Scale = figure.Count
	}
	if last := t.Train[len(t.Train)-1]; slices.ContainsFunc(t.Train, func(v float64) bool { return 1.05*v < last }) && last < t.Train[0] {
		f.Notes = append(f.Notes, "The training error may rise as a penalty takes hold or weights are cut.")
	}
	err := errorCurves{loss: t.Loss, x: t.Epoch, train: t.Train, heldOut: t.Validation}.draw(f, names)
	markLowest(f, t.Epoch, t.Validation, "epoch ")
	return f, err
}

func errorByMethod(p modular.Paths, names seriesNames) (*figure.Figure, error) {
	if len(p.Epoch) == 0 || len(p.Errors) == 0 {
		return nil, errors.New("the paths are empty; get them from modular.Compare")
	}
	if err := cmp.Or(checkEpochs(p.Epoch), sameLength("Errors", len(p.Errors), "Methods", len(p.Methods))); err != nil {
		return nil, err
	}
	curves := make([]curve, len(p.Errors))
	for k, path := range p.Errors {
		if err := sameLength(fmt.Sprintf("Errors[%d]", k), len(path), "Epoch", len(p.Epoch)); err != nil {
			return nil, err
		}
		curves[k] = curve{x: p.Epoch, y: path}
	}
	f := &figure.Figure{Title: p.Title, X: figure.Axis{Label: "Epoch"}}
	return f, drawErrors(f, p.Loss, curves, p.Methods, names)
}

func checkEpochs(epochs []float64) error {
	if i := slices.IndexFunc(epochs, func(e float64) bool { return !figure.Finite(e) }); i >= 0 {
		return fmt.Errorf("its Epoch[%d] is %v; give a finite number", i, epochs[i])
	}
	return nil
}

func errorByPenalty(path *stonet.Path, names seriesNames) (*figure.Figure, error) {
	f := &figure.Figure{Title: "Error along the path"}
	steps, err := penaltyAxis(f, path.Lambda)
	if err == nil {
		err = checkErrors(path.Train, path.Validation, "Lambda", len(path.Lambda))
	}
	if err == nil && len(path.ValidationSE) > 0 {
		err = sameLength("ValidationSE", len(path.ValidationSE), "Validation", len(path.Validation))
	}
	if err != nil {
		return nil, err
	}
	curves := errorCurves{loss: path.Loss, x: pick(path.Lambda, steps), train: pick(path.Train, steps)}
	if len(path.Validation) > 0 {
		curves.heldOut = pick(path.Validation, steps)
	}
	if len(path.ValidationSE) > 0 {
		curves.se = pick(path.ValidationSE, steps)
		f.Notes = append(f.Notes, "Bars are ± one standard error (SE) over the folds.")
	}
	err = curves.draw(f, names)
	if !chosen(path, path.LambdaMin) {
		markLowest(f, path.Lambda, path.Validation, "λ = ")
	}
	markChoices(f, path)
	return f, err
}

func checkErrors(train, heldOut []float64, field string, want int) error {
	if err := sameLength("Train", len(train), field, want); err != nil || len(heldOut) == 0 {
		return err
	}
	return sameLength("Validation", len(heldOut), field, want)
}

func (e errorCurves) draw(f *figure.Figure, given seriesNames) error {
	curves, names := []curve{{x: e.x, y: e.train}}, []string{"Training"}
	if len(e.heldOut) > 0 {
		curves, names = append(curves, curve{x: e.x, y: e.heldOut, se: e.se}), append(names, "Held-out")
	}
	if len(e.se) > 0 {
		names[1] = "Cross-validation"
	}
	return drawErrors(f, e.loss, curves, names, given)
}

func drawErrors(f *figure.Figure, loss string, curves []curve, own []string, given seriesNames) error {
	names, err := given.or(own)
	if err != nil {
		return err
	}
	var all []float64
	for k, name := range names {
		curves[k].name, all = name, append(all, curves[k].y...)
	}
	finite := finiteValues(all)
	if len(finite) == 0 {
		return errors.New("every error is missing or infinite; the fit may have diverged")
	}
	f.Y.Label = capitalize(cmp.Or(loss, "error"))
	if low := slices.Min(finite); low > 0 && slices.Max(finite) > 30*low {
		f.Y = logAxis(f.Y)
	}
	addCurves(f, curves)
	noteGaps(f, len(all)-len(finite))
	return nil
}

// markLowest marks the lowest held-out error. place goes before its x in a sentence.
func markLowest(f *figure.Figure, x, heldOut []float64, place string) {
	if finite := finiteValues(heldOut); len(finite) > 0 && len(x) > 1 {
		best := slices.Index(heldOut, slices.Min(finite))
		markOrNote(f, fmt.Sprintf("Lowest held-out error: %s at %s%s", number.Format(heldOut[best]), place, number.Format(x[best])), x[best])
	}
}

func capitalize(s string) string {
	if s != "" && 'a' <= s[0] && s[0] <= 'z' {
		return strings.ToUpper(s[:1]) + s[1:]
	}
	return s
}
