package stonet

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/spell"
)

// Intervals are intervals for a response, one for each row. A row left out under
// DropMissing holds NaN, and a conformal interval may have infinite ends.
type Intervals struct {
	Kind         string // "prediction", "conformal", "split conformal", or "mean" for those of MeanIntervals
	Response     string
	Level        float64
	Center       []float64 // the predictions
	Lower, Upper []float64
	Observed     []float64 // the response, if the rows had it; otherwise nil, as it is for a mean

	spreads  []spread // of every response
	notes    []string
	warnings []string
	tooFew   string // a warning that depends on the level
}

// spread is what fixes the intervals of one response at any level.
type spread struct {
	response             string
	center, sd, observed []float64
	freedom              float64   // degrees of freedom of the residual variance
	scores               []float64 // held-out misses over sd, rising; may be nil
	conformal            bool      // nothing may stand in for the scores
}

// multiple returns how many sd the intervals reach to either side.
func (s spread) multiple(level float64) float64 {
	bound := conformalBound(s.scores, level)
	if s.conformal || !math.IsInf(bound, 0) {
		return bound
	}
	student := distuv.StudentsT{Sigma: 1, Nu: s.freedom}.Quantile((1 + level) / 2)
	return slices.Max(append([]float64{student}, s.scores...))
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
	t := s.multiple(level)
	if out.tooFew = ""; math.IsInf(t, 0) {
		out.tooFew = tooFewRows(len(s.scores), level)
	}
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

// Summary tabulates the intervals, with their coverage if the response was observed.
func (iv *Intervals) Summary() Summary {
	if iv == nil {
		return Summary{}
	}
	kind := cmp.Or(iv.Kind, "prediction") + " intervals for"
	if iv.Kind == meanKind {
		kind = "confidence intervals for the mean of"
	}
	s := Summary{
		Title:    number.Percent(iv.Level) + " " + kind + " " + iv.Response,
		Facts:    []Fact{{"Rows", strconv.Itoa(len(iv.Lower))}},
		Table:    []Column{{Name: "predicted", Numbers: iv.Center}, {Name: "lower", Numbers: iv.Lower}, {Name: "upper", Numbers: iv.Upper}},
		Notes:    slices.Clone(iv.notes),
		Warnings: slices.Clone(iv.warnings),
	}
	if iv.tooFew != "" {
		s.Warnings = append(s.Warnings, iv.tooFew)
	}
	if c, err := iv.Coverage(); err == nil {
		s.Facts = append(s.Facts, c.Summary().Facts...)
		s.Table = append(s.Table, Column{Name: "observed", Numbers: iv.Observed})
		if checkLevel(c.Level) == nil && c.fallsShort() && !strings.HasSuffix(iv.Kind, "conformal") {
			s.Warnings = append(s.Warnings, fmt.Sprintf("Only %.1f%% of these rows are covered. Either the model is overfitted "+
				"or the rows differ from the training rows; give rows like these as IntervalConfig.HeldOut.", 100*c.Share))
		}
	}
	s.Table = cloneTable(s.Table)
	return s
}

func (iv *Intervals) String() string { return iv.Summary().String() }
