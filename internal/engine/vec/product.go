package vec

// Multiplier computes matrix products. The zero value is ready to use. It must
// not be used by several goroutines at once.
type Multiplier struct {
	Workers int // threads for a large product; 0 means one
}

// AddNN computes c += a·b.
func (m *Multiplier) AddNN(c, a, b Matrix) {
	for i := range c.Rows {
		for p, v := range a.Row(i) {
			AddScaled(c.Row(i), c.Row(i), b.Row(p), v)
		}
	}
}

// AddTN computes c += aᵀ·b.
func (m *Multiplier) AddTN(c, a, b Matrix) {
	for p := range a.Rows {
		for i, v := range a.Row(p) {
			AddScaled(c.Row(i), c.Row(i), b.Row(p), v)
		}
	}
}

// AddNT computes c += a·bᵀ.
func (m *Multiplier) AddNT(c, a, b Matrix) {
	for i := range c.Rows {
		for j := range c.Cols {
			var sum float32
			y := b.Row(j)
			for p, v := range a.Row(i) {
				sum += v * y[p]
			}
			c.Data[i*c.Stride+j] += sum
		}
	}
}
