package figure

import (
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
)

// A ticker places about the wanted number of labelled ticks, and at least two
// on any range that has room for them. gonum's can hang, panic or give none.
type ticker struct {
	scale  Scale
	wanted int
}

// The distances between ticks to aim for.
const xTickGap, yTickGap vg.Length = 60, 36

func newTicker(scale Scale, length, gap vg.Length) ticker {
	return ticker{scale, min(max(int(length/gap), 4), 10)}
}

// Ticks implements plot.Ticker.
func (t ticker) Ticks(low, high float64) []plot.Tick {
	if !Finite(low) || !Finite(high) || low >= high || t.scale == Log && low <= 0 {
		return nil
	}
	if t.scale == Date {
		return t.dateTicks(low, high)
	}
	if t.scale == Log {
		if ticks := t.logTicks(low, high); ticks != nil {
			return ticks
		}
	}
	return t.evenTicks(low, high)
}

// evenTicks returns the multiples of a step of 1, 2 or 5 times a power of ten.
func (t ticker) evenTicks(low, high float64) []plot.Tick {
	n := float64(t.wanted)
	rough := high/n - low/n
	if t.scale == Count && math.Ceil(low) < math.Floor(high) {
		rough = max(rough, 1)
	}
	size := max(math.Abs(low), math.Abs(high))
	if rough < 1e-15*size || rough < 1e-306 {
		return nil
	}
	digit, power := RoundStep(rough)
	step := digit * math.Pow10(power)
	var ticks []plot.Tick
	for k := math.Ceil(low / step); k <= high/step; k++ {
		ticks = append(ticks, plot.Tick{Value: k * step, Label: t.label(k*step, power, size)})
	}
	return ticks
}

// RoundStep returns the step near rough that is 1, 2 or 5 times a power of ten.
func RoundStep(rough float64) (digit float64, power int) {
	power = magnitude(rough)
	switch lead := rough / math.Pow10(power); {
	case lead < 1.4:
		return 1, power
	case lead < 3.2:
		return 2, power
	case lead > 7:
		return 1, power + 1
	}
	return 5, power
}

// label writes v down to the digit for 10^power, on an axis that reaches size.
func (t ticker) label(v float64, power int, size float64) string {
	switch {
	case t.scale == Percent:
		return ticker{}.label(100*v, power+2, 100*size) + "%"
	case v == 0:
		return "0"
	case size >= 1e7 || size < 1e-4:
		return scientific(v, max(magnitude(v)-power, 0))
	}
	return minus.Replace(strconv.FormatFloat(v, 'f', max(-power, 0), 64))
}

// logTicks labels powers of ten, and 2 and 5 times them on a short axis. It
// returns nil for an axis so short that even steps serve it better.
func (t ticker) logTicks(low, high float64) []plot.Tick {
	first, last := magnitude(low), magnitude(high)
	decades := math.Log10(high) - math.Log10(low)
	stride := max(int(math.Ceil(decades/float64(t.wanted+1))), 1)
	plain := low >= 2e-4 && high < 1e6
	var ticks []plot.Tick
	labels := 0
	for power := first; power <= last; power++ {
		for digit := 1; digit <= 9; digit++ {
			tick := plot.Tick{Value: float64(digit) * math.Pow10(power)}
			major := digit == 1 && power%stride == 0 || (digit == 2 || digit == 5) && 3*decades <= float64(t.wanted+1)
			if tick.Value < low || tick.Value > high || !major && stride > 1 {
				continue
			}
			if major {
				labels++
				tick.Label = strings.TrimPrefix(scientific(tick.Value, 0), "1×")
				if plain {
					tick.Label = strconv.FormatFloat(tick.Value, 'f', max(-power, 0), 64)
				}
			}
			ticks = append(ticks, tick)
		}
	}
	if labels < 2 || labels < 3 && decades < 1 {
		if decades >= 1 { // a narrow figure: rather crowded than bare
			return ticker{Log, t.wanted + 1}.logTicks(low, high)
		}
		return nil
	}
	return ticks
}

// magnitude returns the exponent of v in scientific notation.
func magnitude(v float64) int { return int(math.Floor(math.Log10(math.Abs(v)) + 1e-13)) }

var (
	minus  = strings.NewReplacer("-", "−")
	raised = strings.NewReplacer("-", "⁻", "0", "⁰", "1", "¹", "2", "²", "3", "³", "4", "⁴", "5", "⁵", "6", "⁶", "7", "⁷", "8", "⁸", "9", "⁹")
)

func scientific(v float64, decimals int) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', decimals, 64), "e")
	power, _ := strconv.Atoi(exponent)
	return minus.Replace(mantissa) + "×10" + raised.Replace(strconv.Itoa(power))
}
