package main

import "github.com/mmcloughlin/avo/operand"

// elementwise emits a kernel that sets its first argument, a slice named dst,
// to a formula of the input slices.
func (e *emitter) elementwise(field, signature string, inputs []string, formula func(in []vector) vector) {
	e.kernel(field, signature, e.flushing(func() {
		dst := e.base("dst")
		bases := mapped(inputs, e.base)
		e.each(e.length("dst"), func(c cursor) { c.store(dst, formula(mapped(bases, c.load))) })
	}))
}

func mapped[From, To any](list []From, f func(From) To) []To {
	out := make([]To, len(list))
	for i, item := range list {
		out[i] = f(item)
	}
	return out
}

func (e *emitter) arithmetic() {
	e.elementwise("scale", "func(dst, x []float32, a float32)", []string{"x"}, func(in []vector) vector {
		return e.mul(in[0], e.scalar("a"))
	})
	e.elementwise("mul", "func(dst, x, y []float32)", []string{"x", "y"}, func(in []vector) vector {
		return e.mul(in[0], in[1])
	})
	e.elementwise("addScaled", "func(dst, x, y []float32, a float32)", []string{"x", "y"}, func(in []vector) vector {
		return e.addProduct(in[0], e.scalar("a"), in[1])
	})
	e.elementwise("addSquares", "func(dst, x []float32, a float32)", []string{"dst", "x"}, func(in []vector) vector {
		return e.addProduct(in[0], e.mul(e.scalar("a"), in[1]), in[1])
	})
	e.elementwise("tanhSlope", "func(dst, u []float32)", []string{"dst", "u"}, func(in []vector) vector {
		return e.mul(in[0], e.subProduct(e.constant(1), in[1], in[1]))
	})
	e.kernel("fill", "func(dst []float32, v float32)", func() {
		dst, v := e.base("dst"), e.scalar("v")
		e.each(e.length("dst"), func(c cursor) { c.store(dst, v) })
	})
	e.kernel("sum", "func(x []float32) float32", e.flushing(e.sum))
}

func (e *emitter) sum() {
	x, n := e.base("x"), e.length("x")
	sums := []vector{e.zero(), e.zero(), e.zero(), e.zero()}
	e.consume(n, len(sums)*e.lanes, func() {
		for i, sum := range sums {
			e.VADDPS(at(x, i*e.lanes), sum, sum)
		}
		e.ADDQ(operand.U32(len(sums)*e.lanes*floatSize), x)
	})
	total := e.add(e.add(sums[0], sums[1]), e.add(sums[2], sums[3]))
	e.each(n, func(c cursor) { e.VADDPS(c.load(x), total, total) })
	four, moved := e.foldToFour(total), e.XMM()
	e.VMOVHLPS(four, four, moved)
	e.VADDPS(moved, four, four)
	e.VMOVSHDUP(four, moved)
	e.VADDSS(moved, four, four)
	e.VMOVSS(four, e.address(e.ReturnIndex(0)))
}

func (e *emitter) langevin() {
	const signature = "func(e, v, force, z, step, jitter []float32, gain, keep float32)"
	e.kernel("langevin", signature, e.flushing(func() {
		noise, velocity, force := e.base("e"), e.base("v"), e.base("force")
		z, step, jitter := e.base("z"), e.base("step"), e.base("jitter")
		gain, keep, half := e.scalar("gain"), e.scalar("keep"), e.constant(0.5)
		e.each(e.length("e"), func(c cursor) {
			pull := e.subProduct(c.load(noise), gain, c.load(force))
			w := e.subProduct(c.load(velocity), c.load(step), pull)
			v := e.addProduct(e.mul(keep, w), c.load(jitter), c.load(z))
			moved := e.addProduct(c.load(noise), half, e.add(w, v))
			c.store(velocity, v)
			c.store(noise, moved)
		})
	}))
}

func (e *emitter) adam() {
	const signature = "func(w, m, v, grad, mask []float32, " +
		"s struct{ GradScale, Ridge, Lasso, Rate, Beta1, Beta2, Unbias1, Unbias2, Epsilon float32 })"
	e.kernel("adam", signature, e.flushing(func() {
		s := func(field string) vector { return e.broadcast(e.address(e.Param("s").Field(field))) }
		weights, first, second := e.base("w"), e.base("m"), e.base("v")
		gradient, keep := e.base("grad"), e.base("mask")
		rest1, rest2 := e.sub(e.constant(1), s("Beta1")), e.sub(e.constant(1), s("Beta2"))
		e.each(e.length("w"), func(c cursor) {
			w := c.load(weights)
			g := e.addProduct(e.mul(s("GradScale"), c.load(gradient)), s("Ridge"), w)
			m := e.addProduct(e.mul(s("Beta1"), c.load(first)), rest1, g)
			v := e.addProduct(e.mul(s("Beta2"), c.load(second)), e.mul(rest2, g), g)
			c.store(first, m)
			c.store(second, v)
			h := e.div(s("Rate"), e.add(e.sqrt(e.mul(v, s("Unbias2"))), s("Epsilon")))
			e.subProduct(w, h, e.mul(m, s("Unbias1")))
			threshold := e.mul(h, s("Lasso"))
			w = e.sub(w, e.atLeast(e.atMost(w, threshold), e.neg(threshold)))
			// Adding zero turns the -0 of a masked negative weight into 0.
			e.unlessZero(keep, func() { e.VFMADD132PS(c.load(keep), e.zero(), w) })
			c.store(weights, w)
		})
	}))
}
