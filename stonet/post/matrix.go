package post

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/linalg"
	"github.com/stonotes/stonotes/internal/memory"
)

// multinomial is the NLL of a multinomial regression, and its gradient.
type multinomial struct {
	scores
	design  *mat.Dense // the centered logits over the temperature, and a 1
	workers int

	at, gradient []float64 // of the last evaluation
	loss         float64
	err          error
}

// fitMatrix fits softmax(Wl + b) by L-BFGS, starting from temperature scaling.
func (s *sample) fitMatrix(ctx context.Context, own scores, temperature float64) error {
	classes, mostIterations := len(s.Coding.Classes), 500
	if parameters := classes * (classes + 1); 10*parameters > s.Rows {
		mostIterations = 50 // W may separate the rows, and then there is no minimum to reach
		s.warn("With %d parameters for %d rows, matrix scaling is likely overfitted, and overconfident. Use TemperatureScaling or Fit.", parameters, s.Rows)
	}
	if err := memory.Check(8*float64(classes)*float64(2*s.Rows+40*classes), "matrix scaling"); err != nil {
		return fmt.Errorf("%w; give fewer rows, or use TemperatureScaling", err)
	}
	m := &multinomial{scores: own, design: mat.NewDense(s.Rows, classes+1, nil), workers: s.cfg.workers()}
	start, means := mat.NewDense(classes, classes+1, nil), make([]float64, classes)
	for k := range classes {
		column := mat.Col(nil, k, own.logits)
		floats.Scale(1/temperature, column)
		means[k] = stat.Mean(column, own.weights)
		floats.AddConst(-means[k], column)
		m.design.SetCol(k, column)
		start.Set(k, k, 1)
		start.Set(k, classes, means[k])
	}
	m.design.SetCol(classes, slices.Repeat([]float64{1}, s.Rows))

	// An error of the line search only says that rounding ended the descent.
	result, _ := optimize.Minimize(m.problem(ctx), start.RawMatrix().Data, &optimize.Settings{MajorIterations: mostIterations, GradientThreshold: 1e-7}, &optimize.LBFGS{})
	if m.err != nil {
		return m.err
	}
	layer := engine.Layer{In: classes}
	for row := range slices.Chunk(result.X, classes+1) {
		layer.W, layer.B = append(layer.W, row[:classes]...), append(layer.B, row[classes]-floats.Dot(row[:classes], means))
	}
	floats.Scale(1/temperature, layer.W)
	s.Network = &engine.Network{Inputs: data.Indices(classes), Layers: []engine.Layer{layer}, Activation: engine.Identity}
	s.fact("Parameters", strconv.Itoa(len(result.X)))
	if result.Status == optimize.IterationLimit {
		s.note("The solver stopped at its limit of %d iterations.", mostIterations)
	}
	return nil
}

func (m *multinomial) problem(ctx context.Context) optimize.Problem {
	update := func(x []float64) {
		if m.err == nil && !slices.Equal(x, m.at) {
			m.at, m.err = slices.Clone(x), m.evaluate(ctx, x)
		}
	}
	return optimize.Problem{
		Func:   func(x []float64) float64 { update(x); return m.loss },
		Grad:   func(gradient, x []float64) { update(x); copy(gradient, m.gradient) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, m.err },
	}
}

func (m *multinomial) evaluate(ctx context.Context, x []float64) error {
	rows, width := m.design.Dims()
	slopes, err := linalg.Mul(ctx, m.design, mat.NewDense(width-1, width, x).T(), m.workers)
	if err != nil {
		return err
	}
	m.loss = 0
	for i, class := range m.classes {
		row, share := slopes.RawRowView(i), m.weight(i)/float64(rows)
		top := floats.MaxIdx(row)
		shortfall := row[top] - row[class]
		softmax(row, row, 1)
		m.loss += share * (shortfall - math.Log(row[top]))
		row[class]--
		floats.Scale(share, row)
	}
	gradient, err := linalg.Mul(ctx, slopes.T(), m.design, m.workers)
	if err != nil {
		return err
	}
	m.gradient = gradient.RawMatrix().Data
	return ctx.Err()
}
