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

	"github.com/stonotes/stonotes/internal/engine/outcome"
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

	carrier
	tooFew string // a warning that depends on the level
}

type carrier = outcome.Carrier

func (iv *Intervals) spreads() *outcome.Spreads { return outcome.Carried(&iv.carrier) }

// multiple returns how many SD the intervals reach to either side.
func multiple(s outcome.Spread, level float64) float64 {
	bound := conformalBound(s.Scores, level)
	if s.Conformal || !math.IsInf(bound, 0) {
		return bound
	}
	quantile := distuv.UnitNormal.Quantile((1 + level) / 2)
	if !math.IsInf(s.Freedom, 1) {
		quantile = distuv.StudentsT{Sigma: 1, Nu: s.Freedom}.Quantile((1 + level) / 2)
	}
	return slices.Max(append([]float64{quantile}, s.Scores...))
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
	spreads := iv.spreads().Responses
	if len(spreads) == 0 {
		return nil, errNoIntervals
	}
	if err := checkLevel(level); err != nil {
		return nil, err
	}
	names := make([]string, len(spreads))
	for k, s := range spreads {
		names[k] = s.Response
	}
	k, err := responseIndex(response, names)
	if err != nil {
		return nil, err
	}
	s := spreads[k]
	out := *iv
	out.Response, out.Level, out.Center, out.Observed = response, level, slices.Clone(s.Center), slices.Clone(s.Observed)
	out.Lower, out.Upper = make([]float64, len(s.Center)), make([]float64, len(s.Center))
	t := multiple(s, level)
	if out.tooFew = ""; math.IsInf(t, 0) {
		out.tooFew = tooFewRows(len(s.Scores), level)
	}
	for i, center := range s.Center {
		out.Lower[i], out.Upper[i] = center-t*s.SD[i], center+t*s.SD[i]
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
		Notes:    slices.Clone(iv.spreads().Notes),
		Warnings: slices.Clone(iv.spreads().Warnings),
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
