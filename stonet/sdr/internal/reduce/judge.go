package reduce

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

// Verdict says how well the features of held-out rows predict their responses.
type Verdict struct {
	Losses      engine.Losses
	Wrong       float64 // for classes, the share of the rows that are misclassified
	Correlation float64 // for numbers, between the first response and its prediction
}

// Judge fits a model to the features of p's rows, and tries it on those of held.
// The model is a network of 50 units trained by back-propagation, or if linear a
// linear or logistic regression with the ridge ‖w‖²/2 on the summed loss.
func Judge(ctx context.Context, p *Problem, m *Map, held *engine.Rows, linear bool) (Verdict, error) {
	train, held, err := reduced(ctx, m, p.Rows, held, p.Workers)
	if err != nil {
		return Verdict{}, err
	}
	own := &Problem{Settings: Settings{Epochs: p.Epochs, Seed: p.Seed, Workers: p.Workers}, Rows: train, Groups: p.Groups}
	net, err := own.predictor(ctx, linear)
	if err != nil {
		return Verdict{}, err
	}
	var v Verdict
	if v.Losses, err = engine.Evaluate(ctx, net, held, p.Workers); err != nil {
		return Verdict{}, err
	}
	outputs, err := engine.Values(ctx, net, held, net.Depth(), p.Workers)
	if held.Class {
		v.Wrong = misclassified(outputs, held)
	} else if v.Correlation = stat.Correlation(outputs[0], mat.Col(nil, 0, widen(held.Y)), held.Weights); math.IsNaN(v.Correlation) {
		v.Correlation = 0 // of a constant
	}
	return v, err
}

func (p *Problem) predictor(ctx context.Context, linear bool) (*engine.Network, error) {
	if !linear {
		t, err := training{Problem: p, hidden: []int{50}, folds: firstOf(p.tuningFolds())}.run(ctx)
		return t.net, err
	}
	j := engine.Job{
		Start: engine.NewNetwork(data.Indices(p.Rows.X.Cols), nil, p.Rows.Y.Cols, engine.Tanh, 0), Rows: p.Rows,
		Penalty: convex.Penalty{Ridge: 1 / float64(p.Rows.Len())}, Steps: 1, Marks: 1, Workers: p.Workers,
	}
	state, err := j.Run(ctx, engine.State{}, nil)
	return state.Network, err
}

// reduced returns both sets of rows with their features as predictors,
// standardized by the first.
func reduced(ctx context.Context, m *Map, train, held *engine.Rows, workers int) (newTrain, newHeld *engine.Rows, err error) {
	var means, sds []float64
	both := []engine.Rows{*train, *held}
	for r := range both {
		z, err := m.Apply(ctx, widen(both[r].X), workers)
		if err != nil {
			return nil, nil, err
		}
		for k := len(means); k < m.Dim(); k++ {
			mean, sd := stat.PopMeanStdDev(mat.Col(nil, k, z), train.Weights)
			means, sds = append(means, mean), append(sds, max(sd, 1e-12))
		}
		both[r].X = vec.NewMatrix(height(z), m.Dim())
		for i := range height(z) {
			for k, v := range z.RawRowView(i) {
				both[r].X.Row(i)[k] = float32((v - means[k]) / sds[k])
			}
		}
	}
	return &both[0], &both[1], nil
}

func misclassified(logits [][]float64, r *engine.Rows) float64 {
	wrong, row := make([]float64, r.Len()), make([]float64, max(len(logits), 2))
	for i, class := range classesOf(r.Y) {
		for k, column := range logits {
			row[len(row)-len(logits)+k] = column[i] // a single logit stands against 0
		}
		if floats.MaxIdx(row) != int(class) {
			wrong[i] = 1
		}
	}
	return stat.Mean(wrong, r.Weights)
}
