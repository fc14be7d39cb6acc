package viz

import (
	"errors"
	"fmt"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// Traces compares how several models learn. It draws each one's error by epoch on
// the rows that it monitored, or on the training rows if none did. Each is a model
// or a [stonet.Trace]. Runs of very different lengths read best with [Chart.LogX].
func Traces(first stonet.Result, more ...stonet.Result) *Chart {
	results := append([]stonet.Result{first}, more...)
	return &Chart{what: "the traces", takes: []option{optNames, optLogX, optLogY}, build: func(o options) (*figure.Figure, error) {
		traces, titles, err := tracesOf(results)
		if err != nil {
			return nil, err
		}
		if titles, err = o.names.or(titles); err != nil {
			return nil, err
		}
		f := &figure.Figure{Title: "Error during training", X: figure.Axis{Label: "Epoch"}, Y: figure.Axis{Label: "Training " + traces[0].Loss}}
		curves := make([]curve, len(traces))
		for k, t := range traces {
			curves[k] = curve{name: titles[k], x: t.Epoch, y: t.Train}
			if len(t.Validation) > 0 {
				curves[k].y, f.Y.Label = t.Validation, "Held-out "+t.Loss
			}
			if o.has(optLogX) && t.Epoch[0] == 0 { // the untrained network
				curves[k].x, curves[k].y = curves[k].x[1:], curves[k].y[1:]
			}
		}
		addCurves(f, curves)
		return f, nil
	}}
}

// tracesOf returns traces of one kind of error, with the titles of their results.
func tracesOf(results []stonet.Result) (traces []stonet.Trace, titles []string, err error) {
	for k, result := range results {
		if isNil(result) {
			return nil, nil, errNil
		}
		t, title := stonet.Trace{}, fmt.Sprint("Trace ", k+1)
		switch r := result.(type) {
		case stonet.Trace:
			t = r
		case interface{ Trace() stonet.Trace }:
			t, title = r.Trace(), result.Summary().Title
		}
		if len(t.Epoch) == 0 {
			return nil, nil, fmt.Errorf("argument %d has no errors by epoch; give a model that was trained in epochs, or its Trace", k+1)
		}
		if err := checkErrors(t.Train, t.Validation, "Epoch", len(t.Epoch)); err != nil {
			return nil, nil, err
		}
		if k > 0 && (t.Loss != traces[0].Loss || (len(t.Validation) == 0) != (len(traces[0].Validation) == 0)) {
			return nil, nil, errors.New("the traces measure different errors; give all models the same response and the same Monitor")
		}
		traces, titles = append(traces, t), append(titles, title)
	}
	return traces, titles, nil
}
