package modular

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/parallel"
)

// sizes lists the hidden layers to choose from, for a module with so many outputs.
func (m Module) sizes(outputs int) [][]int {
	switch {
	case m.Linear:
		return [][]int{nil}
	case m.Hidden != nil:
		return [][]int{slices.Clone(m.Hidden)}
	}
	return [][]int{{min(max(3*outputs, 16), 32)}, nil}
}

// open reports whether anything is left to choose.
func (m Module) open() bool {
	_, given := m.Penalty.Lambda()
	return !given || !m.Linear && m.Hidden == nil
}

func (c Config) open() bool { return c.First.open() || c.Second.open() || c.Variances == Variances{} }

// ladder holds the penalties that are tried, in units of √(ln p / n).
var ladder = []float64{0.001, 0.004, 0.015, 0.04, 0.08, 0.15, 0.3, 0.6, 1.2}

// search chooses the size and penalty of one network.
type search struct {
	sizes [][]int
	given Module
	unit  float64 // √(ln p / n)
	rung  int     // where it starts
}

// search starts at the given rung, or two above it if there are many inputs.
func (s *session) search(m Module, sizes [][]int, inputs, rung int) search {
	n := s.rows.EffectiveLen()
	if 4*float64(inputs) > n {
		rung += 2
	}
	return search{sizes: sizes, given: m, unit: math.Sqrt(math.Log(float64(max(inputs, 2))) / n), rung: rung}
}

func (c search) at(hidden []int, rung int) shape {
	if lambda, ok := c.given.Penalty.Lambda(); ok {
		return shape{hidden, lambda}
	}
	return shape{hidden, ladder[rung] * c.unit}
}

func (c search) start() shape { return c.at(c.sizes[0], c.rung) }

// best returns the shape of least score. A score is the logarithm of an error.
func (c search) best(score func(shape) (float64, error)) (shape, error) {
	const (
		level    = 0.005 // the first size crosses level ground, where a penalty has erased the network
		hopeless = 0.15  // a later one starts from its penalty, and is not tuned if it is so far behind
	)
	best, least := c.start(), math.Inf(1)
	walk := descent{rungs: len(ladder), start: c.rung, slack: level, limit: math.Inf(1)}
	for _, hidden := range c.sizes {
		rung, value, err := walk.run(func(i int) (float64, error) { return score(c.at(hidden, i)) })
		if err != nil {
			return shape{}, err
		}
		if value < least {
			best, least = c.at(hidden, rung), value
		}
		walk.start, walk.slack, walk.limit = rung, 0, least+hopeless
	}
	return best, nil
}

// descent walks down and then up a ladder for as long as the score falls.
type descent struct {
	rungs, start int
	slack        float64 // by how much the score may rise on the way down
	limit        float64 // it stays put if the first score is above this
}

func (d descent) run(score func(rung int) (float64, error)) (best int, least float64, err error) {
	first, err := score(d.start)
	if best, least = d.start, first; err != nil || first > d.limit {
		return best, least, err
	}
	for _, step := range []int{-1, 1} {
		last := first
		for rung := d.start + step; rung >= 0 && rung < d.rungs && last <= least+d.slack; rung += step {
			if last, err = score(rung); err != nil {
				return 0, 0, err
			}
			if last < least {
				best, least = rung, last
			}
		}
		d.slack = 0
	}
	return best, least, nil
}

// tuner scores designs on the held-out rows, each one once.
type tuner struct {
	*session
	tried map[string]misses
}

