package rival

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/internal/progress"
)

// Dragonnet is the network of Shi, Blei and Veitch (2019): a trunk of three layers
// of 200 units feeds a linear head for the propensity, and two layers of 100 for
// each arm's outcome. It is trained by back-propagation with targeted
// regularization, and its fitted means are then targeted as in TMLE. A fifth of
// the rows choose when to stop, and the strength of a Lasso on the first layer.
func Dragonnet(ctx context.Context, s Sample, cfg Config) (Estimator, error) {
	return dragonnet(ctx, s, cfg, 200, 100)
}

// The outputs of the network.
const (
	propensityOutput = iota
	controlOutput
	treatedOutput
	epsilonOutput // a bias without weights: the scalar of the targeted regularization
	outputs
)

func dragonnet(ctx context.Context, s Sample, cfg Config, trunk, head int) (Estimator, error) {
	ctx, task, err := start(ctx, s, "Dragonnet", 0)
	if err != nil {
		return nil, err
	}
	defer task.Finish()
	center, scale := 0.0, 1.0
	if !s.Binary {
		center, scale = standardScale(s.Y)
	}
	rows, part := s.engineRows(center, scale), s.propensity(cfg).folds()[0]
	net, err := trainDragon(ctx, newDragon(rows.X.Cols, trunk, head, cfg.Seed), rows.Subset(part.train), rows.Subset(part.held), cfg, task)
	if err != nil {
		return nil, err
	}
	return estimator{s, func(ctx context.Context, s Sample, _ bool) (Result, error) {
		out, err := engine.Values(ctx, net, s.engineRows(center, scale), net.Depth(), cfg.Workers)
		if err != nil {
			return Result{}, err
		}
		r, outcome := Result{Propensity: out[propensityOutput], Mu0: out[controlOutput], Mu1: out[treatedOutput]}, regression{binary: s.Binary}
		for i := range s.Y {
			r.Propensity[i] = logistic(r.Propensity[i])
			r.Mu0[i], r.Mu1[i] = center+scale*outcome.mean(r.Mu0[i]), center+scale*outcome.mean(r.Mu1[i])
		}
		return r.targeted(s, cfg), nil
	}}, nil
}

// engineRows has the standardized outcome and the treatment as its responses.
func (s Sample) engineRows(center, scale float64) *engine.Rows {
	const most = 1e9 // keeps an absurd cell from overflowing float32
	r := &engine.Rows{X: vec.NewMatrix(s.X.Dims()), Y: vec.NewMatrix(len(s.Y), 2), Likelihood: dragonLoss{s.Binary}}
	for i, a := range s.treatment() {
		for j, v := range s.X.RawRowView(i) {
			r.X.Row(i)[j] = float32(max(-most, min(v, most)))
		}
		copy(r.Y.Row(i), []float32{float32((s.Y[i] - center) / scale), float32(a)})
	}
	return r
}

// newDragon lays the three heads side by side in a plain chain of layers, with
// zeros between them. The propensity's is one unit wide, and is lifted into the
// range where ELU is the identity.
func newDragon(inputs, trunk, head int, seed uint64) *engine.Network {
	const lift = 5
	net := engine.NewNetwork(data.Indices(inputs), []int{trunk, trunk, trunk, 1 + 2*head, 1 + 2*head}, outputs, engine.ELU, seed)
	for _, l := range net.Layers[1:net.Depth()] {
		floats.Scale(math.Sqrt(3), l.W) // Glorot's scale, so that the signal survives the depth
	}
	headOf := func(unit int) int { return (unit + head - 1) / head } // numbered as the outputs are
	first, second, last := net.Layers[3], net.Layers[4], net.Layers[5]
	for from := range second.In {
		for unit := range second.B {
			if headOf(unit) != headOf(from) {
				second.Row(unit)[from] = 0
			}
		}
		for output := range last.B {
			if output != headOf(from) {
				last.Row(output)[from] = 0
			}
		}
	}
	first.B[0], second.W[0], second.B[0], last.W[0], last.B[propensityOutput], last.B[epsilonOutput] = lift, 1, 0, 1, -lift, 0
	return net
}

// trainDragon weakens the Lasso from run to run, until that no longer helps on the
// held-out rows, and returns the best network that it met on the way.
func trainDragon(ctx context.Context, net *engine.Network, train, held *engine.Rows, cfg Config, task *progress.Task) (*engine.Network, error) {
	const batch, epochs, checks = 128, 5, 10
	unit := math.Sqrt(math.Log(float64(train.X.Cols+1)) / float64(train.Len()))
	steps := max(200, min(epochs*train.Len()/batch, 2000))
	w := &watcher{every: steps / checks, best: net, least: math.Inf(1), evaluate: func(n *engine.Network) (engine.Losses, error) {
		return engine.Evaluate(ctx, n, held, cfg.Workers)
	}}
	firstOnly := make([]float64, len(net.Layers))
	firstOnly[0] = 1
	for run, strength := range []float64{0.5, 0.15, 0.05} {
		before := w.least
		job := engine.Job{
			Start: revived(w.best), Rows: train, Steps: steps, Batch: batch, Rate: 0.005, Marks: 1,
			Penalty: convex.Penalty{Lasso: strength * unit, KeepZeros: true}, LayerPenalty: firstOnly, Ramp: run == 0,
			Seed: cfg.Seed + uint64(run), Workers: cfg.Workers, Task: task,
		}
		task.Stage(fmt.Sprintf("penalty %d", run+1), int64(steps))
		if _, err := job.Run(ctx, engine.State{}, w); err != nil {
			return nil, err
		}
		if w.least > 0.98*before {
			break
		}
	}
	return w.best, nil
}

// revived frees the weights that the Lasso has cleared, since the zeros of a
// starting network, which keep the heads apart, stay zero.
func revived(net *engine.Network) *engine.Network {
	net = net.Clone()
	for k, w := range net.Layers[0].W {
		net.Layers[0].W[k] = cmp.Or(w, 1e-9)
	}
	return net
}

// watcher is the engine.Keeper of the network that does best on held-out rows.
type watcher struct {
	evaluate     func(*engine.Network) (engine.Losses, error)
	every, steps int
	best         *engine.Network
	least        float64
}

func (w *watcher) Due() bool {
	w.steps++
	return w.steps%w.every == 0
}

func (w *watcher) Keep(s engine.State) error {
	losses, err := w.evaluate(s.Network)
	if err == nil && losses.Mean() < w.least {
		w.best, w.least = s.Network, losses.Mean()
	}
	return err
}
