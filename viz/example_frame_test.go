package viz_test

import (
	"fmt"
	"math"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz"
)

// A frame usually comes from Table.Frame in package datasets.
var trial = viz.Frame(stonet.Summary{Table: []stonet.Column{
	{Name: "arm", Text: []string{"drug", "drug", "placebo", "placebo"}},
	{Name: "age", Numbers: []float64{54, 61, 47, math.NaN()}},
	{Name: "pressure", Numbers: []float64{124, 131, 138, 149}},
}})

func ExampleFrame() {
	frame := viz.Frame(exampleIntervals)
	fmt.Println(frame.Names())
	fmt.Println(viz.Scatter(frame, "predicted", "observed"))
	// Output:
	// [predicted lower upper observed]
	// Chart: observed against predicted.
}

func ExampleScatter() {
	fmt.Println(viz.Scatter(trial, "age", "pressure").By("arm"))
	fmt.Println(viz.Scatter(trial, "age", "presure"))
	// Output:
	// Chart: pressure against age. Not drawn: 1 of 4 rows, for a missing or infinite value.
	// viz: cannot draw the scatter chart: the frame has no column "presure"; did you mean "pressure"?
}

func ExampleLine() {
	frame := viz.Frame(stonet.Summary{Table: []stonet.Column{
		{Name: "step", Numbers: []float64{0.001, 0.01, 0.1}},
		{Name: "SGHMC", Numbers: []float64{2e-4, 2e-3, 0.02}},
		{Name: "SGLD", Numbers: []float64{7e-4, 6e-3, 0.08}},
	}})
	fmt.Println(viz.Line(frame, "step", "SGHMC", "SGLD").LogX().LogY().YLabel("Error"))
	// Output:
	// Chart: Error against step (log scale).
}

func ExampleHistogram() {
	fmt.Println(viz.Histogram(trial, "pressure").Bins(5).MarkX(140, "Limit"))
	// Output:
	// Chart: Rows against pressure.
}

func ExampleBox() {
	fmt.Println(viz.Box(trial, "pressure").By("arm"))
	// Output:
	// Chart: pressure. Boxes span the quartiles and mark the median. Whiskers reach the last values within 1.5 box lengths.
}

func ExampleHeatMap() {
	fmt.Println(viz.HeatMap(trial, "pressure", "arm", "age"))
	// Output:
	// Chart: arm against pressure. Not drawn: 1 of 4 rows, for a missing or infinite value. A cell that is blank or has a dash holds no rows.
}
