package modular

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
)

// shape is a Module with nothing left to choose. Model files store its fields.
type shape struct {
	Hidden []int   `json:"hidden"` // empty for a linear module
	Lambda float64 `json:"lambda"`
}

// design is all that tuning decides. Model files store its fields.
type design struct {
	First  shape     `json:"first"`
	Second shape     `json:"second"`
	Noise  Variances `json:"variances"`
}

// variances returns those of the engine's layers. Eq. 20 has no noise inside a module.
func (d design) variances() []float64 {
	return slices.Concat(make([]float64, len(d.First.Hidden)), []float64{d.Noise.Latent}, make([]float64, len(d.Second.Hidden)), []float64{d.Noise.output()})
}

// latent describes the measured layer to the engine.
func (d design) latent(units int) engine.Visible {
	return engine.Visible{Kind: engine.Measured, Layer: len(d.First.Hidden), Units: units, Weight: d.Noise.output() / d.Noise.Measurement}
}

// modularJob trains both modules as one network, imputing the layer between them.
func (s *session) modularJob(d design, rows *engine.Rows) *engine.Job {
	j := s.job(data.Indices(rows.X.Cols), slices.Concat(d.First.Hidden, []int{rows.Side.Cols}, d.Second.Hidden), rows, 1)
	j.Start.Visible, j.Noise.Variances = []engine.Visible{d.latent(rows.Side.Cols)}, d.variances()
	orient(j.Start, rows)
	j.Sampler = engine.DefaultSampler()
	j.Sampler.Sweeps = cmp.Or(s.Sweeps, j.Sampler.Sweeps*d.Noise.slowness(rows))
	// The engine's objective is on the response's scale, where Z's squared error
	// counts by the ratio of their variances.
	j.LayerPenalty = slices.Concat(
		slices.Repeat([]float64{d.First.Lambda * d.Noise.output() / d.Noise.ofZ()}, len(d.First.Hidden)+1),
		slices.Repeat([]float64{d.Second.Lambda}, len(d.Second.Hidden)+1))
	return j
}

// orient gives the random output weights the signs that Z's covariance with the
// response suggests. A small s₂ makes the likelihood steep about zero weights, and
// a module that starts on the wrong side stays there, explaining the response by
// the latent noise.
func orient(n *engine.Network, r *engine.Rows) {
	_, second := modules(n)
	last := second.Layers[second.Depth()]
	for k := range last.B {
		direction := make([]float64, r.Side.Cols)
		for i := range r.Len() {
			for j, z := range r.Side.Row(i) {
				if !isGap(z) {
					direction[j] += weight(r, i) * float64(z) * float64(r.Y.Row(i)[k])
				}
			}
		}
		for _, l := range second.Layers[:second.Depth()] {
			below := direction
			direction = make([]float64, len(l.B))
			for unit := range direction {
				direction[unit] = floats.Dot(l.Row(unit), below)
			}
		}
		for unit, w := range last.Row(k) {
			if w*direction[unit] < 0 {
				last.Row(k)[unit] = -w
			}
		}
	}
}

// slowness is how many times longer the sampler has to run on r. Its steps are as
// short as a measured cell needs, so a missing one is slow to move if Z is precise.
func (v Variances) slowness(r *engine.Rows) int {
	const most = 20
	if !slices.ContainsFunc(r.Side.Data, isGap) {
		return 1
	}
	return int(min(math.Ceil(v.Latent/v.Measurement/2), most))
}

// job is back-propagation from a random network. lambda is meant for all of the
// session's rows, and grows as √(1/n) does for fewer.
func (s *session) job(inputs, hidden []int, rows *engine.Rows, lambda float64) *engine.Job {
	return &engine.Job{
		Start: engine.NewNetwork(inputs, hidden, rows.Y.Cols, s.settings().Activation, s.Seed), Rows: rows,
		Penalty: convex.Penalty{Lasso: lambda * math.Sqrt(float64(s.rows.Len())/float64(rows.Len()))}, Ramp: true,
		Steps: s.steps(), Batch: s.batch(), Rate: cmp.Or(s.Rate, 0.02), Marks: 2, Seed: s.Seed, Workers: s.Workers, Task: s.task,
	}
}

func (s *session) batch() int { return min(cmp.Or(s.Batch, 64), s.rows.Len()) }

func (s *session) steps() int {
	if s.Epochs > 0 {
		return (s.Epochs*s.rows.Len() + s.batch() - 1) / s.batch()
	}
	least := 600
	if s.rows.X.Cols*s.rows.Side.Cols > 50_000 { // tuning would take minutes
		least = 300
	}
	return min(max(s.rows.Len(), least), 10_000)
}

// run trains a network. watch, which may be nil, sees it at the start and at
// regular steps up to the last.
func run(ctx context.Context, j *engine.Job, watch func(epoch float64, n *engine.Network) error) (*engine.Network, error) {
	var keeper engine.Keeper
	if watch != nil {
		if err := watch(0, j.Start); err != nil {
			return nil, err
		}
		keeper = &watcher{job: j, watch: watch}
	}
	state, err := j.Run(ctx, engine.State{}, keeper)
	if errors.Is(err, engine.ErrDiverged) {
		err = fmt.Errorf("%w; lower Rate in the config, or leave Rate and Variances at 0 for their defaults", err)
	}
	return state.Network, err
}

// watcher is the engine.Keeper behind run's watch.
type watcher struct {
	job   *engine.Job
	watch func(epoch float64, n *engine.Network) error
	step  int
}

func (w *watcher) Due() bool {
	const marks = 25
	w.step++
	// The last state arrives unasked.
	return w.step%max(w.job.Steps/marks, 1) == 0 && w.step < w.job.Steps
}

func (w *watcher) Keep(s engine.State) error {
	return w.watch(float64(s.Step)*float64(w.job.Batch)/float64(w.job.Rows.Len()), s.Network)
}

// few returns at most 500 rows, evenly spread, so that watching costs
// little beside training.
func few(r *engine.Rows) *engine.Rows {
	const most = 500
	if r.Len() <= most {
		return r
	}
	return r.Subset(data.Spaced(r.Len(), most))
}
