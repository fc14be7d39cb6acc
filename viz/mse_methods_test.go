package viz_test

import (
	"testing"

	"github.com/stonotes/stonotes/stonet/modular"
	"github.com/stonotes/stonotes/viz"
)

func TestMSEPathDrawsACurveForEachMethod(t *testing.T) {
	paths := modular.Paths{Title: "Fitting error", Loss: "MSE", Methods: []string{"one", "other"}, Epoch: []float64{0, 2.5}, Errors: [][]float64{{4, 2}, {5, 3}}}
	chart := viz.MSEPath(paths)
	hasStrokes(t, chart, blue, [][2]float64{{0, 4}, {2.5, 2}})
	hasStrokes(t, chart, vermillion, [][2]float64{{0, 5}, {2.5, 3}})
	drawn(t, chart).says(t, "Fitting error", "MSE", "one", "other")

	short, unnamed := paths, paths
	short.Errors, unnamed.Methods = [][]float64{{4, 2}, {5}}, nil
	refused(t, []refusal{
		{viz.MSEPath(&modular.Comparison{}), "paths are empty"},
		{viz.MSEPath(short), "Errors[1]"},
		{viz.MSEPath(unnamed), "Methods"},
	})
}
