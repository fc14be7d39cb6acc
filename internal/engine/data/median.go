package data

import (
	"math/bits"
	"slices"
)

// median reorders values, which must hold no NaN. It takes time in proportion
// to their number, where sorting would be most of the cost of coding a long table.
func median(values []float64) float64 {
	middle := len(values) / 2
	place(values, middle)
	if len(values)%2 == 1 {
		return values[middle]
	}
	return (values[middle] + slices.Max(values[:middle])) / 2
}

// place moves to index k the value that sorting would, with none larger before
// it, by Hoare's selection. It sorts what is left if the pivots keep being poor.
func place(values []float64, k int) {
	for tries := 2 * bits.Len(uint(len(values))); tries > 0 && len(values) > 16; tries-- {
		pivot, i, j := values[len(values)/2], 0, len(values)-1
		for i <= j {
			for values[i] < pivot {
				i++
			}
			for values[j] > pivot {
				j--
			}
			if i <= j {
				values[i], values[j] = values[j], values[i]
				i, j = i+1, j-1
			}
		}
		if k < i {
			values = values[:i]
		} else {
			values, k = values[i:], k-i
		}
	}
	slices.Sort(values)
}
