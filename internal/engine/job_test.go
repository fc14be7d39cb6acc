package engine

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/convex"
)

func smallJobs() map[string]Job {
	base := Job{
		Start: randomNetwork(6, []int{5, 3}, 2, Tanh), Rows: randomRows(700, 6, 2, false, 1), Monitor: randomRows(30, 6, 2, false, 2),
		Penalty: convex.Penalty{Lasso: 0.002}, Ramp: true, Sampler: DefaultSampler(), Noise: NoiseRule{Ratio: 0.1},
		Steps: 24, Batch: 300, Rate: 0.01, Marks: 5, Seed: 9, Workers: 1,
	}
	iro, literal := base, base
	iro.IRO, literal.Sampler = true, LiteralSampler(3)
	return map[string]Job{"SGHMC": base, "IRO": iro, "literal": literal}
}

func TestWorkersDoNotChangeTheResult(t *testing.T) {
	for name, j := range smallJobs() {
		want := run(t, j)
		for _, j.Workers = range []int{2, 7} {
			if !reflect.DeepEqual(run(t, j), want) {
				t.Errorf("%s: %d workers give another result than one", name, j.Workers)
			}
		}
	}
}

type everyStep struct{ states []State }

func (*everyStep) Due() bool { return true }

func (k *everyStep) Keep(s State) error {
	k.states = append(k.states, s)
	return nil
}

func TestEveryStateResumesToTheSameResult(t *testing.T) {
	for name, j := range smallJobs() {
		var kept everyStep
		want, err := j.Run(t.Context(), State{}, &kept)
		if err != nil || len(kept.states) != j.Steps+1 {
			t.Fatalf("%s: kept %d states, err = %v", name, len(kept.states), err)
		}
		for _, from := range kept.states {
			if got, err := j.Run(t.Context(), from, nil); err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("%s: resuming at step %d gives another result; err = %v", name, from.Step, err)
			}
		}
		foreign := kept.states[3]
		foreign.Memory = foreign.Memory[1:]
		if _, err := j.Run(t.Context(), foreign, nil); !errors.Is(err, ErrBadState) {
			t.Errorf("%s: a foreign state gives %v", name, err)
		}
	}
}

func TestKeepZeros(t *testing.T) {
	for name, j := range smallJobs() {
		j.Start, j.Penalty = j.Start.Threshold(0.15), convex.Penalty{KeepZeros: true}
		if got := run(t, j).Network; !got.SameSupport(j.Start) || reflect.DeepEqual(got, j.Start) {
			t.Errorf("%s: the refit changed the connections, or nothing at all", name)
		}
	}
}

func TestIROBoundsTheWeightsOfSeparableClasses(t *testing.T) {
	r := randomRows(60, 2, 1, true, 1)
	for i := range r.Len() {
		r.X.Row(i)[0] += 8*r.Y.Data[i] - 4
	}
	for _, lasso := range []float64{0, 1e-7} {
		j := Job{
			Start: randomNetwork(2, []int{3}, 1, Tanh), Rows: r, Penalty: convex.Penalty{Lasso: lasso},
			IRO: true, Sampler: DefaultSampler(), Noise: NoiseRule{Ratio: 0.1}, Steps: 100,
		}
		s := run(t, j)
		if w, loss := s.Network.Layers[1].W, s.Trace[1].Train; !(floats.Norm(w, 2) < 5 && loss < 0.1) {
			t.Errorf("λ = %g: the output's weights are %.3g, with a loss of %.3g", lasso, w, loss)
		}
	}
}

func TestAStepDoesNotAllocate(t *testing.T) {
	for name, j := range smallJobs() {
		if j.IRO {
			continue
		}
		trainer, err := newSGHMC(&j, State{Network: j.Start})
		if err != nil {
			t.Fatal(err)
		}
		n, k := j.Noise.at(1, 2, false), 0
		if got := testing.AllocsPerRun(20, func() { _ = trainer.step(context.Background(), k, n); k++ }); got != 0 {
			t.Errorf("%s: %v allocations in a step", name, got)
		}
	}
}

func TestDeckDealsEveryRowOncePerEpoch(t *testing.T) {
	dealt := make([]int, 30)
	newDeck(10, 1).deal(dealt, 0)
	for epoch := range slices.Chunk(dealt, 10) {
		if sorted := slices.Sorted(slices.Values(epoch)); !slices.Equal(sorted, []int{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}) {
			t.Errorf("an epoch deals %v", epoch)
		}
	}
	if slices.Equal(dealt[:10], dealt[10:20]) {
		t.Error("two epochs have the same order")
	}
}

func TestPruningKeepsTheFunction(t *testing.T) {
	n, rows := randomNetwork(5, []int{4, 3}, 2, Sigmoid), randomRows(10, 5, 2, false, 1)
	clear(n.Layers[0].Row(0))  // a constant unit
	n.Layers[1].clearColumn(1) // a unit that nothing reads
	n.Layers[0].clearColumn(2) // an input that only that unit reads
	n.Layers[0].Row(1)[2] = 1
	cut := n.Threshold(0)
	if got := cut.Widths(); !slices.Equal(got, []int{4, 2, 3, 2}) || slices.Contains(cut.Inputs, 2) {
		t.Errorf("widths %v on inputs %v", got, cut.Inputs)
	}
	for i := range rows.Len() {
		near(t, "output", cut.NewPass().Forward(row64(rows.X, i))[1], n.NewPass().Forward(row64(rows.X, i))[1], 1e-12)
	}

	constant := n.Without(n.Inputs)
	if got := constant.Widths(); !slices.Equal(got, []int{0, 2}) {
		t.Errorf("without inputs the widths are %v", got)
	}
	near(t, "constant", constant.NewPass().Forward(nil)[0], n.NewPass().Forward(make([]float64, 5))[0], 1e-12)
}
