package sdr

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/progress"
)

// DistanceCorrelation measures dependence of any shape between the rows of x and
// those of y (Székely, Rizzo and Bakirov, 2007). With A and B their double-centered
// matrices of Euclidean distances, its square is ⟨A, B⟩/‖A‖‖B‖. It lies from 0 to 1,
// and is 0 if either is constant. Independent samples do not give 0: expect about
// 0.18 from 100 rows of single columns, and 0.08 from 500.
//
// Columns are not rescaled. The time grows as n², and the memory as n.
func DistanceCorrelation(ctx context.Context, x, y mat.Matrix) (float64, error) {
	ctx, task := progress.Start(ctx, "Measuring distances", 0)
	defer task.Finish()
	xs, ys, err := readPair(x, y)
	if err != nil {
		return 0, wrap(err)
	}
	return correlate(ctx, newDistances(ctx, xs), newDistances(ctx, ys))
}

func correlate(ctx context.Context, a, b *distances) (float64, error) {
	var ab, aa, bb float64
	rowA, rowB := make([]float64, len(a.means)), make([]float64, len(a.means))
	for i := range a.means {
		if err := ctx.Err(); err != nil {
			return 0, wrap(err)
		}
		a.row(rowA, i)
		b.row(rowB, i)
		ab, aa, bb = ab+floats.Dot(rowA, rowB), aa+floats.Dot(rowA, rowA), bb+floats.Dot(rowB, rowB)
	}
	if !(ab > 0) {
		return 0, nil
	}
	return min(1, math.Sqrt(ab/math.Sqrt(aa)/math.Sqrt(bb))), nil
}

// distances gives the double-centered distances between points, a row at a time.
type distances struct {
	points *mat.Dense
	means  []float64 // of each point's distances
	mean   float64
}

func readPair(x, y mat.Matrix) (xs, ys *mat.Dense, err error) {
	xs, errX := readPoints("x", x)
	ys, errY := readPoints("y", y)
	if err := cmp.Or(errX, errY); err != nil {
		return nil, nil, err
	}
	if n, m := xs.RawMatrix().Rows, ys.RawMatrix().Rows; n != m {
		return nil, nil, fmt.Errorf("x has %d rows and y has %d; give each a row for every observation", n, m)
	}
	return xs, ys, nil
}

// readPoints copies m, scaled so that no squared distance can overflow.
func readPoints(name string, m mat.Matrix) (*mat.Dense, error) {
	if v := reflect.ValueOf(m); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return nil, errors.New(name + " is nil; give a matrix with a row for each observation")
	}
	rows, columns := m.Dims()
	if rows < 2 || columns == 0 {
		return nil, fmt.Errorf("%s is %d by %d; give it a row for each of at least two observations", name, rows, columns)
	}
	points := mat.DenseCopyOf(m)
	cells := points.RawMatrix().Data
	for k, v := range cells {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, fmt.Errorf("row %d, column %d of %s is %v; leave out the rows with missing or infinite values", k/columns+1, k%columns+1, name, v)
		}
	}
	_, exponent := math.Frexp(floats.Norm(cells, math.Inf(1)))
	for k, v := range cells {
		cells[k] = math.Ldexp(v, -exponent)
	}
	return points, nil
}

// newDistances stops early if ctx is canceled.
func newDistances(ctx context.Context, points *mat.Dense) *distances {
	n := points.RawMatrix().Rows
	d, row := &distances{points: points, means: make([]float64, n)}, make([]float64, n)
	for i := 0; i < n && ctx.Err() == nil; i++ {
		d.raw(row, i)
		d.means[i] = floats.Sum(row) / float64(n)
	}
	d.mean = floats.Sum(d.means) / float64(n)
	return d
}

func (d *distances) raw(to []float64, i int) {
	own, cells := d.points.RawRowView(i), d.points.RawMatrix().Data
	for j := range to {
		squares := 0.0
		for k, v := range cells[j*len(own):][:len(own)] {
			squares += (v - own[k]) * (v - own[k])
		}
		to[j] = math.Sqrt(squares)
	}
}

func (d *distances) row(to []float64, i int) {
	d.raw(to, i)
	floats.Sub(to, d.means)
	floats.AddConst(d.mean-d.means[i], to)
}

// matrix returns all the rows. It stops early if ctx is canceled.
func (d *distances) matrix(ctx context.Context) *mat.Dense {
	m := mat.NewDense(len(d.means), len(d.means), nil)
	for i := 0; i < len(d.means) && ctx.Err() == nil; i++ {
		d.row(m.RawRowView(i), i)
	}
	return m
}
