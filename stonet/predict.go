package stonet

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/outcome"
	"github.com/stonotes/stonotes/internal/number"
)

// Prediction holds a model's predictions, one for each row of the data. A row
// left out under DropMissing has NaN, and the label "".
type Prediction outcome.Handle

func sealPrediction(o outcome.Predictions) *Prediction { return (*Prediction)(outcome.Seal(o)) }

func (p *Prediction) open() outcome.Predictions { return outcome.Open((*outcome.Handle)(p)) }

// Predict runs the noise-free network on d. Columns are matched by name and
// levels by label, so their order is irrelevant and extra columns are ignored.
// Every input of the fit must be there, selected or not; the response need not be.
func (m *Model) Predict(ctx context.Context, d *Data) (*Prediction, error) {
	rows, err := m.match(d)
	if err != nil {
		return nil, err
	}
	columns, err := m.fitted().Predict(ctx, rows)
	if err != nil {
		return nil, wrap(err)
	}
	return sealPrediction(outcome.Predictions{
		Coding: m.fitted().Coding, Columns: columns, Observed: rows.Observed, Notes: rows.Notes, Warnings: rows.Warnings,
	}), nil
}

func (m *Model) match(d *Data) (*data.Matched, error) {
	if m.fitted() == nil {
		return nil, errNoModel
	}
	if d.Len() == 0 {
		return nil, errNoRows
	}
	rows, err := m.fitted().Coding.Match(d.set())
	if err != nil {
		return nil, wrap(err)
	}
	return rows, nil
}

// For returns the predictions of another response of the same model.
func (p *Prediction) For(response string) (*Prediction, error) {
	o := p.open()
	if o.Empty() {
		return nil, errors.New("stonet: this prediction comes from no model; make it with Model.Predict")
	}
	var err error
	if o.Shown, err = responseIndex(response, variableNames(o.Coding.Outputs)); err != nil {
		return nil, err
	}
	return sealPrediction(o), nil
}

// Values returns the predicted means. For a class it returns the likeliest one,
// as the number that stood for it in the training data's Y.
func (p *Prediction) Values() []float64 {
	switch o := p.open(); {
	case o.Empty():
		return nil
	case o.Class():
		return likeliest(o, o.Coding.Classes, math.NaN())
	default:
		return slices.Clone(o.Columns[o.Shown])
	}
}

// Classes returns the labels of the classes that were trained on, or nil if the
// response is a number.
func (p *Prediction) Classes() []string {
	o := p.open()
	if !o.Class() {
		return nil
	}
	return slices.Clone(o.Response().Levels)
}

// Labels returns each row's likeliest class, or nil if the response is a number.
func (p *Prediction) Labels() []string {
	o := p.open()
	if !o.Class() {
		return nil
	}
	return likeliest(o, o.Response().Levels, "")
}

// likeliest names each row's class, and gives none to a row without a prediction.
func likeliest[Name any](o outcome.Predictions, classes []Name, none Name) []Name {
	names := slices.Repeat([]Name{none}, o.Len())
	for i := range names {
		if class, ok := o.Likeliest(i); ok {
			names[i] = classes[class]
		}
	}
	return names
}

// Probabilities returns a row for each observation and a column for each of
// Classes, or nil if the response is a number.
func (p *Prediction) Probabilities() *mat.Dense {
	o := p.open()
	if !o.Class() {
		return nil
	}
	m := mat.NewDense(o.Len(), len(o.Columns), nil)
	for class, column := range o.Columns {
		m.SetCol(class, column)
	}
	return m
}

var errNotScored = errors.New("stonet: no predicted row has the response to compare with; name it in Columns.Response")

// RMSE returns the root mean squared error over the rows that have the response.
func (p *Prediction) RMSE() (float64, error) {
	o := p.open()
	if o.Class() {
		return 0, errors.New("stonet: the response is a class, which has no RMSE; use Accuracy")
	}
	rows := o.Scored()
	if len(rows) == 0 {
		return 0, errNotScored
	}
	distance := floats.Distance(data.Pick(o.Columns[o.Shown], rows), data.Pick(o.Actual(), rows), 2)
	return distance / math.Sqrt(float64(len(rows))), nil
}

// Accuracy returns the share of right labels, over the rows that have the response.
func (p *Prediction) Accuracy() (float64, error) {
	o := p.open()
	if !o.Empty() && !o.Class() {
		return 0, errors.New("stonet: the response is a number, which has no accuracy; use RMSE")
	}
	rows := o.Scored()
	if len(rows) == 0 {
		return 0, errNotScored
	}
	right := 0
	for _, i := range rows {
		if class, _ := o.Likeliest(i); float64(class) == o.Actual()[i] {
			right++
		}
	}
	return float64(right) / float64(len(rows)), nil
}

// Summary tabulates the predictions, with their error if the response was observed.
func (p *Prediction) Summary() Summary {
	o := p.open()
	if o.Empty() {
		return Summary{}
	}
	s := Summary{
		Title: "Predictions of " + o.Response().Name, Facts: []Fact{{"Rows", strconv.Itoa(o.Len())}},
		Notes: slices.Clone(o.Notes), Warnings: slices.Clone(o.Warnings),
	}
	if !o.Class() {
		s.Table = []Column{{Name: "predicted", Numbers: p.Values()}}
		if rmse, err := p.RMSE(); err == nil {
			s.Facts = append(s.Facts, Fact{"RMSE", number.Format(rmse)})
			s.Table = append(s.Table, Column{Name: "observed", Numbers: slices.Clone(o.Actual())})
		}
		return s
	}
	s.Table = []Column{{Name: "predicted", Text: p.Labels()}}
	for class, label := range o.Response().Levels {
		s.Table = append(s.Table, Column{Name: "P(" + label + ")", Numbers: slices.Clone(o.Columns[class])})
	}
	if accuracy, err := p.Accuracy(); err == nil {
		s.Facts = append(s.Facts, Fact{"Accuracy", number.Percent(accuracy)})
	}
	if unknown := floats.Count(func(y float64) bool { return y == data.UnknownClass }, o.Actual()); unknown > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("The class of %s was not in the training rows, and cannot be predicted. Train on rows of every class.", number.Count(unknown, "row")))
	}
	return s
}

func (p *Prediction) String() string { return p.Summary().String() }
