package engine

import (
	"math"
	"sort"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

// optimizer takes the parameter steps of adaptive SGHMC. Each ends by soft
// thresholding, so the Lasso gives exact zeros.
type optimizer struct {
	job     *Job
	values  []float32 // the parameters
	spans   []span
	moments []float32 // the first of every parameter, then the second
	mask    []float32 // 0 for the parameters that must stay at zero; nil if none must
	scratch []float32 // for the prior

	priorShare float64 // of this step
}

// span is a stretch of the parameters that are treated alike.
type span struct {
	from, to int
	penalty  float64 // factor on the Job's; 0 also spares them the prior
	rate     float64 // at the first step
	step     vec.AdamStep
}

func newOptimizer(j *Job, b *block, memory []float64) (*optimizer, error) {
	start := newWeights(j.Start)
	o := &optimizer{job: j, values: b.all, spans: j.spans(j.layerRates(b)), moments: make([]float32, 2*len(start.all))}
	if len(memory) != 0 && len(memory) != len(o.moments) {
		return nil, ErrBadState
	}
	convert(o.moments, memory)
	if j.Prior != nil {
		o.scratch = make([]float32, start.penalized)
	}
	if j.Penalty.KeepZeros {
		o.mask = start.all
		for k, w := range o.mask {
			if w != 0 || k >= start.penalized {
				o.mask[k] = 1
			}
		}
	}
	return o, nil
}

// layerRates returns the starting rate of each layer's weights, then of each layer's biases.
func (j *Job) layerRates(b *block) []float64 {
	layers := len(j.Start.Layers)
	rates := make([]float64, 2*layers)
	for i, l := range j.Start.Layers {
		// Adam moves every weight by about the rate. With correlated inputs those
		// moves add up, and would throw a unit with many of them into saturation.
		const plainFanIn = 32
		rates[i], rates[layers+i] = j.Rate*math.Sqrt(min(1, plainFanIn/float64(l.In))), j.Rate
	}
	if j.Rates != nil {
		// The authors' γᵢ multiplies rᵢ/sᵢ, where the sampler hands over rᵢ/reach.
		reach := literalSampler(j.Sampler).reach(b, newNoise(j.Noise.Variances), j.Sampler.Steps)
		for i, gamma := range j.Rates {
			if rates[i] = gamma / j.Noise.Variances[i]; i < len(reach) {
				rates[i] *= reach[i]
			}
			rates[layers+i] = rates[i]
		}
	}
	return rates
}

// spans cuts the parameters where their rate or penalty changes.
func (j *Job) spans(rates []float64) []span {
	var spans []span
	end := 0
	add := func(count int, penalty, rate float64) {
		end += count
		if last := len(spans) - 1; last >= 0 && spans[last].penalty == penalty && spans[last].rate == rate {
			spans[last].to = end
		} else if count > 0 {
			spans = append(spans, span{from: end - count, to: end, penalty: penalty, rate: rate})
		}
	}
	penalties := make([]float64, len(rates))
	for i := range j.Start.Layers {
		penalties[i] = 1
	}
	copy(penalties, j.LayerPenalty)
	first, exempt := j.Start.Layers[0], j.firstPenalty().Exempt
	for unit := range first.B {
		for _, k := range exempt {
			add(unit*first.In+k-end, penalties[0], rates[0])
			add(1, 0, rates[0])
		}
		add((unit+1)*first.In-end, penalties[0], rates[0])
	}
	for i, part := range j.Start.parts()[1:] {
		add(len(part), penalties[i+1], rates[i+1])
	}
	return spans
}

// prepare sets the coefficients of step k.
func (o *optimizer) prepare(k int, n noise) {
	const beta1, beta2 = 0.9, 0.99
	step := vec.AdamStep{
		GradScale: -1 / float32(o.job.batch()), Beta1: beta1, Beta2: beta2, Epsilon: 1e-3,
		Unbias1: float32(1 / (1 - math.Pow(beta1, float64(k+1)))), Unbias2: float32(1 / (1 - math.Pow(beta2, float64(k+1)))),
	}
	decay, lasso := o.job.decay(k), o.job.lasso(k)
	for i, s := range o.spans {
		step.Rate, step.Lasso, step.Ridge = float32(s.rate*decay), float32(s.penalty*lasso), float32(s.penalty*o.job.Penalty.Ridge)
		o.spans[i].step = step
	}
	o.priorShare = o.job.priorShare(k, n)
}

// update takes the prepared step in the parameters from the given one on, given
// the log likelihood's gradient in them, summed over the batch. Calls on different
// parameters may run at the same time. next is as in vec.AdamStep.Apply.
func (o *optimizer) update(from int, gradient []float32, next int) {
	i := sort.Search(len(o.spans), func(i int) bool { return o.spans[i].to > from })
	for ; len(gradient) > 0; i++ {
		s := &o.spans[i]
		to := min(s.to, from+len(gradient))
		w, g, m, v := o.values[from:to], gradient[:to-from], o.moments[from:to], o.moments[len(o.values):][from:to]
		var mask []float32
		if o.mask != nil {
			mask = o.mask[from:to]
		}
		if o.job.Prior != nil && s.penalty > 0 {
			o.job.Prior.addSlope(g, w, o.scratch[from:to], o.priorShare)
		}
		if o.job.Sampler.Literal {
			momentum(s.step, w, m, g, mask)
		} else {
			s.step.Apply(w, m, v, g, mask, next) // proximal Adam (Kingma and Ba, 2015)
		}
		from, gradient = to, gradient[to-from:]
	}
}

// momentum is the stochastic gradient step of the published algorithm.
func momentum(step vec.AdamStep, w, m, g, mask []float32) {
	vec.Scale(m, m, step.Beta1)
	vec.AddScaled(m, m, g, -step.GradScale)
	vec.AddScaled(m, m, w, -step.Ridge)
	vec.AddScaled(w, w, m, step.Rate)
	threshold := step.Rate * step.Lasso / (1 - step.Beta1)
	for i, v := range w {
		w[i] = v - max(-threshold, min(v, threshold))
	}
	if mask != nil {
		vec.Mul(w, w, mask)
	}
}
