package engine

import (
	"context"
	"math"
)

// FirstLayer stands in for the first layer's linear regression under IRO, as
// support vector regression does in K-StoNet. The network's own first layer is
// then the identity, and Rows.X holds the FirstLayer's fitted values. It needs the
// literal sampler.
type FirstLayer interface {
	// Noise describes the latent values about the fitted ones.
	Noise() Tube
	// Refit regresses the imputed values, a column for each unit, and leaves the
	// new fitted values in Rows.X. The columns are valid until it returns.
	Refit(ctx context.Context, latent [][]float64) error
}

// Tube is the noise of support vector regression, with a density proportional to
// exp(−C·max(|e| − Epsilon, 0)).
type Tube struct{ C, Epsilon float64 }

// Variance returns that of the noise.
func (t Tube) Variance() float64 {
	width := t.C * t.Epsilon
	return 2/(t.C*t.C) + t.Epsilon*t.Epsilon*(width+3)/(3*(width+1))
}

// push adds to v the slope of the log density at the offsets, times a.
func (t Tube) push(v, offsets []float32, a float64) {
	const sign = 1 << 31
	edge, force := math.Float32bits(float32(t.Epsilon)), math.Float32bits(float32(a*t.C))
	for i, e := range offsets {
		// Branches on the side and the size would be mispredicted half the time.
		bits := math.Float32bits(e)
		outside := -((edge - bits&^sign) >> 31)
		v[i] -= math.Float32frombits((force | bits&sign) & outside)
	}
}

// IdentityLayer returns a layer that passes its inputs on as they are.
func IdentityLayer(units int) Layer {
	l := Layer{In: units, W: make([]float64, units*units), B: make([]float64, units)}
	for j := range units {
		l.Row(j)[j] = 1
	}
	return l
}
