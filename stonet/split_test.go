package stonet_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/stonotes/stonotes/stonet"
)

// numbered has the row's number as its predictor, and a class of one row in ten.
func numbered(n int, groups []string) *stonet.Data {
	x, y := mat.NewDense(n, 1, nil), mat.NewDense(n, 1, nil)
	for i := range n {
		x.Set(i, 0, float64(i))
		y.Set(i, 0, float64(i%10/9))
	}
	return must(stonet.NewData(x, y, stonet.DataConfig{Groups: groups}))
}

func rowsOf(d *stonet.Data) []float64 { return d.X().RawMatrix().Data }

func TestSplitIsAStratifiedPartition(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, share := rapid.IntRange(20, 300).Draw(t, "n"), rapid.Float64Range(0.1, 0.9).Draw(t, "share")
		train, test, err := numbered(n, nil).Split(share, rapid.Uint64().Draw(t, "seed"))
		if err != nil {
			t.Fatal(err)
		}
		all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(rowsOf(train), rowsOf(test)))))
		slack := 0.5001
		if mat.Sum(train.Y()) == 1 { // that row may have been moved there
			slack++
		}
		if len(all) != n || train.Len()+test.Len() != n || math.Abs(float64(test.Len())-share*float64(n)) > slack {
			t.Errorf("%d and %d rows, %d distinct", train.Len(), test.Len(), len(all))
		}
		if rare := mat.Sum(test.Y()); math.Abs(rare-share*float64(n/10)) > 1 {
			t.Errorf("the test set has %v of the %d rare rows", rare, n/10)
		}
	})
}

func TestEveryRowIsAsLikelyToBeTested(t *testing.T) {
	d, tested := numbered(50, nil), make([]float64, 50)
	for seed := range uint64(2000) {
		_, test, _ := d.SplitBy(stonet.SplitConfig{Seed: seed, Stratify: "x1"})
		for decile, row := range rowsOf(test) {
			if tested[int(row)]++; int(row)/5 != decile {
				t.Fatalf("the test rows %v are not one from each decile", rowsOf(test))
			}
		}
	}
	near(t, "least", floats.Min(tested), 400, 80)
	near(t, "most", floats.Max(tested), 400, 80)
}

func TestFoldsKeepGroupsWhole(t *testing.T) {
	groups := make([]string, 120)
	for i := range groups {
		groups[i] = fmt.Sprint("family ", i%30)
	}
	d, tested := numbered(120, groups), 0
	folds := must(d.Folds(stonet.FoldConfig{Count: 3, Seed: 1}))
	train, test, _ := d.Split(0.2, 1)
	for f, fold := range append(folds, stonet.Fold{Train: train, Test: test}) {
		for _, row := range rowsOf(fold.Test) {
			if slices.ContainsFunc(rowsOf(fold.Train), func(other float64) bool { return groups[int(other)] == groups[int(row)] }) {
				t.Fatalf("%s is on both sides", groups[int(row)])
			}
		}
		if tested += len(fold.TestRows); f < 3 && (fold.Test.Len() != 40 || mat.Sum(fold.Test.Y()) != 4) {
			t.Errorf("fold %d has %d rows, %v of them rare", f, fold.Test.Len(), mat.Sum(fold.Test.Y()))
		}
	}
	if tested != 120 || test.Len() != 24 {
		t.Errorf("the folds test %d rows, and the split %d", tested, test.Len())
	}
	wantError(t, errorOf(d.Folds(stonet.FoldConfig{Count: 31})), "only 30 groups")
	wantError(t, errorOf(d.Folds(stonet.FoldConfig{Stratify: "x2"})), `did you mean "x1"`)
	for _, share := range []float64{0, 1, 20, math.NaN(), 0.001} {
		_, _, err := d.Split(share, 1)
		wantError(t, err, "test share")
	}
}

func TestARareLevelIsTrainedOn(t *testing.T) {
	x := mat.NewDense(40, 1, nil)
	x.Set(7, 0, 1)
	d := must(stonet.NewData(x, nil, stonet.DataConfig{Levels: map[string][]string{"x1": {"common", "rare"}}}))
	for seed := range uint64(30) {
		if train, _, err := d.Split(0.5, seed); err != nil || mat.Sum(train.X()) != 1 {
			t.Errorf("seed %d: the rare level is missing from the training rows; err = %v", seed, err)
		}
	}
}

func TestARareClassIsTrainedOn(t *testing.T) {
	y := mat.NewDense(13, 1, nil)
	y.Set(7, 0, 1)
	d := must(stonet.NewData(mat.NewDense(13, 1, nil), y, stonet.DataConfig{}))
	for _, share := range []float64{0.2, 0.3, 0.4, 0.5, 0.6} {
		if train, _, err := d.Split(share, 1); err != nil || mat.Sum(train.Y()) != 1 {
			t.Errorf("share %v: the rare class is missing from the training rows; err = %v", share, err)
		}
	}
}

// Sites differ in their share of cases, so that no two tie when they are ranked by it.
func TestTheSeedDealsGroupsOfMixedClasses(t *testing.T) {
	const sites, size, seeds = 20, 20, 500
	x, y, groups := mat.NewDense(sites*size, 1, nil), mat.NewDense(sites*size, 1, nil), make([]string, sites*size)
	for i := range groups {
		x.Set(i, 0, float64(i/size))
		if groups[i] = fmt.Sprint(i / size); i%size < i/size {
			y.Set(i, 0, 1)
		}
	}
	d, tested := must(stonet.NewData(x, y, stonet.DataConfig{Groups: groups})), make([]float64, sites)
	for seed := range uint64(seeds) {
		_, test, _ := d.Split(0.2, seed)
		near(t, "share of cases", mat.Sum(test.Y())/float64(test.Len()), 0.475, 0.101)
		for _, site := range rowsOf(test) {
			tested[int(site)] += 1.0 / size / seeds
		}
	}
	near(t, "least chance of being tested", floats.Min(tested), 0.2, 0.07)
	near(t, "most", floats.Max(tested), 0.2, 0.07)
}
