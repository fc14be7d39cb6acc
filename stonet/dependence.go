package stonet

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/internal/spell"
)

// Dependence is a partial-dependence curve (Friedman, 2001).
type Dependence struct {
	Input     string
	Grid      []float64   // values of the input, rising; nil for a category
	Levels    []string    // those of a category, in place of Grid
	Outputs   []string    // the responses, or "P(class)"; of two classes only the second
	Mean      [][]float64 // Mean[k][g] is the mean prediction of Outputs[k] at value g
	Quantiles []float64   // the input's deciles; nil for a category
}

// PartialDependence returns the mean prediction over the rows of d, or 2,000 of
// them, when one input is set to each of a range of values: its levels, or 41 from
// its 1st to its 99th percentile. It describes the model, not a causal effect, and
// where inputs are correlated it averages over combinations that never occur.
func (m *Model) PartialDependence(ctx context.Context, d *Data, input string) (*Dependence, error) {
	rows, err := m.match(d)
	if err != nil {
		return nil, err
	}
	f := m.fitted()
	j := slices.IndexFunc(f.Coding.Inputs, func(v data.Variable) bool { return v.Name == input })
	if j < 0 {
		return nil, fmt.Errorf("stonet: the model has no input %q; %s", input, spell.Hint(input, variableNames(f.Coding.Inputs)))
	}
	dep := &Dependence{Input: input, Levels: slices.Clone(f.Coding.Inputs[j].Levels), Outputs: responseNames(f)}
	values := make([]float64, len(dep.Levels))
	for level := range values {
		values[level] = float64(level)
	}
	if dep.Levels == nil {
		if err := dep.span(rows.Input(j)); err != nil {
			return nil, err
		}
		values = dep.Grid
	}
	skipped := 0
	if classes := f.Coding.Outputs[0].Levels; classes != nil {
		skipped, dep.Outputs = f.Coding.Outputs[0].FirstLevel(), nil
		for _, class := range classes[skipped:] {
			dep.Outputs = append(dep.Outputs, "P("+class+")")
		}
	}

	ctx, task := progress.Start(ctx, "Partial dependence", int64(len(values)))
	defer task.Finish()
	dep.Mean = make([][]float64, len(dep.Outputs))
	for _, value := range values {
		fixed := rows.Fixing(j, value, 2000)
		columns, err := f.Predict(ctx, fixed)
		if err != nil {
			return nil, wrap(err)
		}
		for k, column := range columns[skipped:] {
			dep.Mean[k] = append(dep.Mean[k], stat.Mean(data.Pick(column, fixed.Usable), nil))
		}
		task.Add(1)
	}
	return dep, nil
}

// span sets the grid and the quantiles from the input's cells.
func (dep *Dependence) span(c data.Column) error {
	const points = 41
	sorted := slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(c.Values), math.IsNaN)))
	if len(sorted) == 0 {
		return fmt.Errorf("stonet: the input %q is missing in every row, so it has no range; use other rows", dep.Input)
	}
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, sorted, nil) }
	for decile := 1.0; decile < 10; decile++ {
		dep.Quantiles = append(dep.Quantiles, quantile(decile/10))
	}
	low, high := quantile(0.01), quantile(0.99)
	if low == high {
		low, high = sorted[0], sorted[len(sorted)-1]
	}
	if dep.Grid = c.Distinct(); len(dep.Grid) > points {
		dep.Grid = floats.Span(make([]float64, points), low, high)
	}
	return nil
}

// Summary tabulates the curve.
func (dep *Dependence) Summary() Summary {
	if dep == nil {
		return Summary{}
	}
	table := []Column{{Name: dep.Input, Numbers: dep.Grid, Text: dep.Levels}}
	for k, mean := range dep.Mean[:min(len(dep.Mean), len(dep.Outputs))] {
		table = append(table, Column{Name: dep.Outputs[k], Numbers: mean})
	}
	return Summary{Title: "Partial dependence on " + dep.Input, Table: cloneTable(table)}
}

func (dep *Dependence) String() string { return dep.Summary().String() }
