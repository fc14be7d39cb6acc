package kstonet_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/kernelnet"
	"github.com/stonotes/stonotes/stonet/kstonet"
)

const golden = "testdata/regression-v1.kstonet"

func TestAModelLoadsIdentically(t *testing.T) {
	t.Parallel()
	rows, path := simulate(5, 2, wave), filepath.Join(t.TempDir(), "model")
	everything := func(m *kstonet.Model) string {
		iv := must(m.Intervals(t.Context(), rows, stonet.IntervalConfig{}))
		return fmt.Sprintf("%x %x %x %+v\n%v", predict(t, m, rows), iv.Lower, m.Trace().Validation, m.Config(), m)
	}
	m := must(kstonet.Fit(t.Context(), simulate(30, 1, wave), kstonet.Config{Hidden: []int{3, 2}, Gamma: 0.5, Epochs: 3, Monitor: rows}))
	if err := m.Save(path); err != nil {
		t.Fatal(err)
	}
	if got, want := everything(must(kstonet.Load(path))), everything(m); got != want {
		t.Errorf("loaded:\n%s\nsaved:\n%s", got, want)
	}
}

// The golden file was saved by the release that introduced its format version. It
// and these numbers must never change.
func TestTheGoldenModelOpens(t *testing.T) {
	t.Parallel()
	iv := must(must(kstonet.Load(golden)).Intervals(t.Context(), simulate(2, 2, wave), stonet.IntervalConfig{}))
	for i, want := range [][2]float64{{1.791864, 3.241924}, {-2.383477, 1.367698}} {
		near(t, "lower end", iv.Lower[i], want[0], 1e-4)
		near(t, "upper end", iv.Upper[i], want[1], 1e-4)
	}
}

func TestDamagedFilesAreRefused(t *testing.T) {
	t.Parallel()
	whole, path := must(os.ReadFile(golden)), filepath.Join(t.TempDir(), "model")
	_, body, _ := bytes.Cut(whole, []byte("\n"))
	edited := func(old, with string) []byte {
		return kernelnet.File.Wrap(bytes.Replace(body, []byte(old), []byte(with), 1))
	}
	for want, file := range map[string][]byte{
		"truncated":                    whole[:len(whole)-9],
		"not a kernel-model file":      must(os.ReadFile("../testdata/regression-v1.stonet")),
		"whole rows":                   edited(`"columns":2,`, `"columns":0,`),
		"kernel layer does not match":  edited(`"columns":2,`, `"columns":1,`),
		"margin vectors do not match":  edited(`"margins":[[`, `"margins":[[99,`),
		"calibration does not match":   edited(`"calibration":[`, `"calibration":[1,`),
		"does not match the network":   edited(`"loss":[`, `"loss":[1,`),
		"network has no layers":        edited(`"network":`, `"lost":`),
		"the coding is incomplete":     edited(`"coding":`, `"lost":`),
		"moments of layer 1 have the ": edited(`"mean":[`, `"mean":[1,`),
	} {
		if err := os.WriteFile(path, file, 0o600); err != nil {
			t.Fatal(err)
		}
		wantError(t, errorOf(kstonet.Load(path)), want)
	}
}
