package engine

import (
	"context"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

// blockRows is the most rows that are worked on together.
const blockRows = 256

// block is the working memory for a few rows. Apart from x, its matrices have a
// row for each unit and a column for each observation, so that even a layer of
// one unit fills the vector registers.
type block struct {
	*weights
	inputs     []int
	class      bool
	likelihood Likelihood
	products   vec.Multiplier
	normals    vec.Normals

	onSweep func() // called with the latents in place before the first sweep and after each; may be nil

	rows   int
	x, y   vec.Matrix
	side   vec.Matrix
	first  vec.Matrix // b₁ + W₁x, which no imputation changes
	layers []layerState

	scratch, draws             []float32   // as large as the widest layer
	step, halfStep, jitter, by []float32   // one number for each observation
	perLayer                   [][]float64 // three times one number for each hidden layer
}

type layerState struct {
	activation      Activation
	visible         Visible
	y, u            vec.Matrix // Yᵢ and ψ(Yᵢ)
	delta           vec.Matrix // slope of the log likelihood in this layer's mean, times the output's variance
	noise, velocity vec.Matrix // the sampler's state
}

func newBlock(n *Network, w *weights, r *Rows) *block {
	widths := n.Widths()
	units := func(count int) vec.Matrix { return vec.NewMatrix(count, blockRows) }
	b := &block{
		weights: w, inputs: n.Inputs, class: r.Class, likelihood: r.Likelihood,
		x: vec.NewMatrix(blockRows, widths[0]), y: units(r.Y.Cols), side: units(r.Side.Cols), first: units(widths[1]),
	}
	widest := 0
	for i, d := range widths[1:] {
		b.layers = append(b.layers, layerState{n.activationAt(i), n.visibleAt(i), units(d), units(d), units(d), units(d), units(d)})
		widest = max(widest, d)
	}
	b.scratch, b.draws = units(widest).Data, units(widest).Data
	b.step, b.halfStep, b.jitter, b.by = units(1).Data, units(1).Data, units(1).Data, units(1).Data
	b.perLayer = newColumns(3, n.Depth())
	return b
}

func (b *block) output() *layerState  { return &b.layers[len(b.layers)-1] }
func (b *block) hidden() []layerState { return b.layers[:len(b.layers)-1] }

func (b *block) swept() {
	if b.onSweep != nil {
		b.onSweep()
	}
}

func (b *block) resize(rows int) {
	b.rows, b.x.Rows = rows, rows
	fit := func(matrices ...*vec.Matrix) {
		for _, m := range matrices {
			m.Cols, m.Stride, m.Data = rows, rows, m.Data[:m.Rows*rows]
		}
	}
	fit(&b.y, &b.side, &b.first)
	for i := range b.layers {
		l := &b.layers[i]
		fit(&l.y, &l.u, &l.delta, &l.noise, &l.velocity)
	}
	b.step, b.halfStep, b.jitter, b.by = b.step[:rows], b.halfStep[:rows], b.jitter[:rows], b.by[:rows]
}

// load takes in the given observations and runs the noise-free forward pass.
func (b *block) load(r *Rows, rows []int) {
	b.resize(len(rows))
	for i, row := range rows {
		from, to := r.X.Row(row), b.x.Row(i)
		if len(from) == len(to) {
			copy(to, from)
		} else {
			for k, column := range b.inputs {
				to[k] = from[column]
			}
		}
		for k, y := range r.Y.Row(row) {
			b.y.Data[k*b.rows+i] = y
		}
		for k := range r.Side.Cols {
			b.side.Data[k*b.rows+i] = r.Side.Row(row)[k]
		}
	}
	fillRows(b.first, b.b[0])
	if b.x.Cols > 0 {
		b.products.AddNT(b.first, b.w[0], b.x)
	}
	b.forward(nil)
}

// forward computes each Yᵢ, adding sd[i] times the layer's noise unless sd is nil.
func (b *block) forward(sd []float32) {
	for i := range b.layers {
		l := &b.layers[i]
		if i == 0 {
			copy(l.y.Data, b.first.Data)
		} else {
			fillRows(l.y, b.b[i])
			b.products.AddNN(l.y, b.w[i], b.layers[i-1].u)
		}
		if i == len(b.layers)-1 {
			return
		}
		if sd != nil {
			free := l.visible.clamped() * b.rows
			vec.AddScaled(l.y.Data[free:], l.y.Data[free:], l.noise.Data[free:], sd[i])
		}
		l.activation.apply(l.u.Data, l.y.Data)
		b.clamp(l)
	}
}

// backward carries the slope of the whole log likelihood down to every hidden layer.
func (b *block) backward() {
	for i := len(b.layers) - 2; i >= 0; i-- {
		b.pull(i, b.layers[i+1].delta)
		if l := &b.layers[i]; l.visible.Units > 0 {
			b.observe(l)
		}
	}
}

// differentiate is backward for the output's delta alone.
func (b *block) differentiate() {
	for i := len(b.layers) - 2; i >= 0; i-- {
		b.pull(i, b.layers[i+1].delta)
	}
}

// pull sets layer i's delta to ψ′(Yᵢ) ⊙ Wᵢ₊₁ᵀ·above.
func (b *block) pull(i int, above vec.Matrix) {
	l := &b.layers[i]
	clear(l.delta.Data)
	b.products.AddTN(l.delta, b.w[i+1], above)
	l.activation.chain(l.delta.Data, l.y.Data, l.u.Data, b.scratch)
	clear(l.delta.Data[:l.visible.clamped()*b.rows])
}

// weigh multiplies the deltas by the weights of the loaded rows.
func (b *block) weigh(r *Rows, rows []int) {
	if r.Weights == nil {
		return
	}
	for i, row := range rows {
		b.by[i] = float32(r.Weights[row])
	}
	for _, l := range b.layers {
		for j := range l.delta.Rows {
			vec.Mul(l.delta.Row(j), l.delta.Row(j), b.by)
		}
	}
}

// addGradient adds what the deltas imply for the parameters, summed over rows.
func (b *block) addGradient(g *weights) {
	for i, l := range b.layers {
		if i == 0 {
			b.products.AddNN(g.w[0], l.delta, b.x)
		} else {
			b.products.AddNT(g.w[i], l.delta, b.layers[i-1].u)
		}
		for j := range g.b[i] {
			g.b[i][j] += vec.Sum(l.delta.Row(j))
		}
	}
}

func fillRows(m vec.Matrix, values []float32) {
	for j, v := range values {
		vec.Fill(m.Row(j), v)
	}
}

// eachBlock loads all rows block by block and hands each to do, with the index
// of its first row. Calls on different blocks may run at the same time.
func eachBlock(ctx context.Context, n *Network, r *Rows, workers int, do func(b *block, start int)) error {
	w, all, count := newWeights(n), data.Indices(r.Len()), blockCount(r.Len())
	blocks := make([]*block, max(min(workers, count), 1))
	return parallel.For(ctx, workers, count, func(_ context.Context, worker, i int) error {
		if blocks[worker] == nil {
			blocks[worker] = newBlock(n, w, r)
		}
		start := i * blockRows
		blocks[worker].load(r, all[start:min(start+blockRows, len(all))])
		do(blocks[worker], start)
		return nil
	})
}

func blockCount(rows int) int { return (rows + blockRows - 1) / blockRows }
