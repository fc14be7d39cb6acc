package engine

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

// wideJob has several blocks in a batch, and a first layer that is updated in pieces.
func wideJob(rows int) Job {
	const inputs = 530
	return Job{
		Start: randomNetwork(inputs, []int{66, 3}, 1, Tanh), Rows: randomRows(rows, inputs, 1, false, 1), Keep: []int{3, 520},
		Penalty: convex.Penalty{Lasso: 0.01}, Noise: NoiseRule{Ratio: 0.1}, Steps: 2, Batch: rows, Rate: 0.01,
	}
}

func stepOnce(t *testing.T, j Job) *sghmc {
	t.Helper()
	trainer, err := newSGHMC(&j, State{Network: j.Start})
	if err == nil {
		err = trainer.step(t.Context(), 0, j.Noise.at(1, 2, false))
	}
	if err != nil {
		t.Fatal(err)
	}
	return trainer
}

// After one step, Adam's first moment is a tenth of the mean loss's slope.
func TestEveryLayoutOfABatchGivesItsGradient(t *testing.T) {
	for _, rows := range []int{7, 100, blockRows + 70} {
		j := wideJob(rows)
		want := make([]float64, j.Start.Parameters())
		for i := range rows {
			_, slopes := imputedGradient(j.Start, j.Rows.Subset([]int{i}), Sampler{}, noise{})
			for k, slope := range slopes {
				want[k] -= 0.1 * float64(slope) / float64(rows)
			}
		}
		trainer := stepOnce(t, j)
		if wide := trainer.batch.wide != nil; wide != (rows <= blockRows) {
			t.Errorf("%d rows: updated in pieces is %v", rows, wide)
		}
		for k, got := range trainer.memory()[:len(want)] {
			if diff := got - want[k]; !(-1e-6 < diff && diff < 1e-6) {
				t.Fatalf("%d rows: moment %d is %v, want %v", rows, k, got, want[k])
			}
		}
	}
}

// armLikelihood is squared error in the output that the second response names.
type armLikelihood struct{ Likelihood }

func (armLikelihood) Curvature() float64 { return 1 }

func (armLikelihood) Slope(delta, outputs, y vec.Matrix) {
	clear(delta.Data)
	for i, arm := range y.Row(1) {
		delta.Row(int(arm))[i] = y.Row(0)[i] - outputs.Row(int(arm))[i]
	}
}

// The batch's second part is narrower than its first, which moves the responses within the block.
func TestIdleColumnsHoldResponsesThatExist(t *testing.T) {
	const rows = blockRows + 5
	r := randomRows(rows, 3, 2, true, 1)
	for i := range rows {
		r.Y.Row(i)[0] = 1e6
	}
	r.Class, r.Likelihood = false, armLikelihood{}
	j := Job{Start: randomNetwork(3, []int{4, 3}, 2, Tanh), Rows: r, Steps: 1, Batch: rows, Rate: 0.01}
	if !finite(stepOnce(t, j).memory()...) {
		t.Error("the gradient is not finite")
	}
}

func TestPiecesSpareTheKeptInputs(t *testing.T) {
	j := wideJob(100)
	j.Penalty.Lasso = 1e3
	if got := run(t, j).Network.Layers[0].usedColumns(0); !slices.Equal(got, j.Keep) {
		t.Errorf("a heavy Lasso left the inputs %v, want %v", got, j.Keep)
	}
}

func TestWorkersShareAWideStepWithoutChangingItOrAllocating(t *testing.T) {
	j := wideJob(150)
	j.Sampler, j.Prior, j.Rows.Weights = DefaultSampler(), &Mixture{Spike: 1e-3, Slab: 0.1, Share: 0.1}, make([]float64, 150)
	for i := range j.Rows.Weights {
		j.Rows.Weights[i] = float64(i % 3)
	}
	want := stepOnce(t, j).weights.all
	for _, j.Workers = range []int{2, 7} {
		t.Run(fmt.Sprint(j.Workers), func(t *testing.T) {
			trainer, n := stepOnce(t, j), j.Noise.at(1, 2, false)
			if !slices.Equal(trainer.weights.all, want) {
				t.Error("the weights differ from those of one worker")
			}
			// The average is rounded down, which forgives each worker's first buffers.
			if got := testing.AllocsPerRun(30, func() { _ = trainer.step(context.Background(), 1, n) }); got != 0 {
				t.Errorf("%v allocations in a step", got)
			}
		})
	}
}
