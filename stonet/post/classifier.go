package post

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/number"
)

const publishedTitle = "Post-StoNet"

// fitClassifier is the published form for classes. The penalty that predicts best
// leaves the logits too small, so the output's temperature is fitted too, to the
// held-out rows.
func (s *sample) fitClassifier(ctx context.Context) error {
	classes := len(s.Coding.Classes)
	t := &search{
		sample: s, rows: s.rows, hidden: clamp(classes+min(classes, 28), 16, 256), outputs: s.rows.Y.Cols,
		multiples: []float64{0.003, 0.0125, 0.03, 0.07, 0.16}, steps: clamp(s.Rows/12, 200, 4000), rate: 0.02, enough: 1000,
	}
	if err := t.walk(ctx); err != nil {
		return err
	}
	held := scores{classes: data.Pick(s.classes, t.held()), weights: t.heldWeights()}
	temper := func(outputs [][]float64) (loss float64, err error) {
		held.logits = mat.NewDense(len(held.classes), classes, nil)
		for k, column := range outputs { // of two classes, the first has the logit 0
			held.logits.SetCol(classes-len(outputs)+k, column)
		}
		if s.Temperature, err = held.temperature(ctx); err != nil {
			return 0, err
		}
		return held.measure(s.Temperature).NLL, nil
	}
	best, outputs, _, err := t.choose(ctx, temper)
	if err != nil {
		return err
	}
	if _, err := temper(outputs); err != nil {
		return err
	}
	if err := t.settle(ctx, best); err != nil {
		return err
	}
	c := held.measure(s.Temperature)
	s.Title = publishedTitle
	s.fact("Temperature", number.Format(s.Temperature))
	s.fact("Held-out accuracy", number.Percent(c.Accuracy))
	s.suspectAccuracy(c.Accuracy, "the features")
	if s.Rows < 5*classes {
		s.warn("%d rows are too few to learn %d classes anew, so accuracy will be lost. Give more rows, or the logits and ScaleLogits.", s.Rows, classes)
	}
	return nil
}
