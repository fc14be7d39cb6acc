package engine

import (
	"math"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

// optimizer takes the parameter steps of adaptive SGHMC. Each ends by soft
// thresholding, so the Lasso gives exact zeros.
type optimizer struct {
	job     *Job
	moments []float32 // the first of every parameter, then the second
	mask    []float32 // 0 for the weights that must stay at zero; nil if none must
}

func newOptimizer(j *Job, memory []float64) (*optimizer, error) {
	start := newWeights(j.Start)
	o := &optimizer{job: j, moments: make([]float32, 2*len(start.all))}
	if len(memory) != 0 && len(memory) != len(o.moments) {
		return nil, ErrBadState
	}
	appendConverted(o.moments[:0], memory)
	if j.Penalty.KeepZeros {
		o.mask = start.all[:start.penalized]
		for k, w := range o.mask {
			if w != 0 {
				o.mask[k] = 1
			}
		}
	}
	return o, nil
}

// update takes step k, given the log likelihood's gradient summed over the batch.
func (o *optimizer) update(w, gradient *weights, k int) {
	if o.job.Sampler.Literal {
		o.momentum(w, gradient, k)
	} else {
		o.adam(w, gradient, k)
	}
}

// adam is proximal Adam (Kingma and Ba, 2015).
func (o *optimizer) adam(w, gradient *weights, k int) {
	const beta1, beta2 = 0.9, 0.99
	step := vec.AdamStep{
		GradScale: -1 / float32(o.job.batch()), Rate: float32(o.job.rate(k)),
		Lasso: float32(o.job.lasso(k)), Ridge: float32(o.job.Penalty.Ridge),
		Beta1: beta1, Beta2: beta2, Epsilon: 1e-3,
		Unbias1: float32(1 / (1 - math.Pow(beta1, float64(k+1)))), Unbias2: float32(1 / (1 - math.Pow(beta2, float64(k+1)))),
	}
	m, v, biases := o.moments[:len(w.all)], o.moments[len(w.all):], w.penalized
	step.Apply(w.all[:biases], m[:biases], v[:biases], gradient.all[:biases], o.mask)
	step.Lasso, step.Ridge = 0, 0
	step.Apply(w.all[biases:], m[biases:], v[biases:], gradient.all[biases:], nil)
}

// momentum is the stochastic gradient step of the published algorithm.
func (o *optimizer) momentum(w, gradient *weights, k int) {
	const keep = 0.9
	rate, m, penalized := float32(o.job.rate(k)), o.moments[:len(w.all)], w.all[:w.penalized]
	vec.Scale(m, m, keep)
	vec.AddScaled(m, m, gradient.all, 1/float32(o.job.batch()))
	vec.AddScaled(m[:w.penalized], m[:w.penalized], penalized, -float32(o.job.Penalty.Ridge))
	vec.AddScaled(w.all, w.all, m, rate)
	threshold := rate * float32(o.job.lasso(k)) / (1 - keep)
	for i, v := range penalized {
		penalized[i] = v - max(-threshold, min(v, threshold))
	}
	if o.mask != nil {
		vec.Mul(penalized, penalized, o.mask)
	}
}
