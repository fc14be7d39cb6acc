package convex

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Logistic minimizes the mean cross-entropy plus the penalty, by accelerated
// proximal gradient (Beck and Teboulle, 2009) with adaptive restart. y holds one
// 0/1 column for two classes, or one for each of several. It starts from w, one
// row for each column of y, and b, and leaves the solution there.
func (d *Design) Logistic(ctx context.Context, y [][]float64, w, b []float64, p Penalty, stop Stop) (converged bool, err error) {
	l := d.newLogistic(y, w, p)
	at := slices.Concat(w, b) // with intercepts for the centered inputs
	for c := range b {
		at[len(w)+c] += floats.Dot(l.row(w, c), d.means)
	}
	ahead, next, slope := slices.Clone(at), slices.Clone(at), make([]float64, len(at))
	lassos := p.lassos(len(d.columns))
	step, speed := 1/(l.curvature(ctx)+p.Ridge), 1.0
	for i := 0; i < stop.Iterations && !converged && ctx.Err() == nil; i++ {
		l.gradient(slope, ahead)
		floats.AddScaledTo(next, ahead, -step, slope)
		for k := range w {
			next[k] = softThreshold(next[k]-step*p.Ridge*ahead[k], step*lassos[k%len(lassos)])
		}
		converged = floats.Distance(next, ahead, math.Inf(1)) <= step*stop.Tolerance
		uphill := 0.0
		for k := range at {
			uphill += (ahead[k] - next[k]) * (next[k] - at[k])
		}
		if uphill > 0 {
			speed = 1
		}
		faster := (1 + math.Sqrt(1+4*speed*speed)) / 2
		for k := range at {
			ahead[k] = next[k] + (speed-1)/faster*(next[k]-at[k])
		}
		at, next, speed = next, at, faster
	}
	copy(w, at)
	for c := range b {
		b[c] = at[len(w)+c] - floats.Dot(l.row(w, c), d.means)
	}
	return converged, ctx.Err()
}

type logistic struct {
	*Design
	y      [][]float64
	moving [][]int     // the free inputs of each class
	score  [][]float64 // scratch, shaped like y
}

func (d *Design) newLogistic(y [][]float64, w []float64, p Penalty) *logistic {
	l := &logistic{Design: d, y: y}
	for c := range y {
		l.moving = append(l.moving, d.free(l.row(w, c), p))
		l.score = append(l.score, make([]float64, d.rows))
	}
	return l
}

func (l *logistic) row(w []float64, class int) []float64 {
	return w[class*len(l.columns):][:len(l.columns)]
}

// curvature bounds the Hessian, through the top eigenvalue of the covariance.
func (l *logistic) curvature(ctx context.Context) float64 {
	v, combined := make([]float64, len(l.columns)), make([]float64, l.rows)
	for k := range v {
		v[k] = math.Sin(float64(k + 1)) // a constant start can be orthogonal to the top direction
	}
	top := 0.0
	for i := 0; i < 30 && ctx.Err() == nil; i++ {
		if top = floats.Norm(v, 2); top == 0 {
			break
		}
		clear(combined)
		for k, column := range l.columns {
			floats.AddScaled(combined, v[k]/top, column)
		}
		v = l.Cross(combined)
	}
	const margin = 1.1 // power iteration approaches from below
	top = max(margin*top, 1)
	if len(l.y) == 1 {
		return top / 4
	}
	return top / 2
}

func (l *logistic) gradient(slope, at []float64) {
	intercepts := len(at) - len(l.y)
	for c, score := range l.score {
		clear(score)
		floats.AddConst(at[intercepts+c], score)
		for k, weight := range l.row(at, c) {
			if weight != 0 {
				floats.AddScaled(score, weight, l.columns[k])
			}
		}
	}
	logits := make([]float64, len(l.y))
	for i := range l.rows {
		for c := range logits {
			logits[c] = l.score[c][i]
		}
		Probabilities(logits)
		for c, p := range logits {
			l.score[c][i] = (p - l.y[c][i]) / float64(l.rows)
		}
	}
	for c, residual := range l.score {
		residual = l.weighted(residual)
		slope[intercepts+c] = floats.Sum(residual)
		for _, k := range l.moving[c] {
			l.row(slope, c)[k] = floats.Dot(l.columns[k], residual)
		}
	}
}

// Probabilities replaces logits by the softmax, or a single one by its sigmoid.
func Probabilities(logits []float64) {
	if len(logits) == 1 {
		logits[0] = 1 / (1 + math.Exp(-logits[0]))
		return
	}
	top, sum := floats.Max(logits), 0.0
	for c, logit := range logits {
		logits[c] = math.Exp(logit - top)
		sum += logits[c]
	}
	floats.Scale(1/sum, logits)
}
