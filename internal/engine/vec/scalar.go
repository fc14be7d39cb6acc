package vec

import "math"

// The functions here are about twice as fast as package math's, as they
// stop at float32 precision. The generated kernels use the same formulas.

const signBit = 1 << 31

func abs(x float32) float32  { return math.Float32frombits(math.Float32bits(x) &^ signBit) }
func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// flipSign negates x if the top bit of bits is set.
func flipSign(x float32, bits uint32) float32 {
	return math.Float32frombits(math.Float32bits(x) ^ bits&signBit)
}

// powerOfTwo returns the integer n nearest to x/ln 2, and 2^(n+shift). Adding
// 1.5·2²³ rounds away the fraction and leaves the exponent in the low bits.
func powerOfTwo(x, shift float32) (n, power float32) {
	rounder := 3<<22 + 127 + shift
	sum := float32(x*math.Log2E + rounder)
	return sum - rounder, math.Float32frombits(math.Float32bits(sum) << 23)
}

// remainder returns x - n·ln 2. The leading part of ln 2 is so short that its
// product with n is exact.
func remainder(x, n float32) float32 {
	const ln2High = 355. / 512
	return x - n*ln2High - n*(math.Ln2-ln2High)
}

// expm1Near0 returns exp(r) - 1 for |r| ≤ ln(2)/2, by Taylor's series.
func expm1Near0(r float32) float32 {
	q := r * r
	return r + q*(1./2+r*(1./6)+q*(1./24+r*(1./120)+q*(1./720+r*(1./5040))))
}

// logRatio returns log((1+s)/(1-s)) for |s| ≤ 1/3, by Taylor's series.
func logRatio(s float32) float32 {
	q := s * s
	return s * (2 + q*(2./3+q*(2./5+q*(2./7+q*(2./9+q*(2./11+q*(2./13)))))))
}

// exp builds half the power of two, as the whole may overflow where the result
// does not. At the lower limit that half is zero.
func exp(x float32) float32 {
	switch {
	case x > 89:
		x = 89
	case x < -87.5:
		x = -87.5
	}
	n, half := powerOfTwo(x, -1)
	return half * (2 + 2*expm1Near0(remainder(x, n)))
}

// tanh uses t/(t + 2) with t = exp(2|x|) - 1, which cancels nothing near zero
// and rounds to 1 before |x| reaches 10.
func tanh(x float32) float32 {
	twice := 2 * abs(x)
	if twice > 20 {
		twice = 20
	}
	n, power := powerOfTwo(twice, 0)
	t := power - 1 + power*expm1Near0(remainder(twice, n))
	return flipSign(t/(t+2), math.Float32bits(x))
}

// softplus uses max(x, 0) + log(1 + t) with t = exp(-|x|), which cannot overflow.
func softplus(x float32) float32 {
	t := exp(-abs(x))
	return max(x, 0) + logRatio(t/(t+2))
}
