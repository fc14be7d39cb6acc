package engine

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

// randomRows has standard normal inputs, and responses that have nothing to do with them.
func randomRows(n, p, outputs int, class bool, seed uint64) *Rows {
	random := rand.New(rand.NewPCG(seed, 1))
	r := &Rows{X: vec.NewMatrix(n, p), Y: vec.NewMatrix(n, outputs), Class: class}
	for i := range r.X.Data {
		r.X.Data[i] = float32(random.NormFloat64())
	}
	for i := range n {
		if !class {
			for k := range outputs {
				r.Y.Row(i)[k] = float32(random.NormFloat64())
			}
		} else if c := random.IntN(max(outputs, 2)); c < outputs {
			r.Y.Row(i)[c] = 1
		}
	}
	return r
}

func randomNetwork(p int, hidden []int, outputs int, a Activation) *Network {
	return NewNetwork(data.Indices(p), hidden, outputs, a, 7)
}

func row64(m vec.Matrix, i int) []float64 {
	row := make([]float64, m.Cols)
	convert(row, m.Row(i))
	return row
}

// rowLoss is the loss written out from its definition.
func rowLoss(outputs, y []float64, class bool) float64 {
	if class && len(y) == 1 {
		outputs, y = []float64{0, outputs[0]}, []float64{1 - y[0], y[0]}
	}
	loss, sum := 0.0, 0.0
	for k, o := range outputs {
		if sum += math.Exp(o); class {
			loss -= y[k] * o
		} else {
			loss += (y[k] - o) * (y[k] - o) / 2
		}
	}
	if class {
		loss += math.Log(sum)
	}
	return loss
}

// numericGradient differentiates f in every parameter of n by central differences.
func numericGradient(n *Network, f func() float64) []float64 {
	const h = 1e-6
	var gradient []float64
	for _, part := range n.parts() {
		for k, w := range part {
			part[k] = w + h
			up := f()
			part[k] = w - h
			gradient = append(gradient, (up-f())/(2*h))
			part[k] = w
		}
	}
	return gradient
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.6g, want %.6g ± %.2g", what, got, want, tolerance)
	}
}

func run(t *testing.T, j Job) State {
	t.Helper()
	j.Workers, j.Marks = max(j.Workers, 1), max(j.Marks, 1)
	state, err := j.Run(t.Context(), State{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func impute(ctx context.Context, j *Job, net *Network, n noise, step int) ([]latentLayer, error) {
	own := *j
	own.Start = net
	return newImputation(&own).draw(ctx, net, n, step)
}
