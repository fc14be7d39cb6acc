package rival

import "github.com/stonotes/stonotes/internal/engine/vec"

// dragonLoss is the outcome's loss, plus the treatment's cross-entropy, plus
// (y − Q − εH)², where Q is the mean in the row's own arm and H = A/g − (1−A)/(1−g).
type dragonLoss struct{ binary bool }

// at returns the loss of observation i, and its slope in each output.
func (d dragonLoss) at(out, responses vec.Matrix, i int) (loss float64, slope [outputs]float64) {
	const margin = 0.01 // keeps H finite
	y, a := float64(responses.Row(0)[i]), float64(responses.Row(1)[i])
	own := controlOutput + int(a)
	score, logit, epsilon := float64(out.Row(own)[i]), float64(out.Row(propensityOutput)[i]), float64(out.Row(epsilonOutput)[i])

	q, qSlope := score, 1.0
	loss, slope[own] = (y-q)*(y-q), 2*(q-y)
	if d.binary {
		q = logistic(score)
		loss, slope[own], qSlope = crossEntropy(y, score), q-y, q*(1-q)
	}
	g := logistic(logit)
	h := 1 / ((g+margin)/(1+2*margin) + a - 1)
	miss := y - q - epsilon*h
	slope[own] -= 2 * miss * qSlope
	slope[propensityOutput] = g - a + 2*miss*epsilon*h*h*g*(1-g)/(1+2*margin)
	slope[epsilonOutput] = -2 * miss * h
	return loss + crossEntropy(a, logit) + miss*miss, slope
}

func (d dragonLoss) Loss(loss []float64, out, responses vec.Matrix) {
	for i := range out.Cols {
		loss[i], _ = d.at(out, responses, i)
	}
}

func (d dragonLoss) Slope(delta, out, responses vec.Matrix) {
	for i := range out.Cols {
		_, slope := d.at(out, responses, i)
		for k, s := range slope {
			delta.Row(k)[i] = float32(-s)
		}
	}
}

// Curvature is that in the outcome. Only a sampler would ask for it.
func (dragonLoss) Curvature() float64 { return 4 }
