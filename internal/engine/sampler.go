package engine

import "math"

// Sampler says how latent variables are imputed. The chain starts afresh for
// every imputation and has no Metropolis test.
type Sampler struct {
	Literal  bool      // move the latent values themselves, rather than their standardized noise
	Sweeps   int       // steps of the chain; with none, training is plain back-propagation
	Friction float64   // share of the momentum lost in a step; 1 is SGLD, less is SGHMC
	Step     float64   // step size times the bound on the curvature
	Steps    []float64 // if not nil, the literal sampler's step a in each hidden layer, in place of Step

	first Tube // if not zero, the first layer's noise, in place of the normal one
}

// noise holds the variances of the layers, with the output's last. For classes
// that one is a temperature that divides the cross-entropy.
type noise struct {
	variance []float64
	sd       []float32
}

func newNoise(variances []float64) noise {
	n := noise{variance: variances}
	for _, s := range variances {
		n.sd = append(n.sd, float32(math.Sqrt(s)))
	}
	return n
}

func (n noise) output() float64 { return n.variance[len(n.variance)-1] }

// imputer draws the latent layers of a block given its responses.
type imputer interface {
	// impute replaces the forward pass in b by a draw, and leaves the deltas
	// whose outer products with the layers' inputs estimate the gradient.
	impute(b *block, n noise)
}

func (s Sampler) imputer() imputer {
	switch {
	case s.Sweeps == 0:
		return noImputation{}
	case s.Literal:
		return literalSampler(s)
	}
	return noiseSampler(s)
}

type noImputation struct{}

func (noImputation) impute(b *block, _ noise) {
	b.residual()
	b.backward()
}

// stream numbers the random stream of one block of one step.
func stream(step, block int) uint64 { return uint64(step)<<28 | uint64(block) }

// DefaultSampler moves the standardized noise. Its friction and step shrink the
// chain's distance from equilibrium to about 0.4 of itself in each sweep.
func DefaultSampler() Sampler { return Sampler{Sweeps: 5, Friction: 0.85, Step: 0.6} }

// LiteralSampler moves the latent values. One sweep is the authors' setting for
// adaptive SGHMC. A longer chain needs a shorter step, to stay stable and keep
// its variance, and more friction, to settle.
func LiteralSampler(sweeps int) Sampler {
	if sweeps == 1 {
		return Sampler{Literal: true, Sweeps: 1, Friction: 0.1, Step: 1}
	}
	return Sampler{Literal: true, Sweeps: sweeps, Friction: 0.5, Step: 0.25}
}
