package data

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/spell"
)

// Matched is a Set lined up with a Coding: columns by name, levels by label.
type Matched struct {
	*Coding
	Rows   int
	Usable []int // the rows that the policy for missing values lets through

	// Observed holds each response, in the user's units or as an index into the
	// classes. It is nil for a response that the rows lack.
	Observed [][]float64

	Notes, Warnings []string
	inputs          []Column
}

// UnknownClass stands in Observed for a class that was not trained on.
const UnknownClass = -1

// Match lines s up with c. Columns that c does not know are ignored.
func (c *Coding) Match(s *Set) (*Matched, error) {
	m := &Matched{Coding: c, Rows: s.Rows, Usable: Indices(s.Rows), Observed: make([][]float64, len(c.Outputs))}
	columns := s.ByName()
	for _, v := range c.Inputs {
		if columns[v.Name] == nil {
			return nil, c.absent(v.Name, s)
		}
		values, err := v.translate(columns[v.Name], false)
		if err != nil {
			return nil, explained(err, v.Name, s.Notes)
		}
		m.inputs = append(m.inputs, Column{Name: v.Name, Values: values})
	}
	for k, v := range c.Outputs {
		if at := slices.Index(Names(s.Responses), v.Name); at >= 0 {
			var err error
			if m.Observed[k], err = v.translate(&s.Responses[at], true); err != nil {
				return nil, err
			}
		}
	}
	m.warnOfFarCells()
	return m, m.applyPolicy()
}

// explained adds what the table's reader noted about a column, which may be why it is text.
func explained(err error, column string, notes []string) error {
	for _, note := range notes {
		if strings.Contains(note, fmt.Sprintf("column %q", column)) {
			return fmt.Errorf("%w. In reading the table: %s", err, note)
		}
	}
	return err
}

// warnOfFarCells catches other units, decimal marks or date codes than in training.
func (m *Matched) warnOfFarCells() {
	var far []string
	var example string
	for j, v := range m.Inputs {
		reach := v.Most - v.Least
		i := slices.IndexFunc(m.inputs[j].Values, func(x float64) bool { return x < v.Least-2*reach || x > v.Most+2*reach })
		if v.Levels != nil || i < 0 {
			continue
		}
		if far = append(far, v.Name); example == "" {
			example = fmt.Sprintf("row %d has %s, where training had %s to %s", i+1, number.Format(m.inputs[j].Values[i]), number.Format(v.Least), number.Format(v.Most))
		}
	}
	if far != nil {
		m.Warnings = append(m.Warnings, fmt.Sprintf("Values lie far outside the training range in %s (%s). Check their units; the model has no evidence there.", spell.List(far), example))
	}
}

func (c *Coding) absent(name string, s *Set) error {
	// Only a column that the model has no other use for can be a misspelling.
	used := map[string]bool{}
	for _, v := range slices.Concat(c.Inputs, c.Outputs) {
		used[v.Name] = true
	}
	spare := slices.DeleteFunc(Names(s.Columns()), func(other string) bool { return used[other] })
	if near := spell.Nearest(name, spare); near != "" {
		return fmt.Errorf("the model was fitted with a column %q, which these data lack; if that is %q, rename it", name, near)
	}
	return fmt.Errorf("the model was fitted with a column %q, which these data lack; add it", name)
}

func (m *Matched) applyPolicy() error {
	gappy := withGaps(m.inputs)
	switch {
	case len(gappy) == 0:
	case m.Missing == Refuse:
		return refuseGaps(m.inputs, m.Usable, "fill it in, or "+setPolicy+" and fit again")
	case m.Missing == Impute:
		m.Notes = append(m.Notes, fmt.Sprintf("Missing cells were filled with the training median, or the commonest level, in %s.", spell.List(gappy)))
	default:
		if m.Usable = complete(m.inputs, m.Rows); len(m.Usable) == 0 {
			return fmt.Errorf("every row has a missing cell, in %s, and the model drops such rows; fill them in, or fit with ImputeMissing", spell.List(gappy))
		}
		m.Warnings = append(m.Warnings, fmt.Sprintf("No prediction (NaN) for %d of %s, for missing cells in %s. Fit with ImputeMissing to predict them.",
			m.Rows-len(m.Usable), number.Count(m.Rows, "row"), spell.List(gappy)))
	}
	return nil
}

