package stonet_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/stonet"
)

// newRows suit the models of trial and the golden files, and have a missing cell.
func newRows() *stonet.Data {
	return rowsToPredict([]string{"dose", "site", "grade"}, map[string][]string{"site": {"a", "b", "c"}},
		0.5, 2, 1, -1.25, 0, 3, math.NaN(), 1, 2)
}

// everything lists, to the last bit, what a model says about newRows.
func everything(ctx context.Context, m *stonet.Model) string {
	iv := must(m.Intervals(ctx, newRows(), stonet.IntervalConfig{}))
	return fmt.Sprintf("%x %x %x %v %+v\n%v", must(m.Predict(ctx, newRows())).Values(), iv.Lower, iv.Upper, m.Trace().Train, m.Config(), m)
}

func TestAModelLoadsIdenticallyInANewProcess(t *testing.T) {
	const variable = "STONOTES_TEST_MODEL"
	if path := os.Getenv(variable); path != "" {
		fmt.Print(everything(t.Context(), must(stonet.Load(path))))
		return
	}
	cfg := quick
	cfg.Missing, cfg.Seed = stonet.ImputeMissing, math.MaxUint64
	m, path := must(stonet.Fit(t.Context(), trial(), cfg)), filepath.Join(t.TempDir(), "trial.stonet")
	if err := m.Save(path); err != nil {
		t.Fatal(err)
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), variable+"="+path, "STONOTES_KERNELS=portable", "GOMAXPROCS=1")
	wantText(t, string(must(child.Output())), everything(t.Context(), m))
}

// The golden files were saved by the release that introduced their format
// version. They and these numbers must never change.
func TestGoldenModelsOpenWhole(t *testing.T) {
	regression := must(stonet.Load("testdata/regression-v1.stonet"))
	iv := must(regression.Intervals(t.Context(), newRows(), stonet.IntervalConfig{}))
	for i, want := range [][2]float64{{2.83156659758, 4.25191975251}, {-1.9333127016, -0.514628851561}, {-0.790345401255, 0.62542333071}} {
		near(t, "lower end", iv.Lower[i], want[0], 1e-9)
		near(t, "upper end", iv.Upper[i], want[1], 1e-9)
	}
	classes := must(must(stonet.Load("testdata/classes-v1.stonet")).Predict(t.Context(), newRows()))
	for c, want := range []float64{3.73249781717e-07, 0.00234097788711, 0.997658648863} {
		near(t, classes.Classes()[c], classes.Probabilities().At(0, c), want, 1e-9)
	}

	for _, golden := range must(filepath.Glob("testdata/*-v1.stonet")) {
		again := filepath.Join(t.TempDir(), "again")
		if err := must(stonet.Load(golden)).Save(again); err != nil {
			t.Fatal(err)
		}
		var before, after map[string]any
		if json.Unmarshal(body(golden), &before) != nil || json.Unmarshal(body(again), &after) != nil || !reflect.DeepEqual(before, after) {
			t.Errorf("%s loses something in loading and saving", golden)
		}
	}
}

func body(path string) []byte {
	_, rest, _ := bytes.Cut(must(os.ReadFile(path)), []byte("\n"))
	return rest
}

func TestBadModelFiles(t *testing.T) {
	const golden = "testdata/regression-v1.stonet"
	whole, path := must(os.ReadFile(golden)), filepath.Join(t.TempDir(), "model")
	replace := func(in []byte, old, with string) []byte { return bytes.Replace(in, []byte(old), []byte(with), 1) }
	for _, c := range []struct {
		want string
		file []byte
	}{
		{"empty or truncated", nil},
		{"empty or truncated", whole[:30]},
		{"truncated: it holds", whole[:len(whole)-1]},
		{"not a stonotes model file", []byte("y,x\n1,2\n")},
		{"not a stonotes model file", bytes.Repeat([]byte{0x80}, 1e5)},
		{`"checkpoint" file`, replace(whole, "model", "checkpoint")},
		{"version 2, newer than the 1", []byte("stonotes model 2 laid out otherwise\n")},
		{"checksum", replace(whole, "dose", "doze")},
		{"checksum", append(bytes.Clone(whole), '\n')},
		{"damaged", model.File.Wrap([]byte("{}"))},
		{"wrong size", model.File.Wrap(replace(body(golden), `"weights":[`, `"weights":[1,`))},
	} {
		if err := os.WriteFile(path, c.file, 0o600); err != nil {
			t.Fatal(err)
		}
		wantError(t, errorOf(stonet.Load(path)), path, c.want)
	}
	if _, err := stonet.Load(path + "-absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gives %v", err)
	}
	wantError(t, must(stonet.Load(golden)).Save(filepath.Join(path+"-absent", "model")), "folder does not exist")
}

// The checksum is made to fit, so that the fuzzer reaches the content.
func FuzzLoad(f *testing.F) {
	for _, golden := range must(filepath.Glob("testdata/*.stonet")) {
		f.Add(body(golden))
		f.Add(must(os.ReadFile(golden))[:100])
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		_, _ = model.File.Read(bytes.NewReader(content))
		read, err := model.File.Read(bytes.NewReader(model.File.Wrap(content)))
		if err != nil || read.Check() != nil {
			return
		}
		m := (*stonet.Model)(model.Seal(read))
		_, _ = m.String()+m.Trace().String(), errorOf(m.Coefficients())
		p, predictErr := m.Predict(t.Context(), newRows())
		iv, intervalErr := m.Intervals(t.Context(), newRows(), stonet.IntervalConfig{})
		_ = p.String() + iv.String()
		if err := errors.Join(predictErr, intervalErr); err != nil && bytes.Contains([]byte(err.Error()), []byte("internal error")) {
			t.Fatal(err)
		}
	})
}
