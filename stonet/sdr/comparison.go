package sdr

import (
	"math"
	"slices"
	"strconv"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
)

// Comparison is the outcome of Compare. Its tables have a row for each of Dims and
// a column for each of Methods, and hold means over the splits. Splits share
// rows, so a standard error says how well they average this table, not another sample.
type Comparison struct {
	Methods []Method
	Dims    []int
	Splits  int

	Measure     string      // "misclassification rate", or "MSE" of the first response in its own units
	Error, SE   [][]float64 // the measure on the test rows, and its standard error; NaN for one split
	Correlation [][]float64 // of the first response with its prediction; nil for classes
	Seconds     []float64   // for each method, the clock time to fit all Dims over their number
}

// Ranks returns each method's mean rank over Dims. The least error has rank 1,
// and ties share their ranks.
func (c *Comparison) Ranks() []float64 {
	if c == nil {
		return nil
	}
	ranks := make([]float64, len(c.Methods))
	for _, row := range c.Error {
		for m, own := range row[:min(len(row), len(ranks))] {
			rank := 0.5
			for _, other := range row {
				if math.Abs(other-own) <= 1e-12*own {
					rank += 0.5
				} else if other < own {
					rank++
				}
			}
			ranks[m] += rank / float64(len(c.Error))
		}
	}
	return ranks
}

// Summary tabulates the errors.
func (c *Comparison) Summary() stonet.Summary {
	if c == nil || len(c.Error) == 0 {
		return stonet.Summary{Title: "Empty comparison"}
	}
	s := stonet.Summary{
		Title: "Test " + c.Measure + " from q features", Facts: []stonet.Fact{{Name: "Splits", Value: strconv.Itoa(c.Splits)}},
		Table: []stonet.Column{{Name: "q", Numbers: toFloats(c.Dims)}},
	}
	for m, method := range c.Methods {
		column := stonet.Column{Name: method.String(), Numbers: slices.Repeat([]float64{math.NaN()}, len(c.Dims))}
		for k, row := range c.Error[:min(len(c.Error), len(c.Dims))] {
			if m < len(row) {
				column.Numbers[k] = row[m]
			}
		}
		s.Table = append(s.Table, column)
	}
	if most := slices.Max(append(slices.Concat(c.SE...), 0)); most > 0 {
		s.Facts = append(s.Facts, stonet.Fact{Name: "Largest standard error", Value: number.Format(most)})
	}
	return s
}

func (c *Comparison) String() string { return c.Summary().String() }

func toFloats(whole []int) []float64 {
	values := make([]float64, len(whole))
	for i, v := range whole {
		values[i] = float64(v)
	}
	return values
}
