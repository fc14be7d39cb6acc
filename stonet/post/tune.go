package post

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/number"
)

const (
	batch    = 128
	manyRows = 5000 // held out, they leave little to luck

	// A layer's units are strongly correlated, and among such inputs the Lasso
	// alone picks a few at random. A ridge beside it has them share the weight.
	ridgeRatio = 5
)

// search is the choice of a StoNet's penalty on held-out rows.
type search struct {
	*sample
	rows            *engine.Rows
	hidden, outputs int
	multiples       []float64 // of √(ln p / n), rising
	steps           int       // at each penalty
	rate            float64
	enough          int // held-out rows; folds are tried until there are as many

	lambdas []float64
	folds   []fold
}

// fold is some held-out rows, with the fit at each penalty that did not see them.
type fold struct {
	index []int
	rows  *engine.Rows
	fits  []*engine.Network
}

// walk trains along the rising penalties in each fold, each fit starting from the last.
func (s *search) walk(ctx context.Context) error {
	if err := s.plan(); err != nil {
		return err
	}
	s.task.Stage("choosing the penalty", int64(len(s.folds)*len(s.lambdas)*s.steps+s.steps/2))
	start := engine.NewNetwork(data.Indices(s.rows.X.Cols), []int{s.hidden}, s.outputs, engine.Tanh, s.cfg.Seed)
	return parallel.For(ctx, s.cfg.workers(), len(s.folds), func(ctx context.Context, _, k int) (err error) {
		f, net := &s.folds[k], start
		train := s.rows.View(s.set.Complement(f.index))
		for l, lambda := range s.lambdas {
			j := s.job(net, train, lambda, 1+k*len(s.lambdas)+l)
			j.Workers = max(j.Workers/len(s.folds), 1)
			if net, err = run(ctx, j); err != nil {
				return err
			}
			f.fits = append(f.fits, net)
		}
		return nil
	})
}

// plan applies the user's settings, and deals the folds.
func (s *search) plan() error {
	n := s.rows.Len()
	s.hidden = cmp.Or(s.cfg.Hidden, s.hidden)
	weights := float64(s.hidden) * float64(s.rows.X.Cols+s.outputs)
	const mostWork, leastSteps = 1.2e9, 300 // a very large network gets shorter runs
	if s.steps = min(s.steps, max(int(mostWork/weights), leastSteps)); s.cfg.Epochs > 0 {
		s.steps = s.cfg.Epochs * ((n + batch - 1) / batch)
	}
	unit := math.Sqrt(math.Log(float64(max(s.rows.X.Cols, 2))) / s.rows.EffectiveLen())
	if lambda, given := s.cfg.Penalty.Lambda(); given {
		unit, s.multiples = lambda, []float64{0.25, 1}
	}
	s.lambdas = floats.ScaleTo(make([]float64, len(s.multiples)), unit, s.multiples)

	// A fold is a fifth of the rows, or less if that would be more than enough.
	folds := s.set.Folds(max(5, n/(2*manyRows)), data.Partition{Seed: s.cfg.Seed})
	if folds = slices.DeleteFunc(folds, func(rows []int) bool { return len(rows) == 0 }); len(folds) < 2 {
		return errors.New("holding rows out needs at least two groups of rows, and there is one; leave out the groups")
	}
	for _, index := range folds[:min((5*s.enough+n-1)/n, len(folds))] {
		s.folds = append(s.folds, fold{index: index, rows: s.rows.Subset(index)})
	}
	if err := memory.Check(8*weights*float64(len(s.folds)*(len(s.lambdas)+4)), "a hidden layer of "+strconv.Itoa(s.hidden)+" units"); err != nil {
		return fmt.Errorf("%w; lower Hidden", err)
	}
	return nil
}

// job is a run of adaptive SGHMC, with the random numbers of the given stream.
func (s *search) job(start *engine.Network, rows *engine.Rows, lambda float64, stream int) engine.Job {
	j := engine.Job{
		Start: start, Rows: rows, Penalty: convex.Penalty{Lasso: lambda, Ridge: ridgeRatio * lambda},
		Sampler: engine.DefaultSampler(), Noise: engine.NoiseRule{Ratio: 0.01}, Steps: s.steps, Batch: batch, Rate: s.rate, Marks: 1,
		Seed: s.cfg.Seed<<8 + uint64(stream), Workers: s.cfg.workers(), Task: s.task,
	}
	if s.Coding.Class() {
		j.Noise.Output = 1
	}
	return j
}

func run(ctx context.Context, j engine.Job) (*engine.Network, error) {
	state, err := j.Run(ctx, engine.State{}, nil)
	return state.Network, err
}

// held lists the held-out rows, fold after fold.
func (s *search) held() []int {
	var rows []int
	for _, f := range s.folds {
		rows = append(rows, f.index...)
	}
	return rows
}

// heldWeights are those of held, or nil.
func (s *search) heldWeights() []float64 {
	if s.rows.Weights == nil {
		return nil
	}
	return data.Pick(s.rows.Weights, s.held())
}

// heldOutputs returns a column for each output at penalty l, with a cell for each of held.
func (s *search) heldOutputs(ctx context.Context, l int) ([][]float64, error) {
	columns := make([][]float64, s.outputs)
	for _, f := range s.folds {
		part, err := engine.Values(ctx, f.fits[l], f.rows, 1, s.cfg.workers())
		if err != nil {
			return nil, err
		}
		for k := range columns {
			columns[k] = append(columns[k], part[k]...)
		}
	}
	return columns, nil
}

// choose returns the index of the penalty whose held-out outputs have the least
// loss, or that of the user's own, with the outputs and their loss.
func (s *search) choose(ctx context.Context, loss func(outputs [][]float64) (float64, error)) (best int, outputs [][]float64, least float64, err error) {
	for l := range s.lambdas {
		if !s.tunes() && l < len(s.lambdas)-1 {
			continue
		}
		columns, err := s.heldOutputs(ctx, l)
		if err != nil {
			return 0, nil, 0, err
		}
		v, err := loss(columns)
		if err != nil {
			return 0, nil, 0, err
		}
		if outputs == nil || v <= least {
			best, outputs, least = l, columns, v
		}
	}
	return best, outputs, least, nil
}

func (s *search) tunes() bool {
	_, given := s.cfg.Penalty.Lambda()
	return !given
}

// settle trains a fit at penalty l further, on all rows, and makes it the model's network.
func (s *search) settle(ctx context.Context, l int) error {
	j := s.job(s.folds[0].fits[l], s.rows, s.lambdas[l], 0)
	j.Steps, j.Rate = max(j.Steps/2, 1), j.Rate/2
	net, err := run(ctx, j)
	if err != nil {
		return err
	}
	s.Network = net.Threshold(0)
	shape, penalty := "a constant", "none"
	if s.lambdas[l] > 0 {
		penalty = "Lasso and ridge, λ = " + number.Format(s.lambdas[l])
	}
	if widths := s.Network.Widths(); len(widths) == 3 {
		shape = fmt.Sprintf("%d-%d-%d, tanh", widths[0], widths[1], widths[2])
	}
	if s.tunes() {
		penalty += fmt.Sprintf(", the best of %d on %d held-out rows", len(s.lambdas), len(s.held()))
	}
	s.fact("Network", fmt.Sprintf("%s, with %d of %d parameters left", shape, s.Network.Size(), net.Parameters()))
	s.fact("Trained by", "adaptive SGHMC")
	s.fact("Penalty", penalty)
	s.fact("Seed", strconv.FormatUint(s.cfg.Seed, 10))
	return nil
}

func clamp(v, least, most int) int { return max(least, min(v, most)) }
