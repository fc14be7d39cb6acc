package figure

import (
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"
)

func TestTickLabels(t *testing.T) {
	for _, c := range []struct {
		scale     Scale
		low, high float64
		want      string
	}{
		{Linear, 1, 20, "5 10 15 20"},
		{Linear, -0.11, 0.11, "−0.10 −0.05 0 0.05 0.10"},
		{Linear, 0, 3e-9, "0 1×10⁻⁹ 2×10⁻⁹ 3×10⁻⁹"},
		{Count, 0.9, 2.1, "1 2"},
		{Percent, 0.48, 1.02, "50% 60% 70% 80% 90% 100%"},
		{Log, 0.02, 0.08, "0.02 0.03 0.04 0.05 0.06 0.07 0.08"},
		{Log, 0.009, 0.11, "0.01 0.02 0.05 0.1"},
		{Log, 1e-4, 1, "10⁻⁴ 10⁻³ 10⁻² 10⁻¹ 10⁰"},
		{Linear, 0, math.NaN(), ""},
		{Linear, 0.3, math.Nextafter(0.3, 1), ""},
		{Log, 0, 1, ""},
	} {
		var labels []string
		for _, tick := range (ticker{c.scale, 4 + int(c.scale)}).Ticks(c.low, c.high) {
			if !tick.IsMinor() {
				labels = append(labels, tick.Label)
			}
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%v to %v: got %q, want %q", c.low, c.high, got, c.want)
		}
	}
}

// read turns a tick's label back into its number.
func read(label string) (float64, error) {
	if mantissa, _, _ := strings.Cut(label, "×"); mantissa == label && strings.ContainsAny(label, "⁰¹²³⁴⁵⁶⁷⁸⁹") {
		label = "1×" + label
	}
	plain := strings.NewReplacer("×10", "e", "−", "-", "⁻", "-", "⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")
	return strconv.ParseFloat(plain.Replace(label), 64)
}

func TestAnyValuesGetTwoTrueLabels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newSpan(Axis{Scale: rapid.SampledFrom([]Scale{Linear, Log}).Draw(t, "scale")})
		a := rapid.Float64().Draw(t, "a")
		s.add(a, rapid.OneOf(rapid.Float64(), rapid.Just(a*(1+math.Pow10(rapid.IntRange(-16, 2).Draw(t, "spread"))))).Draw(t, "b"))
		low, high := s.limits()
		var places []float64
		for _, tick := range (ticker{s.Scale, rapid.IntRange(4, 10).Draw(t, "wanted")}).Ticks(low, high) {
			if tick.IsMinor() {
				continue
			}
			said, err := read(tick.Label)
			place := s.Scale.Normalize(low, high, tick.Value)
			if err != nil || !(math.Abs(s.Scale.Normalize(low, high, said)-place) < 0.005) {
				t.Fatalf("%v is labelled %q on an axis from %v to %v", tick.Value, tick.Label, low, high)
			}
			places = append(places, place)
		}
		if len(places) < 2 || len(places) > 18 || !slices.IsSorted(places) {
			t.Fatalf("an axis from %v to %v has labels at %v", low, high, places)
		}
	})
}

func TestSpread(t *testing.T) {
	for _, c := range []struct{ wanted, want []vg.Length }{
		{[]vg.Length{10, 50}, []vg.Length{10, 50}},
		{[]vg.Length{50, 50, 50, 90}, []vg.Length{40, 50, 60, 90}},
		{[]vg.Length{0, 0, 100, 100}, []vg.Length{0, 10, 90, 100}},
	} {
		if diff := cmp.Diff(c.want, spread(c.wanted, 10, 0, 100)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestPaletteKeepsThePicture(t *testing.T) {
	f := &Figure{Title: "Ten colours", Width: 200, Height: 200}
	for k, c := range Palette {
		f.Add("", Line{X: []float64{0, 1}, Y: []float64{float64(k), float64(-k)}, Color: c, Width: 1.6})
	}
	full, err := f.raster(screenDPI)
	if err != nil {
		t.Fatal(err)
	}
	small := paletted(full)
	for _, c := range Palette {
		if !slices.Contains(small.Palette, color.RGBAModel.Convert(c)) {
			t.Errorf("the theme's %v was lost", c)
		}
	}
	moved := 0
	for y := range full.Rect.Dy() {
		for x := range full.Rect.Dx() {
			if !alike(full.RGBAAt(x, y), small.At(x, y).(color.RGBA)) {
				moved++
			}
		}
	}
	if moved > len(small.Pix)/500 {
		t.Errorf("%d of %d pixels changed visibly", moved, len(small.Pix))
	}
}
