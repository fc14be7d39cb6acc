package model

import (
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/progress"
)

// batch is a few rows that have been taken forward, with room for their results.
type batch struct {
	passes           []*engine.Pass
	outputs, results [][]float64
	x                []float64
}

func (m *Model) newBatch(rows, width int) batch {
	b := batch{outputs: make([][]float64, rows), x: make([]float64, rows*data.Width(m.Coding.Inputs))}
	for range rows {
		b.passes, b.results = append(b.passes, m.Network.NewPass()), append(b.results, make([]float64, width))
	}
	return b
}

// forward returns the part of b that the picked rows fill.
func (b batch) forward(rows *data.Matched, picked []int) batch {
	rows.EncodeInputs(b.x, picked...)
	inputs := len(b.x) / len(b.passes)
	for r := range picked {
		b.outputs[r] = b.passes[r].Forward(b.x[r*inputs:][:inputs])
	}
	return batch{passes: b.passes[:len(picked)], outputs: b.outputs[:len(picked)], results: b.results[:len(picked)]}
}

// eachRow takes every usable row forward and gathers the results that compute
// sets. A row's result depends on no other row.
func (m *Model) eachRow(ctx context.Context, task string, rows *data.Matched, width int, compute func(batch)) ([][]float64, error) {
	if err := memory.Check(8*float64(width)*float64(rows.Rows), "the results for "+number.Count(rows.Rows, "row")); err != nil {
		return nil, fmt.Errorf("%w; take a Subset of the rows at a time", err)
	}
	ctx, report := progress.Start(ctx, task, int64(len(rows.Usable)))
	defer report.Finish()
	columns := make([][]float64, width)
	for k := range columns {
		columns[k] = slices.Repeat([]float64{math.NaN()}, rows.Rows)
	}
	chunks, batches := slices.Collect(slices.Chunk(rows.Usable, engine.EveRows)), make([]batch, runtime.GOMAXPROCS(0))
	err := parallel.For(ctx, len(batches), len(chunks), func(_ context.Context, worker, c int) error {
		if batches[worker].passes == nil {
			batches[worker] = m.newBatch(len(chunks[0]), width)
		}
		b := batches[worker].forward(rows, chunks[c])
		compute(b)
		for r, i := range chunks[c] {
			for k, v := range b.results[r] {
				if math.IsNaN(v) || math.IsInf(v, 0) {
					return fmt.Errorf("row %d lies so far from the training rows that its result overflows; check its values and their units", i+1)
				}
				columns[k][i] = v
			}
		}
		report.Add(int64(len(chunks[c])))
		if c%32 == 0 {
			memory.Tidy()
		}
		return nil
	})
	return columns, err
}
