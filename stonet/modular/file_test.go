package modular_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stonotes/stonotes/internal/engine/store"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/modular"
)

// The golden file was saved by the release that introduced its format version.
// It and the numbers that go with it must never change.
const golden = "testdata/modular-v1.stonet"

func TestAModelLoadsIdentically(t *testing.T) {
	t.Parallel()
	rows, path := draw(20, 1, linear).blank(1, z2), filepath.Join(t.TempDir(), "model")
	erased := brief()
	erased.First = modular.Module{Hidden: []int{2}, Penalty: stonet.Lasso(100)}
	erased.Second = erased.First
	for d, cfg := range map[*stonet.Data]modular.Config{rows.data(): brief(), rows.classes(-2, 2).data(): brief(), rows.blank(1, z1).data(): erased} {
		everything := func(m *modular.Model) string {
			im := must(m.Impute(t.Context(), d, modular.ImputeConfig{Draws: 2}))
			return fmt.Sprint(must(m.Predict(t.Context(), d)).Summary().Table, im.Summary().Table, m.Config(), m.Importance(), m.Trace().Train, m)
		}
		m := must(modular.Fit(t.Context(), d, cfg))
		if err := m.Save(path); err != nil {
			t.Fatal(err)
		}
		wantText(t, everything(must(modular.Load(path))), everything(m))
	}
}

func TestTheGoldenModelOpensWhole(t *testing.T) {
	t.Parallel()
	m, again := must(modular.Load(golden)), filepath.Join(t.TempDir(), "again")
	got := must(m.Predict(t.Context(), draw(3, 2, linear).blank(2, z1).data())).Values()
	for i, want := range []float64{-3.28042471216, -0.777329640779, -2.347976425} {
		near(t, "prediction", got[i], want, 1e-8)
	}
	if err := m.Save(again); err != nil || !bytes.Equal(must(os.ReadFile(again)), must(os.ReadFile(golden))) {
		t.Errorf("it loses something in loading and saving (%v)", err)
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	t.Parallel()
	whole, path := must(os.ReadFile(golden)), filepath.Join(t.TempDir(), "model")
	_, body, _ := bytes.Cut(whole, []byte("\n"))
	edited := func(old, with string) []byte {
		return store.Format[struct{}]{Kind: "modular", Version: 1}.Wrap(bytes.Replace(body, []byte(old), []byte(with), 1))
	}
	for _, c := range []struct {
		want string
		file []byte
	}{
		{"truncated", whole[:len(whole)-1]},
		{"not a modular file", must(os.ReadFile("../testdata/regression-v1.stonet"))},
		{"damaged", edited(string(body), "{}")},
		{"no layers", edited(`"network":`, `"other":`)},
		{"wrong size", edited(`"weights":[`, `"weights":[1,`)},
		{"match its modules", edited(`"visible":`, `"other":`)},
		{"match its modules", edited(`"hidden":[`, `"hidden":[1,`)},
		{"match its modules", edited(`"measured":`, `"other":`)},
		{"Variances", edited(`"latent":`, `"latent":-`)},
		{"record of the fit", edited(`"trace":`, `"other":`)},
	} {
		if err := os.WriteFile(path, c.file, 0o600); err != nil {
			t.Fatal(err)
		}
		wantError(t, errorOf(modular.Load(path)), path, c.want)
	}
}
