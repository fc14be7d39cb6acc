package sdr

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Model is a fitted reduction with the coding of its columns. It never changes,
// and is safe for concurrent use.
type Model struct{ c *content }

var errNoModel = errors.New("sdr: the reduction is not fitted; get one from Fit or Load")

func (m *Model) fitted() bool { return m != nil && m.c != nil }

// Dim returns the number of features.
func (m *Model) Dim() int {
	if !m.fitted() {
		return 0
	}
	return len(m.c.Features)
}

// Transform returns d with its predictors replaced by the features z1, z2, ….
// Responses, treatment, weights and groups stay, so any estimator can take the
// result; d need not have a response. A row that DropMissing leaves out gets NaN.
//
// The features of the training rows have seen their responses. Judge a reduction,
// or calibrate a model of its features, on other rows.
func (m *Model) Transform(ctx context.Context, d *stonet.Data) (*stonet.Data, error) {
	if !m.fitted() {
		return nil, errNoModel
	}
	s := *system.Set(d)
	if s.Rows == 0 {
		return nil, wrap(data.ErrNoRows)
	}
	if name := clash(m.c.Features, &s); name != "" {
		return nil, fmt.Errorf("sdr: the column %q has the name of a feature; rename it", name)
	}
	inputs := *m.c.Coding
	inputs.Outputs = nil
	rows, err := inputs.Match(&s)
	if err != nil {
		return nil, wrap(err)
	}
	if s.Predictors, err = m.c.features(ctx, rows); err != nil {
		return nil, wrap(err)
	}
	s.Notes = slices.Concat(s.Notes, rows.Notes, rows.Warnings)
	return system.Data(&s), nil
}

func (c *content) features(ctx context.Context, rows *data.Matched) ([]data.Column, error) {
	ctx, task := progress.Start(ctx, "Transforming", int64(len(rows.Usable)))
	defer task.Finish()
	columns := make([]data.Column, len(c.Features))
	for k, name := range c.Features {
		columns[k] = data.Column{Name: name, Values: slices.Repeat([]float64{math.NaN()}, rows.Rows)}
	}
	chunks := slices.Collect(slices.Chunk(rows.Usable, 256))
	return columns, parallel.For(ctx, allCores(0), len(chunks), func(ctx context.Context, _, at int) error {
		x := mat.NewDense(len(chunks[at]), data.Width(c.Coding.Inputs), nil)
		for i, row := range chunks[at] {
			rows.EncodeInputs(x.RawRowView(i), row)
			if slices.ContainsFunc(x.RawRowView(i), func(v float64) bool { return math.Abs(v) > 1e100 }) {
				return fmt.Errorf("row %d lies so far from the training rows that its features would overflow; check its values and their units", row+1)
			}
		}
		z, err := c.Reduction.Apply(ctx, x, 1)
		if err != nil {
			return err
		}
		for i, row := range chunks[at] {
			for k, v := range z.RawRowView(i) {
				columns[k].Values[row] = v
			}
		}
		task.Add(int64(len(chunks[at])))
		return nil
	})
}

// Directions returns the matrix B of a linear reduction z = a + Bᵀx, in the user's
// units: a column for each feature, and a row for each of the named predictors. A
// category has a row for the indicator of each level, or of the second of two.
func (m *Model) Directions() (b *mat.Dense, predictors []string, err error) {
	if !m.fitted() {
		return nil, nil, errNoModel
	}
	if !m.c.Reduction.Projects() {
		return nil, nil, fmt.Errorf("sdr: the features of this %s reduction are not linear, so they have no directions; use SIR, SAVE, KDR, LSMIE or PCA, or a StoNet with Linear set", m.c.Method)
	}
	layer := m.c.Reduction.Layers[0]
	b = mat.NewDense(layer.In, m.Dim(), nil)
	for _, v := range m.c.Coding.Inputs {
		for level, scale := range v.Scale {
			j, name := len(predictors), v.Name
			if v.Levels != nil {
				name += " = " + v.Levels[v.FirstLevel()+level]
			}
			predictors = append(predictors, name)
			for k := range m.Dim() {
				b.Set(j, k, layer.Row(k)[j]/scale)
			}
		}
	}
	return b, predictors, nil
}

// Summary says how the reduction was reached, and tabulates a linear one's directions.
func (m *Model) Summary() stonet.Summary {
	if !m.fitted() {
		return stonet.Summary{Title: "A reduction that is not fitted"}
	}
	c, r := m.c, m.c.Reduction
	s := stonet.Summary{Title: "Dimension reduction by " + c.Method, Notes: slices.Clone(r.Notes), Warnings: slices.Clone(r.Warnings)}
	add := func(name, value string) {
		if value != "" {
			s.Facts = append(s.Facts, stonet.Fact{Name: name, Value: value})
		}
	}
	add("Response", responseNames(c.Coding))
	add("Rows", strconv.Itoa(c.Rows))
	add("Features", fmt.Sprintf("%d, from %s", m.Dim(), number.Count(len(c.Coding.Inputs), "predictor")))
	add("Trained by", c.trainer())
	add("Settings", r.Tuning)
	add("Shares of the eigenvalues", listShares(r.Eigenvalues))
	add("Seed", strconv.FormatUint(c.Seed, 10))
	if b, predictors, err := m.Directions(); err == nil {
		s.Table = []stonet.Column{{Name: "predictor", Text: predictors}}
		for k, name := range c.Features {
			s.Table = append(s.Table, stonet.Column{Name: name, Numbers: mat.Col(nil, k, b)})
		}
	}
	return s
}

func (m *Model) String() string { return m.Summary().String() }

func (c *content) trainer() string {
	switch c.Method {
	case StoNet.String():
		return "adaptive SGHMC"
	case Autoencoder.String(), Bottleneck.String():
		return "back-propagation"
	}
	return ""
}

func responseNames(c *data.Coding) string {
	var names []string
	for _, v := range c.Outputs {
		names = append(names, v.Name)
	}
	return strings.Join(names, ", ")
}

func listShares(shares []float64) string {
	const most = 8
	var listed []string
	for _, share := range shares[:min(len(shares), most)] {
		listed = append(listed, fmt.Sprintf("%.1f%%", 100*share))
	}
	if len(shares) > most {
		listed = append(listed, fmt.Sprintf("… (%.1f%% in all)", 100*floats.Sum(shares)))
	}
	return strings.Join(listed, ", ")
}
