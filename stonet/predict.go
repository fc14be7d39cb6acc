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
	return (*Prediction)(outcome.Seal(outcome.Predictions{Coding: m.fitted().Coding, Columns: columns, Observed: rows.Observed, Notes: rows.Notes, Warnings: rows.Warnings})), nil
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

func (p *Prediction) empty() bool { return p.open().Coding == nil }
func (p *Prediction) class() bool { return !p.empty() && p.open().Coding.Class() }

// For returns the predictions of another response of the same model.
func (p *Prediction) For(response string) (*Prediction, error) {
	if p.empty() {
		return nil, errors.New("stonet: this prediction comes from no model; make it with Model.Predict")
	}
	other := p.open()
	var err error
	if other.Shown, err = responseIndex(response, variableNames(other.Coding.Outputs)); err != nil {
		return nil, err
	}
	return (*Prediction)(outcome.Seal(other)), nil
}

// Values returns the predicted means. For a class it returns the likeliest one,
// as the number that stood for it in the training data's Y.
func (p *Prediction) Values() []float64 {
	if p.empty() {
		return nil
	}
	values := slices.Clone(p.open().Columns[p.open().Shown])
	for i, class := range p.likeliest() {
		if class >= 0 {
			values[i] = p.open().Coding.Classes[class]
		}
	}
	return values
}

// Classes returns the labels of the classes that were trained on, or nil if the
// response is a number.
func (p *Prediction) Classes() []string {
	if !p.class() {
		return nil
	}
	return slices.Clone(p.open().Coding.Outputs[0].Levels)
}

// Labels returns each row's likeliest class, or nil if the response is a number.
func (p *Prediction) Labels() []string {
	if !p.class() {
		return nil
	}
	classes, labels := p.Classes(), make([]string, len(p.open().Columns[0]))
	for i, class := range p.likeliest() {
		if class >= 0 {
			labels[i] = classes[class]
		}
	}
	return labels
}

// Probabilities returns a row for each observation and a column for each of
// Classes, or nil if the response is a number.
func (p *Prediction) Probabilities() *mat.Dense {
	if !p.class() {
		return nil
	}
	m := mat.NewDense(len(p.open().Columns[0]), len(p.open().Columns), nil)
	for class, column := range p.open().Columns {
		m.SetCol(class, column)
	}
	return m
}

// likeliest returns each row's class, or -1 where there is no prediction.
func (p *Prediction) likeliest() []int {
	probabilities := p.Probabilities()
	if probabilities == nil {
		return nil
	}
	classes := make([]int, len(p.open().Columns[0]))
	for i := range classes {
		if classes[i] = floats.MaxIdx(probabilities.RawRowView(i)); math.IsNaN(p.open().Columns[0][i]) {
			classes[i] = -1
		}
	}
	return classes
}

// RMSE returns the root mean squared error over the rows that have the response.
func (p *Prediction) RMSE() (float64, error) {
	if p.class() {
		return 0, errors.New("stonet: the response is a class, which has no RMSE; use Accuracy")
	}
	rows, err := p.scoredRows()
	if err != nil {
		return 0, err
	}
	distance := floats.Distance(data.Pick(p.open().Columns[p.open().Shown], rows), data.Pick(p.open().Observed[p.open().Shown], rows), 2)
	return distance / math.Sqrt(float64(len(rows))), nil
}

// Accuracy returns the share of right labels, over the rows that have the response.
func (p *Prediction) Accuracy() (float64, error) {
	if !p.empty() && !p.class() {
		return 0, errors.New("stonet: the response is a number, which has no accuracy; use RMSE")
	}
	rows, err := p.scoredRows()
	if err != nil {
		return 0, err
	}
	right, classes := 0, p.likeliest()
	for _, i := range rows {
		if float64(classes[i]) == p.open().Observed[0][i] {
			right++
		}
	}
	return float64(right) / float64(len(rows)), nil
}

func (p *Prediction) scoredRows() ([]int, error) {
	var rows []int
	if !p.empty() {
		for i, y := range p.open().Observed[p.open().Shown] {
			if !math.IsNaN(y) && !math.IsNaN(p.open().Columns[p.open().Shown][i]) {
				rows = append(rows, i)
			}
		}
	}
	if rows == nil {
		return nil, errors.New("stonet: no predicted row has the response to compare with; name it in Columns.Response")
	}
	return rows, nil
}

// Summary tabulates the predictions, with their error if the response was observed.
func (p *Prediction) Summary() Summary {
	if p.empty() {
		return Summary{}
	}
	s := Summary{
		Title: "Predictions of " + p.open().Coding.Outputs[p.open().Shown].Name, Facts: []Fact{{"Rows", strconv.Itoa(len(p.open().Columns[0]))}},
		Notes: slices.Clone(p.open().Notes), Warnings: slices.Clone(p.open().Warnings),
	}
	if !p.class() {
		s.Table = []Column{{Name: "predicted", Numbers: p.Values()}}
		if rmse, err := p.RMSE(); err == nil {
			s.Facts = append(s.Facts, Fact{"RMSE", number.Format(rmse)})
			s.Table = append(s.Table, Column{Name: "observed", Numbers: slices.Clone(p.open().Observed[p.open().Shown])})
		}
		return s
	}
	s.Table = []Column{{Name: "predicted", Text: p.Labels()}}
	for class, label := range p.Classes() {
		s.Table = append(s.Table, Column{Name: "P(" + label + ")", Numbers: slices.Clone(p.open().Columns[class])})
	}
	if accuracy, err := p.Accuracy(); err == nil {
		s.Facts = append(s.Facts, Fact{"Accuracy", number.Percent(accuracy)})
	}
	if unknown := floats.Count(func(y float64) bool { return y == data.UnknownClass }, p.open().Observed[0]); unknown > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("The class of %s was not in the training rows, and cannot be predicted. Train on rows of every class.", number.Count(unknown, "row")))
	}
	return s
}

func (p *Prediction) String() string { return p.Summary().String() }
