package figure

import (
	"math"
	"time"

	"gonum.org/v1/plot"
)

const secondsPerDay = 24 * 60 * 60

// Days returns the value of t on a Date axis.
func Days(t time.Time) float64 { return float64(t.Unix()) / secondsPerDay }

// Time is the inverse of Days.
func Time(days float64) time.Time { return time.Unix(int64(math.Round(days*secondsPerDay)), 0).UTC() }

// dateTicks marks the starts of years, months or days, or times within them.
func (t ticker) dateTicks(low, high float64) []plot.Tick {
	const year = 365.2425
	if max(-low, high) > 20_000*year {
		return nil
	}
	rough := (high - low) / float64(t.wanted-1)
	if rough > 20 {
		return monthTicks(low, high, atLeast(rough/year*12/1.3, 1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000, 24_000))
	}
	const minute, hour, day = 60, 60 * 60, secondsPerDay
	seconds := atLeast(rough*day, 1, 5, 15, minute, 5*minute, 15*minute, hour, 3*hour, 6*hour, 12*hour, day, 2*day, 4*day, 7*day, 14*day)
	layout := time.DateOnly
	if seconds < minute {
		layout = time.TimeOnly
	} else if seconds < day {
		layout = "Jan 2 15:04"
	}
	var ticks []plot.Tick
	step := float64(seconds) / day
	for k := math.Ceil(low / step); k*step <= high; k++ {
		ticks = append(ticks, plot.Tick{Value: k * step, Label: Time(k * step).Format(layout)})
	}
	return ticks
}

func monthTicks(low, high float64, step int) []plot.Tick {
	layout := "Jan 2006"
	if step >= 12 {
		layout = "2006"
	}
	var ticks []plot.Tick
	for months := Time(low).Year() * 12 / step * step; ; months += step {
		start := time.Date(0, time.Month(months+1), 1, 0, 0, 0, 0, time.UTC)
		if Days(start) > high {
			return ticks
		}
		if Days(start) >= low {
			ticks = append(ticks, plot.Tick{Value: Days(start), Label: start.Format(layout)})
		}
	}
}

// atLeast returns the first of the rising steps that reaches rough, or the last.
func atLeast(rough float64, steps ...int) int {
	for _, step := range steps {
		if float64(step) >= rough {
			return step
		}
	}
	return steps[len(steps)-1]
}
