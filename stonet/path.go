package stonet

import (
	"slices"
	"strconv"

	"github.com/stonotes/stonotes/internal/number"
)

// Path is a sequence of fits along a rising Lasso penalty. The inputs whose
// importance outlasts the others' are the ones that matter.
type Path struct {
	Inputs []string
	Lambda []float64 // the penalties, rising

	// RMS[l][j] and Mean[l][j] are the Importance of Inputs[j] at Lambda[l].
	RMS, Mean [][]float64

	Loss         string    // names the error, as in Trace
	Train        []float64 // error on the training rows at each penalty
	Validation   []float64 // error on held-out rows; nil when there were too few rows
	ValidationSE []float64 // its standard error over the folds; nil without PathConfig.Folds
	EBIC         []float64 // of each fit as it stands; +Inf if it has more parameters than rows

	// The penalties that three rules choose: the least held-out error, the largest
	// penalty within one standard error of that, and the least EBIC. Each is NaN if
	// its errors are nil or all infinite. Pass one to Fit or Train as Lasso(λ).
	LambdaMin, LambdaOneSE, LambdaEBIC float64

	notes, warnings []string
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
	table := append([]Column{{Name: "λ", Numbers: p.Lambda}}, lossColumns(p.Loss, p.Train, p.Validation)...)
	for _, c := range []Column{{Name: "standard error", Numbers: p.ValidationSE}, {Name: "EBIC", Numbers: p.EBIC}, used} {
		if c.Numbers != nil {
			table = append(table, c)
		}
	}
	facts := []Fact{{"Penalties", strconv.Itoa(len(p.Lambda))}, {"Inputs", strconv.Itoa(len(p.Inputs))}}
	for rule, lambda := range []float64{p.LambdaMin, p.LambdaOneSE, p.LambdaEBIC} {
		if l := slices.Index(p.Lambda, lambda); l >= 0 && l < len(used.Numbers) && p.EBIC != nil {
			name := []string{"Least held-out error", "One-standard-error rule", "Least EBIC"}[rule]
			facts = append(facts, Fact{name, "λ = " + number.Format(lambda) + ", " + number.Count(int(used.Numbers[l]), "input")})
		}
	}
	return Summary{
		Title:    "Selection path",
		Facts:    facts,
		Table:    cloneTable(append(table, inputs...)),
		Notes:    slices.Clone(p.notes),
		Warnings: slices.Clone(p.warnings),
	}
}

func (p *Path) String() string { return p.Summary().String() }
