package main

import "math"

// The formulas here are explained beside their portable versions in package vec.

func (e *emitter) activations() {
	unary := func(field string, f func(vector) vector) {
		e.kernel(field, "func(dst, x []float32)", e.flushing(e.keeping(func() {
			dst, x := e.base("dst"), e.base("x")
			e.eachAbreast(e.chains, e.length("dst"), func(c cursor) { c.store(dst, f(c.load(x))) })
		})))
	}
	unary("tanh", e.tanh)
	unary("exp", e.exp)
	unary("sigmoid", e.sigmoid)
	e.elementwise("softplus", "func(dst, x []float32)", []string{"x"}, func(in []vector) vector { return e.softplus(in[0]) })
	unary("relu", e.relu)
	e.kernel("noisyTanh", "func(u, y, mean, noise []float32, sd float32)", e.flushing(e.keeping(func() {
		u, y, mean, noise := e.base("u"), e.base("y"), e.base("mean"), e.base("noise")
		sd := e.scalar("sd")
		e.eachAbreast(e.chains, e.length("u"), func(c cursor) {
			sum := e.addProduct(c.load(mean), sd, c.load(noise))
			c.store(y, sum)
			c.store(u, e.tanh(sum))
		})
	})))
}

// powerOfTwo returns the integer n nearest to x/ln 2, and 2^(n+shift).
func (e *emitter) powerOfTwo(x vector, shift float32) (n, power vector) {
	rounder := 3<<22 + 127 + shift
	sum := e.addProduct(e.constant(rounder), x, e.kept(math.Log2E))
	return e.sub(sum, e.kept(rounder)), e.shiftLeft(sum, 23)
}

// expm1Near0 returns exp(r) - 1 for |r| ≤ ln(2)/2, overwriting r.
func (e *emitter) expm1Near0(r vector) vector {
	tail := e.polynomial(r, 1./2, 1./6, 1./24, 1./120, 1./720, 1./5040)
	return e.addProduct(r, e.mul(r, r), tail)
}

// logRatio returns log((1+s)/(1-s)) from the given number of terms of its series.
func (e *emitter) logRatio(s vector, terms int) vector {
	coefficients := make([]float32, terms)
	for i := range coefficients {
		coefficients[i] = 2 / float32(2*i+1)
	}
	return e.mul(s, e.polynomial(e.mul(s, s), coefficients...))
}

func (e *emitter) exp(x vector) vector {
	const ln2High = 355. / 512
	r := e.atLeast(e.atMost(x, e.kept(89)), e.kept(-87.5))
	n, half := e.powerOfTwo(r, -1)
	e.subProduct(r, n, e.constant(ln2High))
	e.subProduct(r, n, e.constant(math.Ln2-ln2High))
	two := e.constant(2)
	return e.mul(half, e.addProduct(two, two, e.expm1Near0(r)))
}

// tanh works on half of exp's remainder, and its polynomial is a minimax fit.
func (e *emitter) tanh(x vector) vector {
	const rounder = 3<<22 + 127
	size := e.apply(e.VANDPS, x, e.keptBits(signBit-1))
	sign := e.xor(x, size)
	r := e.atMost(size, e.kept(10))
	sum := e.addProduct(e.constant(rounder), r, e.kept(2*math.Log2E))
	e.subProduct(r, e.sub(sum, e.kept(rounder)), e.kept(math.Ln2/2))
	power := e.shiftLeft(sum, 23)
	expm1 := e.mul(r, e.polynomial(r, 2, 2, 1.33332042, 0.666659851, 0.267812821, 0.0892709323))
	t := e.addProduct(e.sub(power, e.kept(1)), power, expm1)
	return e.or(sign, e.quotient(t, e.add(t, e.kept(2))))
}

func (e *emitter) sigmoid(x vector) vector {
	t, one := e.exp(e.neg(x)), e.constant(1)
	return e.div(one, e.add(one, t))
}

func (e *emitter) softplus(x vector) vector {
	t := e.exp(e.or(x, e.bits(signBit)))
	return e.add(e.relu(x), e.logRatio(e.div(t, e.add(t, e.constant(2))), 7))
}

func (e *emitter) relu(x vector) vector { return e.atLeast(x, e.zero()) }
