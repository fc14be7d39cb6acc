package convex

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/linalg"
)

// Logistic minimizes the mean cross-entropy plus the penalty. Each step solves a
// Lasso on the loss's quadratic model (Friedman, Hastie and Tibshirani, 2010),
// and is shortened until it gains enough (Yuan, Ho and Lin, 2012). y holds one
// 0/1 column for two classes, or one for each of several. It starts from w, one
// row for each column of y, and b, and leaves the solution there.
//
// Classes that can be separated have no solution without a penalty. The weights
// then stop where the slope is within the tolerance, and converged is false.
func (d *Design) Logistic(ctx context.Context, y [][]float64, w, b []float64, p Penalty, stop Stop) (converged bool, err error) {
	l, moved := d.newLogistic(y, w, b, p), 0.0
	for steps := 0; ctx.Err() == nil; steps++ {
		working, violation := l.workingSet(stop.Tolerance)
		if converged = violation <= stop.Tolerance; converged || steps == stop.Iterations || math.IsNaN(violation) {
			break
		}
		if moved = l.search(l.newtonStep(ctx, working, violation)); moved == 0 {
			break
		}
	}
	l.store(w, b)
	// Toward a minimum the steps shrink with the slope. Toward infinity they do not.
	separated := p.Lasso == 0 && p.Ridge == 0 && moved > 0.5
	return converged && !separated, ctx.Err()
}

// logistic is a fit in progress. Its weights lie class by class, each class's
// intercept being the weight of a last column of ones.
type logistic struct {
	*Design
	y, inputs      [][]float64
	w, slope       []float64 // the slope leads downhill, and leaves out the Lasso
	lassos, ridges []float64
	free           []int
	share          []float64 // of each row in the mean

	score, probability [][]float64 // shaped like y
	objective          float64
	scratch            [2][]float64 // a number for each row
	crawls             bool         // whether a step on the rows has run out of sweeps
}

func (d *Design) newLogistic(y [][]float64, w, b []float64, p Penalty) *logistic {
	l := &logistic{
		Design: d, y: y, inputs: append(slices.Clip(d.columns), d.ones),
		share: floats.ScaleTo(make([]float64, d.rows), 1/float64(d.rows), d.rowWeights()),
		score: newMatrix(len(y), d.rows), probability: newMatrix(len(y), d.rows), scratch: [2][]float64(newMatrix(2, d.rows)),
	}
	count := len(d.columns)
	for c := range y {
		row := w[c*count:][:count]
		for _, k := range append(d.free(row, p), count) {
			l.free = append(l.free, len(l.w)+k)
		}
		l.w = append(append(l.w, row...), b[c]+linalg.Dot(row, d.means))
		l.lassos = append(append(l.lassos, p.lassos(count)...), 0)
		l.ridges = append(append(l.ridges, slices.Repeat([]float64{p.Ridge}, count)...), 0)
	}
	l.slope = make([]float64, len(l.w))
	for v, weight := range l.w {
		if class, x := l.place(v); weight != 0 {
			linalg.AddScaled(l.score[class], weight, x)
		}
	}
	l.objective = l.evaluate(l.w, l.score)
	return l
}

// place returns the class and the input of weight v.
func (l *logistic) place(v int) (class int, x []float64) {
	return v / len(l.inputs), l.inputs[v%len(l.inputs)]
}

// store writes the weights out. Adding to an input's weight in every class
// changes no probability, so where no Lasso settles that, they sum to zero.
func (l *logistic) store(w, b []float64) {
	rows, sharing := slices.Collect(slices.Chunk(l.w, len(l.inputs))), make([]int, len(l.inputs))
	for _, v := range l.free {
		sharing[v%len(l.inputs)]++
	}
	for k, classes := range sharing {
		if classes == 1 || classes < len(rows) || l.lassos[k] > 0 {
			continue
		}
		mean := 0.0
		for _, row := range rows {
			mean += row[k] / float64(classes)
		}
		for _, row := range rows {
			row[k] -= mean
		}
	}
	count := len(l.columns)
	for c, row := range rows {
		copy(w[c*count:], row[:count])
		b[c] = row[count] - linalg.Dot(row[:count], l.means)
	}
}