// tune chooses what the config leaves open: the first module, the second, and
// last how far to trust Z. The variances follow the held-out errors on the way.
func (s *session) tune(ctx context.Context) (d design, err error) {
	units := s.rows.Side.Cols
	first := s.search(s.First, s.First.sizes(units), s.rows.X.Cols, 4)
	second := s.search(s.Second, s.Second.sizes(s.rows.Y.Cols), units, 2) // the latent noise is a penalty already
	d = design{first.start(), second.start(), s.Variances}
	if s.Variances == (Variances{}) {
		d.Noise = s.noise(0.5, 0.3, trusts[middleTrust])
	}
	if len(s.parts) == 0 || !s.open() {
		return d, nil
	}
	t := &tuner{s, map[string]misses{}}
	s.task.Stage(s.label+"tuning the first module", 0)
	if d, err = t.estimate(ctx, d); err != nil {
		return d, err
	}
	if d.First, err = first.best(func(c shape) (float64, error) { return t.score(ctx, design{c, d.Second, d.Noise}) }); err != nil {
		return d, err
	}
	s.task.Stage(s.label+"tuning the second module", 0)
	if d.Second, err = second.best(func(c shape) (float64, error) { return t.score(ctx, design{d.First, c, d.Noise}) }); err != nil {
		return d, err
	}
	if d, err = t.estimate(ctx, d); err != nil || s.Variances != (Variances{}) || len(s.z.Measured) == 0 {
		return d, err
	}
	s.task.Stage(s.label+"tuning the variances", 0)
	trusting := func(rung int) design {
		return design{d.First, d.Second, s.noise(d.Noise.ofZ(), d.Noise.Response, trusts[rung])}
	}
	rung, _, err := descent{rungs: len(trusts), start: middleTrust, limit: math.Inf(1)}.run(func(rung int) (float64, error) { return t.score(ctx, trusting(rung)) })
	return trusting(rung), err
}

// trusts holds the values of s₁/(s₁ + s₃) that are tried. Z identifies only the
// sum; the response decides how it is split.
var trusts = []float64{0.05, 0.25, 0.5, 0.75, 0.95}

const middleTrust = 2

// noise splits the variance of Z given X.
func (s *session) noise(ofZ, response, trust float64) Variances {
	if s.rows.Class {
		response = 0
	}
	if len(s.z.Measured) == 0 {
		// Nothing fixes the layer's scale, so it gets the slight noise of any StoNet's.
		ofZ, trust = Variances{Response: response}.output(), 0.01
	}
	return Variances{Latent: trust * ofZ, Response: response, Measurement: (1 - trust) * ofZ}
}

// estimate returns d with the variances that its held-out errors imply, unless
// the config gives them.
func (t *tuner) estimate(ctx context.Context, d design) (design, error) {
	const least, most = 0.01, 1 // of a standardized column's variance
	if t.Variances != (Variances{}) {
		return d, nil
	}
	m, err := t.validate(ctx, d)
	if err != nil {
		return d, err
	}
	ofZ, response := d.Noise.ofZ(), max(m.fromBoth-m.spread, m.fromBoth/4)/m.rows
	if m.cells > 0 {
		ofZ = min(max(m.z/m.cells, least), most)
	}
	d.Noise = t.noise(ofZ, min(max(response, least), most), trusts[middleTrust])
	return d, nil
}

// score gives an equal say to the relative errors of the three things that the
// model predicts: the response from X, the response from X and Z, and Z from X.
func (t *tuner) score(ctx context.Context, d design) (float64, error) {
	m, err := t.validate(ctx, d)
	score := logError(m.fromX/m.rows) + logError(m.fromBoth/m.rows)
	if m.cells > 0 {
		score += m.cells / m.rows * logError(m.z/m.cells)
	}
	return score / 3, err
}

func logError(mean float64) float64 { return math.Log(mean + 1e-9) }

// validate returns the errors of d on all held-out rows.
func (t *tuner) validate(ctx context.Context, d design) (misses, error) {
	key := fmt.Sprint(d)
	if m, ok := t.tried[key]; ok {
		return m, nil
	}
	each := make([]misses, len(t.parts))
	err := parallel.For(ctx, t.Workers, len(t.parts), func(ctx context.Context, _, i int) error {
		j := t.modularJob(d, t.parts[i].train)
		j.Workers = max(t.Workers/len(t.parts), 1)
		n, err := run(ctx, j, nil)
		if err == nil {
			each[i], err = assess(ctx, n, d.Noise, t.parts[i].held)
		}
		return err
	})
	var all misses
	for _, m := range each {
		all.add(m)
	}
	t.tried[key] = all
	return all, err
}
