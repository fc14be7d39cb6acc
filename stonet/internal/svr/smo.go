package svr

import (
	"math"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

var infinity = float32(math.Inf(1))

// sides returns what the term ε|β| adds to the objective's slope as β rises and as
// it falls. At a bound it is infinite, which bars the way.
func sides(beta, bound, epsilon float32) (up, down float32) {
	up, down = epsilon, -epsilon
	if beta > 0 {
		down = epsilon
	} else if beta < 0 {
		up = -epsilon
	}
	if beta >= bound {
		up = infinity
	}
	if beta <= -bound {
		down = -infinity
	}
	return up, down
}

// smo is one unit's problem on the working set, solved by sequential minimal
// optimization. Raising one coefficient and lowering another as much pays while the
// slope of the first is below that of the second.
//
// A step is two vector operations, far cheaper than a search of all points for the
// best pair. So pairs come from short stretches of two lists that are renewed now
// and then, by the second-order rule of Fan, Chen and Lin (2005).
type smo struct {
	k        vec.Matrix
	bound    []float32
	epsilon  float32
	beta     []float32
	slope    []float32 // Kβ − t
	up, down []float32 // as in sides

	rising, falling []int   // the coefficients most worth moving
	high            float32 // the largest slope when they were listed
	turn            uint32  // picks the stretches
}

// solve narrows the gap between the slopes to the larger of tolerance and the
// given share of what it is now.
func (s *smo) solve(tolerance, share float32) {
	for i, beta := range s.beta {
		s.up[i], s.down[i] = sides(beta, s.bound[i], s.epsilon)
	}
	s.turn = 0
	gap := s.shortlist()
	tolerance = max(tolerance, share*gap)
	const mostLists = 400
	for lists := 0; gap > tolerance && lists < mostLists; lists++ {
		for range min(len(s.rising)+len(s.falling), 96) {
			s.step()
		}
		gap = s.shortlist()
	}
}

// shortlist renews the lists, and returns the widest gap.
func (s *smo) shortlist() float32 {
	low, high := infinity, -infinity
	up, down := s.up[:len(s.slope)], s.down[:len(s.slope)]
	for i, g := range s.slope {
		if g+up[i] < low {
			low = g + up[i]
		}
		if g+down[i] > high {
			high = g + down[i]
		}
	}
	reach := 0.7 * (high - low)
	below, above := low+reach, high-reach
	rising, falling, r, f := s.rising[:len(s.slope)], s.falling[:len(s.slope)], 0, 0
	for i, g := range s.slope {
		// The sign bits count without a branch, which would often be mispredicted.
		rising[r], falling[f] = i, i
		r += int(math.Float32bits(g+up[i]-below) >> 31)
		f += int(math.Float32bits(above-g-down[i]) >> 31)
	}
	s.rising, s.falling, s.high = rising[:r], falling[:f], high
	return high - low
}

// stretch returns part of a list. Its ends are not passed over more than its middle.
func (s *smo) stretch(list []int, size int) []int {
	if len(list) <= size {
		return list
	}
	s.turn = s.turn*1664525 + 1013904223
	at := int(uint64(s.turn)*uint64(len(list)+size)>>32) - size
	return list[max(0, min(at, len(list)-size)):][:size]
}

// ranked packs a value with an index. Positive values order as the results do and
// others come out negative, so the largest is found without a branch.
func ranked(value float32, index int) int64 {
	return int64(int32(math.Float32bits(value)))<<32 - int64(index) - 1
}

func unranked(rank int64) (index int) { return int(uint32(-rank - 1)) }

// step moves one pair, if it finds one worth moving.
func (s *smo) step() {
	const (
		flat      = 1e-6 // the least curvature, for points that coincide
		overshoot = 1.3  // beyond the least along the pair, which saves a fifth of the steps
	)
	slope, best := s.slope, int64(-1)
	up, down := s.up[:len(slope)], s.down[:len(slope)]
	for _, r := range s.stretch(s.rising, 12) {
		best = max(best, ranked(s.high-slope[r]-up[r], r))
	}
	if best < 0 {
		return
	}
	i := unranked(best)
	ki, low := s.k.Row(i)[:len(slope)], slope[i]+up[i]
	best = -1
	for _, f := range s.stretch(s.falling, 32) {
		gap := slope[f] + down[f] - low
		size := math.Float32frombits(math.Float32bits(gap) &^ (1 << 31))
		best = max(best, ranked(gap*size/(1+flat-ki[f]), f))
	}
	if best < 0 {
		return
	}
	j := unranked(best)
	s.move(i, j, overshoot*(slope[j]+down[j]-low)/(2*(1+flat-ki[j])))
}

// move raises coefficient i and lowers j. It stops at a bound, or at zero, where the
// slope jumps.
func (s *smo) move(i, j int, by float32) {
	top, bottom := s.bound[i], -s.bound[j]
	if s.beta[i] < 0 {
		top = 0
	}
	if s.beta[j] > 0 {
		bottom = 0
	}
	above, below := top-s.beta[i], s.beta[j]-bottom
	if by = min(by, above, below); by < above {
		top = s.beta[i] + by
	}
	if by < below {
		bottom = s.beta[j] - by
	}
	s.set(i, top)
	s.set(j, bottom)
}

func (s *smo) set(i int, beta float32) {
	vec.AddScaled(s.slope, s.slope, s.k.Row(i), beta-s.beta[i])
	s.beta[i] = beta
	s.up[i], s.down[i] = sides(beta, s.bound[i], s.epsilon)
}
