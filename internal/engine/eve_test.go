package engine

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"
)

// Eve's law should give the variance of the output when each unit's coefficients
// are drawn from their least-squares distribution, N(ŵ, v(ZᵀZ)⁻¹).
func TestEveMatchesSimulatedCoefficients(t *testing.T) {
	const rows, ratio, residual = 400, 0.3, 0.5
	n := randomNetwork(3, []int{3, 2}, 2, Tanh)
	n.Layers[0].Row(1)[0] = 0
	for _, l := range n.Layers[1:] {
		for k := range l.W {
			l.W[k] *= 3
		}
	}
	j := Job{Start: n, Rows: randomRows(rows, 3, 2, false, 1), Sampler: DefaultSampler(), Noise: NoiseRule{Output: 1, Ratio: ratio}, Workers: 1}
	moments, err := j.Moments(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	eve, err := NewEve(t.Context(), n, moments, rows, []float64{residual, residual})
	if err != nil {
		t.Fatal(err)
	}
	x, pass := []float64{1, -2, 0.5}, n.NewPass()
	pass.Forward(x)
	got := eve.Variance(pass)

	latent, err := impute(t.Context(), &j, n, j.Noise.at(1, 2, false), 0)
	if err != nil {
		t.Fatal(err)
	}
	inputs, moved := [][][]float64{j.Rows.inputColumns(n), latent[0].u, latent[1].u}, n.Clone()
	var redraw []func()
	for i, l := range n.Layers {
		for unit := range l.B {
			variance := residual
			if i < n.Depth() {
				variance = moments[i].Residual[unit]
				near(t, "a hidden unit's residual variance", variance, ratio, 0.3*ratio)
			}
			support := largest(l.Row(unit), rows)
			errors := leastSquaresErrors(t, inputs[i], support, variance, uint64(len(redraw)))
			redraw = append(redraw, func() {
				e := errors.Rand(nil)
				moved.Layers[i].B[unit] = l.B[unit] + e[len(support)]
				for a, k := range support {
					moved.Layers[i].Row(unit)[k] = l.Row(unit)[k] + e[a]
				}
			})
		}
	}
	outputs := newColumns(2, 20_000)
	for draw := range outputs[0] {
		for _, f := range redraw {
			f()
		}
		out := moved.NewPass().Forward(x)
		outputs[0][draw], outputs[1][draw] = out[0], out[1]
	}
	for k := range outputs {
		want := stat.Variance(outputs[k], nil)
		near(t, "variance", got[k], want, 0.06*want)
	}
}

func leastSquaresErrors(t *testing.T, columns [][]float64, support []int, variance float64, seed uint64) *distmv.Normal {
	z := mat.NewDense(len(columns[0]), len(support)+1, nil)
	z.Apply(func(i, a int, _ float64) float64 {
		if a == len(support) {
			return 1 / math.Sqrt(variance)
		}
		return columns[support[a]][i] / math.Sqrt(variance)
	}, z)
	var precision mat.SymDense
	precision.SymOuterK(1, z.T())
	normal, ok := distmv.NewNormalPrecision(make([]float64, len(support)+1), &precision, rand.NewPCG(1, seed))
	if !ok {
		t.Fatal("the design is singular")
	}
	return normal
}
