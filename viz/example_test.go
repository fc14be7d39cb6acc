package viz_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/plotter"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/baseline"
	"github.com/stonotes/stonotes/viz"
)

// Results usually come from stonet.FitPath, stonet.Stability and the methods of a model.
var (
	examplePath = &stonet.Path{
		Inputs: []string{"dose", "age"},
		Lambda: []float64{0, 0.01, 0.1},
		RMS:    [][]float64{{2.1, 0.4}, {2, 0.2}, {1.2, 0}},
		Mean:   [][]float64{{-1.9, 0.1}, {-1.8, 0.1}, {-1.1, 0}},
	}
	exampleIntervals = &stonet.Intervals{
		Response: "pressure",
		Level:    0.8,
		Center:   []float64{120, 135, 128, 141},
		Lower:    []float64{110, 125, 118, 131},
		Upper:    []float64{130, 145, 138, 151},
		Observed: []float64{124, 149, 119, 140},
	}
	exampleDependence  = &stonet.Dependence{Input: "dose", Grid: []float64{0, 5, 10}, Outputs: []string{"pressure"}, Mean: [][]float64{{140, 128, 125}}, Quantiles: []float64{2, 7}}
	exampleFrequencies = &stonet.Frequencies{Inputs: []string{"dose", "age"}, Share: []float64{1, 0.4}, Resamples: 50}
	exampleDiagnosis   = &stonet.Diagnosis{Sweeps: 2, Chains: []stonet.Chain{{Name: "residual", Values: []float64{2, 1.1, 1, 1}}}}
)

func ExampleSelectionPath() {
	fmt.Println(viz.SelectionPath(examplePath))
	// Output:
	// Chart: Selection path. RMS gradient against Penalty λ. Not drawn: λ = 0, which has no place on a log axis.
}

func ExampleSignedPath() {
	fmt.Println(viz.SignedPath(examplePath).Title("Direction of the effects").Names("Dose (mg)", "Age"))
	// Output:
	// Chart: Direction of the effects. Mean gradient against Penalty λ. Not drawn: λ = 0, which has no place on a log axis.
}

func ExampleMSEPath() {
	trace := stonet.Trace{Loss: "MSE", Epoch: []float64{1, 2, 3}, Train: []float64{400, 20, 1}}
	fmt.Println(viz.MSEPath(trace))
	// Output:
	// Chart: Error during training. MSE (log scale) against Epoch.
}

func ExampleImportance() {
	x := mat.NewDense(20, 1, nil)
	y := mat.NewDense(20, 1, nil)
	for i := range 20 {
		x.Set(i, 0, float64(i))
		y.Set(i, 0, float64(3*i+i%2))
	}
	data, err := stonet.NewData(x, y, stonet.DataConfig{})
	if err != nil {
		log.Fatal(err)
	}
	model, err := baseline.Lasso(context.Background(), data, baseline.LassoConfig{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(viz.Importance(model))
	// Output:
	// Chart: Importance of the inputs. Gradient per standard deviation of the input.
}

func ExampleIntervals() {
	fmt.Println(viz.Intervals(exampleIntervals).XLabel("patient"))
	// Output:
	// Chart: 80% prediction intervals. Covered: 75.0% of 4 rows (standard error 21.7). Mean width: 20. pressure against patient.
}

func ExampleCoverage() {
	unobserved := *exampleIntervals
	unobserved.Observed = nil
	for _, iv := range []*stonet.Intervals{exampleIntervals, &unobserved} {
		_, err := viz.Coverage(iv).PNG()
		fmt.Println("drawn:", err == nil)
	}
	// Output:
	// drawn: true
	// drawn: false
}

func ExampleNetwork() {
	fmt.Println(viz.Network(&stonet.Structure{
		Nodes:       [][]string{{"dose", "age"}, {"pressure"}},
		Connections: []stonet.Connection{{From: 0, Weight: -0.8}, {From: 1, Weight: 0.2}},
	}))
	// Output:
	// Chart: Network. 2 connections. Width shows a weight's size within its layer.
}

func ExampleDependence() {
	fmt.Println(viz.Dependence(exampleDependence))
	// Output:
	// Chart: Partial dependence on dose. Mean prediction of pressure against dose.
}

func ExampleFrequencies() {
	fmt.Println(viz.Frequencies(exampleFrequencies).MarkX(0.6, "Threshold"))
	// Output:
	// Chart: Selection frequencies. Over 50 resamples. Resamples in which the input was selected.
}

func ExampleChains() {
	fmt.Println(viz.Chains(exampleDiagnosis))
	// Output:
	// Chart: Latent chains. Mean square against Sweep.
}

func ExampleChart_Save() {
	folder, err := os.MkdirTemp("", "figures")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(folder) }()

	// One column of a journal's page, with the title left to the caption.
	chart := viz.SelectionPath(examplePath).Title("").Size(3.3, 2.6)
	fmt.Println(chart.Save(filepath.Join(folder, "path.pdf")))
	fmt.Println(chart.Save("path.gif"))
	// Output:
	// <nil>
	// viz: cannot save a chart as "path.gif"; end the name in .png, .svg or .pdf
}

func ExampleFromPlot() {
	p, err := viz.Intervals(exampleIntervals).Plot()
	if err != nil {
		log.Fatal(err)
	}
	p.Add(plotter.NewFunction(func(float64) float64 { return 140 }))
	p.Title.Text, p.X.Label.Text = "Against the limit of 140", "patient"
	fmt.Println(viz.FromPlot(p))
	// Output:
	// Chart: Against the limit of 140. pressure against patient.
}

func ExampleTable() {
	table := viz.Table(stonet.Summary{Table: []stonet.Column{
		{Name: "input", Text: []string{"dose_mg", "=age"}},
		{Name: "p", Numbers: []float64{3e-9, 0.123456789}},
	}})
	for _, format := range []func() (string, error){table.CSV, table.LaTeX} {
		text, err := format()
		if err != nil {
			log.Fatal(err)
		}
		fmt.Print(text)
	}
	// Output:
	// input,p
	// dose_mg,3e-09
	// '=age,0.123456789
	// \begin{tabular}{lr}
	// \toprule
	// input & p \\
	// \midrule
	// dose\_mg & $3\times10^{-9}$ \\
	// =age & $0.1235$ \\
	// \bottomrule
	// \end{tabular}
}
