package sdr_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync/atomic"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/datasets"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/sdr"
)

// The subspace is that of x1 + x2 and x3 − x4, with x2 then put in other units.
func TestLinearMethodsRecoverAKnownSubspace(t *testing.T) {
	t.Parallel()
	monotone := func(u, v, noise float64) float64 { return u/(0.5+(v+1.5)*(v+1.5)) + noise/10 }
	symmetric := func(u, v, noise float64) float64 { return u*u + v*v + noise/10 }
	for _, c := range []struct {
		cfg  sdr.Config
		rows int
		link func(u, v, noise float64) float64
	}{
		{sdr.Config{Method: sdr.SIR}, 1000, monotone},
		{sdr.Config{Method: sdr.SAVE}, 600, symmetric},
		{sdr.Config{Method: sdr.KDR}, 200, func(u, v, noise float64) float64 { return math.Sin(2*u) + math.Cos(2*v) + noise/10 }},
		{sdr.Config{Method: sdr.LSMIE}, 200, func(u, v, noise float64) float64 { return u*v + noise/10 }},
	} {
		t.Run(c.cfg.Method.String(), func(t *testing.T) {
			t.Parallel()
			d := draw(c.rows, 6, 1, stonet.DataConfig{}, func(x []float64, noise float64) float64 {
				y := c.link((x[0]+x[1])/math.Sqrt2, (x[2]-x[3])/math.Sqrt2, noise)
				x[1] *= 100
				return y
			})
			b, _, err := must(sdr.Fit(t.Context(), d, c.cfg)).Directions()
			if err != nil {
				t.Fatal(err)
			}
			floats.Scale(100, b.RawRowView(1))
			truth := mat.NewDense(6, 2, []float64{1, 0, 1, 0, 0, 1, 0, -1, 0, 0, 0, 0})
			var weights, miss mat.Dense
			if err := weights.Solve(b, truth); err != nil {
				t.Fatal(err)
			}
			miss.Mul(b, &weights)
			miss.Sub(&miss, truth)
			// A random plane gives 0.8.
			if sine := mat.Norm(&miss, 2) / mat.Norm(truth, 2); !(sine < 0.2) {
				t.Errorf("the sines of the angles to the true plane have a root mean square of %.3f", sine)
			}
		})
	}
}

func TestTheStoNetFindsTheCosine(t *testing.T) {
	t.Parallel()
	train := must(datasets.SimulateCosine(datasets.CosineConfig{Rows: 200, Inputs: 8, Seed: 1}))
	fresh := must(datasets.SimulateCosine(datasets.CosineConfig{Rows: 200, Inputs: 8, Seed: 2}))
	m := must(sdr.Fit(t.Context(), train.Data, sdr.Config{Dim: 1, Epochs: 80}))
	if got := must(sdr.DistanceCorrelation(t.Context(), features(t.Context(), m, fresh.Data), mat.NewVecDense(200, fresh.Mean))); got < 0.7 {
		t.Errorf("the distance correlation with the signal is %.2f", got)
	}
	if warnings := m.Summary().Warnings; warnings != nil {
		t.Error(warnings)
	}
	_, _, err := m.Directions()
	wantError(t, err, "not linear")
}

func TestNonlinearMethodsSeparateRings(t *testing.T) {
	t.Parallel()
	rings := draw(300, 2, 1, stonet.DataConfig{}, func(x []float64, _ float64) float64 { return math.Min(1, math.Floor(math.Hypot(x[0], x[1])/1.2)) })
	c := must(sdr.Compare(t.Context(), rings, sdr.CompareConfig{
		Methods: []sdr.Method{sdr.StoNet, sdr.GSIR, sdr.GSAVE, sdr.SIR}, Dims: []int{1}, LinearJudge: true, Splits: 1, TestShare: 0.4,
		Reduction: sdr.Config{Epochs: 50, Landmarks: 30},
	}))
	if e := c.Error[0]; slices.Max(e[:3]) > 0.12 || e[3] < 0.3 || c.Ranks()[3] != 4 {
		t.Error(c)
	}
}

func TestTheAutoencoderFindsAHiddenFactor(t *testing.T) {
	t.Parallel()
	d := draw(100, 5, 1, stonet.DataConfig{}, func(x []float64, factor float64) float64 {
		floats.AddConst(3*factor, x)
		return factor
	})
	z := features(t.Context(), must(sdr.Fit(t.Context(), d, sdr.Config{Method: sdr.Autoencoder, Dim: 1, Epochs: 20})), d)
	if r := stat.Correlation(mat.Col(nil, 0, z), mat.Col(nil, 0, d.Y()), nil); math.Abs(r) < 0.9 {
		t.Errorf("the correlation with the factor is %.2f", r)
	}
}

