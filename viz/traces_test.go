package viz_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz"
)

func TestTracesDrawEachHeldOutError(t *testing.T) {
	short, long := trace(4, 2), trace(6, 3, 1)
	short.Validation, long.Validation = []float64{5, 3}, []float64{7, 4, 4.5}
	chart := viz.Traces(short, long).Names("short", "long")
	for colour, want := range map[string][][2]float64{blue: {{1, 5}, {2, 3}}, vermillion: {{1, 7}, {2, 4}, {3, 4.5}}} {
		if diff := cmp.Diff([][][2]float64{want}, strokes(t, chart, colour), nearly); diff != "" {
			t.Error(diff)
		}
	}
	drawn(t, chart).says(t, "short", "long", "Held-out")

	for want, other := range map[string]stonet.Result{"different errors": trace(1, 2), "argument 2 has no errors": stonet.Summary{}} {
		if _, err := viz.Traces(short, other).Plot(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one that says %q", err, want)
		}
	}
}
