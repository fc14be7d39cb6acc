// Package outcome holds what predictions and intervals are made from, so that
// every system can return those of package stonet.
package outcome

import "github.com/stonotes/stonotes/internal/engine/data"

// Predictions are what a model predicts for some rows.
type Predictions struct {
	Coding          *data.Coding
	Columns         [][]float64 // for each response in the user's units, or for each class
	Observed        [][]float64 // as in data.Matched
	Shown           int         // the response that Values and Summary show
	Notes, Warnings []string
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
