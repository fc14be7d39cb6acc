package engine

import (
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

// miniBatch works on up to blockRows rows of a mini-batch at a time. How they are
// divided into blocks depends on the network alone, and the workers share the blocks.
type miniBatch struct {
	job       *Job
	imputer   imputer
	team      *parallel.Team
	blocks    []*block
	blockSize int
	rows      []int
	x         vec.Matrix // the blocks' inputs, one below another
	gradient  *weights
	wide      *wideLayer // nil unless the first layer is one

	// What impute hands to the workers.
	noise       noise
	step, done  int
	imputeBlock func(worker, i int)
}

func newMiniBatch(j *Job, n *Network, w *weights) *miniBatch {
	size := min(j.batch(), blockRows)
	m := &miniBatch{
		job: j, imputer: j.Sampler.imputer(), team: parallel.NewTeam(j.Workers), blockSize: size,
		rows: make([]int, size), x: vec.NewMatrix(size, len(n.Inputs)), gradient: newWeights(n),
	}
	// With this many latents, smaller blocks keep to the cache and are worth a thread each.
	const manyUnits, smallBlock = 64, 64
	if len(w.all)-w.penalized > manyUnits {
		m.blockSize = min(size, smallBlock)
	}
	count := (size + m.blockSize - 1) / m.blockSize
	for i := range count {
		b := newBlock(n, w, j.Rows, m.x.RowRange(i*m.blockSize, min((i+1)*m.blockSize, size)))
		b.padded, b.products.Workers = true, j.Workers/count
		m.blocks = append(m.blocks, b)
	}
	m.imputeBlock = m.imputeOne
	if j.batch() <= blockRows {
		m.wide = newWideLayer(m)
	}
	return m
}

// hold returns the place for that many rows.
func (m *miniBatch) hold(count int) []int {
	m.rows, m.blocks = m.rows[:count], m.blocks[:(count+m.blockSize-1)/m.blockSize]
	return m.rows
}

// impute draws the latents of the rows held, which follow done others in their step.
func (m *miniBatch) impute(n noise, step, done int) error {
	if done == 0 && m.wide == nil {
		clear(m.gradient.all)
	}
	m.noise, m.step, m.done = n, step, done
	return m.team.Do(len(m.blocks), m.imputeBlock)
}

func (m *miniBatch) imputeOne(_, i int) {
	b, rows := m.blocks[i], m.rows[i*m.blockSize:min((i+1)*m.blockSize, len(m.rows))]
	b.load(m.job.Rows, rows)
	b.normals.Seed(m.job.Seed, stream(m.step, m.done/m.blockSize+i))
	m.imputer.impute(b, m.noise)
	b.weigh(m.job.Rows, rows)
	if m.wide != nil {
		m.wide.collect(b, i*m.blockSize)
	}
}

// addGradient adds the gradient of the rows held to that of the step.
func (m *miniBatch) addGradient() {
	for _, b := range m.blocks {
		b.addGradient(m.gradient)
	}
}

// learn completes the step's gradient and hands it to o.
func (m *miniBatch) learn(o *optimizer) error {
	if m.wide != nil {
		return m.wide.learn(o)
	}
	m.addGradient()
	o.update(0, m.gradient.all, 0)
	return nil
}
