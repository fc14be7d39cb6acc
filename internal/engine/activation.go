package engine

import (
	"math"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

// Activation is the function ψ between layers. Model files store its name.
type Activation string

// The activations.
const (
	Tanh     Activation = "tanh"
	ReLU     Activation = "ReLU"
	Sigmoid  Activation = "sigmoid"
	Softplus Activation = "softplus"
	ELU      Activation = "ELU"
	Identity Activation = "identity" // makes the posterior Gaussian, for checks against closed forms
)

// At returns ψ(y) and its derivative.
func (a Activation) At(y float64) (value, slope float64) {
	switch a {
	case Tanh:
		u := math.Tanh(y)
		return u, 1 - u*u
	case ReLU:
		if y <= 0 {
			return 0, 0
		}
	case Sigmoid:
		u := 1 / (1 + math.Exp(-y))
		return u, u * (1 - u)
	case Softplus:
		return max(y, 0) + math.Log1p(math.Exp(-math.Abs(y))), 1 / (1 + math.Exp(-y))
	case ELU:
		if y < 0 {
			return math.Expm1(y), math.Exp(y)
		}
	}
	return y, 1
}

// apply sets u = ψ(y).
func (a Activation) apply(u, y []float32) {
	switch a {
	case Tanh:
		vec.Tanh(u, y)
	case ReLU:
		vec.ReLU(u, y)
	case Sigmoid:
		vec.Sigmoid(u, y)
	case Softplus:
		vec.Softplus(u, y)
	case ELU:
		vec.Exp(u, y)
		for i, v := range y {
			// Go's min and max are slow, and a branch would be mispredicted half the time.
			below := uint32(int32(math.Float32bits(v)) >> 31)
			u[i] = math.Float32frombits(math.Float32bits(u[i]-1)&below | math.Float32bits(v)&^below)
		}
	default:
		copy(u, y)
	}
}

// chain multiplies g by ψ′(y), where u = ψ(y).
func (a Activation) chain(g, y, u, scratch []float32) {
	switch a {
	case Tanh:
		vec.TanhSlope(g, u)
	case ReLU:
		for i, v := range u {
			g[i] *= float32(min(math.Float32bits(v)<<1, 1)) // a branch here would be mispredicted half the time
		}
	case Sigmoid:
		for i, v := range u {
			g[i] *= v * (1 - v)
		}
	case Softplus:
		vec.Sigmoid(scratch[:len(y)], y)
		vec.Mul(g, g, scratch[:len(y)])
	case ELU:
		drop := scratch[:len(g)] // 1 − ψ′
		vec.Scale(drop, u, -1)
		vec.ReLU(drop, drop)
		vec.Mul(drop, drop, g)
		vec.AddScaled(g, g, drop, -1)
	}
}
