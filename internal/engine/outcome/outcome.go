// Package outcome holds what predictions and intervals are made from, so that
// every system can return those of package stonet.
package outcome

import (
	"math"

	"github.com/stonotes/stonotes/internal/engine/data"
)

// Predictions are what a model predicts for some rows.
type Predictions struct {
	Coding          *data.Coding
	Columns         [][]float64 // for each response in the user's units, or for each class
	Observed        [][]float64 // as in data.Matched
	Shown           int         // the response that Values and Summary show
	Notes, Warnings []string
}

// Empty reports whether p comes from no model. Only Class and Scored work then.
func (p Predictions) Empty() bool { return p.Coding == nil }

// Class reports whether the response is a class.
func (p Predictions) Class() bool { return !p.Empty() && p.Coding.Class() }

// Len returns the number of rows.
func (p Predictions) Len() int { return len(p.Columns[0]) }

// Response describes the response that is shown.
func (p Predictions) Response() data.Variable { return p.Coding.Outputs[p.Shown] }

// Actual returns its observed values or classes, or nil if the rows lack it.
func (p Predictions) Actual() []float64 { return p.Observed[p.Shown] }

// Scored returns the rows that have both a prediction and the response.
func (p Predictions) Scored() []int {
	if p.Empty() {
		return nil
	}
	var rows []int
	for i, y := range p.Actual() {
		if !math.IsNaN(y) && !math.IsNaN(p.Columns[p.Shown][i]) {
			rows = append(rows, i)
		}
	}
	return rows
}

// Likeliest returns the likeliest class of a row, and false if the row has no prediction.
func (p Predictions) Likeliest(row int) (class int, ok bool) {
	for c, probabilities := range p.Columns {
		if probabilities[row] > p.Columns[class][row] {
			class = c
		}
	}
	return class, !math.IsNaN(p.Columns[class][row])
}

// Handle is the underlying type of stonet.Prediction; see data.Handle.
type Handle struct{ predictions Predictions }

// Seal wraps p for the public API.
func Seal(p Predictions) *Handle { return &Handle{p} }

// Open returns the Predictions of h, which have no Coding if h is nil or zero.
func Open(h *Handle) Predictions {
	if h == nil {
		return Predictions{}
	}
	return h.predictions
}

// Spread fixes the intervals of one response at any level.
type Spread struct {
	Response   string
	Center, SD []float64
	Observed   []float64 // may be nil
	Freedom    float64   // of Student's quantile; +Inf for the normal one
	Scores     []float64 // held-out misses over SD, rising, whose quantile takes its place; may be nil
	Conformal  bool      // nothing may stand in for the scores
}

// Spreads are the makings of intervals.
type Spreads struct {
	Responses       []Spread
	Notes, Warnings []string
}

// Carrier is embedded in stonet.Intervals, which cannot be a Handle since it has
// fields of its own. It adds nothing to the public API.
type Carrier struct{ spreads Spreads }

func (c *Carrier) carried() *Spreads { return &c.spreads }

// Carried returns the Spreads of a struct that embeds a Carrier, to read or set.
func Carried(c interface{ carried() *Spreads }) *Spreads { return c.carried() }
