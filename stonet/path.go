package stonet

import (
	"slices"
	"strconv"
)

// Path is a sequence of fits along a rising Lasso penalty. The inputs whose
// importance outlasts the others' are the ones that matter.
type Path struct {
	Inputs []string
	Lambda []float64 // the penalties, rising

	// RMS[l][j] and Mean[l][j] are the Importance of Inputs[j] at Lambda[l].
	RMS, Mean [][]float64

	Loss       string    // names the error, as in Trace
	Train      []float64 // error on the training rows at each penalty
	Validation []float64 // error on held-out rows; nil when there were too few rows

	notes []string
}

// Summary tabulates the path: for each penalty the errors, the number of inputs
// in use and each input's RMS gradient.
func (p *Path) Summary() Summary {
	if p == nil {
		return Summary{}
	}
	used := Column{Name: "inputs in use", Numbers: make([]float64, len(p.RMS))}
	inputs := make([]Column, len(p.Inputs))
	for l, scores := range p.RMS {
		for j, score := range scores[:min(len(scores), len(inputs))] {
			inputs[j] = Column{Name: p.Inputs[j], Numbers: append(inputs[j].Numbers, score)}
			if score > 0 {
				used.Numbers[l]++
			}
		}
	}
	table := slices.Concat([]Column{{Name: "λ", Numbers: p.Lambda}}, lossColumns(p.Loss, p.Train, p.Validation), []Column{used}, inputs)
	return Summary{
		Title: "Selection path",
		Facts: []Fact{{"Penalties", strconv.Itoa(len(p.Lambda))}, {"Inputs", strconv.Itoa(len(p.Inputs))}},
		Table: cloneTable(table),
		Notes: slices.Clone(p.notes),
	}
}

func (p *Path) String() string { return p.Summary().String() }
