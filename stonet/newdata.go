package stonet

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"unicode/utf8"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/spell"
)

// ResponseKind says whether a response is a number or a class.
type ResponseKind int

// The kinds of response.
const (
	GuessResponse  ResponseKind = iota // a class if it has levels or exactly two values
	NumberResponse                     // regression
	ClassResponse                      // classification; each distinct value is a class
)

// DataConfig describes the columns given to NewData. The zero value is valid.
type DataConfig struct {
	Predictors []string // names of the columns of x; nil gives x1, x2, …
	Responses  []string // names of the columns of y; nil gives y, or y1, y2, …

	// Levels gives the labels of the categorical columns, by name. The cells of
	// such a column are indices into its labels. Nil means all are numbers.
	Levels map[string][]string

	Response  ResponseKind // zero guesses; several responses are always numbers
	Treatment string       // a column of x to hold apart from the predictors; "" for none
	Groups    []string     // a label for each row; splits keep a group whole; nil for none

	// Weights multiply the rows' losses, as sampling weights do. Only their ratios
	// matter, and a row of weight 0 is not fitted. Nil weighs all rows alike.
	Weights []float64

	Notes []string // remarks to carry into the summaries of the data and its models
}

// NewData copies the n×p predictors x and the n×k responses y. A nil y makes
// rows to predict. NaN marks a missing cell; an infinite value is an error.
func NewData(x, y mat.Matrix, cfg DataConfig) (*Data, error) {
	if isEmpty(x) {
		return nil, errors.New("stonet: the data are empty: x has no rows or no columns; give at least one of each")
	}
	if err := checkRoom(x, y); err != nil {
		return nil, err
	}
	s := &data.Set{Groups: slices.Clone(cfg.Groups), Notes: slices.Clone(cfg.Notes)}
	s.Rows, _ = x.Dims()
	var err error
	if s.Predictors, err = copyColumns(x, "x", cfg.Predictors, cfg.Levels); err != nil {
		return nil, err
	}
	if !isEmpty(y) {
		if rows, _ := y.Dims(); rows != s.Rows {
			return nil, fmt.Errorf("stonet: x has %d rows but y has %d; give one row of y for each row of x", s.Rows, rows)
		}
		if s.Responses, err = copyColumns(y, "y", cfg.Responses, cfg.Levels); err != nil {
			return nil, err
		}
	}
	if s.Groups != nil && len(s.Groups) != s.Rows {
		return nil, fmt.Errorf("stonet: DataConfig.Groups has %d labels for %d rows; give one for each row", len(s.Groups), s.Rows)
	}
	if s.Weights, err = copyWeights(cfg.Weights, s.Rows); err != nil {
		return nil, err
	}
	if err := checkNames(s, cfg.Levels); err != nil {
		return nil, err
	}
	if err := holdTreatmentApart(s, cfg.Treatment); err != nil {
		return nil, err
	}
	if s.Class, err = isClass(s.Responses, cfg.Response); err != nil {
		return nil, err
	}
	return seal(s), nil
}

// isEmpty also catches a nil pointer inside the interface, such as the Y of
// Data without a response.
func isEmpty(m mat.Matrix) bool {
	if v := reflect.ValueOf(m); m == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return true
	}
	rows, cols := m.Dims()
	return rows == 0 || cols == 0
}

func checkRoom(x, y mat.Matrix) error {
	rows, cols := x.Dims()
	if !isEmpty(y) {
		_, responses := y.Dims()
		cols += responses
	}
	if err := memory.Check(8*float64(rows)*float64(cols), fmt.Sprintf("copying %d rows of %d columns", rows, cols)); err != nil {
		return fmt.Errorf("stonet: %w; give fewer rows or columns", err)
	}
	return nil
}