// evaluate sets the probabilities from the scores of w, and returns its objective.
func (l *logistic) evaluate(w []float64, score [][]float64) float64 {
	top, total := l.scratch[0], l.scratch[1]
	if len(score) == 1 { // the other class scores zero
		for i, s := range score[0] {
			top[i] = max(s, 0)
			total[i] = -top[i]
		}
		linalg.Exp(total)
	} else {
		copy(top, score[0])
		clear(total)
		for _, scores := range score[1:] {
			for i, s := range scores {
				top[i] = max(top[i], s)
			}
		}
	}
	for c, odds := range l.probability {
		linalg.Exp(floats.SubTo(odds, score[c], top))
		floats.Add(total, odds)
	}
	for i, sum := range total {
		top[i] += math.Log(sum)
	}
	for c, odds := range l.probability {
		floats.Div(odds, total)
		for i, s := range score[c] {
			top[i] -= l.y[c][i] * s
		}
	}
	objective := linalg.Dot(top, l.share)
	for v, weight := range w {
		objective += l.lassos[v]*math.Abs(weight) + l.ridges[v]*weight*weight/2
	}
	return objective
}

// workingSet finds the slope. It returns the weights that the next step may move,
// in order, and the worst violation of the optimality conditions.
func (l *logistic) workingSet(tolerance float64) (working []int, worst float64) {
	residual := newMatrix(len(l.y), l.rows)
	for c, r := range residual {
		linalg.MulTo(r, floats.SubTo(r, l.y[c], l.probability[c]), l.share)
	}
	clear(l.slope)
	linalg.AddDots(slices.Collect(slices.Chunk(l.slope, len(l.inputs))), residual, l.inputs)
	excess := func(v int) float64 { return math.Abs(l.slope[v]) - l.lassos[v] }
	var waiting []int
	for _, v := range l.free {
		l.slope[v] -= l.ridges[v] * l.w[v]
		if l.w[v] == 0 && l.lassos[v] > 0 {
			waiting, worst = append(waiting, v), max(worst, excess(v))
		} else {
			working, worst = append(working, v), max(worst, math.Abs(l.slope[v]-math.Copysign(l.lassos[v], l.w[v])))
		}
	}
	working = append(working, mostViolated(&waiting, max(batch, len(working)), func(v int) float64 { return excess(v) - tolerance })...)
	slices.Sort(working)
	return working, worst
}

// search goes toward the weights next, halving the step until the objective falls
// enough. It returns the largest change in a score, which is 0 if it failed.
func (l *logistic) search(next []float64) (moved float64) {
	step, change := floats.SubTo(make([]float64, len(next)), next, l.w), newMatrix(len(l.y), l.rows)
	promised := linalg.Dot(l.slope, step)
	for v, by := range step {
		if class, x := l.place(v); by != 0 {
			linalg.AddScaled(change[class], by, x)
			promised += l.lassos[v] * (math.Abs(l.w[v]) - math.Abs(next[v]))
		}
	}
	const enough, rounding = 0.01, 1e-13
	score := newMatrix(len(l.y), l.rows)
	for share := 1.0; share > 1e-18; share /= 2 {
		moved = 0
		for c := range score {
			floats.AddScaledTo(score[c], l.score[c], share, change[c])
			moved = max(moved, share*floats.Max(change[c]), -share*floats.Min(change[c]))
		}
		if objective := l.evaluate(next, score); objective <= l.objective-enough*share*promised+rounding*(1+l.objective) {
			l.w, l.score, l.objective = next, score, objective
			return moved
		}
		floats.AddScaledTo(next, l.w, share/2, step)
	}
	return 0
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
