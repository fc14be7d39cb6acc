package engine

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestEveGivesARowTheSameVarianceInAnyCompany(t *testing.T) {
	const rows, inputs = 200, 11
	n := randomNetwork(inputs, []int{6, 5}, 2, Tanh)
	n.Layers[0].Row(2)[3], n.Layers[1].Row(0)[1] = 0, 0
	clear(n.Layers[0].Row(4))
	j := Job{Start: n, Rows: randomRows(rows, inputs, 2, false, 1), Sampler: DefaultSampler(), Noise: NoiseRule{Output: 1, Ratio: 0.3}}
	moments, err := j.Moments(t.Context(), 1)
	if err != nil {
		t.Fatal(err)
	}
	eve, err := NewEve(t.Context(), n, moments, rows, []float64{0.5, 2})
	if err != nil {
		t.Fatal(err)
	}
	passes, together := make([]*Pass, EveRows), newColumns(EveRows, 2)
	for r := range passes {
		x := make([]float64, inputs)
		convert(x, j.Rows.X.Row(r))
		passes[r] = n.NewPass()
		passes[r].Forward(x)
	}
	eve.Variances(together, passes)
	for r, p := range passes {
		alone, certain := eve.Variance(p), eve.VarianceGiven(p, mat.NewDense(inputs, inputs, nil))
		if !slices.Equal(alone, together[r]) || !floats.EqualApprox(alone, certain, 1e-12) || !(floats.Min(alone) > 0) {
			t.Errorf("row %d: %v alone, %v with others, %v for inputs of variance zero", r, alone, together[r], certain)
		}
	}
}
