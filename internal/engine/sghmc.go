package engine

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/stonotes/stonotes/internal/engine/data"
)

// sghmc is adaptive stochastic gradient MCMC (Liang, 2024, Eq. 10).
type sghmc struct {
	*Job
	block     *block
	imputer   imputer
	gradient  *weights
	optimizer *optimizer
	deck      *deck
	picked    []int
}

// step imputes the latents of one mini-batch, and moves the weights along the
// gradient of the log likelihood with those latents filled in.
func (t *sghmc) step(ctx context.Context, k int, n noise) error {
	clear(t.gradient.all)
	batch := t.batch()
	for done := 0; done < batch; done += blockRows {
		if err := ctx.Err(); err != nil {
			return err
		}
		rows := t.picked[:min(blockRows, batch-done)]
		t.deck.deal(rows, k*batch+done)
		t.block.load(t.Rows, rows)
		t.block.normals.Seed(t.Seed, stream(k, done/blockRows))
		t.imputer.impute(t.block, n)
		t.block.weigh(t.Rows, rows)
		t.block.addGradient(t.gradient)
	}
	t.optimizer.addPrior(t.block.weights, t.gradient, k, n)
	t.optimizer.update(t.block.weights, t.gradient, k)
	return nil
}

func newSGHMC(j *Job, from State) (*sghmc, error) {
	t := &sghmc{
		Job: j, block: newBlock(from.Network, newWeights(from.Network), j.Rows), imputer: j.Sampler.imputer(),
		gradient: newWeights(from.Network), deck: newDeck(j.Rows.Len(), j.Seed), picked: make([]int, blockRows),
	}
	t.block.products.Workers = j.Workers
	var err error
	t.optimizer, err = newOptimizer(j, t.block, from.Memory)
	return t, err
}

func (t *sghmc) network() *Network { return t.block.network(t.Start) }
func (t *sghmc) memory() []float64 { return appendConverted[float64](nil, t.optimizer.moments) }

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

// deck is an endless sequence of rows, one shuffle after another. Any stretch
// of it follows from the seed alone, so that a run can resume.
type deck struct {
	seed   uint64
	source *rand.PCG
	random *rand.Rand
	epoch  int
	order  []int
}

func newDeck(rows int, seed uint64) *deck {
	source := new(rand.PCG)
	return &deck{seed: seed, source: source, random: rand.New(source), epoch: -1, order: data.Indices(rows)}
}

// deal fills rows from the given position on.
func (d *deck) deal(rows []int, position int) {
	for len(rows) > 0 {
		if epoch := position / len(d.order); epoch != d.epoch {
			d.epoch = epoch
			d.source.Seed(d.seed, uint64(epoch)+1)
			for i := range d.order {
				k := d.random.IntN(i + 1)
				d.order[i], d.order[k] = d.order[k], i
			}
		}
		dealt := copy(rows, d.order[position%len(d.order):])
		rows, position = rows[dealt:], position+dealt
	}
}
