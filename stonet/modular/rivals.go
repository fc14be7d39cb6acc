package modular

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

// rival is a plain network, trained by back-propagation straight to the response.
type rival struct {
	name         string
	fromX, fromZ bool
}

var rivals = []rival{{"DNN from X", true, false}, {"DNN from Z", false, true}, {"DNN from X and Z", true, true}}

// rows returns r with the columns that the rival reads in X. A missing cell of Z
// takes its training mean.
func (v rival) rows(r *engine.Rows) *engine.Rows {
	plain, before := *r, 0
	if plain.Side = (vec.Matrix{}); !v.fromZ {
		return &plain
	}
	if v.fromX {
		before = r.X.Cols
	}
	plain.X = vec.NewMatrix(r.Len(), before+r.Side.Cols)
	for i := range r.Len() {
		row := plain.X.Row(i)
		copy(row[:before], r.X.Row(i))
		for j, z := range r.Side.Row(i) {
			if !isGap(z) {
				row[before+j] = z
			}
		}
	}
	return &plain
}

// tuneRival chooses one or two hidden layers and a penalty, by the search and on
// the held-out rows that serve the modules.
func (s *session) tuneRival(ctx context.Context, v rival, inputs int) (shape, error) {
	wide, narrow := max(32, 2*s.rows.Y.Cols), max(16, s.rows.Y.Cols)
	c := s.search(Module{}, [][]int{{narrow}, {wide, narrow}}, inputs, 3)
	if len(s.parts) == 0 {
		return c.start(), nil
	}
	parts, count := slices.Clone(s.parts), 0.0
	for i, p := range parts {
		parts[i], count = part{v.rows(p.train), v.rows(p.held)}, count+float64(p.held.Len())
	}
	return c.best(func(candidate shape) (float64, error) {
		shares := make([]float64, len(parts))
		err := parallel.For(ctx, s.Workers, len(parts), func(ctx context.Context, _, i int) error {
			j := s.rivalJob(candidate, parts[i].train)
			j.Workers = max(s.Workers/len(parts), 1)
			n, err := run(ctx, j, nil)
			if err != nil {
				return err
			}
			mean, err := plainError(ctx, n, parts[i].held)
			shares[i] = mean * float64(parts[i].held.Len()) / count
			return err
		})
		return logError(floats.Sum(shares)), err
	})
}

func (s *session) rivalJob(c shape, rows *engine.Rows) *engine.Job {
	return s.job(data.Indices(rows.X.Cols), c.Hidden, rows, c.Lambda)
}

func plainError(ctx context.Context, n *engine.Network, r *engine.Rows) (float64, error) {
	losses, err := engine.Evaluate(ctx, n, r, 1)
	if err != nil {
		return 0, err
	}
	return losses.Mean(), nil
}

// constantError is the error on test of the training rows' mean response, or of
// their shares of the classes.
func constantError(train, test *engine.Rows) float64 {
	mean, y := make([]float64, train.Y.Cols), make([]float64, train.Y.Cols)
	for i := range train.Len() {
		floats.AddScaled(mean, weight(train, i)/float64(train.Len()), widen(y, train.Y.Row(i)))
	}
	if train.Class && len(mean) == 1 {
		mean = []float64{1 - mean[0], mean[0]}
	}
	sum := 0.0
	for i := range test.Len() {
		sum += weight(test, i) * loss(mean, test.Y.Row(i), test.Class)
	}
	return sum / float64(test.Len())
}
