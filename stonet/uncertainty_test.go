package stonet_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/stonotes/stonotes/stonet"
)

// missing returns a model that predicts 0, and rows that it misses by 1, 2, …, n.
func missing(t *testing.T, n int) (*stonet.Model, *stonet.Data) {
	zero := must(stonet.NewData(column(1, 2, 3), column(-1, 0, 1), stonet.DataConfig{}))
	y := floats.Span(make([]float64, n), 1, float64(n))
	return must(stonet.Train(t.Context(), zero, stonet.Config{Linear: true, Penalty: stonet.Lasso(9)})),
		must(stonet.NewData(mat.NewDense(n, 1, nil), column(y...), stonet.DataConfig{}))
}

func TestConformalRanks(t *testing.T) {
	for _, c := range []struct {
		rows        int
		level, want float64
	}{{10, 0.8, 9}, {99, 0.55, 55}, {9, 0.9, 9}, {8, 0.9, math.Inf(1)}} {
		m, held := missing(t, c.rows)
		for _, method := range []stonet.IntervalMethod{stonet.SplitConformal, stonet.Conformal} {
			iv := must(m.Intervals(t.Context(), held, stonet.IntervalConfig{Level: c.level, HeldOut: held, Method: method}))
			if math.IsInf(c.want, 0) && iv.Upper[0] == c.want && iv.Lower[0] == -c.want {
				wantText(t, iv.String(), "Hold out at least 9")
				near(t, "at a lower level", must(iv.AtLevel(0.5)).Upper[0], 5, 1e-9)
			} else {
				near(t, method.String(), iv.Upper[0], c.want, 1e-9)
			}
		}
	}
	m, held := missing(t, 5)
	wantError(t, errorOf(m.Intervals(t.Context(), held, stonet.IntervalConfig{Method: stonet.Conformal})), "HeldOut")
	wantError(t, errorOf(m.Intervals(t.Context(), held, stonet.IntervalConfig{Method: stonet.Conformal, HeldOut: must(stonet.NewData(held.X(), nil, stonet.DataConfig{}))})), `response "y"`)
}

// With 19 held-out rows the chance of covering is exactly 18/20, even for an
// overfitted model and noise without a variance.
func TestConformalGuarantee(t *testing.T) {
	wild := func(x []float64, noise func() float64) []float64 { return []float64{x[0] + noise()/noise()} }
	m := must(stonet.Train(t.Context(), simulate(40, 3, 0, wild), stonet.Config{Penalty: stonet.NoPenalty(), Epochs: 300}))
	study := must(stonet.Replicate(t.Context(), stonet.ReplicateConfig{Count: 400, Seed: 1}, func(_ context.Context, seed uint64) (map[string]float64, error) {
		shares := map[string]float64{}
		for _, method := range []stonet.IntervalMethod{stonet.SplitConformal, stonet.Conformal} {
			cfg := stonet.IntervalConfig{Level: 0.9, HeldOut: simulate(19, 3, seed, wild), Method: method}
			shares[method.String()] = coverage(t, m, simulate(20, 3, seed+1000, wild), cfg)
		}
		return shares, nil
	}))
	for _, name := range study.Names {
		near(t, name, study.Mean(name), 0.9, 0.018)
	}
	iv := must(m.Intervals(t.Context(), simulate(50, 3, 1, wild), stonet.IntervalConfig{HeldOut: simulate(50, 3, 2, wild), Method: stonet.Conformal}))
	if widths := floats.SubTo(make([]float64, 50), iv.Upper, iv.Lower); floats.Max(widths) < 1.01*floats.Min(widths) {
		t.Error("the conformal widths do not vary")
	}
}

func TestMeanIntervalOfALineIsTheTextbookOne(t *testing.T) {
	d := doses()
	x, y := mat.Col(nil, 0, d.X()), mat.Col(nil, 0, d.Y())
	intercept, slope := stat.LinearRegression(x, y, nil, false)
	s := math.Sqrt((1 - stat.RSquared(x, y, nil, intercept, slope)) * stat.Variance(y, nil) * 5 / 4)
	iv := must(must(stonet.Train(t.Context(), d, ols)).MeanIntervals(t.Context(), d, stonet.IntervalConfig{}))
	half := distuv.StudentsT{Sigma: 1, Nu: 4}.Quantile(0.975) * s * math.Sqrt(1.0/6+2.5*2.5/17.5)
	near(t, "upper end", iv.Upper[0], intercept+slope+half, 1e-5)
	wantText(t, iv.String(), "for the mean of effect")
	wantError(t, errorOf(iv.Coverage()), "CoverageOf")
}

