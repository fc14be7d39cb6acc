package stonet_test

import (
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
)

func TestPathWarnsWhereSeparatedClassesHaveNoFit(t *testing.T) {
	x, y := mat.NewDense(8, 1, []float64{1, 2, 3, 4, 5, 6, 7, 8}), mat.NewDense(8, 1, []float64{0, 0, 0, 0, 1, 1, 1, 1})
	d := must(stonet.NewData(x, y, stonet.DataConfig{}))
	for least, want := range map[float64]bool{0: true, 0.01: false} {
		path := must(stonet.FitPath(t.Context(), d, stonet.PathConfig{Linear: true, Lambda: []float64{least, 0.1}}))
		if warnings := strings.Join(path.Summary().Warnings, " "); strings.Contains(warnings, "At λ = 0 ") != want {
			t.Errorf("from λ = %v the warnings are %q", least, warnings)
		}
	}
}
