package engine

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

// Rows are coded observations.
type Rows struct {
	X vec.Matrix // one row for each observation
	Y vec.Matrix // standardized responses; or for classes one 0/1 column, or one for each of several

	Side vec.Matrix // what the Visible units observe, with NaN for a missing Z; may have no columns

	Class      bool
	Likelihood Likelihood // nil for squared error or cross-entropy; otherwise Y is whatever it reads
	Weights    []float64  // of mean 1; nil if all are 1

	whole  *Rows // nil except in a View, whose inputs are those of whole at places
	places []int
}

// NewRows codes the rows of s that have a response.
func NewRows(ctx context.Context, c *data.Coding, s *data.Set) (*Rows, error) {
	m, err := c.Match(s)
	if err != nil {
		return nil, err
	}
	rows, err := m.Labelled()
	if err != nil {
		return nil, err
	}
	if err := c.CheckRoom(len(rows)); err != nil {
		return nil, err
	}
	r := &Rows{X: vec.NewMatrix(len(rows), data.Width(c.Inputs)), Y: vec.NewMatrix(len(rows), data.Width(c.Outputs)), Class: c.Class()}
	const strip = 16
	x, y := make([]float64, min(strip, len(rows))*r.X.Cols), make([]float64, r.Y.Cols)
	for i, row := range rows {
		if i%strip == 0 {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			m.EncodeInputs(x, rows[i:min(i+strip, len(rows))]...)
		}
		m.EncodeOutputs(y, row)
		narrow(r.X.Row(i), x[i%strip*r.X.Cols:][:r.X.Cols])
		narrow(r.Y.Row(i), y)
	}
	r.Weights = pickWeights(s.Weights, rows)
	return r, nil
}

// narrow bounds standardized values, so that an absurd cell in a row that is
// only monitored cannot overflow float32 and pass for a divergence.
func narrow(to []float32, from []float64) {
	const most = 1e9
	for k, v := range from {
		if math.Abs(v) > most {
			v = math.Copysign(most, v)
		}
		to[k] = float32(v)
	}
}

// Len returns the number of observations.
func (r *Rows) Len() int { return r.Y.Rows }

// Subset returns a copy of the given observations.
func (r *Rows) Subset(rows []int) *Rows {
	pick := func(cols int, from func(row int) []float32) vec.Matrix {
		to := vec.NewMatrix(len(rows), cols)
		if cols == 0 {
			return to
		}
		for i, row := range rows {
			copy(to.Row(i), from(row))
		}
		return to
	}
	return &Rows{
		X: pick(r.X.Cols, r.input), Y: pick(r.Y.Cols, r.Y.Row), Side: pick(r.Side.Cols, r.Side.Row),
		Class: r.Class, Likelihood: r.Likelihood, Weights: pickWeights(r.Weights, rows),
	}
}

func pickWeights(weights []float64, rows []int) []float64 {
	if weights == nil {
		return nil
	}
	picked := data.Pick(weights, rows)
	if floats.Max(picked) == 0 {
		return nil
	}
	floats.Scale(float64(len(rows))/floats.Sum(picked), picked)
	return picked
}

// EffectiveLen is the number of equally weighted rows that would be as precise.
func (r *Rows) EffectiveLen() float64 {
	n := float64(r.Len())
	if r.Weights == nil {
		return n
	}
	return n * n / floats.Dot(r.Weights, r.Weights)
}

func (r *Rows) weight(i int) float64 {
	if r.Weights == nil {
		return 1
	}
	return r.Weights[i]
}

// design takes over columns that hold a number for each observation.
func (r *Rows) design(columns [][]float64) *convex.Design {
	return convex.NewDesign(r.Len(), columns, r.Weights)
}

// spaced returns at most the given number of observations, evenly spread.
func (r *Rows) spaced(most int) *Rows {
	if r.Len() <= most {
		return r
	}
	return r.Subset(data.Spaced(r.Len(), most))
}

// inputColumns and responseColumns give the float64 columns that the convex solvers take.
func (r *Rows) inputColumns(n *Network) [][]float64 { return r.columnsOf(r.input, n.Inputs) }
func (r *Rows) responseColumns() [][]float64        { return r.columnsOf(r.Y.Row, data.Indices(r.Y.Cols)) }

func (r *Rows) columnsOf(row func(i int) []float32, which []int) [][]float64 {
	columns := newColumns(len(which), r.Len())
	var strip [64][]float32 // rows that stay in the cache while their columns are read
	for first := 0; first < r.Len(); first += len(strip) {
		rows := strip[:min(len(strip), r.Len()-first)]
		for i := range rows {
			rows[i] = row(first + i)
		}
		for k, j := range which {
			to := columns[k][first:][:len(rows)]
			for i, from := range rows {
				to[i] = float64(from[j])
			}
		}
	}
	return columns
}

func newColumns(count, rows int) [][]float64 {
	columns := make([][]float64, count)
	for k := range columns {
		columns[k] = make([]float64, rows)
	}
	return columns
}
