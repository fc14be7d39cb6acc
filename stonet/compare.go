package stonet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// Compare tabulates the models' errors on the same test rows, one line for each:
// the RMSE of the first response, or the accuracy for a class.
func Compare(ctx context.Context, test *Data, models ...*Model) (Summary, error) {
	if len(models) == 0 {
		return Summary{}, errors.New("stonet: Compare was given no model; list them after the test rows")
	}
	name, training := Column{Name: "model"}, Column{Name: "trained by"}
	inputs, size, score := Column{Name: "inputs used"}, Column{Name: "parameters"}, Column{}
	var response string
	var warnings []string
	for i, m := range models {
		p, err := m.Predict(ctx, test)
		if err != nil {
			return Summary{}, err
		}
		measure, value := "test RMSE", p.RMSE
		if p.open().Class() {
			measure, value = "test accuracy", p.Accuracy
		}
		f := m.fitted()
		if i > 0 && (measure != score.Name || f.Coding.Outputs[0].Name != response) {
			return Summary{}, fmt.Errorf("stonet: models 1 and %d differ in their response or its kind; compare models of one response", i+1)
		}
		v, err := value()
		if err != nil {
			return Summary{}, err
		}
		response, score = f.Coding.Outputs[0].Name, Column{Name: measure, Numbers: append(score.Numbers, v)}
		name.Text, training.Text = append(name.Text, f.Title), append(training.Text, f.Training)
		inputs.Numbers, size.Numbers = append(inputs.Numbers, float64(len(m.Selected()))), append(size.Numbers, float64(f.Network.Size()))
		warnings = append(warnings, p.open().Warnings...)
	}
	return Summary{
		Title: "Models of " + response, Facts: []Fact{{"Test rows", strconv.Itoa(test.Len())}},
		Table: []Column{name, training, inputs, size, score}, Warnings: slices.Compact(warnings),
	}, nil
}
