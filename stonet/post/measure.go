package post

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Definition says which probability an expected calibration error (ECE) judges.
// For two classes both go by that name, and they differ.
type Definition int

// The definitions.
const (
	TopLabel      Definition = iota // that of the likeliest class, against how often it is right
	PositiveClass                   // that of the second of two classes, against how often it occurs
)

func (d Definition) String() string {
	return choiceName([]string{"top-label", "positive-class"}, int(d))
}

// MeasureConfig controls Measure and MeasureMatrix. The zero value is valid.
type MeasureConfig struct {
	Definition Definition // zero is TopLabel
	Bins       int        // of equal width; 0 means 15
}

const usualBins = 15

// Measure scores the probabilities of any model of a class, over the rows that
// have the response. Every row counts alike, whatever its weight.
func Measure(p *stonet.Prediction, cfg MeasureConfig) (*Calibration, error) {
	predicted := system.Predictions(p)
	switch {
	case predicted.Coding == nil:
		return nil, errors.New("post: this prediction comes from no model; make it with Predict")
	case !predicted.Coding.Class():
		return nil, errors.New("post: the response is a number, and these measures are for classes; use Intervals and their Coverage")
	}
	t, err := cfg.tally(len(predicted.Columns))
	if err != nil {
		return nil, err
	}
	probabilities := p.Probabilities()
	for i, class := range predicted.Observed[0] {
		if row := probabilities.RawRowView(i); !math.IsNaN(class) && !math.IsNaN(row[0]) {
			t.add(row, int(class), 1)
		}
	}
	if t.Rows == 0 {
		return nil, errors.New("post: no predicted row has the response to compare with; name it in Columns.Response")
	}
	return t.finish(), nil
}

// MeasureMatrix is Measure for probabilities from elsewhere, with a row for each
// observation and a column for each class. classes holds the column of each row's
// observed class, counted from 0. A lone column is the probability of class 1 against 0.
func MeasureMatrix(probabilities mat.Matrix, classes []int, cfg MeasureConfig) (*Calibration, error) {
	var rows, columns int
	if v := reflect.ValueOf(probabilities); v.IsValid() && (v.Kind() != reflect.Pointer || !v.IsNil()) {
		rows, columns = probabilities.Dims()
	}
	if rows == 0 || columns == 0 || rows != len(classes) {
		return nil, fmt.Errorf("post: there are %s of probabilities and %d observed classes; give one class for each row, and at least one", number.Count(rows, "row"), len(classes))
	}
	p := make([]float64, max(columns, 2))
	t, err := cfg.tally(len(p))
	if err != nil {
		return nil, err
	}
	for i, class := range classes {
		if mat.Row(p[len(p)-columns:], i, probabilities); columns == 1 {
			p[0] = 1 - p[1]
		}
		const rounding = 0.01
		if slices.ContainsFunc(p, func(v float64) bool { return !(v >= 0 && v <= 1) }) || math.Abs(floats.Sum(p)-1) > rounding {
			return nil, fmt.Errorf("post: row %d runs from %v to %v and adds up to %v; give probabilities, not logits or percentages", i+1, slices.Min(p), slices.Max(p), floats.Sum(p))
		}
		if class < 0 || class >= len(p) {
			return nil, fmt.Errorf("post: row %d has the class %d; count the %d classes from 0", i+1, class, len(p))
		}
		t.add(p, class, 1)
	}
	return t.finish(), nil
}

func (cfg MeasureConfig) tally(classes int) (*tally, error) {
	const mostBins = 1000
	switch {
	case cfg.Bins < 0 || cfg.Bins > mostBins:
		return nil, fmt.Errorf("post: the Bins setting is %d; give from 1 to %d, or 0 for %d", cfg.Bins, mostBins, usualBins)
	case cfg.Definition != TopLabel && cfg.Definition != PositiveClass:
		return nil, fmt.Errorf("post: the Definition setting is %s; use TopLabel or PositiveClass", cfg.Definition)
	case cfg.Definition == PositiveClass && classes != 2:
		return nil, fmt.Errorf("post: the positive-class ECE is for two classes, and there are %d; use TopLabel", classes)
	}
	return newTally(cmp.Or(cfg.Bins, usualBins), cfg.Definition), nil
}

// tally is a Calibration whose means are still sums.
type tally struct {
	Calibration
	weights, variances []float64 // in each bin
}

func newTally(bins int, d Definition) *tally {
	t := &tally{Calibration: Calibration{Definition: d}, weights: make([]float64, bins), variances: make([]float64, bins)}
	for b := range bins {
		t.Bins = append(t.Bins, Bin{Lower: float64(b) / float64(bins), Upper: float64(b+1) / float64(bins)})
	}
	return t
}

func (t *tally) add(p []float64, class int, weight float64) {
	own, judged := 0.0, floats.MaxIdx(p)
	if class != data.UnknownClass {
		own = p[class]
	}
	t.Rows++
	t.NLL -= weight * math.Log(own)
	t.Brier += weight * (floats.Dot(p, p) - 2*own + 1)
	if judged == class {
		t.Accuracy += weight
	}
	if t.Definition == PositiveClass {
		judged = 1
	}
	b, _ := slices.BinarySearchFunc(t.Bins[:len(t.Bins)-1], p[judged], func(b Bin, v float64) int { return cmp.Compare(b.Upper, v) })
	t.Bins[b].Rows++
	t.Bins[b].Probability += weight * p[judged]
	t.weights[b] += weight
	t.variances[b] += weight * weight * p[judged] * (1 - p[judged])
	if judged == class {
		t.Bins[b].Share += weight
	}
}

func (t *tally) finish() *Calibration {
	c, total := &t.Calibration, floats.Sum(t.weights)
	c.Accuracy, c.NLL, c.Brier = c.Accuracy/total, c.NLL/total, c.Brier/total
	for b, weight := range t.weights {
		bin := &c.Bins[b]
		c.ECE += math.Abs(bin.Share-bin.Probability) / total
		c.ChanceECE += math.Sqrt(2/math.Pi*t.variances[b]) / total // the mean size of a normal error
		bin.Probability, bin.Share = bin.Probability/weight, bin.Share/weight
	}
	return c
}
