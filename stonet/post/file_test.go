package post_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stonotes/stonotes/internal/engine/store"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/post"
)

// results are the upper ends of a model's intervals, or its probabilities row by row.
func results(ctx context.Context, m *post.Model, d *stonet.Data) []float64 {
	if p := must(m.Predict(ctx, d)).Probabilities(); p != nil {
		return p.RawMatrix().Data
	}
	return must(m.Intervals(ctx, d, stonet.IntervalConfig{})).Upper
}

func everything(ctx context.Context, m *post.Model, d *stonet.Data) string {
	return fmt.Sprintf("%x %v", results(ctx, m, d), m)
}

func TestAModelLoadsIdentically(t *testing.T) {
	t.Parallel()
	path, numbers, classes := filepath.Join(t.TempDir(), "m.post"), skewed(60, 2, 1), overconfident(60, 1, twice)
	rows := map[*post.Model]*stonet.Data{must(post.Fit(t.Context(), numbers, quick)): numbers}
	for _, m := range classifiers(t.Context(), classes, 0) {
		rows[m] = classes
	}
	erased := post.Config{Epochs: 2, Penalty: stonet.Lasso(100)}
	rows[must(post.Fit(t.Context(), numbers, erased))], rows[must(post.Fit(t.Context(), classes, erased))] = numbers, classes
	for m, d := range rows {
		if err := m.Save(path); err != nil {
			t.Fatal(err)
		}
		if everything(t.Context(), must(post.Load(path)), d) != everything(t.Context(), m, d) {
			t.Errorf("%s changed", m.Summary().Title)
		}
	}
}

// The golden files were saved by the release that introduced their format
// version. They and these numbers must never change.
func TestGoldenModelsOpenWhole(t *testing.T) {
	for name, want := range map[string]float64{
		"regression": 95.3424410536, "classes": 0.381266769109, "scaled": 0.0539710021088, "temperature": 0.0521291206882, "matrix": 0.0603865712637,
	} {
		d := overconfident(1, 2, twice)
		if name == "regression" {
			d = skewed(1, 2, 2)
		}
		near(t, name, results(t.Context(), must(post.Load("testdata/"+name+"-v1.post")), d)[0], want, 1e-9)
	}
}

func TestADamagedFileIsAnError(t *testing.T) {
	path := filepath.Join(t.TempDir(), "m.post")
	for _, c := range []struct{ name, old, new string }{
		{"scaled", `"form":"scaled"`, `"form":"other"`},
		{"scaled", `"form":"scaled"`, `"form":"mapped"`},
		{"scaled", `"logits":3`, `"logits":9`},
		{"scaled", `"lead":`, `"lost":`},
		{"scaled", `"temperature":`, `"temperature":-`},
		{"classes", `"network":`, `"lost":`},
		{"classes", `"coding":`, `"lost":`},
		{"matrix", `"network":`, `"lost":`},
		{"regression", `"moments":`, `"lost":`},
		{"regression", `"residual":{`, `"lost":{`},
	} {
		_, body, _ := bytes.Cut(must(os.ReadFile("testdata/"+c.name+"-v1.post")), []byte("\n"))
		body = bytes.Replace(body, []byte(c.old), []byte(c.new), 1)
		if err := os.WriteFile(path, store.Format[struct{}]{Kind: "post-model", Version: 1}.Wrap(body), 0o600); err != nil {
			t.Fatal(err)
		}
		refused(t, errorOf(post.Load(path)), "the file is damaged")
	}
	refused(t, errorOf(post.Load("../testdata/classes-v1.stonet")), "not a post-model file")
}
