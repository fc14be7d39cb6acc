package vec

import "slices"

// like cuts x to the length of dst, and panics if it is shorter.
func like(dst, x []float32) []float32 { return x[:len(dst):len(x)] }

// Tanh sets dst = tanh(x), with a small relative error also near zero. Like the
// other functions here, it keeps NaN and takes its limits at ±Inf.
func Tanh(dst, x []float32) { active.tanh(dst, like(dst, x)) }

// NoisyTanh sets y = mean + sd·noise and u = tanh(y).
func NoisyTanh(u, y, mean, noise []float32, sd float32) {
	active.noisyTanh(u, like(u, y), like(u, mean), like(u, noise), sd)
}

// TanhSlope multiplies g by 1 - u², the slope of tanh where its value is u.
func TanhSlope(g, u []float32) { active.tanhSlope(g, like(g, u)) }

// Sigmoid sets dst = 1/(1 + exp(-x)).
func Sigmoid(dst, x []float32) { active.sigmoid(dst, like(dst, x)) }

// Softplus sets dst = log(1 + exp(x)).
func Softplus(dst, x []float32) { active.softplus(dst, like(dst, x)) }

// Exp sets dst = exp(x).
func Exp(dst, x []float32) { active.exp(dst, like(dst, x)) }

// ReLU sets dst = max(x, 0).
func ReLU(dst, x []float32) { active.relu(dst, like(dst, x)) }

// Fill sets every element of dst to v.
func Fill(dst []float32, v float32) { active.fill(dst, v) }

// Scale sets dst = a·x.
func Scale(dst, x []float32, a float32) { active.scale(dst, like(dst, x), a) }

// Mul sets dst = x·y.
func Mul(dst, x, y []float32) { active.mul(dst, like(dst, x), like(dst, y)) }

// AddScaled sets dst = x + a·y.
func AddScaled(dst, x, y []float32, a float32) {
	active.addScaled(dst, like(dst, x), like(dst, y), a)
}

// AddSquares adds a·x² to dst.
func AddSquares(dst, x []float32, a float32) { active.addSquares(dst, like(dst, x), a) }

// Sum returns the sum of x. Its rounding error does not grow with the length.
func Sum(x []float32) float32 {
	const chunk = 2048
	if len(x) <= chunk {
		return active.sum(x)
	}
	var total float64
	for part := range slices.Chunk(x, chunk) {
		total += float64(active.sum(part))
	}
	return float32(total)
}
