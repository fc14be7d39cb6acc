package engine

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

func viewAndCopy() (view, copied *Rows) {
	random := rand.New(rand.NewPCG(1, 0))
	all := &Rows{X: vec.NewMatrix(60, 3), Y: vec.NewMatrix(60, 1), Side: vec.NewMatrix(60, 1), Weights: make([]float64, 60)}
	for i := range all.Len() {
		for k := range all.X.Cols {
			all.X.Row(i)[k] = float32(random.NormFloat64())
		}
		all.Y.Data[i], all.Weights[i] = all.X.Row(i)[0], 0.5+random.Float64()
	}
	picked := random.Perm(60)[:40]
	return all.View(picked), all.Subset(picked)
}

func TestAViewIsReadAsACopyIs(t *testing.T) {
	view, copied := viewAndCopy()
	linear := NewNetwork([]int{0, 1, 2}, nil, 1, Tanh, 1)
	copy(linear.Layers[0].W, []float64{1, -2, 3})
	for name, read := range map[string]func(*Rows) (any, error){
		"LargestCovariance": func(r *Rows) (any, error) { return r.LargestCovariance(), nil },
		"Information":       func(r *Rows) (any, error) { return Information(t.Context(), linear, r, []float64{1}) },
		"Treatments":        func(r *Rows) (any, error) { return Evaluate(t.Context(), linear, r.Treatments(1), 1) },
	} {
		got, viewErr := read(view)
		want, err := read(copied)
		if viewErr != nil || err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the view gave %v, %v, and the copy %v, %v", name, got, viewErr, want, err)
		}
	}
}

func TestAViewTrainsAsACopyDoes(t *testing.T) {
	view, copied := viewAndCopy()
	if got, want := view.Subset([]int{7, 2}), copied.Subset([]int{7, 2}); !reflect.DeepEqual(got, want) {
		t.Errorf("a subset of the view is %v, want %v", got, want)
	}
	for name, j := range map[string]Job{
		"SGHMC":  {Start: NewNetwork([]int{0, 2}, []int{2}, 1, Tanh, 1)},
		"IRO":    {Start: NewNetwork([]int{0, 2}, []int{2}, 1, Tanh, 1), IRO: true},
		"linear": {Start: NewNetwork([]int{0, 1, 2}, nil, 1, Tanh, 1)},
	} {
		j.Sampler, j.Noise, j.Penalty = DefaultSampler(), NoiseRule{Ratio: 0.1}, convex.Penalty{Lasso: 0.01}
		j.Steps, j.Batch, j.Rate, j.Marks, j.Workers = 5, 16, 0.02, 1, 1
		var states [2]State
		for k, rows := range []*Rows{view, copied} {
			var err error
			j.Rows = rows
			if states[k], err = j.Run(t.Context(), State{}, nil); err != nil {
				t.Fatal(err)
			}
		}
		if !reflect.DeepEqual(states[0], states[1]) {
			t.Errorf("%s: the view gave %v, and the copy %v", name, states[0].Network, states[1].Network)
		}
	}
}
