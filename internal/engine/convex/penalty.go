package convex

import "slices"

// Penalty is Lasso·‖w‖₁ + Ridge·‖w‖²/2, on the weights that are free.
type Penalty struct {
	Lasso, Ridge float64
	KeepZeros    bool  // weights that start at zero are not free
	Exempt       []int // inputs that the Lasso spares
}

// lassos returns the Lasso penalty of each of the inputs.
func (p Penalty) lassos(inputs int) []float64 {
	lassos := slices.Repeat([]float64{p.Lasso}, inputs)
	for _, k := range p.Exempt {
		lassos[k] = 0
	}
	return lassos
}

// free lists the weights that a solver may move. A constant input, such as a
// saturated unit, says nothing and has its weight cleared.
func (d *Design) free(w []float64, p Penalty) []int {
	const constant = 1e-12
	free := make([]int, 0, len(w))
	for k := range w {
		if d.variance[k] < constant {
			w[k] = 0
		} else if w[k] != 0 || !p.KeepZeros {
			free = append(free, k)
		}
	}
	return free
}

func softThreshold(v, t float64) float64 {
	switch {
	case v > t:
		return v - t
	case v < -t:
		return v + t
	}
	return 0 * v // keeps a NaN
}
