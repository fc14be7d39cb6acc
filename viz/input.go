package viz

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"gonum.org/v1/plot/vg"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

var errNil = errors.New("the result is nil; check the error of the call that should have made it")

// isNil also finds a nil pointer inside an interface, as a failed fit leaves.
func isNil(result any) bool {
	v := reflect.ValueOf(result)
	return !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil()
}

// seriesNames are the arguments of Chart.Names.
type seriesNames []string

// or returns the names, or the chart's own if none were given.
func (n seriesNames) or(own []string) ([]string, error) {
	switch {
	case len(n) == 0:
		return own, nil
	case len(own) == 0:
		return nil, errors.New(optNames.refusal)
	case len(n) != len(own):
		return nil, fmt.Errorf("it needs %s, but Names gave %d", number.Count(len(own), "name"), len(n))
	}
	return n, nil
}

// sameLength checks a field of a result against the field that sets its length.
func sameLength(field string, length int, other string, want int) error {
	if length != want {
		return fmt.Errorf("%s has length %d, but %s has length %d; make them equal", field, length, other, want)
	}
	return nil
}

func countFinite(values []float64) int {
	n := 0
	for _, v := range values {
		if figure.Finite(v) {
			n++
		}
	}
	return n
}

func finiteValues(values []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return !figure.Finite(v) })
}

// pick returns the values at the given positions.
func pick(values []float64, positions []int) []float64 {
	picked := make([]float64, len(positions))
	for k, i := range positions {
		picked[k] = values[i]
	}
	return picked
}

// noteGaps owns up to values that have no place on the axes.
func noteGaps(f *figure.Figure, count int) {
	if count > 0 {
		f.Notes = append(f.Notes, fmt.Sprintf("Not drawn: %s missing or infinite.", are(count, "value")))
	}
}

// are gives "1 row that is" or "2 rows that are".
func are(count int, noun string) string {
	if count == 1 {
		return number.Count(count, noun) + " that is"
	}
	return number.Count(count, noun) + " that are"
}

// indices returns 0 to n-1.
func indices(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}

// mostNames is as many rows or columns as a chart can name.
const mostNames = 40

// heightForRows is a height for a chart with n named rows.
func heightForRows(n int) vg.Length { return 150 + 15*vg.Length(n) }

// rowHeights returns the y values of a figure's first n rows.
func rowHeights(n int) []float64 {
	heights := make([]float64, n)
	for i := range heights {
		heights[i] = figure.RowHeight(i)
	}
	return heights
}
