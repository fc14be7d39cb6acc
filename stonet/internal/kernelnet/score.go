package kernelnet

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine"
)

// scored is the outputs, means or logits, for rows whose responses are known.
type scored struct {
	outputs *mat.Dense
	rows    *engine.Rows
}

// losses returns each response's mean squared error, or the mean cross-entropy
// with the logits multiplied by sharpness.
func (s scored) losses(sharpness float64) []float64 {
	if s.rows.Class {
		return []float64{s.mean(func(i int) float64 {
			logits, class := s.logits(i)
			floats.Scale(sharpness, logits)
			return floats.LogSumExp(logits) - logits[class]
		})}
	}
	losses := make([]float64, s.rows.Y.Cols)
	for k := range losses {
		losses[k] = s.mean(func(i int) float64 { return s.squaredError(i, k) })
	}
	return losses
}

func (s scored) squaredError(row, response int) float64 {
	miss := float64(s.rows.Y.Row(row)[response]) - s.outputs.At(row, response)
	return miss * miss
}

// errorRate returns the share of wrong labels.
func (s scored) errorRate() float64 {
	return s.mean(func(i int) float64 {
		if logits, class := s.logits(i); floats.MaxIdx(logits) != class {
			return 1
		}
		return 0
	})
}

// logits returns a row's logit for every class, and its own class.
func (s scored) logits(row int) (logits []float64, class int) {
	y := s.rows.Y.Row(row)
	if class = slices.Index(y, 1); len(y) == 1 {
		class = int(y[0])
	}
	return allLogits(s.outputs.RawRowView(row)), class
}

// allLogits spells out the zero that a single logit is measured against.
func allLogits(outputs []float64) []float64 {
	if len(outputs) == 1 {
		return []float64{0, outputs[0]}
	}
	return slices.Clone(outputs)
}

func (s scored) mean(of func(row int) float64) float64 {
	values := make([]float64, s.rows.Len())
	for i := range values {
		values[i] = of(i)
	}
	return stat.Mean(values, s.rows.Weights)
}

// pooled is the held-out rows of several folds.
type pooled []scored

func (p pooled) loss(sharpness float64) float64 {
	var losses, sizes []float64
	for _, s := range p {
		losses, sizes = append(losses, stat.Mean(s.losses(sharpness), nil)), append(sizes, float64(s.rows.Len()))
	}
	return stat.Mean(losses, sizes)
}

// calibrate returns the factor on the logits that gives the least cross-entropy
// (temperature scaling), with that loss. For numbers the factor is 1.
func (p pooled) calibrate() (sharpness, loss float64) {
	if !p[0].rows.Class {
		return 1, p.loss(1)
	}
	rows := 0.0
	for _, s := range p {
		rows += float64(s.rows.Len())
	}
	// Without the second term, a few rows that are all right would ask for certainty.
	objective := func(log float64) float64 { return p.loss(math.Exp(log)) + log*log/(2*rows) }
	low, high := -5.0, 5.0
	for high-low > 0.02 {
		if middle := (low + high) / 2; objective(middle+0.005) > objective(middle-0.005) {
			high = middle
		} else {
			low = middle
		}
	}
	return math.Exp(low), p.loss(math.Exp(low))
}

// sharpen multiplies a network's outputs by a factor.
func sharpen(n *engine.Network, factor float64) {
	last := n.Layers[n.Depth()]
	floats.Scale(factor, last.W)
	floats.Scale(factor, last.B)
}
