package engine

// measure adds the pull of the observed Z on a Measured layer. A missing Z has none.
func (b *block) measure(l *layerState) {
	weight := float32(l.visible.Weight)
	for i, z := range unitsOf(b.side, l.visible.Side, l.visible.Units).Data {
		if gap := z - l.y.Data[i]; !isNaN32(gap) {
			l.delta.Data[i] += weight * gap
		}
	}
}

// measuredCurvature is what Measured layers add to the curvature in the
// standardized noise. It takes the noise below them to be far smaller than their own.
func (b *block) measuredCurvature(n noise) float32 {
	sum := 0.0
	for i, l := range b.hidden() {
		if l.visible.Kind == Measured {
			sum += l.visible.Weight * n.variance[i] / n.output()
		}
	}
	return float32(sum)
}

func isNaN32(v float32) bool { return v != v }
