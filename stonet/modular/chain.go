package modular

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
)

// modules returns the two networks on either side of n's measured layer. They
// share its weights.
func modules(n *engine.Network) (first, second *engine.Network) {
	latent := n.Visible[0]
	return &engine.Network{Inputs: n.Inputs, Layers: n.Layers[:latent.Layer+1], Activation: n.Activation},
		&engine.Network{Inputs: data.Indices(latent.Units), Layers: n.Layers[latent.Layer+1:], Activation: n.Activation}
}

// chain takes one row at a time through the two modules, in float64. It can be
// reused, but not concurrently.
type chain struct {
	first, second *engine.Pass
	noise         Variances
	class         bool
	points        [][]float64   // where the second module is averaged
	line          *engine.Layer // the second module if its mean needs no points, or nil

	prior    []float64 // μ₁(x)
	mean, sd []float64 // of the latent layer given x and the measured cells of z
	point    []float64
	one, sum []float64 // a number for each response, or each class
}

func newChain(n *engine.Network, noise Variances, class bool) *chain {
	first, second := modules(n)
	units, width := len(second.Inputs), len(n.Layers[n.Depth()].B)
	if class {
		width = max(width, 2)
	}
	c := &chain{
		first: first.NewPass(), second: second.NewPass(), noise: noise, class: class,
		mean: make([]float64, units), sd: make([]float64, units), point: make([]float64, units),
		one: make([]float64, width), sum: make([]float64, width),
	}
	if second.Depth() == 0 && !class {
		c.line = &second.Layers[0]
	} else {
		c.points = normalPoints(second.Layers[0])
	}
	return c
}

// enter starts on a coded row.
func (c *chain) enter(x []float64) { c.prior = c.first.Forward(x) }

// measure sets the law of the latent layer given z, which may be nil or hold NaN.
// It reports whether any cell was there.
func (c *chain) measure(z []float64) (measured bool) {
	trust := c.noise.trust()
	open, narrowed := math.Sqrt(c.noise.Latent), math.Sqrt(c.noise.Latent*(1-trust))
	for j, m := range c.prior {
		if c.mean[j], c.sd[j] = m, open; z != nil && !math.IsNaN(z[j]) {
			c.mean[j], c.sd[j], measured = m+trust*(z[j]-m), narrowed, true
		}
	}
	return measured
}

// respond averages the second module over that law. It returns the standardized
// responses or the probabilities, valid until the next call, and the mean
// variance that the latent layer leaves in them.
func (c *chain) respond() (mean []float64, spread float64) {
	if c.line != nil {
		for k := range c.line.B {
			for j, w := range c.line.Row(k) {
				spread += w * w * c.sd[j] * c.sd[j]
			}
		}
		return c.second.Forward(c.mean), spread / float64(len(c.line.B))
	}
	clear(c.sum)
	squares, share := 0.0, 1/float64(len(c.points))
	for _, e := range c.points {
		for j := range c.point {
			c.point[j] = c.mean[j] + c.sd[j]*e[j]
		}
		conclude(c.one, c.second.Forward(c.point), c.class)
		floats.AddScaled(c.sum, share, c.one)
		squares += share * floats.Dot(c.one, c.one)
	}
	return c.sum, (squares - floats.Dot(c.sum, c.sum)) / float64(len(c.sum))
}

// conclude copies a network's outputs, turning logits into probabilities.
func conclude(to, outputs []float64, class bool) {
	to[0] = 0 // two classes have one logit, for the second
	copy(to[len(to)-len(outputs):], outputs)
	if class {
		convex.Probabilities(to)
	}
}

// loss is the mean squared error or the cross-entropy of what conclude gives.
func loss(predicted []float64, y []float32, class bool) float64 {
	if !class {
		sum := 0.0
		for k, v := range predicted {
			sum += (v - float64(y[k])) * (v - float64(y[k]))
		}
		return sum / float64(len(y))
	}
	own := int(y[0])
	for k := 0; len(y) > 1 && k < len(y); k++ {
		if y[k] == 1 {
			own = k
		}
	}
	return -math.Log(max(predicted[own], 1e-300))
}

// misses are weighted sums of a modular network's errors, on the standardized scale.
type misses struct {
	rows            float64
	fromX, fromBoth float64 // of the response
	spread          float64 // the part of fromBoth that the latent layer's variance accounts for
	cells, z        float64 // the measured cells over the number of units, and μ₁'s squared errors in them
}

func (m *misses) add(other misses) {
	*m = misses{m.rows + other.rows, m.fromX + other.fromX, m.fromBoth + other.fromBoth, m.spread + other.spread, m.cells + other.cells, m.z + other.z}
}

// assess returns the errors of n on r.
func assess(ctx context.Context, n *engine.Network, noise Variances, r *engine.Rows) (misses, error) {
	var all misses
	c, x, z := newChain(n, noise, r.Class), make([]float64, r.X.Cols), make([]float64, r.Side.Cols)
	for i := range r.Len() {
		if err := ctx.Err(); err != nil {
			return misses{}, err
		}
		w := weight(r, i)
		c.enter(widen(x, r.X.Row(i)))
		c.measure(nil)
		predicted, spread := c.respond()
		row := misses{rows: w, fromX: w * loss(predicted, r.Y.Row(i), r.Class)}
		if c.measure(widen(z, r.Side.Row(i))) {
			predicted, spread = c.respond()
		}
		row.fromBoth, row.spread = w*loss(predicted, r.Y.Row(i), r.Class), w*spread
		for j, m := range c.prior {
			if share := w / float64(len(z)); !math.IsNaN(z[j]) {
				row.cells, row.z = row.cells+share, row.z+share*(z[j]-m)*(z[j]-m)
			}
		}
		all.add(row)
	}
	return all, nil
}

func weight(r *engine.Rows, i int) float64 {
	if r.Weights == nil {
		return 1
	}
	return r.Weights[i]
}

func widen(to []float64, from []float32) []float64 {
	for k, v := range from {
		to[k] = float64(v)
	}
	return to
}
