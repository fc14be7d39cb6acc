package sdr_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/store"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/sdr"
)

// newRows suit the reductions of trial and the golden files, and have a missing cell.
func newRows() *stonet.Data {
	return must(stonet.NewData(mat.NewDense(2, 3, []float64{0.5, 2, 1e6, math.NaN(), 0, -3e5}), nil, stonet.DataConfig{
		Predictors: []string{"dose", "site", "grade"}, Levels: map[string][]string{"site": {"a", "b", "c"}},
	}))
}

func TestEveryMethodLoadsIdentically(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "trial.stonet")
	for _, method := range allMethods {
		cfg := quick(method)
		cfg.Missing, cfg.Seed = stonet.ImputeMissing, math.MaxUint64
		m := must(sdr.Fit(t.Context(), trial(stonet.DataConfig{}), cfg))
		if err := m.Save(path); err != nil {
			t.Fatal(err)
		}
		if loaded := must(sdr.Load(path)); loaded.String() != m.String() || !mat.Equal(features(t.Context(), loaded, newRows()), features(t.Context(), m, newRows())) {
			t.Errorf("%s loads as\n%v\nfrom\n%v", method, loaded, m)
		}
	}
}

// The golden files were saved by the release that introduced their format
// version. They and these numbers must never change.
func TestGoldenReductionsOpenWhole(t *testing.T) {
	t.Parallel()
	for name, want := range map[string][]float64{
		"network": {0.588312597097, -0.628344793574, -0.217960712879, -0.113643581147},
		"kernel":  {1.3867974797, -0.592359945441, -0.880656727313, 0.123231995354},
	} {
		if got := features(t.Context(), must(sdr.Load("testdata/"+name+"-v1.stonet")), newRows()).RawMatrix().Data; !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("%s gives %.12g, want %v", name, got, want)
		}
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "damaged.stonet")
	_, body, _ := bytes.Cut(must(os.ReadFile("testdata/kernel-v1.stonet")), []byte("\n"))
	for old, damaged := range map[string]string{
		`"coding"`: `"lost"`, `"reduction"`: `"lost"`, `"layers"`: `"lost"`, `"gamma"`: `"lost"`, `"z2"`: `"z1"`,
		`"landmarks":[`: `"landmarks":[1,`, `"weights":[`: `"weights":[1,`,
	} {
		content := store.Format[any]{Kind: "reduction", Version: 1}.Wrap(bytes.Replace(body, []byte(old), []byte(damaged), 1))
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		wantError(t, errorOf(sdr.Load(path)), "damaged:")
	}
	wantError(t, errorOf(sdr.Load("../testdata/classes-v1.stonet")), "not a reduction file")
}
