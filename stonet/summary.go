package stonet

import "slices"

// A Result describes itself as plain data. Package viz renders any Result as
// HTML, CSV or LaTeX, and a notebook shows it as a table.
type Result interface {
	Summary() Summary
}

// Summary is what a result has to say. Any part may be empty.
type Summary struct {
	Title    string
	Facts    []Fact
	Table    []Column // columns of equal length, whole; renderers shorten them
	Notes    []string // what was decided on the user's behalf
	Warnings []string // reasons to doubt the result, each with its remedy
}

// Fact is one labelled line of a Summary.
type Fact struct {
	Name, Value string
}

// Column is one column of a Summary's table. It holds Text if that is not nil,
// and otherwise Numbers. NaN and "" are missing cells.
type Column struct {
	Name    string
	Numbers []float64
	Text    []string
}

// Summary returns s, so that a Summary is itself a Result.
func (s Summary) Summary() Summary { return s }

// cloneTable keeps a Summary from sharing memory with the result that it describes.
func cloneTable(table []Column) []Column {
	clone := make([]Column, len(table))
	for j, c := range table {
		clone[j] = Column{Name: c.Name, Numbers: slices.Clone(c.Numbers), Text: slices.Clone(c.Text)}
	}
	return clone
}
