package figure

import (
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// Scale is the kind of an axis.
type Scale int

// The kinds of axis.
const (
	Linear  Scale = iota
	Log           // values that are not positive are left out
	Count         // ticks at whole numbers
	Percent       // shares, labelled in per cent
	Date          // days since 1970, labelled as dates
)

// Axis describes one axis. Its limits come from the figure's layers.
type Axis struct {
	Label string
	Scale Scale
	Zero  bool // the axis reaches zero
	Tight bool // the axis ends at the values, with no air around them
}

// Finite reports whether v is neither NaN nor infinite.
func Finite(v float64) bool { return !math.IsNaN(v) && !math.IsInf(v, 0) }

// Shows reports whether v has a place on an axis of this kind.
func (s Scale) Shows(v float64) bool { return Finite(v) && (v > 0 || s != Log) }

// A span is the range of the values that an axis can show.
type span struct {
	Axis
	low, high float64
	arrows    bool // infinite values need room at the ends
	refused   bool // a number was too low for a log axis
}

func newSpan(a Axis) *span {
	s := &span{Axis: a, low: math.Inf(1), high: math.Inf(-1)}
	if a.Zero && a.Scale != Log {
		s.add(0)
	}
	return s
}

func (s *span) add(values ...float64) {
	for _, v := range values {
		if s.Scale.Shows(v) {
			s.low, s.high = min(s.low, v), max(s.high, v)
		} else if Finite(v) {
			s.refused = true
		}
	}
}

// tiny is the size below which values leave no room for ticks.
const tiny = 1e-290

func (s *span) size() float64 { return max(math.Abs(s.low), math.Abs(s.high)) }

// degenerate reports whether the values differ by no more than rounding error.
func (s *span) degenerate() bool {
	noise := 1e-12
	if s.Scale == Log {
		noise = 1e-9 // a logarithm spends digits on the exponent
	}
	return s.high-s.low <= noise*s.size() || s.size() < tiny
}

// limits returns finite, distinct limits that leave some air around the values.
func (s *span) limits() (low, high float64) {
	air := 0.04
	if s.arrows {
		air = 0.1
	}
	low, high = s.low, s.high
	switch {
	case s.Tight && !s.degenerate():
		return low, high
	case s.Scale == Log && low > high:
		return 0.1, 10
	case s.Scale == Log:
		factor := math.Exp(air * (math.Log(high) - math.Log(low)))
		if s.degenerate() {
			factor = 3
		}
		return max(low/factor, math.SmallestNonzeroFloat64), min(max(high*factor, tiny), math.MaxFloat64)
	case low > high || s.size() < tiny:
		return -air, 1 + air
	}
	pad := air*high - air*low
	if s.degenerate() {
		pad = s.size() / 10
		switch s.Scale {
		case Count:
			pad = max(pad, 1)
		case Date:
			pad = 1
		}
	}
	return max(low-pad, -math.MaxFloat64), min(high+pad, math.MaxFloat64)
}

// apply sets a's limits, scale and ticks.
func (s *span) apply(a *plot.Axis, length, gap vg.Length) {
	a.Min, a.Max = s.limits()
	a.Scale = s.Scale
	a.Tick.Marker = newTicker(s.Scale, length, gap)
}

// Normalize implements plot.Normalizer. Unlike gonum's scales it neither panics
// nor overflows; a value with no place on the axis gives NaN.
func (s Scale) Normalize(low, high, v float64) float64 {
	if s == Log {
		if v <= 0 {
			return math.NaN()
		}
		low, high, v = math.Log(low), math.Log(high), math.Log(v)
	}
	return (v/2 - low/2) / (high/2 - low/2)
}

// extend returns the lower limit at which v lies the given share of the way
// along the axis, if that is lower than low.
func (s Scale) extend(low, high, v, share float64) float64 {
	if s == Log {
		return max(math.Exp(Linear.extend(math.Log(low), math.Log(high), math.Log(v), share)), math.SmallestNonzeroFloat64)
	}
	return max(min(low, (v-share*high)/(1-share)), -math.MaxFloat64)
}
