package rival

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/progress"
)

type method func(context.Context, Sample, Config) (Estimator, error)

var methods = map[string]method{
	"DSE": DSE, "ARBE": ARBE, "Lasso AIPW": LassoAIPW, "TMLE Lasso": TMLELasso, "TMLE ensemble": TMLEEnsemble, "X-learner": XLearner,
	"Dragonnet": func(ctx context.Context, s Sample, cfg Config) (Estimator, error) {
		return dragonnet(ctx, s, cfg, 12, 6)
	},
}

var plain = Config{Seed: 1, Clip: 0.01}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.6g, want %.6g within %.2g", what, got, want, tolerance)
	}
}

// confounded draws a study in which x1 and x2 raise both the treatment and the
// outcome, and returns it with its sample effect: 2, or about 0.3 if it is binary.
func confounded(rows, columns int, binary bool, seed uint64) (s Sample, effect float64) {
	random := rand.New(rand.NewPCG(seed, 1))
	s = Sample{X: mat.NewDense(rows, columns, nil), Binary: binary}
	for i := range rows {
		x := s.X.RawRowView(i)
		for j := range x {
			x[j] = random.NormFloat64()
		}
		s.Treated = append(s.Treated, random.Float64() < logistic(0.8*x[0]+0.4*x[1]))
		means := []float64{2*x[0] + x[1] - 1, 2*x[0] + x[1] + 1}
		if binary {
			means = []float64{logistic(means[0]), logistic(means[1])}
		}
		effect += (means[1] - means[0]) / float64(rows)
		y := means[int(s.treatment()[i])]
		if binary {
			s.Y = append(s.Y, math.Floor(y+random.Float64()))
		} else {
			s.Y = append(s.Y, y+0.5*random.NormFloat64())
		}
	}
	return s, effect
}

func rawDifference(s Sample) float64 {
	return stat.Mean(data.Pick(s.Y, s.arms()[1]), nil) - stat.Mean(data.Pick(s.Y, s.arms()[0]), nil)
}

func TestKnownEffectsAreRecovered(t *testing.T) {
	t.Parallel()
	for name, fit := range methods {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for binary, tolerance := range map[bool]float64{false: 0.25, true: 0.08} {
				train, _ := confounded(800, 4, binary, 1)
				e := must(fit(t.Context(), train, plain))
				for _, seed := range []uint64{1, 2} { // the training rows, then others
					s, effect := confounded(800, 4, binary, seed)
					if rawDifference(s)-effect < 1.5*tolerance {
						t.Fatal("the study is not confounded enough to test with")
					}
					r := must(e.Estimate(t.Context(), s))
					near(t, "estimate", r.Estimate, effect, tolerance)
					if name != "X-learner" { // the efficient standard errors are 0.039 and 0.029
						near(t, "standard error", r.SE, 0.045, 0.025)
						near(t, "estimate", r.Estimate, effect, 3.5*r.SE)
					}
				}
			}
		})
	}
}

func TestWorkersAndUnitsChangeNothing(t *testing.T) {
	t.Parallel()
	s, _ := confounded(60, 3, false, 1)
	scaled, several := s, plain
	scaled.Y, several.Workers = floats.ScaleTo(make([]float64, len(s.Y)), 1024, s.Y), 3
	for name, fit := range methods {
		one := must(must(fit(t.Context(), s, plain)).Estimate(t.Context(), s))
		three := must(must(fit(t.Context(), scaled, several)).Estimate(t.Context(), scaled))
		if 1024*one.Estimate != three.Estimate || !slices.Equal(one.Propensity, three.Propensity) {
			t.Errorf("%s: %v with one worker, %v with three", name, one.Estimate, three.Estimate/1024)
		}
	}
}

func TestAwkwardSamples(t *testing.T) {
	t.Parallel()
	wide, _ := confounded(24, 60, false, 1)
	flat, _ := confounded(24, 2, false, 1)
	flat.X.Zero()
	constant, _ := confounded(24, 2, false, 1)
	constant.Y = slices.Repeat([]float64{0.1}, 24)
	rare, _ := confounded(24, 2, true, 1)
	rare.Y = append(make([]float64, 23), 1)
	for name, fit := range methods {
		for kind, c := range map[string]struct {
			s               Sample
			want, tolerance float64
		}{
			"wide": {wide, 2, 3}, "constant covariates": {flat, rawDifference(flat), 0.4},
			"constant outcome": {constant, 0, 1e-9}, "one event": {rare, 0, 0.3},
		} {
			r := must(must(fit(t.Context(), c.s, plain)).Estimate(t.Context(), c.s))
			near(t, name+", "+kind, r.Estimate, c.want, c.tolerance)
		}
	}
}

func TestRefusals(t *testing.T) {
	t.Parallel()
	s, _ := confounded(40, 3, false, 1)
	lopsided := s
	lopsided.Treated = append(make([]bool, 39), true)
	for name, fit := range methods {
		if _, err := fit(t.Context(), lopsided, plain); err == nil || !strings.Contains(err.Error(), "1 treated and 39 control") {
			t.Errorf("%s with one treated row: %v", name, err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		if _, err := fit(progress.With(ctx, func(progress.Update) { cancel() }), s, plain); !errors.Is(err, context.Canceled) {
			t.Errorf("%s, canceled once it had started: %v", name, err)
		}
	}
	s.X.SetCol(2, s.treatment())
	if _, err := must(DSE(t.Context(), s, plain)).Estimate(t.Context(), s); err == nil || !strings.Contains(err.Error(), "determine the treatment") {
		t.Errorf("DSE with a copy of the treatment: %v", err)
	}
}
