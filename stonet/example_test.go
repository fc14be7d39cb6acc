package stonet_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/stonet"
)

func ExampleFit() {
	// Five of the twenty inputs matter.
	sample, err := datasets.SimulateNetwork(datasets.SimulationConfig{})
	if err != nil {
		log.Fatal(err)
	}
	model, err := stonet.Fit(context.Background(), sample.Data, stonet.Config{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(model.Selected())
	fmt.Println("most important:", model.Importance()[0].Input)
	// Output:
	// [x1 x2 x3 x4 x5]
	// most important: x4
}

func ExampleFitPath() {
	sample, err := datasets.SimulateNetwork(datasets.SimulationConfig{})
	if err != nil {
		log.Fatal(err)
	}
	path, err := stonet.FitPath(context.Background(), sample.Data, stonet.PathConfig{Lambda: []float64{0.005, 1}})
	if err != nil {
		log.Fatal(err)
	}
	for l, lambda := range path.Lambda {
		fmt.Printf("λ = %v: x4 is in use: %t\n", lambda, path.RMS[l][3] > 0)
	}
	// Output:
	// λ = 0.005: x4 is in use: true
	// λ = 1: x4 is in use: false
}

// doses returns six made-up rows.
func doses() *stonet.Data {
	data, err := stonet.NewData(
		mat.NewDense(6, 1, []float64{1, 2, 3, 4, 5, 6}),
		mat.NewDense(6, 1, []float64{3.1, 4.9, 7.2, 8.8, 11.1, 12.9}),
		stonet.DataConfig{Predictors: []string{"dose"}, Responses: []string{"effect"}},
	)
	if err != nil {
		log.Fatal(err)
	}
	return data
}

// Without hidden layers or a penalty, Train is least squares.
func ExampleTrain() {
	ctx := context.Background()
	model, err := stonet.Train(ctx, doses(), stonet.Config{Linear: true, Penalty: stonet.NoPenalty()})
	if err != nil {
		log.Fatal(err)
	}
	terms, err := model.Coefficients()
	if err != nil {
		log.Fatal(err)
	}
	for _, term := range terms {
		fmt.Printf("%s %.3f\n", term.Term, term.Value)
	}
	// Output:
	// (intercept) 1.080
	// dose 1.977
}

func ExampleModel_Intervals() {
	ctx := context.Background()
	model, err := stonet.Fit(ctx, doses(), stonet.Config{Linear: true})
	if err != nil {
		log.Fatal(err)
	}
	next, err := stonet.NewData(mat.NewDense(1, 1, []float64{7}), nil, stonet.DataConfig{Predictors: []string{"dose"}})
	if err != nil {
		log.Fatal(err)
	}
	intervals, err := model.Intervals(ctx, next, stonet.IntervalConfig{Level: 0.9})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(intervals)
	// Output:
	// 90% prediction intervals for effect
	// Rows:  1
	//
	// predicted  lower  upper
	// 14.92      14.44  15.4
}

func ExampleLoad() {
	ctx := context.Background()
	model, err := stonet.Fit(ctx, doses(), stonet.Config{Linear: true})
	if err != nil {
		log.Fatal(err)
	}
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()

	path := filepath.Join(dir, "doses.stonet")
	if err := model.Save(path); err != nil {
		fmt.Println(err)
	}
	loaded, err := stonet.Load(path)
	fmt.Println(loaded.Selected(), err)
	// Output: [dose] <nil>
}

func ExampleData_Split() {
	train, test, err := doses().Split(0.3, 1)
	fmt.Println(train.Len(), test.Len(), err)
	// Output: 4 2 <nil>
}
