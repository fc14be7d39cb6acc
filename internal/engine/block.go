package engine

import (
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

	// padded adds idle columns up to whole vectors, which keeps every row of the
	// matrices aligned. Then rows counts them too, and x.Rows does not.
	padded bool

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

// newBlock returns a block for as many observations as x has rows, and loads their inputs there.
func newBlock(n *Network, w *weights, r *Rows, x vec.Matrix) *block {
	widths := n.Widths()
	units := func(count int) vec.Matrix { return vec.NewMatrix(count, wholeVectors(x.Rows)) }
	b := &block{
		weights: w, inputs: n.Inputs, class: r.Class, likelihood: r.Likelihood,
		x: x, y: units(r.Y.Cols), side: units(r.Side.Cols), first: units(widths[1]),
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

// newWholeBlock returns a block of blockRows with memory of its own for the inputs.
func newWholeBlock(n *Network, w *weights, r *Rows) *block {
	return newBlock(n, w, r, vec.NewMatrix(blockRows, len(n.Inputs)))
}

// wholeVectors rounds up to a whole number of the widest vectors, and of cache lines.
func wholeVectors(rows int) int { return (rows + 15) &^ 15 }

func (b *block) output() *layerState  { return &b.layers[len(b.layers)-1] }
func (b *block) hidden() []layerState { return b.layers[:len(b.layers)-1] }

func (b *block) swept() {
	if b.onSweep != nil {
		b.onSweep()
	}
}

func (b *block) resize(observations int) {
	rows := observations
	if b.x.Rows = observations; b.padded {
		rows = wholeVectors(rows)
	}
	if rows == b.rows {
		return
	}
	b.rows = rows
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

// unpadded returns the columns of m that stand for observations.
func (b *block) unpadded(m vec.Matrix) vec.Matrix { return m.ColRange(0, b.x.Rows) }

// load takes in the given observations and runs the noise-free forward pass.
func (b *block) load(r *Rows, rows []int) {
	b.resize(len(rows))
	for i, row := range rows {
		from, to := r.input(row), b.x.Row(i)
		if len(from) == len(to) {
			copy(to, from)
			continue
		}
		for k, column := range b.inputs {
			to[k] = from[column]
		}
	}
	gatherColumns(b.y, r.Y, rows)
	gatherColumns(b.side, r.Side, rows)
	b.products.SetNT(b.unpadded(b.first), b.w[0], b.x, b.b[0])
	b.forward(nil)
}

// gatherColumns makes the given rows of from the first columns of to. Idle columns
// repeat the last, so that a Likelihood meets only responses that exist.
func gatherColumns(to, from vec.Matrix, rows []int) {
	for k := range from.Cols {
		column := to.Row(k)
		for i, row := range rows {
			column[i] = from.Data[row*from.Stride+k]
		}
		for i := len(rows); i < len(column); i++ {
			column[i] = column[i-1]
		}
	}
}
