package engine

import (
	"context"
	"math"
)

// sghmc is adaptive stochastic gradient MCMC (Liang, 2024, Eq. 10).
type sghmc struct {
	*Job
	weights   *weights
	deck      *deck
	batch     *miniBatch
	optimizer *optimizer
}

// step imputes the latents of one mini-batch, and moves the weights along the
// gradient of the log likelihood with those latents filled in.
func (t *sghmc) step(ctx context.Context, k int, n noise) error {
	size := t.Job.batch()
	for done := 0; ; done += blockRows {
		if err := ctx.Err(); err != nil {
			return err
		}
		t.deck.deal(t.batch.hold(min(blockRows, size-done)), k*size+done)
		if err := t.batch.impute(n, k, done); err != nil {
			return err
		}
		if done+blockRows >= size {
			t.optimizer.prepare(k, n)
			return t.batch.learn(t.optimizer)
		}
		t.batch.addGradient()
	}
}

func newSGHMC(j *Job, from State) (*sghmc, error) {
	t := &sghmc{Job: j, weights: newWeights(from.Network), deck: newDeck(j.Rows.Len(), j.Seed)}
	t.batch = newMiniBatch(j, from.Network, t.weights)
	var err error
	t.optimizer, err = newOptimizer(j, t.batch.blocks[0], from.Memory)
	return t, err
}

func (t *sghmc) network() *Network { return t.weights.network(t.Start) }

func (t *sghmc) memory() []float64 {
	memory := make([]float64, len(t.optimizer.moments))
	convert(memory, t.optimizer.moments)
	return memory
}

func (j *Job) batch() int { return min(j.Batch, j.Rows.Len()) }

// decay returns the learning rate of step k over that of the first.
func (j *Job) decay(k int) float64 {
	done := float64(k) / float64(j.Steps)
	if j.Decay == 0 {
		return math.Pow(0.1, done)
	}
	// Theorem 5's C/(c + kᵃ), with c set so that the rate halves in the first tenth.
	return 1 / (1 + math.Pow(10*done, j.Decay))
}
