package viz

import (
	"math"
	"slices"
	"sort"
	"strconv"

	"github.com/stonotes/stonotes/viz/internal/figure"
)

// quantile interpolates among sorted values as R and NumPy do by default
// (Hyndman and Fan, 1996, definition 7). gonum's stat.Quantile has no such rule.
func quantile(sorted []float64, p float64) float64 {
	whole, part := math.Modf(p * float64(len(sorted)-1))
	low, high := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return min(max(low*(1-part)+high*part, low), high)
}

// mapped returns f of each value.
func mapped(values []float64, f func(float64) float64) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = f(v)
	}
	return out
}

// binCount is the larger of Sturges's and of Freedman and Diaconis's numbers of
// bins, but at most sixty.
func binCount(sorted []float64) int {
	n := float64(len(sorted))
	count := math.Log2(n) + 1
	if spread := quantile(sorted, 0.75)/2 - quantile(sorted, 0.25)/2; spread > 0 {
		count = max(count, (sorted[len(sorted)-1]/2-sorted[0]/2)/(2*spread)*math.Cbrt(n))
	}
	return int(math.Ceil(min(count, 60)))
}

// binEdges returns the rising edges of bins that are equally wide on the scale
// and cover the sorted values: as many as asked for, or, for 0, a number that
// suits them, no more than about most.
func binEdges(sorted []float64, scale figure.Scale, asked, most int) []float64 {
	low, high := sorted[0], sorted[len(sorted)-1]
	if scale == figure.Log {
		logs := mapped(sorted, math.Log10)
		if asked == 0 {
			asked = min(binCount(logs), most)
		}
		edges := mapped(binEdges(logs, figure.Linear, asked, most), func(v float64) float64 {
			return min(max(math.Pow(10, v), math.SmallestNonzeroFloat64), math.MaxFloat64)
		})
		edges[0], edges[len(edges)-1] = min(edges[0], low), max(edges[len(edges)-1], high)
		return edges
	}
	size := max(-low, high)
	if high-low <= 1e-12*size || size < 1e-290 { // as good as constant
		half := size / 20
		if allWhole(sorted) && size < 1e9 || size < 1e-290 {
			half = 0.5
		}
		return []float64{max(low-half, -math.MaxFloat64), min(high+half, math.MaxFloat64)}
	}
	if asked == 0 {
		asked = min(binCount(sorted), most)
		if size < 1e300 {
			return evenEdges(sorted, asked)
		}
	}
	edges := make([]float64, asked+1)
	for i := range edges {
		share := float64(i) / float64(asked)
		edges[i] = low*(1-share) + high*share
	}
	return edges
}

// evenEdges returns about count bins. If the values lie on a lattice, as rounded
// ones do, each bin spans equally many of its points; otherwise the counts would
// alternate for no reason.
func evenEdges(sorted []float64, count int) []float64 {
	low, high := sorted[0], sorted[len(sorted)-1]
	edges := roundEdges(low, high, count, allWhole(sorted) && max(-low, high) < 1e15)
	step := latticeStep(sorted)
	points := (edges[1] - edges[0]) / step
	if points > 20 || points > 0.5 && math.Abs(points-math.Round(points)) < 1e-6 {
		return edges
	}
	width := step * max(math.Round(points), 1)
	for edges = []float64{low - step/2}; edges[len(edges)-1] <= high; {
		edges = append(edges, edges[0]+width*float64(len(edges)))
	}
	return edges
}

// latticeStep returns the step of which all differences between the sorted values
// are multiples, or zero. It takes five different values to show one.
func latticeStep(sorted []float64) float64 {
	distinct := slices.Compact(slices.Clone(sorted))
	if len(distinct) < 5 {
		return 0
	}
	width := distinct[len(distinct)-1] - distinct[0]
	step := width
	for i := 1; i < len(distinct); i++ {
		step = min(step, distinct[i]-distinct[i-1])
	}
	step = width / math.Round(width/step)
	for _, v := range distinct {
		if steps := (v - distinct[0]) / step; !(math.Abs(steps-math.Round(steps)) < 0.05) {
			return 0
		}
	}
	return step
}

// roundEdges returns about count bins with round edges, or edges between whole numbers.
func roundEdges(low, high float64, count int, whole bool) []float64 {
	rough, shift := (high-low)/float64(count), 0.0
	if whole {
		rough, shift = max(rough, 1), 0.5
	}
	digit, power := figure.RoundStep(rough)
	// By way of text, since 3 × 0.1 lies above the 0.3 that the data hold.
	edge := func(k float64) float64 {
		v, _ := strconv.ParseFloat(strconv.FormatFloat(k*digit, 'f', 0, 64)+"e"+strconv.Itoa(power), 64)
		return v - shift
	}
	k := math.Floor(low/(digit*math.Pow10(power))) + 1
	for edge(k) > low {
		k--
	}
	edges := []float64{edge(k)}
	for edges[len(edges)-1] <= high {
		k++
		edges = append(edges, edge(k))
	}
	return slices.Clip(edges)
}

// binOf returns the bin that holds v. A bin includes its lower edge, and the
// last its upper edge too.
func binOf(edges []float64, v float64) int {
	return sort.Search(len(edges)-2, func(i int) bool { return v < edges[i+1] })
}
