package post

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/internal/number"
)

// fitScaler is our extension. The probabilities are softmax(l·exp(g)/T), where l
// holds the network's logits, T is their best single temperature, and g is the
// output of a StoNet on the features and the leading logits.
func (s *sample) fitScaler(ctx context.Context) (err error) {
	own := s.networkScores()
	if s.Temperature, err = own.temperature(ctx); err != nil {
		return err
	}
	s.Title = "Post-StoNet with scaled logits (an extension of the published method)"
	s.fact("Temperature", number.Format(s.Temperature))
	t := &search{
		sample: s, rows: s.scalerRows(own), hidden: 8, outputs: 1,
		multiples: []float64{0.05, 0.1, 0.2, 0.4}, steps: clamp(s.Rows/12, 200, 2000), rate: 0.01, enough: manyRows,
	}
	if err := t.walk(ctx); err != nil {
		return err
	}
	held := t.held()
	loss := func(outputs [][]float64) (float64, error) {
		losses := make([]float64, len(held))
		for i, row := range held {
			y := t.rows.Y.Row(row)
			topLabel{}.Loss(losses[i:i+1], vec.Matrix{Rows: 1, Cols: 1, Stride: 1, Data: []float32{float32(outputs[0][i])}}, vec.Matrix{Rows: len(y), Cols: 1, Stride: 1, Data: y})
		}
		return stat.Mean(losses, t.heldWeights()), ctx.Err()
	}
	best, _, least, err := t.choose(ctx, loss)
	if err != nil {
		return err
	}
	plain, err := loss([][]float64{make([]float64, len(held))})
	if err != nil {
		return err
	}
	if t.tunes() && plain <= least {
		s.Title, s.Lead = TemperatureScaling.String(), nil
		s.note("No StoNet did better on held-out rows than one temperature for all, so this model is temperature scaling.")
		return nil
	}
	return t.settle(ctx, best)
}

// leading is how many logits the StoNet reads: the largest, and its gaps to the next.
const leading = 5

// lead sorts the logits, largest first, and then turns all but that into gaps.
func lead(logits []float64) []float64 {
	slices.Sort(logits)
	slices.Reverse(logits)
	floats.AddConst(-logits[0], logits[1:])
	return logits
}

// standard is the mean and standard deviation of one of the leading logits.
type standard struct {
	Center float64 `json:"center"`
	Scale  float64 `json:"scale"`
}

func (s standard) apply(v float64) float64 { return (v - s.Center) / s.Scale }

// scalerRows returns the StoNet's inputs, and the columns that topLabel reads.
func (s *sample) scalerRows(own scores) *engine.Rows {
	classes, features := len(s.Coding.Classes), s.rows.X.Cols-s.Logits
	columns := make([][]float64, min(leading, classes))
	rows := &engine.Rows{X: vec.NewMatrix(s.Rows, features+len(columns)), Y: vec.NewMatrix(s.Rows, classes), Weights: s.rows.Weights, Likelihood: topLabel{}}
	sorted := make([]float64, classes)
	for i, class := range own.classes {
		y := rows.Y.Row(i)
		if floats.MaxIdx(own.logits.RawRowView(i)) == class {
			y[0] = 1
		}
		lead(floats.ScaleTo(sorted, 1/s.Temperature, own.logits.RawRowView(i)))
		y[1] = float32(sorted[1])
		for k := 2; k < classes; k++ {
			y[k] = float32(sorted[k] - sorted[1])
		}
		for k := range columns {
			columns[k] = append(columns[k], sorted[k])
		}
		copy(rows.X.Row(i), s.rows.X.Row(i)[:features])
	}
	for k, column := range columns {
		mean, sd := stat.PopMeanStdDev(column, own.weights)
		if s.Lead = append(s.Lead, standard{mean, sd}); !(sd > 1e-9*math.Abs(mean)) {
			s.Lead[k].Scale = 1
		}
		for i, v := range column {
			rows.X.Row(i)[features+k] = float32(s.Lead[k].apply(v))
		}
	}
	return rows
}

// factor is exp(g), kept where no logit can overflow or lose its rank.
func factor(g float64) float64 { return math.Exp(max(-8, min(g, 8))) }

// topLabel is the cross-entropy of the event that the likeliest class is right:
// −ln c if it is and −ln(1−c) if not, where c is its probability. That aims at the
// confidence, which is what the ECE judges.
//
// Its y holds 1 if the class is right; then the runner-up's logit less the
// largest; then each other logit less the runner-up's.
type topLabel struct{}

// odds returns for each observation the log-odds of c, and their slope in g.
func (topLabel) odds(g []float32, y vec.Matrix) (odds, slopes []float32) {
	n := len(g)
	work := make([]float32, 4*n)
	factors, terms, sums, moments := work[:n], work[n:2*n], work[2*n:3*n], work[3*n:]
	for i, v := range g {
		factors[i], sums[i] = float32(factor(float64(v))), 1
	}
	for k := 2; k < y.Rows; k++ {
		vec.Mul(terms, factors, y.Row(k))
		vec.Exp(terms, terms)
		vec.AddScaled(sums, sums, terms, 1)
		vec.Mul(terms, terms, y.Row(k))
		vec.AddScaled(moments, moments, terms, 1)
	}
	odds, slopes = sums, moments
	for i, gap := range y.Row(1) {
		odds[i], slopes[i] = -factors[i]*gap-float32(math.Log(float64(sums[i]))), -factors[i]*(gap+moments[i]/sums[i])
	}
	return odds, slopes
}

func (t topLabel) Loss(loss []float64, outputs, y vec.Matrix) {
	odds, _ := t.odds(outputs.Row(0), y)
	for i, right := range y.Row(0) {
		loss[i], _ = engine.Softplus.At(float64(odds[i] * (1 - 2*right)))
	}
}

func (t topLabel) Slope(delta, outputs, y vec.Matrix) {
	odds, slopes := t.odds(outputs.Row(0), y)
	vec.Sigmoid(odds, odds)
	vec.AddScaled(odds, y.Row(0), odds, -1)
	vec.Mul(delta.Row(0), odds, slopes)
}

// Curvature holds for all but confident mistakes, for which the small hidden noise leaves room.
func (topLabel) Curvature() float64 { return 1 }
