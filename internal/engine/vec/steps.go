package vec

import "math"

// Langevin takes one BAOAB step on the standardised noise e with velocity v.
func Langevin(e, v, force, z, step, jitter []float32, gain, keep float32) {
	for i := range e {
		w := v[i] + step[i]*(gain*force[i]-e[i])
		v[i] = keep*w + jitter[i]*z[i]
		e[i] += (w + v[i]) / 2
	}
}

// AdamStep holds the coefficients of one proximal Adam update.
type AdamStep struct{ GradScale, Ridge, Lasso, Rate, Beta1, Beta2, Unbias1, Unbias2, Epsilon float32 }

// Apply updates the weights w and their moments m and v from the gradient g.
func (s *AdamStep) Apply(w, m, v, g, mask []float32) {
	for i := range w {
		grad := s.GradScale*g[i] + s.Ridge*w[i]
		m[i] = s.Beta1*m[i] + (1-s.Beta1)*grad
		v[i] = s.Beta2*v[i] + (1-s.Beta2)*grad*grad
		h := s.Rate / (float32(math.Sqrt(float64(v[i]*s.Unbias2))) + s.Epsilon)
		u, t := w[i]-h*m[i]*s.Unbias1, h*s.Lasso
		w[i] = u - max(-t, min(u, t))
		if mask != nil {
			w[i] *= mask[i]
		}
	}
}
