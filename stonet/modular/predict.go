package modular

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Predict returns the mean response, or the probabilities of the classes, given X
// and whatever d holds of Z. Cells and whole columns of Z may be missing; every
// column of X must be there. The response, if d has it, is only compared with.
//
// The second module is averaged over the latent layer's law: exactly if it is a
// linear regression, and otherwise at 32 or more fixed points. A row's prediction
// depends on no other row.
func (m *Model) Predict(ctx context.Context, d *stonet.Data) (*stonet.Prediction, error) {
	return m.predict(ctx, d, true)
}

// PredictFromX is Predict without any use of Z, as if it had not been measured.
func (m *Model) PredictFromX(ctx context.Context, d *stonet.Data) (*stonet.Prediction, error) {
	return m.predict(ctx, d, false)
}

func (m *Model) predict(ctx context.Context, d *stonet.Data, useZ bool) (*stonet.Prediction, error) {
	if m.empty() {
		return nil, errNoModel
	}
	coding := m.f.Coding
	rows, err := m.f.match(system.Set(d), useZ)
	if err != nil {
		return nil, wrap(err)
	}
	ctx, task := progress.Start(ctx, "Predicting", int64(len(rows.x.Usable)))
	defer task.Finish()
	columns, err := m.f.eachRow(ctx, rows, max(len(coding.Outputs), len(coding.Classes)), workers(0), func(c *chain, to []float64) {
		mean, _ := c.respond()
		copy(to, mean)
		for k := 0; k < len(to) && !coding.Class(); k++ {
			to[k] = coding.Outputs[k].Center[0] + coding.Outputs[k].Scale[0]*to[k]
		}
		task.Add(1)
	})
	if err != nil {
		return nil, wrap(err)
	}
	return system.Prediction(coding, rows.x, columns), nil
}

// matched are new rows lined up with a model. x holds the notes and warnings of both parts.
type matched struct {
	x *data.Matched
	z measurements
}

func (f *fitted) match(s *data.Set, useZ bool) (rows matched, err error) {
	if s.Rows == 0 {
		return rows, data.ErrNoRows
	}
	if rows.x, err = f.Coding.Match(s); err != nil {
		return rows, err
	}
	if !useZ {
		s = &data.Set{Rows: s.Rows}
	}
	if rows.z, err = f.Z.match(s); err != nil {
		return rows, err
	}
	rows.x.Warnings = append(rows.x.Warnings, rows.z.Warnings...)
	if absent := rows.z.absent; len(absent) == len(f.Z.Measured) {
		rows.x.Notes = append(rows.x.Notes, "No intermediate column was used.")
	} else if absent != nil {
		rows.x.Warnings = append(rows.x.Warnings, fmt.Sprintf("These data lack some intermediate columns, which count as missing: %s. If they were measured, check their names.", spell.List(absent)))
	}
	return rows, nil
}

// eachRow gives a chain the X and Z of every usable row, and gathers what compute
// makes of it in columns. The other rows hold NaN.
func (f *fitted) eachRow(ctx context.Context, rows matched, width, workers int, compute func(c *chain, to []float64)) ([][]float64, error) {
	columns := make([][]float64, width)
	for k := range columns {
		columns[k] = slices.Repeat([]float64{math.NaN()}, rows.x.Rows)
	}
	chunks := slices.Collect(slices.Chunk(rows.x.Usable, 256))
	err := parallel.For(ctx, workers, len(chunks), func(ctx context.Context, _, at int) error {
		c := newChain(f.Network, f.Design.Noise, f.Coding.Class())
		x, z, results := make([]float64, data.Width(f.Coding.Inputs)), make([]float64, f.Z.units()), make([]float64, width)
		for _, i := range chunks[at] {
			if err := ctx.Err(); err != nil {
				return err
			}
			rows.x.EncodeInputs(x, i)
			rows.z.encode(z, i)
			c.enter(x)
			c.measure(z)
			if compute(c, results); !finite(results) {
				return fmt.Errorf("row %d lies so far from the training rows that its result overflows; check its values and their units", i+1)
			}
			for k, v := range results {
				columns[k][i] = v
			}
		}
		return nil
	})
	return columns, err
}
