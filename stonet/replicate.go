package stonet

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/parallel"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/progress"
)

// ReplicateConfig controls Replicate. The zero value is valid.
type ReplicateConfig struct {
	Count   int    // of replicates; 0 means 20
	Seed    uint64 // of the first; the others follow it
	Workers int    // replicates at a time; 0 means one for each core
}

// Study is the outcome of a simulation study.
type Study struct {
	Seeds  []uint64
	Names  []string    // of the measures, in alphabetical order
	Values [][]float64 // Values[k][i] is Names[k] at Seeds[i]; NaN if that replicate gave none
}

// Replicate calls run once for each seed, several at a time, and gathers the
// measures that it returns. run must take all its randomness from the seed and
// change no shared variable; the study is then the same for any Workers. The first
// error ends the study, since leaving out the hard cases would flatter a method.
func Replicate(ctx context.Context, cfg ReplicateConfig, run func(ctx context.Context, seed uint64) (map[string]float64, error)) (*Study, error) {
	count := cmp.Or(cfg.Count, 20)
	if count < 0 || count > 1e7 || cfg.Workers < 0 || run == nil {
		return nil, fmt.Errorf("stonet: Replicate has Count %d and Workers %d; give a function to run, and numbers from 0 to ten million", cfg.Count, cfg.Workers)
	}
	ctx, task := progress.Start(ctx, "Replicating", int64(count))
	defer task.Finish()
	results := make([]map[string]float64, count)
	err := parallel.For(ctx, cmp.Or(cfg.Workers, runtime.GOMAXPROCS(0)), count, func(ctx context.Context, _, i int) (err error) {
		seed := cfg.Seed + uint64(i)
		defer func() {
			// A panic here is the user's, as from must in a cell, and not one to report.
			if r := recover(); r != nil {
				err = fmt.Errorf("%v", r)
			}
			if err != nil {
				err = fmt.Errorf("the replicate with seed %d: %w", seed, err)
			}
		}()
		measures, err := run(ctx, seed)
		results[i] = maps.Clone(measures)
		task.Add(1)
		return err
	})
	if err != nil {
		return nil, wrap(err)
	}
	return gather(cfg.Seed, results), nil
}

func gather(first uint64, results []map[string]float64) *Study {
	s, all := &Study{}, map[string]float64{}
	for i, measures := range results {
		s.Seeds = append(s.Seeds, first+uint64(i))
		maps.Copy(all, measures)
	}
	s.Names = slices.Sorted(maps.Keys(all))
	for _, name := range s.Names {
		values := slices.Repeat([]float64{math.NaN()}, len(results))
		for i, measures := range results {
			if v, ok := measures[name]; ok {
				values[i] = v
			}
		}
		s.Values = append(s.Values, values)
	}
	return s
}

// Mean returns the mean of a measure, or NaN if no replicate gave it.
func (s *Study) Mean(name string) float64 {
	if s == nil {
		return math.NaN()
	}
	return stat.Mean(s.present(slices.Index(s.Names, name)), nil)
}

func (s *Study) present(k int) []float64 {
	if k < 0 || k >= len(s.Values) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Values[k]), math.IsNaN)
}

// Summary gives each measure's mean with its standard error, and its range.
func (s *Study) Summary() Summary {
	if s == nil {
		return Summary{}
	}
	summary := Summary{Title: "Simulation study", Facts: []Fact{{"Replicates", strconv.Itoa(len(s.Seeds))}}, Table: []Column{
		{Name: "measure", Text: slices.Clone(s.Names)}, {Name: "mean"}, {Name: "standard error"}, {Name: "min"}, {Name: "max"},
	}}
	for k, name := range s.Names {
		values := s.present(k)
		if lacking := len(s.Seeds) - len(values); lacking > 0 {
			summary.Notes = append(summary.Notes, fmt.Sprintf("%q is missing in %s.", name, number.Count(lacking, "replicate")))
		}
		if len(values) == 0 {
			values = []float64{math.NaN()}
		}
		mean, sd := stat.MeanStdDev(values, nil)
		for c, v := range []float64{mean, stat.StdErr(sd, float64(len(values))), slices.Min(values), slices.Max(values)} {
			summary.Table[c+1].Numbers = append(summary.Table[c+1].Numbers, v)
		}
	}
	return summary
}

// Replicates tabulates the measures with a line for each seed.
func (s *Study) Replicates() Summary {
	if s == nil {
		return Summary{}
	}
	table := []Column{{Name: "seed", Text: []string{}}}
	for _, seed := range s.Seeds {
		table[0].Text = append(table[0].Text, strconv.FormatUint(seed, 10))
	}
	for k, values := range s.Values[:min(len(s.Values), len(s.Names))] {
		table = append(table, Column{Name: s.Names[k], Numbers: values})
	}
	return Summary{Title: "Replicates", Table: cloneTable(table)}
}

func (s *Study) String() string { return s.Summary().String() }
