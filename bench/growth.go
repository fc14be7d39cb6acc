package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/stonet"
)

// A growth is work that is measured at a usual number of rows and at ten times
// as many, or at one size against a bound on its memory.
type growth struct {
	name, work string
	inputs     int
	sizes      []int
	rounds     int
	do         func(ctx context.Context, d *stonet.Data, t *turn) error
}

const (
	mostGrowth   = 12 // for ten times the rows; the larger table no longer fits in the caches
	mostMatrices = 3
)

const growthHeader = `
| Work | Rows × inputs | Threads | Rounds | Time | Peak memory | Target |
|---|---|--:|--:|---|---|---|
`

// growAll prints the table of growth.
func growAll(ctx context.Context, o options, rows []growth, out io.Writer) (failures error) {
	for i, g := range rows {
		if ctx.Err() != nil {
			break
		} else if i == 0 {
			fmt.Fprint(out, growthHeader)
		}
		if err := g.measure(ctx, o, out); err != nil {
			failures = errors.Join(failures, fmt.Errorf("%s: %w", g.name, err))
		}
	}
	return failures
}

func (g growth) measure(ctx context.Context, o options, out io.Writer) error {
	threads, rounds := slices.Max(o.threads), cmp.Or(o.rounds, g.rounds)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	seconds, peaks := make([][]float64, len(g.sizes)), make([][]float64, len(g.sizes))
	for round := range rounds {
		for k, rows := range g.sizes {
			t := turn{seed: uint64(round + 1), threads: threads, cpu: o.cpu}
			peak, err := peakMemory(func() error { return g.once(ctx, rows, &t) })
			if err != nil {
				return err
			}
			seconds[k], peaks[k] = append(seconds[k], t.seconds), append(peaks[k], peak)
		}
	}
	megabytes := func(bytes []float64) string { return spread(bytes, 1e-6, " MB") }
	if len(g.sizes) == 1 {
		matrices := median(peaks[0]) / float64(8*g.sizes[0]*g.inputs)
		fmt.Fprintf(out, "| %s | %d × %d | %d | %d | %s | %s, %.2f times the matrix | at most %d times, %s |\n", g.work, g.sizes[0], g.inputs, threads, rounds,
			duration(seconds[0]), megabytes(peaks[0]), matrices, mostMatrices, met(matrices <= mostMatrices))
		return nil
	}
	slower, larger := floats.DivTo(make([]float64, rounds), seconds[1], seconds[0]), floats.DivTo(make([]float64, rounds), peaks[1], peaks[0])
	fmt.Fprintf(out, "| %s | %d to %d × %d | %d | %d | %s to %s, %s | %s to %s, %s | at most %d times, %s |\n", g.work, g.sizes[0], g.sizes[1], g.inputs, threads, rounds,
		duration([]float64{median(seconds[0])}), duration([]float64{median(seconds[1])}), spread(slower, 1, " times"),
		megabytes([]float64{median(peaks[0])}), megabytes([]float64{median(peaks[1])}), spread(larger, 1, " times"),
		mostGrowth, met(max(median(slower), median(larger)) <= mostGrowth))
	return nil
}

// once keeps the caller's matrix to the end, as a notebook would.
func (g growth) once(ctx context.Context, rows int, t *turn) error {
	x, y := denseTable(rows, g.inputs)
	defer runtime.KeepAlive(x)
	t.start()
	d, err := stonet.NewData(x, y, stonet.DataConfig{})
	if err == nil {
		err = g.do(ctx, d, t)
	}
	t.stop(1)
	return err
}

// peakMemory returns the most that the process took from the system during work,
// garbage included, above what it held before.
func peakMemory(work func() error) (float64, error) {
	debug.FreeOSMemory()
	before, peak, done := heldBytes(), 0.0, make(chan error)
	go func() { done <- work() }()
	// The runtime returns memory far more slowly than this looks.
	for tick := time.Tick(10 * time.Millisecond); ; {
		select {
		case <-tick:
			peak = max(peak, heldBytes())
		case err := <-done:
			return max(peak, heldBytes()) - before, err
		}
	}
}

func heldBytes() float64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return float64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}
