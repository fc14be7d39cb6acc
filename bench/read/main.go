// Read times datasets.Read and pandas.read_csv on large files of numbers, each
// in a process of its own on one thread, and prints a Markdown table.
package main

import (
	"context"
	_ "embed"
	"flag"
	"fmt"
	"io"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/bench/internal/peer"
	"github.com/stonotes/stonotes/internal/atomicfile"
)

//go:embed read.py
var pandasSource string

// shape is a file of standard normal numbers.
type shape struct {
	rows, columns int
	decimals      int // -1 writes every digit
}

var shapes = []shape{{1000, 2000, 6}, {10_000, 2000, 6}, {10_000, 2000, -1}, {1_000_000, 20, 6}}

func main() {
	rounds := flag.Int("rounds", 5, "timed rounds for each file")
	child := flag.String("child", "", "read this file and print the measurement")
	flag.Parse()
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	var err error
	if *child != "" {
		err = measureRead(ctx, *child)
	} else {
		err = report(ctx, max(*rounds, 1))
	}
	if stop(); err != nil {
		log.Fatal("read: ", err)
	}
}

func report(ctx context.Context, rounds int) error {
	dir, err := os.MkdirTemp("", "stonotes-bench-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	path := filepath.Join(dir, "numbers.csv")
	for i, s := range shapes {
		if err := atomicfile.Write(path, s.write); err != nil {
			return err
		}
		ours, theirs, err := race(ctx, path, rounds)
		if err != nil {
			return err
		}
		if i == 0 {
			fmt.Printf("stonotes and %s, one thread. Medians of %d rounds, with their range. Peak memory is that of the process, in units of the float64 matrix.\n\n", theirs[0].Reader, rounds)
			fmt.Println("| Rows × columns | Decimals | stonotes, s | pandas, s | stonotes, peak | pandas, peak |\n|---|---|--:|--:|--:|--:|")
		}
		decimals := strconv.Itoa(s.decimals)
		if s.decimals < 0 {
			decimals = "all"
		}
		fmt.Printf("| %d × %d | %s | %s | %s | %s | %s |\n", s.rows, s.columns, decimals, times(ours), times(theirs), s.peak(ours), s.peak(theirs))
	}
	return nil
}

func (s shape) write(w io.Writer) error {
	random := rand.New(rand.NewPCG(1, 1))
	var line []byte
	for row := -1; row < s.rows; row++ {
		line = line[:0]
		for j := range s.columns {
			if row < 0 {
				line = fmt.Appendf(line, "x%d,", j+1)
			} else {
				line = append(strconv.AppendFloat(line, random.NormFloat64(), 'f', s.decimals, 64), ',')
			}
		}
		line[len(line)-1] = '\n'
		if _, err := w.Write(line); err != nil {
			return err
		}
	}
	return nil
}

// race lets the two readers take turns, and checks that they read the same.
func race(ctx context.Context, path string, rounds int) (ours, theirs []measurement, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, nil, err
	}
	for range rounds {
		pandas, err := peer.ScikitLearn.Command(ctx, pandasSource, path)
		if err != nil {
			return nil, nil, err
		}
		var pair [2]measurement
		for i, cmd := range []*exec.Cmd{exec.CommandContext(ctx, self, "-child", path), pandas} {
			if pair[i], err = collect(cmd); err != nil {
				return nil, nil, err
			}
		}
		if !(math.Abs(pair[0].Sum/pair[1].Sum-1) < 1e-9) {
			return nil, nil, fmt.Errorf("the readers disagree: the cells' sizes add up to %v and %v", pair[0].Sum, pair[1].Sum)
		}
		ours, theirs = append(ours, pair[0]), append(theirs, pair[1])
	}
	return ours, theirs, nil
}

func times(rounds []measurement) string {
	var seconds []float64
	for _, m := range rounds {
		seconds = append(seconds, m.Seconds)
	}
	slices.Sort(seconds)
	return fmt.Sprintf("%.2f (%.2f to %.2f)", stat.Quantile(0.5, stat.Empirical, seconds, nil), seconds[0], seconds[len(seconds)-1])
}

func (s shape) peak(rounds []measurement) string {
	most := 0.0
	for _, m := range rounds {
		most = max(most, m.peakBytes())
	}
	if most == 0 {
		return "Linux only"
	}
	return fmt.Sprintf("%.1f", most/float64(8*s.rows*s.columns))
}
