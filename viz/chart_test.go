package viz_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image/png"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"
	"pgregory.net/rapid"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz"
)

func TestPNGIsSharpAndSmall(t *testing.T) {
	chart := viz.SelectionPath(fakePath(logGrid(20), 20, 5))
	screen, err := chart.PNG()
	if err != nil {
		t.Fatal(err)
	}
	if len(screen) > 50_000 {
		t.Errorf("the picture for a notebook takes %d bytes", len(screen))
	}
	for dpi, file := range map[float64][]byte{192: screen, 300: saved(t, chart, "CHART.PNG")} {
		img, err := png.Decode(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		if size := img.Bounds().Size(); size.X != int(6.5*dpi) || size.Y != int(4*dpi) {
			t.Errorf("%v pixels at %v dpi", size, dpi)
		}
		if r, g, b, a := img.At(0, 0).RGBA(); r&g&b&a != 0xffff {
			t.Error("the background is not opaque white, so a dark page would hide the text")
		}
		_, density, _ := bytes.Cut(file, []byte("pHYs"))
		if got := 0.0254 * float64(binary.BigEndian.Uint32(density)); math.Abs(got-dpi) > 0.1 {
			t.Errorf("the file says %v dpi, want %v", got, dpi)
		}
	}
	if again, _ := chart.PNG(); !bytes.Equal(screen, again) {
		t.Error("the same chart gave two different files")
	}
}

func TestEditsLeaveTheOriginal(t *testing.T) {
	base := viz.MSEPath(trace(3, 2, 1)).XLabel("Pass").YLabel("Loss").Title("Base")
	a, b := base.Title("First").Names("Mine"), base.Title("Second")
	drawn(t, a).says(t, "First", "Pass", "Loss", "Mine")
	drawn(t, b).says(t, "Second", "Training")
	drawn(t, base).says(t, "Base", "Training")

	if words := drawn(t, viz.Intervals(fakeIntervals(10, 9)).Title("")).words(); strings.Contains(words, "%") {
		t.Errorf("an empty title left a heading: %s", words)
	}
	if svg := saved(t, base.Size(3, 2.5), "small.svg"); !bytes.Contains(svg, []byte(`width="216pt" height="180pt"`)) {
		t.Errorf("Size was ignored: %.200s", svg)
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	path := func(edit func(*stonet.Path)) *stonet.Path {
		p := fakePath(logGrid(3), 2, 1)
		edit(p)
		return p
	}
	intervals := func(edit func(*stonet.Intervals)) *stonet.Intervals {
		iv := fakeIntervals(2, 2)
		edit(iv)
		return iv
	}
	good := fakeIntervals(2, 2)
	refused(t, []refusal{
		{nil, "chart is empty"},
		{new(viz.Chart).Title("t"), "chart is empty"},
		{viz.SelectionPath(nil), "is nil"},
		{viz.MSEPath(nil), "is nil"},
		{viz.MSEPath((*stonet.Path)(nil)), "is nil"},
		{viz.Importance(nil), "is nil"},
		{viz.Importance((*scores)(nil)), "is nil"},
		{viz.Intervals(nil), "is nil"},
		{viz.Coverage(good, nil), "argument 2: the result is nil"},
		{viz.FromPlot(nil), "is nil"},
		{viz.SelectionPath(&stonet.Path{}), "no penalties"},
		{viz.SelectionPath(fakePath(logGrid(3), 0, 0)), "no inputs"},
		{viz.SelectionPath(path(func(p *stonet.Path) { p.Lambda[1] = nan })), "Lambda[1] is NaN"},
		{viz.SelectionPath(path(func(p *stonet.Path) { p.Lambda[0] = -1 })), "Lambda[0] is -1"},
		{viz.SelectionPath(path(func(p *stonet.Path) { p.RMS[2] = nil })), "RMS[2] has length 0"},
		{viz.SelectionPath(path(func(p *stonet.Path) { p.RMS = slices.Repeat([][]float64{{nan, inf}}, 3) })), "diverged"},
		{viz.SignedPath(path(func(p *stonet.Path) { p.Mean = nil })), "Mean has length 0"},
		{viz.MSEPath(path(func(p *stonet.Path) { p.Validation = p.Validation[:1] })), "Validation has length 1"},
		{viz.MSEPath(stonet.Trace{}), "trace is empty"},
		{viz.MSEPath(stonet.Trace{Epoch: []float64{1}}), "Train has length 0"},
		{viz.MSEPath(stonet.Trace{Epoch: []float64{nan}, Train: []float64{1}}), "Epoch[0] is NaN"},
		{viz.MSEPath(trace(nan, inf)), "diverged"},
		{viz.MSEPath(good), "*stonet.Intervals has no record of errors"},
		{viz.Importance(scores{}), "no inputs"},
		{viz.Importance(scores{{RMS: nan}}), "diverged"},
		{viz.Intervals(&stonet.Intervals{}), "no rows"},
		{viz.Intervals(intervals(func(iv *stonet.Intervals) { iv.Lower[1] = 99 })), "row 2 the lower end 99 lies above"},
		{viz.Intervals(intervals(func(iv *stonet.Intervals) { iv.Observed = iv.Observed[:1] })), "Observed has length 1"},
		{viz.Intervals(intervals(func(iv *stonet.Intervals) { iv.Lower = []float64{nan, nan} })), "no row has"},
		{viz.Coverage(intervals(func(iv *stonet.Intervals) { iv.Observed = nil })), "needs observed values"},
		{viz.Coverage(intervals(func(iv *stonet.Intervals) { iv.Level = 95 })), "Level is 95"},
		{viz.Coverage(good, slices.Repeat([]*stonet.Intervals{good}, 10)...), "at most 10"},
		{viz.Coverage(good, good).Names("one"), "needs 2 names, but Names gave 1"},
		{viz.Coverage(&stonet.Intervals{Kind: "mean", Level: 0.9}), "set Observed to the true means"},
		{viz.MSEPath(path(func(p *stonet.Path) { p.ValidationSE = []float64{1} })), "ValidationSE has length 1"},
		{viz.Network(nil), "is nil"},
		{viz.Network(&stonet.Structure{}), "needs a layer of inputs"},
		{viz.Network(&stonet.Structure{Nodes: [][]string{{"x"}, {"y"}}, Connections: []stonet.Connection{{To: 1}}}), "Connections[0]"},
		{viz.Network(dense(1, 1)).MarkX(0, ""), "no axis of numbers"},
		{viz.Dependence(nil), "is nil"},
		{viz.Dependence(&stonet.Dependence{}), "is empty"},
		{viz.Dependence(&stonet.Dependence{Grid: []float64{2, 1}}), "not a rising list"},
		{viz.Dependence(&stonet.Dependence{Levels: []string{"a"}, Outputs: []string{"y"}, Mean: [][]float64{{1, 2}}}), "Mean[0] has length 2"},
		{viz.Dependence(&stonet.Dependence{Grid: []float64{1}, Outputs: []string{"y"}, Mean: [][]float64{{nan}}}), "diverged"},
		{viz.Frequencies(nil), "is nil"},
		{viz.Frequencies(&stonet.Frequencies{Inputs: []string{"x"}}), "Share has length 0"},
		{viz.Frequencies(&stonet.Frequencies{Inputs: []string{"x"}, Share: []float64{60}}), "Share[0] is 60"},
		{viz.Chains(nil), "is nil"},
		{viz.Chains(&stonet.Diagnosis{}), "imputes no latent variables"},
		{viz.Chains(&stonet.Diagnosis{Chains: []stonet.Chain{{Values: []float64{nan}}}}), "diverged"},
		{viz.Intervals(good).Names("one"), "nothing for Names"},
		{viz.Intervals(good).Size(600, 400), "inches from 2 to 20"},
		{viz.Intervals(good).Size(nan, 4), "inches from 2 to 20"},
	})
}

func TestFailedSaveKeepsTheOldFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "figure.svg")
	if err := os.WriteFile(path, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	crowded := viz.Importance(named(strings.Split("abcdefghijklmnopqrst", "")...)).Size(3, 2)
	if err := crowded.Save(path); err == nil || !strings.Contains(err.Error(), "larger Size") {
		t.Errorf("twenty bars in two inches: %v", err)
	}
	if content, _ := os.ReadFile(path); string(content) != "old" {
		t.Errorf("the file now holds %.40q", content)
	}
	chart := viz.MSEPath(trace(1))
	if err := chart.Save(path + ".docx"); err == nil || !strings.Contains(err.Error(), ".png, .svg or .pdf") {
		t.Errorf("unknown extension: %v", err)
	}
	if err := chart.Save(filepath.Join(t.TempDir(), "absent", "c.svg")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing folder: %v", err)
	}
}

// Whatever the numbers, a chart is refused or has only marks that lie on the page.
func TestAnyNumbers(t *testing.T) {
	odd := rapid.SampledFrom([]float64{nan, inf, -inf, 0, 1, 0.3, math.Nextafter(0.3, 1), 1e17, math.MaxFloat64, -math.MaxFloat64, 5e-324, 1e-300})
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 4).Draw(t, "n")
		values := rapid.SliceOfN(rapid.OneOf(odd, rapid.Float64()), n, n)
		a, b, c := values.Draw(t, "a"), values.Draw(t, "b"), values.Draw(t, "c")
		path := &stonet.Path{Inputs: []string{"u", "v"}, Train: b, Validation: c}
		iv := &stonet.Intervals{Level: 0.9, Center: a, Observed: c}
		var importance scores
		for i := range n {
			path.Lambda, path.RMS = append(path.Lambda, math.Abs(a[i])), append(path.RMS, []float64{b[i], c[i]})
			iv.Lower, iv.Upper = append(iv.Lower, min(a[i], b[i])), append(iv.Upper, max(a[i], b[i]))
			importance = append(importance, stonet.Importance{Input: "u", RMS: a[i], Mean: b[i]})
		}
		path.Mean, path.ValidationSE = path.RMS, a
		frame, network := frameOf(numbers("a", a...), numbers("b", b...), numbers("c", c...)), dense(n, 1)
		for i := range n {
			network.Connections[i].Weight = a[i]
		}
		general := []*viz.Chart{
			viz.Scatter(frame, "a", "b", "c"), viz.Line(frame, "a", "b"), viz.Histogram(frame, "a", "b"), viz.Box(frame, "a").By("b"), viz.Box(frame, "a"),
			viz.HeatMap(frame, "a", "b", "c"), viz.HeatMap(frame, "a", "b", "").Bins(2),
			viz.Dependence(&stonet.Dependence{Grid: slices.Sorted(slices.Values(a)), Outputs: []string{"y"}, Mean: [][]float64{b}, Quantiles: c}),
			viz.Chains(&stonet.Diagnosis{Chains: []stonet.Chain{{Values: a}}, Sweeps: 2}),
		}
		one := rapid.SampledFrom(general).Draw(t, "chart")
		for _, chart := range []*viz.Chart{
			one, one.LogX(), one.LogY(), viz.Network(network),
			viz.SignedPath(path), viz.MSEPath(path), viz.MSEPath(stonet.Trace{Epoch: a, Train: b}),
			viz.Importance(importance), viz.Intervals(iv), viz.Coverage(iv),
		} {
			if p, err := chart.Plot(); err == nil {
				var record recorder.Canvas
				p.Draw(draw.NewCanvas(&record, 468, 288))
				if stray := offPage(record.Actions); stray != nil {
					t.Fatalf("%v\ndraws %.300s", chart, stray.Call())
				}
			}
		}
	})
}

// offPage returns a line that leaves the page, if there is one.
func offPage(actions []recorder.Action) recorder.Action {
	for _, action := range actions {
		if stroke, ok := action.(*recorder.Stroke); ok {
			for _, part := range stroke.Path {
				if at := part.Pos; !(at.X >= -5 && at.X <= 473 && at.Y >= -5 && at.Y <= 293) {
					return action
				}
			}
		}
	}
	return nil
}
