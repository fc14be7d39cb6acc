package main

import (
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

const speedHeader = `| Work | Peer | Threads | Rounds | Our time | Peer's time | Speed ratio | Target | Loss: ours, peer's |
|---|---|--:|--:|--:|--:|--:|---|---|
`

// print writes the row's line, and reports whether the losses agree.
func (r row) print(out io.Writer, threads int, ours, theirs record) bool {
	ratios := floats.DivTo(make([]float64, len(ours.seconds)), theirs.seconds, ours.seconds)
	agree, verdict := r.agrees(median(ours.losses), median(theirs.losses)), met(median(ratios) >= r.target)
	if !agree {
		verdict = "**losses disagree**"
	}
	fmt.Fprintf(out, "| %s | %s | %d | %d | %s | %s | %s | %g, %s | %s %.4g, %.4g |\n",
		r.work, r.peer, threads, len(ratios), duration(ours.seconds), duration(theirs.seconds), spread(ratios, 1, ""),
		r.target, verdict, r.loss, median(ours.losses), median(theirs.losses))
	return agree
}

func met(ok bool) string {
	if ok {
		return "met"
	}
	return "**missed**"
}

func median(x []float64) float64 {
	sorted := slices.Sorted(slices.Values(x))
	return (sorted[(len(x)-1)/2] + sorted[len(x)/2]) / 2
}

// spread writes the median of x times scale, and its quartiles.
func spread(x []float64, scale float64, unit string) string {
	middle, decimals := scale*median(x), 0
	for limit := 100.0; middle < limit && decimals < 2; limit /= 10 {
		decimals++
	}
	text := fmt.Sprintf("%.*f%s", decimals, middle, unit)
	if len(x) == 1 {
		return text
	}
	sorted := slices.Sorted(slices.Values(x))
	quartile := func(p float64) float64 { return scale * stat.Quantile(p, stat.Empirical, sorted, nil) }
	return fmt.Sprintf("%s (%.*f–%.*f)", text, decimals, quartile(0.25), decimals, quartile(0.75))
}

func duration(seconds []float64) string {
	switch m := median(seconds); {
	case m < 1e-3:
		return spread(seconds, 1e6, " µs")
	case m < 1:
		return spread(seconds, 1e3, " ms")
	}
	return spread(seconds, 1, " s")
}

// printSetting says how and on what the tables were measured.
func printSetting(out io.Writer, o options, versions []string) {
	clock, processor := "elapsed time", runtime.GOARCH
	if o.cpu {
		clock = "CPU time"
	}
	if info, err := cpu.Info(); err == nil && len(info) > 0 {
		processor = info[0].ModelName
	}
	fmt.Fprintf(out, "\nMedians of %s over the rounds, with their quartiles. The speed ratio is the peer's time over ours, round by round.\n", clock)
	fmt.Fprintf(out, "Measured in %s on %d cores of %s (%s/%s), with the `%s` kernels and %s.\n", time.Since(launched).Round(time.Second),
		runtime.NumCPU(), processor, runtime.GOOS, runtime.GOARCH, vec.KernelSet(), strings.Join(append([]string{runtime.Version()}, versions...), ", "))
}

// startProfile does nothing without a path.
func startProfile(path string) (stop func() error, err error) {
	if path == "" {
		return func() error { return nil }, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return func() error {
		pprof.StopCPUProfile()
		return file.Close()
	}, pprof.StartCPUProfile(file)
}
