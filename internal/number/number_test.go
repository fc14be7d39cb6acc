package number

import (
	"math"
	"testing"
)

func TestFormat(t *testing.T) {
	for want, v := range map[string]float64{
		"NA": math.NaN(), "0": math.Copysign(0, -1), "3e-09": 3e-9, "0.1235": 0.123456, "151": 151,
		"1000": 999.99, "515345": 515345, "-12346": -12345.6, "1e+300": 1e300, "+Inf": math.Inf(1),
	} {
		if got := Format(v); got != want {
			t.Errorf("Format(%v) = %s, want %s", v, got, want)
		}
	}
}

func TestExact(t *testing.T) {
	for want, v := range map[string]float64{"3e-09": 3e-9, "0.12345678912": 0.12345678912, "25000000": 25e6} {
		if got := Exact(v); got != want {
			t.Errorf("Exact(%v) = %s, want %s", v, got, want)
		}
	}
}