// The delta method's standard error should be the spread of the fit from sample to sample.
func TestMeanIntervalsMatchTheSamplingError(t *testing.T) {
	bend := func(x []float64, noise func() float64) []float64 {
		return []float64{2*math.Tanh(x[0]+x[1]) + 0.5*noise()}
	}
	at := rowsToPredict([]string{"x1", "x2"}, nil, 0.8, -0.3)
	study := must(stonet.Replicate(t.Context(), stonet.ReplicateConfig{Count: 60}, func(ctx context.Context, seed uint64) (map[string]float64, error) {
		m := must(stonet.Train(ctx, simulate(128, 2, seed, bend), stonet.Config{Hidden: []int{1}, Penalty: stonet.NoPenalty(), Epochs: 600, Rate: 0.05, Seed: seed}))
		iv := must(m.MeanIntervals(ctx, at, stonet.IntervalConfig{Level: 0.6827}))
		return map[string]float64{"fit": iv.Center[0], "se": iv.Upper[0] - iv.Center[0]}, nil
	}))
	spread := stat.StdDev(study.Values[0], nil)
	near(t, "standard error", study.Mean("se"), spread, 0.3*spread)
}

func TestPredictionSets(t *testing.T) {
	three := func(x []float64, noise func() float64) []float64 {
		return []float64{float64(floats.MaxIdx([]float64{x[0] + noise(), x[1] + noise(), noise()}))}
	}
	classes := func(n int, seed uint64) *stonet.Data {
		x, y := draw(n, 2, seed, three)
		return must(stonet.NewData(x, y, stonet.DataConfig{Levels: map[string][]string{"y": {"a", "b", "c"}}}))
	}
	m, held, test := must(stonet.Train(t.Context(), classes(500, 1), stonet.Config{Epochs: 100})), classes(3000, 2), classes(3000, 3)
	sets := must(m.Sets(t.Context(), test, stonet.SetConfig{Level: 0.9, HeldOut: held}))
	c := must(sets.Coverage())
	near(t, "conformal coverage", c.Share, 0.9, 0.03)
	if labels := must(m.Predict(t.Context(), test)).Labels(); c.MeanWidth > 2.4 || sets.Labels[7][0] != labels[7] {
		t.Errorf("the sets are\n%v", sets)
	}
	if c := must(must(m.Sets(t.Context(), test, stonet.SetConfig{Level: 0.8})).Coverage()); c.Share < 0.8 {
		t.Errorf("the model's own sets cover %v", c)
	}

	var rows []int
	for i := range 40 {
		if held.Y().At(i, 0) < 2 {
			rows = append(rows, i)
		}
	}
	few := must(m.Sets(t.Context(), test, stonet.SetConfig{Level: 0.99, HeldOut: must(held.Subset(rows))}))
	wantText(t, few.String(), `no case of "c"`, "Hold out at least 99")
	near(t, "size", must(few.Coverage()).MeanWidth, 3, 0)
}

func TestReplicate(t *testing.T) {
	run := func(_ context.Context, seed uint64) (map[string]float64, error) {
		if seed == 6 {
			return map[string]float64{"score": 6, "rare": 1}, nil
		}
		return map[string]float64{"score": float64(seed % 4)}, nil
	}
	study := must(stonet.Replicate(t.Context(), stonet.ReplicateConfig{Count: 4, Seed: 5, Workers: 7}, run))
	if !slices.Equal(study.Seeds, []uint64{5, 6, 7, 8}) || !reflect.DeepEqual(study.Values[1], []float64{1, 6, 3, 0}) {
		t.Errorf("the study is\n%v", study.Replicates())
	}
	near(t, "standard error", study.Summary().Table[2].Numbers[1], math.Sqrt(7.0/4), 1e-12)
	wantText(t, study.String(), `"rare" is missing in 3 replicates`)

	hard := errors.New("too hard")
	for want, fail := range map[string]func() error{"too hard": func() error { return hard }, "boom": func() error { panic("boom") }} {
		_, err := stonet.Replicate(t.Context(), stonet.ReplicateConfig{}, func(_ context.Context, seed uint64) (map[string]float64, error) {
			if seed == 3 {
				return nil, fail()
			}
			return nil, nil
		})
		wantError(t, err, "seed 3: "+want)
	}
}

// Weights this uneven leave the precision of about a sixth of the rows.
func TestMeanIntervalsAllowForWeights(t *testing.T) {
	const seeds = 200
	fresh, means := draw(50, 2, seeds, func(x []float64, _ func() float64) []float64 { return []float64{x[0]} })
	rows, share := must(stonet.NewData(fresh, nil, stonet.DataConfig{})), 0.0
	for seed := range uint64(seeds) {
		var weights []float64
		x, y := draw(200, 2, seed, func(x []float64, noise func() float64) []float64 {
			weights = append(weights, math.Exp(1.4*noise()))
			return []float64{x[0] + noise()}
		})
		m := must(stonet.Train(t.Context(), must(stonet.NewData(x, y, stonet.DataConfig{Weights: weights})), ols))
		iv := must(m.MeanIntervals(t.Context(), rows, stonet.IntervalConfig{}))
		share += must(iv.CoverageOf(means.RawMatrix().Data)).Share / seeds
	}
	near(t, "coverage", share, 0.95, 0.03)
}
