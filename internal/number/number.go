// Package number formats numbers for people to read.
package number

import (
	"math"
	"strconv"
)

// Format shows v to four significant digits, and the whole part of ordinary
// numbers in full. NaN, a missing value, shows as "NA".
func Format(v float64) string {
	switch size := math.Abs(v); {
	case math.IsNaN(v):
		return "NA"
	case v == 0:
		return "0"
	case size >= 1000 && size < 1e15:
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'g', 4, 64)
}

// Exact writes v with the fewest digits that read back as v.
func Exact(v float64) string {
	if v == 0 {
		return "0"
	}
	if size := math.Abs(v); size >= 1e-4 && size < 1e21 {
		return strconv.FormatFloat(v, 'f', -1, 64)
	}
	return strconv.FormatFloat(v, 'g', -1, 64)
}

// Percent shows a share such as 0.9375 as "93.75%".
func Percent(share float64) string { return Format(100*share) + "%" }

// Count puts n before a noun that takes a plain "s" in the plural.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
