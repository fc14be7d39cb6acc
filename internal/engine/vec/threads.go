package vec

import "sync"

const (
	// workPerThread is the least number of multiplications that repays waking
	// a thread.
	workPerThread = 1 << 22

	// Shares are multiples of these, so that they hold whole tiles.
	shareRows = 24
	shareCols = 64
)

// helper computes a share of a product on another goroutine.
type helper struct {
	task   product
	buffer []float32
	done   sync.WaitGroup
	run    func() // made once, as a go statement with arguments allocates
}

func newHelper() *helper {
	h := new(helper)
	h.run = func() {
		defer h.done.Done()
		h.task.compute(&h.buffer)
		h.task = product{} // lets go of the caller's matrices
	}
	return h
}

// work counts the task's multiplications.
func (p *product) work() int64 { return int64(p.rows) * int64(p.cols) * int64(p.depth) }

// share divides c among threads along its longer side. No sum is ever divided,
// so the result is that of one thread.
func (m *Multiplier) share(p *product) {
	byCols := p.cols > p.rows
	length, unit := p.rows, shareRows
	if byCols {
		length, unit = p.cols, shareCols
	}
	units := (length + unit - 1) / unit
	threads := int(min(int64(m.Workers), int64(units), p.work()/workPerThread))
	part := func(i int) product {
		task, from, to := *p, units*i/threads*unit, min(units*(i+1)/threads*unit, length)
		if byCols {
			task.keepCols(from, to)
		} else {
			task.keepRows(from, to)
		}
		return task
	}

	for len(m.helpers) < threads-1 {
		m.helpers = append(m.helpers, newHelper())
	}
	helpers := m.helpers[:threads-1]
	for i, h := range helpers {
		h.task = part(i + 1)
		h.done.Add(1)
		go h.run()
	}
	own := part(0)
	own.compute(&m.buffer)
	for _, h := range helpers {
		h.done.Wait()
	}
}
