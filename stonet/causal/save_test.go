package causal_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stonotes/stonotes/internal/engine/store"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/causal"
)

// The golden file was saved by the release that introduced its format version.
// It and the numbers below must never change.
const golden = "testdata/effect-v1.stonet"

// gappyRows suit the effects of a trial, and lack a number and a category.
func gappyRows() *stonet.Data {
	tr := newTrial(40, 9)
	tr.x.Set(0, age, math.NaN())
	tr.x.Set(1, sex, math.NaN())
	return tr.data()
}

// everything lists, to the last bit, what an effect says.
func everything(ctx context.Context, e *causal.Effect) string {
	out := must(e.On(ctx, gappyRows()))
	return fmt.Sprintf("%x %x %x %x %x %x\n%v\n%v", e.Estimate, e.Upper, e.Rows().Score, e.Balance().After, out.Upper, must(e.Predict(ctx, gappyRows())).Effect, e, out)
}

func reloaded(t *testing.T, e *causal.Effect) *causal.Effect {
	path := filepath.Join(t.TempDir(), "effect")
	if err := e.Save(path); err != nil {
		t.Fatal(err)
	}
	return must(causal.Load(path))
}

func TestAnEffectLoadsIdentically(t *testing.T) {
	t.Parallel()
	_, e := fitted()
	wantText(t, everything(t.Context(), reloaded(t, e)), everything(t.Context(), e))
}

func TestABaselineKeepsItsNumbersButNotItsFit(t *testing.T) {
	t.Parallel()
	d := newTrial(60, 1).data()
	e := must(causal.ATE(t.Context(), d, causal.Config{Method: causal.XLearner}))
	wantText(t, must(e.On(t.Context(), gappyRows())).String(), "out of sample", "X-learner has no standard error")
	again := reloaded(t, e)
	if again.String() != e.String() || !math.IsNaN(again.SE) {
		t.Errorf("saved\n%v\nand loaded\n%v", e, again)
	}
	_, err := again.On(t.Context(), d)
	wantError(t, err, "holds no fit")
	_, err = again.Predict(t.Context(), d)
	wantError(t, err, "X-learner does not predict")
	_, err = again.Subgroups(d, "sex")
	wantError(t, err, "no doubly robust scores")
}

func TestTheGoldenEffectOpensWhole(t *testing.T) {
	t.Parallel()
	e := must(causal.Load(golden))
	near(t, "the estimate", e.Estimate, 2.51680318411, 1e-9)
	near(t, "the upper end", e.Upper, 2.76078311717, 1e-9)
	near(t, "a prediction", must(e.Predict(t.Context(), gappyRows())).MeanTreated[0], 2.9791944, 1e-4)
	wantText(t, everything(t.Context(), reloaded(t, e)), everything(t.Context(), e))
}

func TestDamagedFilesAreErrors(t *testing.T) {
	t.Parallel()
	whole := must(os.ReadFile(golden))
	_, body, _ := bytes.Cut(whole, []byte("\n"))
	load := func(content []byte) error {
		path := filepath.Join(t.TempDir(), "effect")
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := causal.Load(path)
		return err
	}
	wantError(t, load(whole[:len(whole)/2]), "truncated")
	for pattern, damage := range map[string]string{
		`"(coding|model|table|outcome|propensity|correction|scores|mean|labels|Before)":`: `"lost":`,
		`"(arm|origin|groups|neighbors|columns|indicated|ofOutcome|inputs)":\[\d+`:        `"$1":[9999`,
		`"(variable|column|varying|arms|side|units|Method|Level|clip)":[\d.]+`:            `"$1":9999`,
		`"(y|weights|biases|widening)":\[([-\d])`:                                         `"$1":[1,$2`,
	} {
		re := regexp.MustCompile(pattern)
		for _, at := range re.FindAllSubmatchIndex(body, -1) {
			damaged := append(re.Expand(bytes.Clone(body[:at[0]]), []byte(damage), body, at), body[at[1]:]...)
			if err := load(store.Format[struct{}]{Kind: "effect", Version: 1}.Wrap(damaged)); err == nil {
				t.Errorf("no error after damage to %s at byte %d", body[at[0]:at[1]], at[0])
			}
		}
	}
}
