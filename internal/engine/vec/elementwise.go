package vec

import "math"

// Tanh sets dst = tanh(x).
func Tanh(dst, x []float32) {
	for i := range dst {
		dst[i] = float32(math.Tanh(float64(x[i])))
	}
}

// TanhSlope multiplies g by 1 - u², the slope of tanh where its value is u.
func TanhSlope(g, u []float32) {
	for i := range g {
		g[i] *= 1 - u[i]*u[i]
	}
}

// Sigmoid sets dst = 1/(1 + exp(-x)).
func Sigmoid(dst, x []float32) {
	for i := range dst {
		dst[i] = float32(1 / (1 + math.Exp(-float64(x[i]))))
	}
}

// Softplus sets dst = log(1 + exp(x)).
func Softplus(dst, x []float32) {
	for i := range dst {
		v := float64(x[i])
		dst[i] = float32(max(v, 0) + math.Log1p(math.Exp(-math.Abs(v))))
	}
}

// Exp sets dst = exp(x).
func Exp(dst, x []float32) {
	for i := range dst {
		dst[i] = float32(math.Exp(float64(x[i])))
	}
}

// ReLU sets dst = max(x, 0).
func ReLU(dst, x []float32) {
	for i := range dst {
		dst[i] = max(x[i], 0)
	}
}

// Fill sets every element of dst to v.
func Fill(dst []float32, v float32) {
	for i := range dst {
		dst[i] = v
	}
}

// Sum returns the sum of x.
func Sum(x []float32) float32 {
	var sum float64
	for _, v := range x {
		sum += float64(v)
	}
	return float32(sum)
}

// Scale sets dst = a·x.
func Scale(dst, x []float32, a float32) {
	for i := range dst {
		dst[i] = a * x[i]
	}
}

// Mul sets dst = x·y.
func Mul(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

// AddScaled sets dst = x + a·y.
func AddScaled(dst, x, y []float32, a float32) {
	for i := range dst {
		dst[i] = x[i] + a*y[i]
	}
}

// AddSquares adds a·x² to dst.
func AddSquares(dst, x []float32, a float32) {
	for i := range dst {
		dst[i] += a * x[i] * x[i]
	}
}
