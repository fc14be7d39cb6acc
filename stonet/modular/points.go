package modular

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/stonotes/stonotes/internal/engine"
)

const leastPairs = 16

// normalPoints returns fixed points that stand for a standard normal input of
// the layer. They are a Latin hypercube in opposite pairs, moved so that their
// covariance is exactly the identity in every direction that the layer reads.
// Saved models predict by them, so they must never change.
func normalPoints(l engine.Layer) [][]float64 {
	var read basis
	if l.In <= leastPairs {
		for j := range l.In {
			read = append(read, make([]float64, l.In))
			read[j][j] = 1
		}
	}
	for unit := range l.B {
		read = read.with(l.Row(unit))
	}

	pairs, random := max(leastPairs, len(read)), rand.New(rand.NewPCG(0, 0))
	points := make([][]float64, pairs, 2*pairs)
	for range l.In {
		for k, v := range halfSample(pairs, random) {
			points[k] = append(points[k], v)
		}
	}
	var scores basis // of the points along each direction
	for len(scores) < len(read) {
		scores = scores.with(halfSample(pairs, random))
	}
	for k, point := range points[:pairs] {
		for j, direction := range read {
			floats.AddScaled(point, math.Sqrt(float64(pairs))*scores[j][k]-floats.Dot(point, direction), direction)
		}
		points = append(points, floats.ScaleTo(make([]float64, l.In), -1, point))
	}
	return points
}

// halfSample returns the upper half of evenly spread normal quantiles, in random
// order and with random signs.
func halfSample(count int, random *rand.Rand) []float64 {
	sample := make([]float64, count)
	for k, rank := range random.Perm(count) {
		sample[k] = distuv.UnitNormal.Quantile(0.5+(float64(rank)+0.5)/float64(2*count)) * float64(2*random.IntN(2)-1)
	}
	return sample
}

// basis holds orthonormal vectors.
type basis [][]float64

// with returns b with the part of v that it does not span, if there is any.
func (b basis) with(v []float64) basis {
	rest := append([]float64(nil), v...)
	for _, u := range b {
		floats.AddScaled(rest, -floats.Dot(rest, u), u)
	}
	length := floats.Norm(rest, 2)
	if length <= 1e-4*floats.Norm(v, 2) {
		return b
	}
	floats.Scale(1/length, rest)
	return append(b, rest)
}
