package vec

// Langevin holds the coefficients of one BAOAB step (Leimkuhler and Matthews,
// 2013) on the standardised noise e with velocity v, given standard normal draws z:
//
//	w = v + Step·(Gain·force - e)
//	v = Keep·w + Jitter·z
//	e += (w + v)/2
//
// These are matrices as in ScaleColumns.
type Langevin struct {
	Step, Jitter []float32 // for each column
	Gain, Keep   float32
}

// Apply takes the step.
func (s *Langevin) Apply(e, v, force, z []float32) {
	if rowsOf(e, s.Step) {
		active.langevin(e, like(e, v), like(e, force), e, like(e, z), s.Step, like(s.Step, s.Jitter), s.Gain, s.Keep)
	}
}

// ApplyThroughTanh is TanhSlope(force, u) and Apply in one pass.
func (s *Langevin) ApplyThroughTanh(e, v, force, u, z []float32) {
	if rowsOf(e, s.Step) {
		active.tanhLangevin(e, like(e, v), like(e, force), like(e, u), like(e, z), s.Step, like(s.Step, s.Jitter), s.Gain, s.Keep)
	}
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
//
// next says how far on in w, m and v the next call will start, so that they can
// be fetched from memory meanwhile. Any value is safe.
func (s *AdamStep) Apply(w, m, v, g, mask []float32, next int) {
	if mask != nil {
		mask = like(w, mask)
	}
	active.adam(w, like(w, m), like(w, v), like(w, g), mask, next, *s)
}
