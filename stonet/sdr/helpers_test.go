package sdr_test

import (
	"context"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/sdr"
)

var allMethods = []sdr.Method{sdr.StoNet, sdr.PCA, sdr.SIR, sdr.SAVE, sdr.GSIR, sdr.GSAVE, sdr.KDR, sdr.LSMIE, sdr.Autoencoder, sdr.Bottleneck}

// quick makes a method take milliseconds.
func quick(m sdr.Method) sdr.Config {
	return sdr.Config{Method: m, Hidden: []int{4}, Epochs: 3, Landmarks: 10, Width: 1}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func errorOf[T any](_ T, err error) error { return err }

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.HasPrefix(err.Error(), "sdr: ") || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func wantWords(t *testing.T, result stonet.Result, want string) {
	t.Helper()
	if got := strings.Join(strings.Fields(result.Summary().String()), " "); !strings.Contains(got, want) {
		t.Errorf("the summary does not say %q: %s", want, got)
	}
}

// draw gives f independent normal predictors, which it may change, and a normal noise.
func draw(rows, columns int, seed uint64, cfg stonet.DataConfig, f func(x []float64, noise float64) float64) *stonet.Data {
	random := rand.New(rand.NewPCG(seed, 1))
	x, y := mat.NewDense(rows, columns, nil), mat.NewVecDense(rows, nil)
	for i := range rows {
		for j := range columns {
			x.Set(i, j, random.NormFloat64())
		}
		y.SetVec(i, f(x.RawRowView(i), random.NormFloat64()))
	}
	return must(stonet.NewData(x, y, cfg))
}

func sum(x []float64, noise float64) float64 { return x[0] + x[1] + noise/4 }

// trial has a dose with gaps, a site of three levels, a grade in large units and a constant.
func trial(cfg stonet.DataConfig) *stonet.Data {
	cfg.Predictors, cfg.Levels = []string{"dose", "site", "grade", "year"}, map[string][]string{"site": {"a", "b", "c"}}
	return draw(40, 4, 1, cfg, func(x []float64, noise float64) float64 {
		x[1] = math.Mod(math.Floor(math.Abs(9*x[1])), 3)
		y := sum(x, noise)
		if x[3] > 1 {
			x[0] = math.NaN()
		}
		x[2], x[3] = 1e6*x[2], 2024
		return y
	})
}

func features(ctx context.Context, m *sdr.Model, d *stonet.Data) *mat.Dense {
	return must(m.Transform(ctx, d)).X()
}
