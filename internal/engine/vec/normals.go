package vec

import (
	"math/rand/v2"
)

// Normals is a stream of standard normal draws.
type Normals struct{ source rand.PCG }

// Seed restarts n. Distinct pairs give independent streams.
func (n *Normals) Seed(seed, stream uint64) { n.source.Seed(mix(seed), mix(stream+mix(seed))) }

// Fill sets dst to the next draws.
func (n *Normals) Fill(dst []float32) {
	r := rand.New(&n.source)
	for i := range dst {
		dst[i] = float32(r.NormFloat64())
	}
}

// mix is the output function of SplitMix64 (Steele, Lea and Flood, 2014).
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
