package data

import (
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/number"
)

// Variable is how one of the user's columns becomes coded columns: a number is
// standardized, and a category becomes standardized indicators of its last
// len(Center) levels. Model files store its fields.
type Variable struct {
	Name   string    `json:"name"`
	Levels []string  `json:"levels,omitempty"`
	Center []float64 `json:"center"`
	Scale  []float64 `json:"scale"`
	Fill   float64   `json:"fill"`            // stands for a missing cell: the median, or the commonest level
	Least  float64   `json:"least,omitempty"` // of a number's training values, as is Most
	Most   float64   `json:"most,omitempty"`
}

// FirstLevel returns the level that the first coded column indicates.
func (v *Variable) FirstLevel() int { return len(v.Levels) - len(v.Center) }

func (v *Variable) encode(to []float64, value float64) {
	for k := range v.Center {
		raw := value
		if v.Levels != nil {
			raw = indicator(value == float64(v.FirstLevel()+k))
		}
		to[k] = (raw - v.Center[k]) / v.Scale[k]
	}
}

func indicator(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

// Coding is what an estimator learns about its columns from the training rows.
// Model files store its fields.
type Coding struct {
	Inputs  []Variable `json:"inputs"`
	Outputs []Variable `json:"outputs"`
	Classes []float64  `json:"classes,omitempty"` // each class's value in the training data; empty for numbers
	Missing Policy     `json:"missing"`
}

// Class reports whether the response is a class.
func (c *Coding) Class() bool { return len(c.Classes) > 0 }

// Width counts the coded columns of the variables.
func Width(variables []Variable) int {
	width := 0
	for j := range variables {
		width += len(variables[j].Center)
	}
	return width
}

// CheckRoom returns an error if so many rows cannot fit in memory once they are coded, in float32.
func (c *Coding) CheckRoom(rows int) error {
	width := Width(c.Inputs)
	err := memory.Check(4*float64(rows)*float64(width+Width(c.Outputs)), "coding "+number.Count(rows, "row"))
	if err == nil {
		return nil
	}
	if width < 2*len(c.Inputs) {
		return fmt.Errorf("%w; fit a Subset of the rows, or Only some of the predictors", err)
	}
	widest := slices.MaxFunc(c.Inputs, func(a, b Variable) int { return len(a.Levels) - len(b.Levels) })
	return fmt.Errorf("column %q has %d levels: %w; merge its rare levels, or list it in Columns.Exclude", widest.Name, len(widest.Levels), err)
}

// Owners returns, for each coded input column, the index of its Variable.
func (c *Coding) Owners() []int {
	var owners []int
	for j, v := range c.Inputs {
		owners = append(owners, slices.Repeat([]int{j}, len(v.Center))...)
	}
	return owners
}

// Check reports whether a coding read from a file can be used.
func (c *Coding) Check() error {
	if c == nil || len(c.Inputs) == 0 || len(c.Outputs) == 0 || c.Missing.Check() != nil {
		return errors.New("the coding is incomplete")
	}
	for j, v := range slices.Concat(c.Inputs, c.Outputs) {
		valid := len(v.Center) > 0 && len(v.Scale) == len(v.Center) && floats.Min(v.Scale) > 0
		if v.Levels == nil {
			valid = valid && len(v.Center) == 1
		} else {
			valid = valid && (v.FirstLevel() == 0 || v.FirstLevel() == 1)
		}
		if j >= len(c.Inputs) {
			valid = valid && len(v.Levels) == len(c.Classes) && (v.Levels == nil || len(c.Outputs) == 1 && len(v.Levels) > 1 && len(v.Center) == codedLevels(len(v.Levels), false))
		}
		if !valid {
			return fmt.Errorf("the coding of column %q is inconsistent", v.Name)
		}
	}
	return nil
}
