package engine

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
)

// eachLinearModel gives more networks than share one pass, on weighted rows.
func eachLinearModel(t *testing.T, test func(t *testing.T, nets []*Network, r *Rows)) {
	for _, kind := range []struct {
		outputs int
		class   bool
	}{{1, false}, {2, false}, {1, true}, {3, true}} {
		r, nets := randomRows(20, 4, kind.outputs, kind.class, 1), make([]*Network, 35)
		r.Weights = slices.Repeat([]float64{0.5, 1.5}, 10)
		for i := range nets {
			nets[i] = NewNetwork([]int{0, 2, 3}, []int{kind.outputs}, 1, Identity, uint64(i))
			nets[i].Layers = nets[i].Layers[:1]
		}
		t.Run(fmt.Sprint(kind), func(t *testing.T) { test(t, nets, r) })
	}
}

func TestEvaluateEachIsEvaluate(t *testing.T) {
	eachLinearModel(t, func(t *testing.T, nets []*Network, r *Rows) {
		var visited []int
		err := EvaluateEach(t.Context(), nets, r, 1, func(i int, got Losses) {
			want, _ := Evaluate(t.Context(), nets[i], r, 1)
			if visited = append(visited, i); !floats.EqualApprox(slices.Concat(got...), slices.Concat(want...), 1e-5) {
				t.Errorf("network %d has the losses %v, want %v", i, got, want)
			}
		})
		if err != nil || !slices.Equal(visited, data.Indices(len(nets))) {
			t.Errorf("visited %v, err = %v", visited, err)
		}
	})
}

func TestEvaluateEachReadsAView(t *testing.T) {
	eachLinearModel(t, func(t *testing.T, nets []*Network, r *Rows) {
		rows := []int{9, 2, 4}
		want, _ := Evaluate(t.Context(), nets[0], r.Subset(rows), 1)
		err := EvaluateEach(t.Context(), nets[:1], r.View(rows), 1, func(_ int, got Losses) {
			near(t, "loss", got.Mean(), want.Mean(), 1e-5)
		})
		if err != nil {
			t.Error(err)
		}
	})
}

// The total differs from its parts' sum by rounding alone, which explains nothing.
func TestATotalSharesTheWeightOfItsParts(t *testing.T) {
	for _, r := range []*Rows{randomRows(200, 4, 1, false, 1), randomRows(200, 4, 1, true, 2), randomRows(200, 4, 3, true, 3)} {
		for i := range r.Len() {
			x := r.X.Row(i)
			x[3] += 5 * x[1] // correlated, so that sweeps alone do not do
			x[2] = x[0] + x[1]
		}
		start := NewNetwork(data.Indices(4), nil, r.Y.Cols, Identity, 1)
		clear(start.Layers[0].W)
		fitted, converged, err := NewLinearSolver(start, r, FinalTolerance, 1).Solve(t.Context(), start, convex.Penalty{})
		if w := fitted.Layers[0].W; err != nil || !converged || !(floats.Norm(w, math.Inf(1)) < 1.5) {
			t.Errorf("class %v: weights %.3g, converged = %v, err = %v", r.Class, w, converged, err)
		}
	}
}

func TestLinearSlopesAreThoseThroughAnIdentityLayer(t *testing.T) {
	eachLinearModel(t, func(t *testing.T, nets []*Network, r *Rows) {
		identity, _ := passThrough(newColumns(r.Y.Cols, r.Len()), r)
		deep := nets[0].Clone()
		deep.Layers = append(deep.Layers, identity.Layers[0])
		got, _ := InputGradient(t.Context(), nets[0], r, 1)
		want, _ := InputGradient(t.Context(), deep, r, 1)
		if gap := floats.Distance(slices.Concat(got.RMS, got.Mean), slices.Concat(want.RMS, want.Mean), math.Inf(1)); !(gap < 1e-6) {
			t.Errorf("the slopes are %v, want %v", got, want)
		}
	})
}