func TestEveryMethodTakesAwkwardTables(t *testing.T) {
	t.Parallel()
	groups := slices.Repeat([]string{"p", "q", "r", "s", "t"}, 8)
	wide := draw(12, 30, 1, stonet.DataConfig{}, sum)
	tables := map[string]*stonet.Data{
		"categories, gaps and groups": trial(stonet.DataConfig{Groups: groups}),
		"one group":                   trial(stonet.DataConfig{Groups: slices.Repeat(groups[:1], 40)}),
		"wider than long":             wide,
		"three rows":                  draw(3, 2, 1, stonet.DataConfig{}, sum),
		"one predictor":               must(wide.Only("x1")),
		"two responses":               must(stonet.NewData(wide.X().Slice(0, 12, 0, 3), wide.X().Slice(0, 12, 2, 4), stonet.DataConfig{})),
		"a class of one row":          must(stonet.NewData(wide.X().Slice(0, 12, 0, 3), mat.NewVecDense(12, append(make([]float64, 11), 1)), stonet.DataConfig{})),
	}
	for _, method := range allMethods {
		for name, d := range tables {
			cfg := quick(method)
			cfg.Missing = stonet.ImputeMissing
			m, err := sdr.Fit(t.Context(), d, cfg)
			if err != nil {
				t.Errorf("%s, %s: %v", method, name, err)
				continue
			}
			z := features(t.Context(), m, d)
			for k := range min(2, len(d.Predictors())) {
				if sd := stat.StdDev(mat.Col(nil, k, z), nil); !(sd > 0 && sd < 100) {
					t.Errorf("%s, %s: feature %d has a standard deviation of %v", method, name, k+1, sd)
				}
			}
		}
	}
}

func TestUnitsAndWorkersChangeNothing(t *testing.T) {
	t.Parallel()
	d := draw(40, 3, 1, stonet.DataConfig{}, sum)
	rescaled := draw(40, 3, 1, stonet.DataConfig{}, func(x []float64, noise float64) float64 {
		y := 1024 * sum(x, noise)
		x[0] /= 4096
		return y
	})
	for _, method := range allMethods {
		one, many := quick(method), quick(method)
		one.Workers, many.Workers = 1, 9
		if !mat.Equal(features(t.Context(), must(sdr.Fit(t.Context(), d, one)), d), features(t.Context(), must(sdr.Fit(t.Context(), rescaled, many)), rescaled)) {
			t.Errorf("%s gives other features", method)
		}
	}
	b, _, _ := must(sdr.Fit(t.Context(), rescaled, sdr.Config{Method: sdr.PCA, SameUnits: true})).Directions()
	if share := math.Abs(b.At(0, 0)) / mat.Norm(b, 2); share > 0.01 {
		t.Errorf("with SameUnits, a column that hardly varies has %v of the first component", share)
	}
}

func TestTransformKeepsAllButThePredictors(t *testing.T) {
	t.Parallel()
	d := trial(stonet.DataConfig{Responses: []string{"z1"}})
	m := must(sdr.Fit(t.Context(), d, sdr.Config{Method: sdr.SIR, Missing: stonet.DropMissing}))
	z := must(m.Transform(t.Context(), d))
	if !slices.Equal(z.Predictors(), []string{"zz1", "zz2"}) || !mat.Equal(z.Y(), d.Y()) {
		t.Error(z)
	}
	for i := range d.Len() {
		if math.IsNaN(z.X().At(i, 1)) != math.IsNaN(d.X().At(i, 0)) {
			t.Errorf("row %d has the dose %v and the feature %v", i, d.X().At(i, 0), z.X().At(i, 1))
		}
	}
	// Other columns in another order, and no response.
	rows := must(stonet.NewData(mat.NewDense(2, 3, []float64{5e5, 0, 1, 5e5, 0, 3}), nil, stonet.DataConfig{
		Predictors: []string{"grade", "site", "dose"}, Levels: map[string][]string{"site": {"c"}},
	}))
	b, names, _ := m.Directions()
	if two := features(t.Context(), m, rows); math.Abs(two.At(1, 0)-two.At(0, 0)-2*b.At(0, 0)) > 1e-9 || !slices.Equal(names, []string{"dose", "site = a", "site = b", "site = c", "grade"}) {
		t.Errorf("the directions of %q do not give the features %v", names, two)
	}
	wantError(t, errorOf(m.Transform(t.Context(), must(d.Only("dose")))), `"site"`)
	if _, err := sdr.Fit(t.Context(), rows, sdr.Config{Method: sdr.PCA, Dim: 1}); err != nil {
		t.Errorf("PCA should need no response: %v", err)
	}
}

func TestWeightsAreHonouredOrRefused(t *testing.T) {
	t.Parallel()
	row := 0
	d := draw(120, 2, 1, stonet.DataConfig{Weights: slices.Repeat([]float64{100, 1, 1}, 40)}, func(x []float64, _ float64) float64 {
		row++
		return x[min((row-1)%3, 1)] // the heavy rows follow x1, and the others x2
	})
	b, _, _ := must(sdr.Fit(t.Context(), d, sdr.Config{Dim: 1, Linear: true, Epochs: 40})).Directions()
	if math.Abs(b.At(1, 0)) > 0.2*math.Abs(b.At(0, 0)) {
		t.Errorf("the direction is %v, want x1", b.RawMatrix().Data)
	}
	wantError(t, errorOf(sdr.Fit(t.Context(), d, sdr.Config{Method: sdr.KDR})), "KDR cannot honour row weights")
}

