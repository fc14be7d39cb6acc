package engine

import (
	"math"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

// Mixture is the prior Share·N(0, Slab) + (1−Share)·N(0, Spike) on each weight
// (Sun, Song and Liang, 2022). Model files store its fields.
type Mixture struct {
	Spike float64 `json:"spike"`
	Slab  float64 `json:"slab"`
	Share float64 `json:"share"`
}

// odds gives the log odds that a weight w comes from the slab, as c₁ + c₂w².
func (m Mixture) odds() (c1, c2 float64) {
	return math.Log(m.Share/(1-m.Share)) + math.Log(m.Spike/m.Slab)/2, (1/m.Spike - 1/m.Slab) / 2
}

// Threshold is the size at which a weight is as likely to come from either part.
func (m Mixture) Threshold() float64 {
	c1, c2 := m.odds()
	return math.Sqrt(max(-c1, 0) / c2)
}

// addSlope adds scale times the slope of the log density at w to g.
func (m Mixture) addSlope(g, w, scratch []float32, scale float64) {
	c1, c2 := m.odds()
	vec.Fill(scratch, float32(-c1))
	vec.AddSquares(scratch, w, float32(-c2))
	vec.Sigmoid(scratch, scratch) // the chance of the spike
	vec.Mul(scratch, scratch, w)
	vec.AddScaled(g, g, scratch, float32(-2*c2*scale))
	vec.AddScaled(g, g, w, float32(-scale/m.Slab))
}

// priorShare returns the factor on the prior's slope in the batch of step k. The
// spike is far stiffer than the data, so it is phased in over the first half of
// the run, while the weights that matter can still climb out of it.
func (j *Job) priorShare(k int, n noise) float64 {
	if j.Prior == nil {
		return 0
	}
	phase := math.Pow(0.01, max(0, 1-2*float64(k)/float64(j.Steps)))
	variance := n.output() // the gradient is that of the log likelihood times this
	if j.Sampler.Literal && j.Noise.Variances == nil {
		variance = 1 // the literal sampler's default variances are a device, not an estimate of the noise
	}
	return phase * variance * float64(j.batch()) / float64(j.Rows.Len())
}
