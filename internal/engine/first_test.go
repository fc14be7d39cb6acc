package engine

import (
	"context"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

// watcher is a FirstLayer that keeps what it is given.
type watcher struct {
	tube   Tube
	latent [][]float64
}

func (w *watcher) Noise() Tube { return w.tube }

func (w *watcher) Refit(_ context.Context, latent [][]float64) error {
	w.latent = latent
	return nil
}

// With no weight on the output, the imputed values are draws of the tube's noise.
func TestTheSamplerDrawsTheTubesNoise(t *testing.T) {
	t.Parallel()
	const rows = 8000
	first := &watcher{tube: Tube{C: 4, Epsilon: 0.5}}
	job := Job{
		Start: &Network{Inputs: []int{0}, Layers: []Layer{IdentityLayer(1), {In: 1, W: []float64{0}, B: []float64{0}}}, Activation: Tanh},
		Rows:  &Rows{X: vec.NewMatrix(rows, 1), Y: vec.NewMatrix(rows, 1)}, First: first, IRO: true, Steps: 1, Marks: 1,
		Sampler: Sampler{Literal: true, Sweeps: 300, Friction: 0.2, Steps: []float64{0.002}},
		Noise:   NoiseRule{Variances: []float64{first.tube.Variance(), 1}},
	}
	if _, err := job.Run(t.Context(), State{}, nil); err != nil {
		t.Fatal(err)
	}
	inside := 0.0
	for _, e := range first.latent[0] {
		if math.Abs(e) <= 0.5 {
			inside += 1.0 / rows
		}
	}
	// The tube holds Cε/(1 + Cε) of the density.
	if variance := stat.Variance(first.latent[0], nil); math.Abs(variance/first.tube.Variance()-1) > 0.08 || math.Abs(inside-2.0/3) > 0.02 {
		t.Errorf("variance %v with %v in the tube, want %v and 2/3", variance, inside, first.tube.Variance())
	}
}