func TestSummariesSayWhatWasDecided(t *testing.T) {
	t.Parallel()
	noise := draw(60, 3, 1, stonet.DataConfig{}, func(_ []float64, noise float64) float64 { return noise })
	classes := draw(60, 3, 1, stonet.DataConfig{}, func(x []float64, _ float64) float64 { return math.Copysign(1, x[0]) })
	many := draw(5100, 2, 1, stonet.DataConfig{}, sum)
	wantWords(t, must(sdr.Fit(t.Context(), noise, sdr.Config{Epochs: 40})), "no better than a constant")
	wantWords(t, must(sdr.Fit(t.Context(), classes, sdr.Config{Method: sdr.SIR})), "can find only 1 direction")
	wantWords(t, must(sdr.Fit(t.Context(), many, sdr.Config{Method: sdr.KDR, Dim: 1, Landmarks: 4, Width: 1, Ridge: 0.01})), "used 5000 of the 5100 rows")
	wantWords(t, must(sdr.Fit(t.Context(), many, quick(sdr.GSIR))), "10 of the 5100 rows; on all of them the cost would grow as n³")
}

func TestBadInputIsRefused(t *testing.T) {
	t.Parallel()
	d := draw(20, 3, 1, stonet.DataConfig{}, sum)
	for want, cfg := range map[string]sdr.Config{
		"Method(17)":             {Method: 17},
		"Dim setting is -1":      {Dim: -1},
		"no reduction":           {Dim: 4},
		"Workers":                {Workers: -1},
		"Mixture":                {Penalty: stonet.Mixture(stonet.MixtureConfig{})},
		"penalty λ is -1":        {Penalty: stonet.Lasso(-1)},
		"erased every":           {Penalty: stonet.Lasso(100), Epochs: 20},
		"Slices":                 {Slices: 1},
		"Width setting is NaN":   {Width: math.NaN()},
		"Ridge":                  {Ridge: -1},
		"both Linear and Hidden": {Linear: true, Hidden: []int{2}},
		"GB of memory":           {Hidden: []int{1e6, 1e6}},
		"raise Landmarks":        {Method: sdr.GSIR, Dim: 3, Landmarks: 2},
	} {
		wantError(t, errorOf(sdr.Fit(t.Context(), d, cfg)), want)
	}
	wantError(t, errorOf(sdr.Fit(t.Context(), nil, sdr.Config{})), "no rows")
	wantError(t, errorOf(sdr.Fit(t.Context(), trial(stonet.DataConfig{}), sdr.Config{})), "ImputeMissing")
	wantError(t, errorOf(sdr.Fit(t.Context(), must(d.Subset([]int{0, 1})), sdr.Config{Method: sdr.PCA, Dim: 2})), "span only 1 direction")
	wantError(t, errorOf(sdr.Fit(t.Context(), draw(2e5, 1, 1, stonet.DataConfig{}, func(x []float64, _ float64) float64 { return x[0] }), sdr.Config{Method: sdr.GSIR, Landmarks: 2e5})), "predictors or Landmarks")
	for _, m := range []*sdr.Model{nil, {}} {
		wantError(t, errorOf(m.Transform(t.Context(), d)), "not fitted")
		wantError(t, m.Save("unused"), "not fitted")
	}
	for _, r := range []stonet.Result{(*sdr.Model)(nil), (*sdr.Comparison)(nil), (*sdr.DimChoice)(nil), (*sdr.Independence)(nil), &sdr.Model{}, &sdr.Comparison{}, &sdr.DimChoice{}, &sdr.Independence{}} {
		if r.Summary().Title == "" {
			t.Errorf("an empty %T has no title", r)
		}
	}
}

// lateContext is canceled once it has been asked a number of times.
type lateContext struct {
	context.Context
	cancel context.CancelFunc
	left   atomic.Int64
}

func (c *lateContext) Err() error {
	if c.left.Add(-1) < 0 {
		c.cancel()
	}
	return c.Context.Err()
}

func TestEveryMethodStopsWhenCanceled(t *testing.T) {
	t.Parallel()
	d := draw(20, 3, 1, stonet.DataConfig{}, sum)
	for _, method := range allMethods {
		for checks := int64(1); ; checks += 1 + checks/2 {
			ctx := &lateContext{}
			ctx.Context, ctx.cancel = context.WithCancel(t.Context())
			ctx.left.Store(checks)
			_, err := sdr.Fit(ctx, d, quick(method))
			if ctx.Context.Err() == nil && err == nil {
				break
			}
			if !errors.Is(err, context.Canceled) {
				t.Fatalf("%s, canceled after %d checks: got %v", method, checks, err)
			}
		}
	}
}
