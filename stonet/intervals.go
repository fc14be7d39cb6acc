package stonet

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/spell"
)

// Intervals are prediction intervals for new observations of a response, one
// for each row. A row left out under DropMissing holds NaN.
type Intervals struct {
	Response     string
	Level        float64
	Center       []float64 // the predictions
	Lower, Upper []float64
	Observed     []float64 // the response, if the rows had it; otherwise nil

	spreads  []spread // of every response
	notes    []string
	warnings []string
}

// spread is what fixes the intervals of one response at any level.
type spread struct {
	response             string
	center, sd, observed []float64
	freedom              float64 // degrees of freedom of the residual variance
}

// Coverage is how often intervals held the observed response.
type Coverage struct {
	Level     float64 // the share that was promised
	Share     float64 // the share that was covered
	SE        float64 // binomial standard error of Share
	MeanWidth float64
	Rows      int // rows with both an interval and a response
}

// For returns the intervals of another response of the same model and rows.
func (iv *Intervals) For(response string) (*Intervals, error) {
	if iv == nil {
		return nil, errNoIntervals
	}
	return iv.derive(response, iv.Level)
}

// AtLevel returns the same intervals at another level.
func (iv *Intervals) AtLevel(level float64) (*Intervals, error) {
	if iv == nil {
		return nil, errNoIntervals
	}
	return iv.derive(iv.Response, level)
}

var errNoIntervals = errors.New("stonet: these intervals come from no model; make them with Model.Intervals")

func checkLevel(level float64) error {
	if !(level > 0 && level < 1) {
		return fmt.Errorf("stonet: the level is %v; give a share between 0 and 1, such as 0.95", level)
	}
	return nil
}

func (iv *Intervals) derive(response string, level float64) (*Intervals, error) {
	if len(iv.spreads) == 0 {
		return nil, errNoIntervals
	}
	if err := checkLevel(level); err != nil {
		return nil, err
	}
	names := make([]string, len(iv.spreads))
	for k, s := range iv.spreads {
		names[k] = s.response
	}
	k, err := responseIndex(response, names)
	if err != nil {
		return nil, err
	}
	s := iv.spreads[k]
	out := *iv
	out.Response, out.Level, out.Center, out.Observed = response, level, slices.Clone(s.center), slices.Clone(s.observed)
	out.Lower, out.Upper = make([]float64, len(s.center)), make([]float64, len(s.center))
	t := distuv.StudentsT{Sigma: 1, Nu: s.freedom}.Quantile((1 + level) / 2)
	for i, center := range s.center {
		out.Lower[i], out.Upper[i] = center-t*s.sd[i], center+t*s.sd[i]
	}
	return &out, nil
}

func responseIndex(name string, names []string) (int, error) {
	k := slices.Index(names, name)
	if k < 0 {
		return 0, fmt.Errorf("stonet: the model has no response %q; %s", name, spell.Hint(name, names))
	}
	return k, nil
}

// Coverage counts the rows whose observed response lies in its interval, ends
// included. Rows with a missing response or interval are left out.
func (iv *Intervals) Coverage() (Coverage, error) {
	if iv == nil {
		return Coverage{}, errNoIntervals
	}
	if iv.Observed != nil && (len(iv.Lower) != len(iv.Observed) || len(iv.Upper) != len(iv.Observed)) {
		return Coverage{}, errors.New("stonet: Lower, Upper and Observed differ in length; give one of each for every row")
	}
	c := Coverage{Level: iv.Level}
	for i, y := range iv.Observed {
		lower, upper := iv.Lower[i], iv.Upper[i]
		if math.IsNaN(y) || math.IsNaN(lower) || math.IsNaN(upper) {
			continue
		}
		if lower > upper {
			return Coverage{}, fmt.Errorf("stonet: row %d: the lower end %v lies above the upper end %v; swap them", i+1, lower, upper)
		}
		c.Rows++
		c.MeanWidth += upper - lower
		if lower <= y && y <= upper {
			c.Share++
		}
	}
	if c.Rows == 0 {
		return Coverage{}, fmt.Errorf("stonet: coverage needs observed values of %q, and these rows have none; use rows with the response, such as a test set", iv.Response)
	}
	n := float64(c.Rows)
	c.Share, c.MeanWidth = c.Share/n, c.MeanWidth/n
	c.SE = math.Sqrt(c.Share * (1 - c.Share) / n)
	return c, nil
}

// Summary gives the coverage, its error and the mean width.
func (c Coverage) Summary() Summary {
	return Summary{Title: "Coverage of " + number.Percent(c.Level) + " intervals", Facts: []Fact{
		{"Covered", fmt.Sprintf("%.1f%% of %s (standard error %.1f)", 100*c.Share, number.Count(c.Rows, "row"), 100*c.SE)},
		{"Mean width", number.Format(c.MeanWidth)},
	}}
}

func (c Coverage) String() string { return c.Summary().String() }

// fallsShort reports a shortfall too large both for chance and to ignore.
func (c Coverage) fallsShort() bool {
	chance := distuv.Binomial{N: float64(c.Rows), P: c.Level}.CDF(math.Round(c.Share * float64(c.Rows)))
	return c.Level-c.Share > 0.03 && chance < 0.001
}

// Summary tabulates the intervals, with their coverage if the response was observed.
func (iv *Intervals) Summary() Summary {
	if iv == nil {
		return Summary{}
	}
	s := Summary{
		Title:    number.Percent(iv.Level) + " prediction intervals for " + iv.Response,
		Facts:    []Fact{{"Rows", strconv.Itoa(len(iv.Lower))}},
		Table:    []Column{{Name: "predicted", Numbers: iv.Center}, {Name: "lower", Numbers: iv.Lower}, {Name: "upper", Numbers: iv.Upper}},
		Notes:    slices.Clone(iv.notes),
		Warnings: slices.Clone(iv.warnings),
	}
	if c, err := iv.Coverage(); err == nil {
		s.Facts = append(s.Facts, c.Summary().Facts...)
		s.Table = append(s.Table, Column{Name: "observed", Numbers: iv.Observed})
		if checkLevel(c.Level) == nil && c.fallsShort() {
			s.Warnings = append(s.Warnings, fmt.Sprintf("Only %.1f%% of these rows are covered. Either the model is overfitted "+
				"or the rows differ from the training rows; give rows like these as IntervalConfig.HeldOut.", 100*c.Share))
		}
	}
	s.Table = cloneTable(s.Table)
	return s
}

func (iv *Intervals) String() string { return iv.Summary().String() }
