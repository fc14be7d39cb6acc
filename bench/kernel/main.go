// Kernel times the stonotes kernel beside ipykernel, both driven by Jupyter's own
// client, and cell loops beside CPython and compiled Go. It prints Markdown tables.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/bench/internal/peer"
)

//go:embed drive.py
var driver string

const iterations = 500_000

// loops are the functions of drive.py, compiled.
var loops = []struct {
	name string
	run  func(n int) float64
}{
	{"arithmetic", func(n int) (s float64) {
		for i := range n {
			s += float64(i%7) * 0.5
		}
		return s
	}},
	{"tanh", func(n int) (s float64) {
		for i := range n {
			s += math.Tanh(float64(i%7) * 0.5)
		}
		return s
	}},
}

// record is what the driver measured on one kernel.
type record struct {
	Version string
	Seconds map[string][]float64
	Sums    map[string]float64
}

func main() {
	rounds := flag.Int("rounds", 9, "starts of each kernel; each is followed by 100 trivial cells and the loops")
	flag.Parse()
	log.SetFlags(0)
	if *rounds < 1 {
		log.Fatal("kernel: -rounds must be at least 1")
	}
	ours, theirs, err := measure(context.Background(), *rounds)
	if err == nil {
		err = report(ours, theirs, *rounds)
	}
	if err != nil {
		log.Fatal("kernel: ", err)
	}
}

func measure(ctx context.Context, rounds int) (ours, theirs record, err error) {
	dir, err := os.MkdirTemp("", "stonotes-bench")
	if err != nil {
		return ours, theirs, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	program := filepath.Join(dir, "stonotes.exe") // Windows needs the extension, and others do not mind it
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", program, "github.com/stonotes/stonotes/cmd/stonotes").CombinedOutput(); err != nil {
		return ours, theirs, fmt.Errorf("building stonotes: %w\n%s", err, out)
	}
	cmd, err := peer.Env{"python", "ipykernel"}.Command(ctx, driver, program, strconv.Itoa(rounds), strconv.Itoa(iterations))
	if err != nil {
		return ours, theirs, err
	}
	out, err := cmd.Output()
	if err != nil {
		return ours, theirs, err
	}
	var records [2]record
	err = json.Unmarshal(out, &records)
	return records[0], records[1], err
}

func report(ours, theirs record, rounds int) error {
	fmt.Printf("%s; %s. Medians and quartiles over %d starts.\n\n", ours.Version, theirs.Version, rounds)
	fmt.Println("| Milliseconds | stonotes | ipykernel |")
	fmt.Println("|---|--:|--:|")
	for _, row := range [][2]string{{"start", "From launch to the first cell's result"}, {"trip", "Round trip of `x = x + 1; x`"}} {
		fmt.Printf("| %s | %s | %s |\n", row[1], spread(ours.Seconds[row[0]], 1e3), spread(theirs.Seconds[row[0]], 1e3))
	}

	fmt.Println("\n| Nanoseconds per iteration | stonotes cell | CPython | Compiled Go |")
	fmt.Println("|---|--:|--:|--:|")
	for _, loop := range loops {
		compiled := make([]float64, rounds)
		for i := range compiled {
			start := time.Now()
			sum := loop.run(iterations)
			compiled[i] = time.Since(start).Seconds()
			if a, b := ours.Sums[loop.name], theirs.Sums[loop.name]; !(math.Abs(a-sum)+math.Abs(b-sum) <= 1e-9*sum) {
				return fmt.Errorf("the %s loops disagree: their sums are %g, %g and %g", loop.name, a, b, sum)
			}
		}
		const scale = 1e9 / iterations
		fmt.Printf("| %s | %s | %s | %s |\n", loop.name,
			spread(ours.Seconds[loop.name], scale), spread(theirs.Seconds[loop.name], scale), spread(compiled, scale))
	}
	return nil
}

func spread(seconds []float64, scale float64) string {
	sorted := slices.Sorted(slices.Values(seconds))
	quantile := func(p float64) string {
		v := scale * stat.Quantile(p, stat.Empirical, sorted, nil)
		if v < 10 {
			return fmt.Sprintf("%.1f", v)
		}
		return fmt.Sprintf("%.0f", v)
	}
	return fmt.Sprintf("%s (%s to %s)", quantile(0.5), quantile(0.25), quantile(0.75))
}
