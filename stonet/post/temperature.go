package post

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/number"
)

// scores are logits with the classes that were observed.
type scores struct {
	logits  *mat.Dense // a row for each observation, a column for each class
	classes []int
	weights []float64 // nil if all are 1
}

func (s scores) weight(i int) float64 {
	if s.weights == nil {
		return 1
	}
	return s.weights[i]
}

// networkScores returns the logits in the rows, and warns if they do not fit the classes.
func (s *sample) networkScores() scores {
	own := scores{logits: mat.NewDense(s.Rows, len(s.Coding.Classes), nil), classes: s.classes, weights: s.rows.Weights}
	for i := range s.Rows {
		to := own.logits.RawRowView(i)
		for k, v := range s.rows.X.Row(i)[s.rows.X.Cols-s.Logits:] {
			to[len(to)-s.Logits+k] = float64(v)
		}
	}
	accuracy := own.measure(1).Accuracy
	s.fact("Network's accuracy", number.Percent(accuracy))
	if chance := 1 / float64(len(s.Coding.Classes)); accuracy < chance+2*math.Sqrt(chance*(1-chance)/float64(s.Rows)) {
		s.warn("The logits pick the right class in %s of the rows, about as a guess would. Check that their order is that of the classes, or list those in Classes.", number.Percent(accuracy))
	}
	return own
}

// softmax sets p to the probabilities of the logits at temperature t.
func softmax(p, logits []float64, t float64) {
	convex.Probabilities(floats.ScaleTo(p, 1/t, logits))
}

// measure scores the probabilities at temperature t.
func (s scores) measure(t float64) *Calibration {
	tally, p := newTally(usualBins, TopLabel), make([]float64, s.logits.RawMatrix().Cols)
	for i, class := range s.classes {
		softmax(p, s.logits.RawRowView(i), t)
		tally.add(p, class, s.weight(i))
	}
	return tally.finish()
}

// temperature returns the one of least NLL. That is convex in the inverse
// temperature, which Newton's method finds, kept within a shrinking bracket.
func (s scores) temperature(ctx context.Context) (float64, error) {
	const least, most = 1e-12, 1e12
	target, inverse, low, high := s.target(), 1.0, 0.0, math.Inf(1)
	for range 100 {
		mean, variance, err := s.moments(ctx, 1/inverse)
		if err != nil {
			return 0, err
		}
		if mean > target {
			high = inverse
		} else {
			low = inverse
		}
		next := inverse - (mean-target)/variance
		if mean == target || math.Abs(next-inverse) < 1e-9*inverse {
			break
		}
		if !(next > low && next < min(high, 4*inverse)) {
			next = min((low+high)/2, 4*inverse)
		}
		if inverse = next; inverse < least || inverse > most {
			break
		}
	}
	return 1 / inverse, nil
}

// target is the sum of the observed classes' logits, which the fitted
// probabilities must expect. If no row is misclassified only a temperature of 0
// would, so each row then concedes 1/(n+2) to its runner-up, as in Laplace's rule.
func (s scores) target() float64 {
	var sum, margins float64
	separated := true
	for i, class := range s.classes {
		logits, rival := s.logits.RawRowView(i), math.Inf(-1)
		for k, v := range logits {
			if k != class {
				rival = max(rival, v)
			}
		}
		sum, margins = sum+s.weight(i)*logits[class], margins+s.weight(i)*(logits[class]-rival)
		separated = separated && logits[class] >= rival
	}
	if separated {
		return sum - margins/float64(len(s.classes)+2)
	}
	return sum
}

// moments sums the mean and variance of each row's logits under its probabilities.
func (s scores) moments(ctx context.Context, t float64) (means, variances float64, err error) {
	p := make([]float64, s.logits.RawMatrix().Cols)
	for i := range s.classes {
		if i%1024 == 0 && ctx.Err() != nil {
			return 0, 0, ctx.Err()
		}
		logits := s.logits.RawRowView(i)
		softmax(p, logits, t)
		mean, variance := floats.Dot(p, logits), 0.0
		for k, v := range logits {
			variance += p[k] * (v - mean) * (v - mean)
		}
		means, variances = means+s.weight(i)*mean, variances+s.weight(i)*variance
	}
	return means, variances, nil
}

// temperatureForECE searches a grid, since the ECE is neither smooth nor convex.
// The grid reaches from half to twice the given temperature, in steps of 2%.
func (s scores) temperatureForECE(ctx context.Context, around float64) (float64, error) {
	best, least := around, s.measure(around).ECE
	for _, t := range floats.LogSpan(make([]float64, 71), around/2, 2*around) {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		if ece := s.measure(t).ECE; ece < least {
			best, least = t, ece
		}
	}
	return best, nil
}
