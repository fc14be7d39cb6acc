// Gemm times float32 matrix products by stonotes, PyTorch and gonum on one
// thread, and prints a Markdown table.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

// product describes c += a·b, where c is Rows×Cols and each sum has Depth terms.
type product struct {
	Form              string // "NN", or "TN" or "NT" with a or b stored transposed
	Rows, Depth, Cols int
}

func (p product) flops() float64 { return 2 * float64(p.Rows*p.Depth*p.Cols) }

// The networks' products are those of a batch of 128 rows.
var cases = []struct {
	use string
	product
}{
	{"Reference", product{"NN", 500, 2000, 500}},
	{"2000-500-100-1, layer 1 forward", product{"NT", 500, 2000, 128}},
	{"2000-500-100-1, layer 1 gradient", product{"NN", 500, 128, 2000}},
	{"2000-500-100-1, layer 2 forward", product{"NN", 100, 500, 128}},
	{"2000-500-100-1, layer 2 backward", product{"TN", 500, 100, 128}},
	{"2000-500-100-1, layer 2 gradient", product{"NT", 100, 128, 500}},
	{"100-32-16-1, layer 1 forward", product{"NT", 32, 100, 128}},
	{"20-8-4-1, layer 1 forward", product{"NT", 8, 20, 128}},
	{"20-8-4-1, layer 2 backward", product{"TN", 8, 4, 128}},
}

func main() {
	rounds := flag.Int("rounds", 21, "timed rounds for each product")
	flag.Parse()
	log.SetFlags(0)
	if *rounds < 1 {
		log.Fatal("gemm: -rounds must be at least 1")
	}
	runtime.GOMAXPROCS(1) // gonum would use every core
	err := withPyTorch(context.Background(), func(version string, pytorch contender) error {
		fmt.Printf("stonotes with %s kernels, %s, one thread. Medians of %d rounds, in GFLOP/s.\n\n", vec.KernelSet(), version, *rounds)
		return report([]contender{stonotes(), pytorch, gonum()}, *rounds)
	})
	if err != nil {
		log.Fatal("gemm: ", err)
	}
}

// report prints the table. The contenders are stonotes, PyTorch and gonum.
func report(contenders []contender, rounds int) error {
	fmt.Println("| Product | Form, rows×depth×columns | stonotes | PyTorch | gonum | stonotes / PyTorch (quartiles) |")
	fmt.Println("|---|---|--:|--:|--:|--:|")
	for _, c := range cases {
		speeds, err := race(c.product, contenders, rounds)
		if err != nil {
			return fmt.Errorf("%s: %w", c.use, err)
		}
		ratios := make([]float64, rounds)
		for i := range ratios {
			ratios[i] = speeds[0][i] / speeds[1][i]
		}
		fmt.Printf("| %s | %s %d×%d×%d | %.1f | %.1f | %.1f | %.2f (%.2f to %.2f) |\n", c.use, c.Form, c.Rows, c.Depth, c.Cols,
			quantile(0.5, speeds[0]), quantile(0.5, speeds[1]), quantile(0.5, speeds[2]),
			quantile(0.5, ratios), quantile(0.25, ratios), quantile(0.75, ratios))
	}
	return nil
}

// race returns each contender's GFLOP/s in each round. They take turns, so that
// a busy machine slows them alike.
func race(p product, contenders []contender, rounds int) ([][]float64, error) {
	const turnSeconds = 0.03
	speeds := make([][]float64, len(contenders))
	calls := slices.Repeat([]int{1 + int(1e7/p.flops())}, len(contenders))
	var norm float64
	for round := -1; round < rounds; round++ { // round -1 only finds how many calls fill a turn
		for i, run := range contenders {
			r, err := run(request{p, calls[i]})
			if err != nil {
				return nil, err
			}
			if i == 0 {
				norm = r.Norm
			}
			if agree := math.Abs(r.Norm-norm) <= 1e-5*norm; !agree {
				return nil, fmt.Errorf("the products disagree: their norms are %g and %g", norm, r.Norm)
			}
			if round < 0 {
				calls[i] = 1 + int(float64(calls[i])*turnSeconds/r.Seconds)
			} else {
				speeds[i] = append(speeds[i], p.flops()*float64(calls[i])/r.Seconds/1e9)
			}
		}
	}
	return speeds, nil
}

func quantile(p float64, x []float64) float64 {
	return stat.Quantile(p, stat.Empirical, slices.Sorted(slices.Values(x)), nil)
}
