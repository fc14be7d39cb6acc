package vec

// Langevin takes one BAOAB step (Leimkuhler and Matthews, 2013) on the
// standardised noise e with velocity v, given standard normal draws z:
//
//	w = v + step·(gain·force - e)
//	v = keep·w + jitter·z
//	e += (w + v)/2
func Langevin(e, v, force, z, step, jitter []float32, gain, keep float32) {
	active.langevin(e, like(e, v), like(e, force), like(e, z), like(e, step), like(e, jitter), gain, keep)
}

// AdamStep holds the coefficients of one step of Adam (Kingma and Ba, 2015)
// followed by the Lasso's soft threshold:
//
//	g' = GradScale·g + Ridge·w
//	m  = Beta1·m + (1 - Beta1)·g'
//	v  = Beta2·v + (1 - Beta2)·g'²
//	h  = Rate/(sqrt(v·Unbias2) + Epsilon)
//	w  = mask·soft(w - h·m·Unbias1, h·Lasso)
//
// No field has a default: zero is the number zero.
type AdamStep adamFields

// adamFields has no name of its own, so the generated kernels can spell it out.
type adamFields = struct {
	GradScale, Ridge, Lasso, Rate, Beta1, Beta2, Unbias1, Unbias2, Epsilon float32
}

// Apply updates the weights w and their moments m and v from the gradient g.
// The mask holds 0 or 1 for each weight; nil means all 1. A NaN in any input
// reaches w, even where the threshold or the mask would give zero.
func (s *AdamStep) Apply(w, m, v, g, mask []float32) {
	if mask != nil {
		mask = like(w, mask)
	}
	active.adam(w, like(w, m), like(w, v), like(w, g), mask, *s)
}
