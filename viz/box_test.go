package viz_test

import (
	"math"
	"testing"

	"github.com/stonotes/stonotes/viz"
)

// The quartiles of 1, 2, 3, 4, 7, 30 stand at ranks 2.25, 3.5 and 4.75.
func TestBoxHasTukeysWhiskers(t *testing.T) {
	chart := viz.Box(frameOf(numbers("x", 30, 4, 1, nan, 7, 3, 2)), "x")
	hasStrokes(t, chart, blue, [][2]float64{{2.25, 0}, {1, 0}}, [][2]float64{{6.25, 0}, {7, 0}})
	if median := strokes(t, chart, ink)[0][0][0]; math.Abs(median-3.5) > 1e-6 {
		t.Errorf("the median is at %v", median)
	}
	d := drawn(t, chart)
	d.says(t, "x (n = 6)", "1 of 7 rows")
	if marks := d.styled("fill:" + blue); len(marks) != 1 {
		t.Errorf("%d points lie beyond the whiskers, want 1", len(marks))
	}
	// gonum's stat.Quantile would give 1.5.
	if median := strokes(t, viz.Box(frameOf(numbers("x", 3, 1, 2)), "x"), ink)[0][0][0]; math.Abs(median-2) > 1e-6 {
		t.Errorf("the median of 1, 2, 3 is at %v", median)
	}
}

func TestBoxKeepsAGroupWithNoValues(t *testing.T) {
	drawn(t, viz.Box(frameOf(numbers("x", 1, nan), words("g", "a", "b")), "x").By("g")).says(t, "a (n = 1) b (n = 0)")
}
