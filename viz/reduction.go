package viz

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/sdr"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// Reduction draws the rows that [sdr.Model.Transform] returned: the second feature
// against the first, coloured by the response. A single feature is drawn against a
// numeric response, or as a histogram for each class. To draw other features, pick
// them with [stonet.Data.Only].
func Reduction(reduced *stonet.Data) *Chart {
	if reduced.Len() == 0 {
		return &Chart{what: "the reduction", build: func(options) (*figure.Figure, error) { return nil, errNil }}
	}
	features, responses := reduced.Predictors(), reduced.Responses()
	features, responses = features[:min(len(features), 2)], responses[:min(len(responses), 1)]
	var table []stonet.Column
	for j, name := range features {
		table = append(table, cellsOf(reduced, name, mat.Col(nil, j, reduced.X())))
	}
	for _, name := range responses {
		table = append(table, cellsOf(reduced, name, mat.Col(nil, 0, reduced.Y())))
	}
	frame := Frame(stonet.Summary{Table: table})
	var c *Chart
	switch {
	case len(features) == 2:
		c = Scatter(frame, features[0], features[1])
	case len(responses) == 1 && !data.Open((*data.Handle)(reduced)).Class:
		return Scatter(frame, features[0], responses[0])
	default:
		c = Histogram(frame, features[0])
	}
	if len(responses) == 1 {
		c = c.By(responses[0])
	}
	return c
}

// cellsOf gives a categorical column its labels.
func cellsOf(d *stonet.Data, name string, values []float64) stonet.Column {
	levels := d.Levels(name)
	if levels == nil {
		return stonet.Column{Name: name, Numbers: values}
	}
	c := stonet.Column{Name: name, Text: make([]string, len(values))}
	for i, v := range values {
		if !math.IsNaN(v) {
			c.Text[i] = levels[int(v)]
		}
	}
	return c
}

// DimChoice draws the cross-validated error against the number of features, with
// bars of one standard error, and marks the number chosen.
func DimChoice(c *sdr.DimChoice) *Chart {
	return &Chart{what: "the choice of dimension", takes: []option{optLogX, optLogY}, build: func(options) (*figure.Figure, error) {
		if c == nil {
			return nil, errNil
		}
		if err := cmp.Or(sameLength("Error", len(c.Error), "Dims", len(c.Dims)), sameLength("SE", len(c.SE), "Dims", len(c.Dims))); err != nil {
			return nil, err
		}
		if countFinite(c.Error) == 0 {
			return nil, errors.New("it has no errors to draw; make it with sdr.ChooseDim")
		}
		f := &figure.Figure{
			Title: "Choice of dimension for " + c.Method.String(),
			X:     figure.Axis{Label: "Features, q", Scale: figure.Count}, Y: figure.Axis{Label: "Cross-validated " + c.Loss},
		}
		dims := make([]float64, len(c.Dims))
		for k, dim := range c.Dims {
			dims[k] = float64(dim)
		}
		addCurves(f, []curve{{x: dims, y: c.Error, se: c.SE}})
		noteGaps(f, len(dims)-countFinite(c.Error))
		markOrNote(f, fmt.Sprintf("One SE: q = %d", c.Dim), float64(c.Dim))
		return f, nil
	}}
}
