package datasets

import (
	"math"
	"strconv"
)

// covariateLaw is a normal distribution in any number of dimensions. Its sampler
// turns independent standard normal z into x. The first k of x depend only on the
// first k+1 of z, so a short x gives the marginal law of the first covariates.
type covariateLaw struct {
	name    string
	sampler func(inputs int) func(x, z []float64)
}

var equicorrelated = covariateLaw{"standard normal with correlation 0.5", func(int) func(x, z []float64) {
	return func(x, z []float64) {
		for j := range x {
			x[j] = (z[0] + z[j+1]) / math.Sqrt2
		}
	}
}}

// banded writes its precision matrix as L′L, with L lower triangular, and solves L x = z.
var banded = covariateLaw{"normal, each tied to its four neighbours", func(inputs int) func(x, z []float64) {
	l := make([][3]float64, inputs+2) // l[j][k] is L[j, j-k]
	for j := inputs - 1; j >= 0; j-- {
		d := math.Sqrt(1 - l[j+1][1]*l[j+1][1] - l[j+2][2]*l[j+2][2])
		l[j] = [3]float64{d, (0.5 - l[j+1][1]*l[j+1][2]) / d, 0.25 / d}
	}
	return func(x, z []float64) {
		var last, beforeLast float64
		for j := range x {
			x[j] = (z[j] - l[j][1]*last - l[j][2]*beforeLast) / l[j][0]
			last, beforeLast = x[j], last
		}
	}
}}

// inputNames returns x1, x2, ….
func inputNames(n int) (names []string) {
	for j := range n {
		names = append(names, "x"+strconv.Itoa(j+1))
	}
	return names
}
