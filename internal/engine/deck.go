package engine

import (
	"math/rand/v2"

	"github.com/stonotes/stonotes/internal/engine/data"
)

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
