package reduce

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/linalg"
)

// Map takes coded predictors to features: through a Gaussian kernel if it has
// landmarks, then through affine layers with tanh between them. Files store its fields.
type Map struct {
	Landmarks []float64      `json:"landmarks,omitempty"` // coded rows, one after another
	Gamma     float64        `json:"gamma,omitempty"`     // the kernel is exp(−γ·distance²)
	Layers    []engine.Layer `json:"layers"`
	Squash    bool           `json:"squash,omitempty"` // tanh follows the last layer too
}

// affine returns the layer that takes x to (x − mean)·axes.
func affine(axes *mat.Dense, mean []float64) engine.Layer {
	l := engine.Layer{In: height(axes), W: mat.DenseCopyOf(axes.T()).RawMatrix().Data, B: make([]float64, width(axes))}
	for k := range l.B {
		l.B[k] = -linalg.Dot(l.Row(k), mean)
	}
	return l
}

// Dim returns the number of features.
func (m *Map) Dim() int { return len(m.Layers[len(m.Layers)-1].B) }

// Projects reports whether the features are linear in the coded predictors.
func (m *Map) Projects() bool { return len(m.Landmarks) == 0 && len(m.Layers) == 1 && !m.Squash }

// Apply returns the features of the rows of x.
func (m *Map) Apply(ctx context.Context, x *mat.Dense, workers int) (*mat.Dense, error) {
	a := &algebra{ctx: ctx, workers: workers}
	if len(m.Landmarks) > 0 {
		x = a.gaussian(x, mat.NewDense(m.Layers[0].In, width(x), m.Landmarks), m.Gamma)
	}
	for i, l := range m.Layers {
		x = shift(a.mul(x, mat.NewDense(len(l.B), l.In, l.W).T()), 1, l.B)
		if m.Squash || i < len(m.Layers)-1 {
			x.Apply(func(_, _ int, y float64) float64 { return math.Tanh(y) }, x)
		}
	}
	return x, a.err
}

// Check reports whether a Map read from a file can be applied to the given number of coded columns.
func (m *Map) Check(columns int) error {
	if len(m.Layers) == 0 || slices.ContainsFunc(m.Layers, func(l engine.Layer) bool { return len(l.B) == 0 }) {
		return errors.New("the reduction has no features")
	}
	if len(m.Landmarks) > 0 {
		if len(m.Landmarks)%columns != 0 || !(m.Gamma > 0) {
			return errors.New("the kernel does not match the coding")
		}
		columns = len(m.Landmarks) / columns
	}
	for _, l := range m.Layers {
		if l.In != columns || len(l.W) != columns*len(l.B) {
			return errors.New("a layer of the reduction has the wrong size")
		}
		columns = len(l.B)
	}
	return nil
}
