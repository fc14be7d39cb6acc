package post

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

func TestTopLabelLossAndItsSlope(t *testing.T) {
	logits := []float64{0, -0.5, -2, -3}
	exact := func(g float64, right float32) float64 {
		c := math.Exp(-floats.LogSumExp(floats.ScaleTo(make([]float64, 4), math.Exp(g), logits)))
		return -math.Log(math.Abs(1 - float64(right) - c))
	}
	column := func(v ...float32) vec.Matrix { return vec.Matrix{Rows: len(v), Cols: 1, Stride: 1, Data: v} }
	for _, right := range []float32{0, 1} {
		for _, g := range []float64{-2, 0, 1.5} {
			loss, delta, y := []float64{0}, column(0), column(right, -0.5, -1.5, -2.5)
			topLabel{}.Loss(loss, column(float32(g)), y)
			topLabel{}.Slope(delta, column(float32(g)), y)
			slope := (exact(g-1e-6, right) - exact(g+1e-6, right)) / 2e-6
			if math.Abs(loss[0]-exact(g, right)) > 1e-5 || math.Abs(float64(delta.Data[0])-slope) > 1e-5 {
				t.Errorf("at g = %v, right = %v: loss %v and slope %v, want %v and %v", g, right, loss[0], delta.Data[0], exact(g, right), slope)
			}
		}
	}
}
