package vec

import "math"

var portable = kernelSet{
	name: "portable",
	tanh: func(dst, x []float32) {
		for i, v := range x {
			dst[i] = tanh(v)
		}
	},
	exp: func(dst, x []float32) {
		for i, v := range x {
			dst[i] = exp(v)
		}
	},
	sigmoid: func(dst, x []float32) {
		for i, v := range x {
			dst[i] = flush(1 / (1 + exp(-v)))
		}
	},
	softplus: func(dst, x []float32) {
		for i, v := range x {
			dst[i] = softplus(v)
		}
	},
	relu: func(dst, x []float32) {
		for i, v := range x {
			dst[i] = max(v, 0)
		}
	},
	tanhSlope: func(g, u []float32) {
		for i, v := range u {
			g[i] *= 1 - v*v
		}
	},
	scale: func(dst, x []float32, a float32) {
		for i, v := range x {
			dst[i] = a * v
		}
	},
	addSquares: func(dst, x []float32, a float32) {
		for i, v := range x {
			dst[i] = flush(dst[i] + a*v*v)
		}
	},
	mul: func(dst, x, y []float32) {
		for i, v := range x {
			dst[i] = v * y[i]
		}
	},
	addScaled: func(dst, x, y []float32, a float32) {
		for i, v := range x {
			dst[i] = v + a*y[i]
		}
	},
	fill: func(dst []float32, v float32) {
		for i := range dst {
			dst[i] = v
		}
	},
	sum: func(x []float32) float32 {
		var total float64
		for _, v := range x {
			total += float64(v)
		}
		return float32(total)
	},
	langevin: portableLangevin,
	adam:     portableAdam,
	normals:  portableNormals,
}

func portableLangevin(e, v, force, z, step, jitter []float32, gain, keep float32) {
	for i := range e {
		w := v[i] + step[i]*(gain*force[i]-e[i])
		v[i] = keep*w + jitter[i]*z[i]
		e[i] += (w + v[i]) / 2
	}
}

func portableAdam(w, m, v, g, mask []float32, s adamFields) {
	for i := range w {
		grad := s.GradScale*g[i] + s.Ridge*w[i]
		m[i] = flush(s.Beta1*m[i] + (1-s.Beta1)*grad)
		v[i] = flush(s.Beta2*v[i] + (1-s.Beta2)*grad*grad)
		h := s.Rate / (sqrt(v[i]*s.Unbias2) + s.Epsilon)
		moved, threshold := w[i]-h*(m[i]*s.Unbias1), h*s.Lasso
		moved -= max(-threshold, min(moved, threshold))
		if mask != nil {
			moved *= mask[i]
		}
		w[i] = flush(moved)
	}
}

// flush replaces a denormal number, or -0, by zero.
func flush(x float32) float32 {
	const exponentBits = 0xff << 23
	if math.Float32bits(x)&exponentBits == 0 {
		return 0
	}
	return x
}
