package rival

import (
	"context"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/progress"
)

// A learner returns a predictor from the training rows of each of r's folds, or
// nil if it does not suit r. It may tune itself on those same folds.
type learner func(ctx context.Context, r regression) ([]predictor, error)

// superLearner is the convex combination of learners that predicts held-out rows
// best (van der Laan, Polley and Hubbard, 2007).
type superLearner struct {
	foldOf  []int // of each training row
	members [][]predictor
	weights []float64
}

func (r regression) superLearn(ctx context.Context, library []learner, task *progress.Task) (*superLearner, error) {
	s := &superLearner{foldOf: make([]int, len(r.y))}
	for f, part := range r.folds() {
		for _, i := range part.held {
			s.foldOf[i] = f
		}
	}
	var misses [][]float64
	for _, learn := range library {
		member, err := learn(ctx, r)
		if err != nil {
			return nil, err
		}
		if task.Add(1); member == nil {
			continue
		}
		miss, err := eachRow(ctx, r.x, r.Workers, func(i int, x []float64) float64 { return r.y[i] - member[s.foldOf[i]](x) })
		if err != nil {
			return nil, err
		}
		s.members, misses = append(s.members, member), append(misses, miss)
	}
	s.weights = blend(misses)
	return s, nil
}

// blend returns the weights, not negative and adding up to 1, whose combination of
// the errors is shortest. It shifts weight between one pair at a time.
func blend(misses [][]float64) []float64 {
	const sweeps = 50
	weights := make([]float64, len(misses))
	weights[0] = 1
	combined, gap := append([]float64(nil), misses[0]...), make([]float64, len(misses[0]))
	for range sweeps {
		for to := range misses {
			for from := range to {
				floats.SubTo(gap, misses[to], misses[from])
				if length := floats.Dot(gap, gap); length > 0 {
					shift := max(-weights[to], min(-floats.Dot(combined, gap)/length, weights[from]))
					weights[to], weights[from] = weights[to]+shift, weights[from]-shift
					floats.AddScaled(combined, shift, gap)
				}
			}
		}
	}
	return weights
}

// predict uses for a training row the fold that held it out, and for a new row the mean of all folds.
func (s *superLearner) predict(ctx context.Context, x *mat.Dense, trained bool, workers int) ([]float64, error) {
	return eachRow(ctx, x, workers, func(i int, row []float64) (mean float64) {
		for m, member := range s.members {
			if s.weights[m] == 0 {
				continue
			}
			if trained {
				member = member[s.foldOf[i]:][:1]
			}
			for _, f := range member {
				mean += s.weights[m] * f(row) / float64(len(member))
			}
		}
		return mean
	})
}
