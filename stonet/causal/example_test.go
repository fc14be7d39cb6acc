package causal_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/stonet/causal"
)

func ExampleATE() {
	// The treatment does nothing here, but those who take it differ from the start.
	study := must(datasets.SimulateTreatment(datasets.CausalConfig{Rows: 600, Inputs: 6, NoEffect: true, Seed: 1}))
	effect := must(causal.ATE(context.Background(), study.Data, causal.Config{Hidden: []int{8, 4}, Epochs: 40}))
	fmt.Println(effect.Estimand())
	fmt.Println("the interval holds 0:", effect.Lower < 0 && 0 < effect.Upper)
	fmt.Println("and the raw difference:", effect.Lower < effect.RawDifference() && effect.RawDifference() < effect.Upper)
	// Output:
	// A = 1 against 0 on y, averaged over all rows
	// the interval holds 0: true
	// and the raw difference: false
}

func ExampleAIPW() {
	study := must(datasets.SimulateTreatment(datasets.CausalConfig{Rows: 1000, Inputs: 5, Seed: 1}))
	truth := causal.Nuisance{Propensity: study.Propensity, MeanTreated: study.MeanTreated, MeanControl: study.MeanControl}
	oracle := must(causal.AIPW(context.Background(), study.Data, truth, causal.Config{}))
	fmt.Printf("%.1f ± %.1f\n", oracle.Estimate, oracle.SE)
	fmt.Println(must(oracle.Subgroups(study.Data, "x1")).Rows)
	// Output:
	// 3.1 ± 0.1
	// [250 250 250 250]
}

func ExampleLoad() {
	folder := must(os.MkdirTemp("", "effects"))
	defer func() { _ = os.RemoveAll(folder) }()
	study := must(datasets.SimulateTreatment(datasets.CausalConfig{Rows: 200, Inputs: 5, Seed: 1}))
	effect := must(causal.ATE(context.Background(), study.Data, causal.Config{Method: causal.DSE}))
	path := filepath.Join(folder, "study.effect")
	if err := effect.Save(path); err != nil {
		fmt.Println(err)
	}
	fmt.Println(must(causal.Load(path)).Estimate == effect.Estimate)
	// Output: true
}