// translate returns c's cells as v knows them. A reader guesses each file's
// kinds anew, so a column may arrive as text that was trained on as numbers, or
// the other way round.
func (v *Variable) translate(c *Column, response bool) ([]float64, error) {
	if v.Levels == nil && c.Levels == nil {
		return c.Values, nil
	}
	values, known := slices.Clone(c.Values), map[float64]float64{}
	for i, cell := range c.Values {
		if math.IsNaN(cell) {
			continue
		}
		if _, ok := known[cell]; !ok {
			value, ok := v.read(c.Label(i))
			switch {
			case ok:
			case v.Levels == nil:
				return nil, fmt.Errorf("row %d, column %q: %q is not a finite number, but the model was fitted with numbers there; correct it, or add it to ReadConfig.Missing", i+1, v.Name, c.Label(i))
			case response:
				value = UnknownClass
			default:
				return nil, fmt.Errorf("row %d, column %q: the level %q was not in the training rows; %s", i+1, v.Name, c.Label(i), spell.Hint(c.Label(i), v.Levels))
			}
			known[cell] = value
		}
		values[i] = known[cell]
	}
	return values, nil
}

// read returns the number, or the index of the level, that label stands for.
func (v *Variable) read(label string) (float64, bool) {
	if level := slices.Index(v.Levels, label); level >= 0 {
		return float64(level), true
	}
	value, ok := parse(label)
	if !ok || v.Levels == nil {
		return value, ok
	}
	level := -1
	for k, other := range v.Levels {
		if same, ok := parse(other); ok && same == value {
			if level >= 0 {
				return 0, false // "1" and "01" are both levels
			}
			level = k
		}
	}
	// Beyond 2⁵³, different labels parse to one number.
	return float64(level), level >= 0 && math.Abs(value) < 1<<53
}

func parse(label string) (float64, bool) {
	if lower := strings.ToLower(label); lower == "true" || lower == "false" {
		return indicator(lower == "true"), true
	}
	value, err := strconv.ParseFloat(label, 64)
	return value, err == nil && !math.IsInf(value, 0) && !math.IsNaN(value)
}

// EncodeInputs codes the predictors of usable rows into x, one row after another.
// Neighboring rows share the cache, so a few dozen at a time are much faster than one.
func (m *Matched) EncodeInputs(x []float64, rows ...int) {
	width, first := Width(m.Inputs), 0
	for j := range m.Inputs {
		v, values := &m.Inputs[j], m.inputs[j].Values
		for i, row := range rows {
			value := values[row]
			if math.IsNaN(value) {
				value = v.Fill
			}
			v.encode(x[i*width+first:], value)
		}
		first += len(v.Center)
	}
}

// EncodeOutputs codes the responses of a row that Labelled lists into y.
func (m *Matched) EncodeOutputs(y []float64, row int) {
	for k := range m.Outputs {
		m.Outputs[k].encode(y[k:], m.Observed[k][row])
	}
}

// Labelled lists the usable rows in which every response is known.
func (m *Matched) Labelled() ([]int, error) {
	rows := slices.Clone(m.Usable)
	for k, observed := range m.Observed {
		rows = slices.DeleteFunc(rows, func(i int) bool {
			return observed == nil || math.IsNaN(observed[i]) || m.Class() && observed[i] == UnknownClass
		})
		if len(rows) == 0 {
			return nil, fmt.Errorf("no row has a value of the response %q; name it in Columns.Response", m.Outputs[k].Name)
		}
	}
	return rows, nil
}

// Input returns the cells of input j, as the coding knows them.
func (m *Matched) Input(j int) Column { return m.inputs[j] }

// Fixing returns m with input j set to one value, and at most the given number of
// usable rows, evenly spread.
func (m *Matched) Fixing(j int, value float64, most int) *Matched {
	fixed := *m
	fixed.inputs = slices.Clone(m.inputs)
	fixed.inputs[j].Values = slices.Repeat([]float64{value}, m.Rows)
	fixed.Usable = Pick(m.Usable, Spaced(len(m.Usable), most))
	return &fixed
}