func copyColumns(m mat.Matrix, letter string, names []string, levels map[string][]string) ([]data.Column, error) {
	rows, cols := m.Dims()
	if names != nil && len(names) != cols {
		return nil, fmt.Errorf("stonet: DataConfig has %d names for the %d columns of %s; give one for each", len(names), cols, letter)
	}
	columns := make([]data.Column, cols)
	for j := range columns {
		c := data.Column{Name: letter + strconv.Itoa(j+1), Values: make([]float64, rows)}
		if names != nil {
			c.Name = names[j]
		} else if letter == "y" && cols == 1 {
			c.Name = letter
		}
		c.Levels = slices.Clone(levels[c.Name])
		columns[j] = c
	}
	// A few rows at a time stay in the cache, whichever way m is stored.
	const stretch = 64
	for first := 0; first < rows; first += stretch {
		for j, c := range columns {
			for i := first; i < min(first+stretch, rows); i++ {
				c.Values[i] = m.At(i, j)
			}
		}
	}
	for _, c := range columns {
		if err := checkColumn(c); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func checkColumn(c data.Column) error {
	if c.Name == "" || !utf8.ValidString(c.Name) {
		return fmt.Errorf("stonet: the column name %q is empty or not UTF-8; rename the column", c.Name)
	}
	seen := make(map[string]bool, len(c.Levels))
	for _, label := range c.Levels {
		if seen[label] || !utf8.ValidString(label) {
			return fmt.Errorf("stonet: column %q: the level %q is repeated or not UTF-8; give each level its own label", c.Name, label)
		}
		seen[label] = true
	}
	for i, v := range c.Values {
		switch {
		case math.IsInf(v, 0):
			return fmt.Errorf("stonet: row %d, column %q: %v is infinite; correct it, or make it missing (NaN)", i+1, c.Name, v)
		case c.Levels != nil && !math.IsNaN(v) && (v != math.Trunc(v) || v < 0 || v >= float64(len(c.Levels))):
			return fmt.Errorf("stonet: row %d, column %q: %v is not an index into its %d levels; count them from 0", i+1, c.Name, v, len(c.Levels))
		}
	}
	return nil
}

// copyWeights scales the weights to at most 1, so that their sums cannot overflow.
func copyWeights(weights []float64, rows int) ([]float64, error) {
	if weights == nil {
		return nil, nil
	}
	if len(weights) != rows {
		return nil, fmt.Errorf("stonet: DataConfig.Weights has %d weights for %d rows; give one for each row", len(weights), rows)
	}
	for i, w := range weights {
		if !(w >= 0) || math.IsInf(w, 0) {
			return nil, fmt.Errorf("stonet: row %d: the weight is %v; give a finite number that is not negative", i+1, w)
		}
	}
	largest := slices.Max(weights)
	if largest == 0 {
		return nil, errors.New("stonet: every weight is zero; give some rows a positive weight")
	}
	scaled := make([]float64, rows)
	for i, w := range weights {
		scaled[i] = w / largest
	}
	return scaled, nil
}

func checkNames(s *data.Set, levels map[string][]string) error {
	names := data.Names(s.Columns())
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if seen[name] {
			return fmt.Errorf("stonet: two columns are named %q; give each predictor and response its own name", name)
		}
		seen[name] = true
	}
	for _, name := range slices.Sorted(maps.Keys(levels)) {
		if !seen[name] {
			return fmt.Errorf("stonet: DataConfig.Levels: there is no column %q; %s", name, spell.Hint(name, names))
		}
	}
	return nil
}

func holdTreatmentApart(s *data.Set, name string) error {
	if name == "" {
		return nil
	}
	names := data.Names(s.Predictors)
	j := slices.Index(names, name)
	if j < 0 {
		return fmt.Errorf("stonet: DataConfig.Treatment: x has no column %q; %s", name, spell.Hint(name, names))
	}
	s.Treatment = new(s.Predictors[j])
	s.Predictors = slices.Delete(s.Predictors, j, j+1)
	return nil
}

func isClass(responses []data.Column, kind ResponseKind) (bool, error) {
	if kind < GuessResponse || kind > ClassResponse {
		return false, fmt.Errorf("stonet: DataConfig.Response is %d; use GuessResponse, NumberResponse or ClassResponse", kind)
	}
	for _, c := range responses {
		if len(responses) > 1 && (c.Levels != nil || kind == ClassResponse) {
			return false, fmt.Errorf("stonet: the response %q is a class, but several responses must all be numbers; fit it on its own", c.Name)
		}
		if c.Levels != nil && kind == NumberResponse {
			return false, fmt.Errorf("stonet: the response %q has levels, so it cannot be a NumberResponse; leave out one of the two", c.Name)
		}
	}
	if len(responses) != 1 || kind == NumberResponse {
		return false, nil
	}
	return kind == ClassResponse || responses[0].Levels != nil || len(responses[0].Distinct()) == 2, nil
}
