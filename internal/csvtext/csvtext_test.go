package csvtext

import (
	"math"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

func TestGuard(t *testing.T) {
	for _, text := range []string{"=1+1", "+A1", "-2+3", "@SUM(A1)", " =1", "\t=1", "\r\n=1", "＝1", "-1e3x", "-1\n+2"} {
		if got := Guard(text); got != "'"+text {
			t.Errorf("Guard(%q) = %q, want a leading apostrophe", text, got)
		}
	}
	for _, text := range []string{"", " ", "age", "a=b", "-1", "+2.5", "-.5e-3", "-", "+", "年龄", "\xff"} {
		if got := Guard(text); got != text {
			t.Errorf("Guard(%q) = %q, want it unchanged", text, got)
		}
	}
}

func TestNumber(t *testing.T) {
	for want, x := range map[string]float64{
		"": math.NaN(), "Inf": math.Inf(1), "-Inf": math.Inf(-1), "0": 0,
		"3e-09": 3e-9, "0.12345678912": 0.12345678912, "123456789": 123456789, "1e+21": 1e21,
	} {
		if got := Number(x); got != want {
			t.Errorf("Number(%v) = %q, want %q", x, got, want)
		}
	}
}

func TestNumberReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.Float64().Draw(t, "x")
		if back, err := strconv.ParseFloat(Number(x), 64); err != nil || back != x {
			t.Fatalf("%v became %q", x, Number(x))
		}
	})
}
