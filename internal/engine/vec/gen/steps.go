package main

import "github.com/mmcloughlin/avo/reg"

func (e *emitter) langevin() {
	const signature = "func(e, v, force, u, z, step, jitter []float32, gain, keep float32)"
	for _, field := range []string{"langevin", "tanhLangevin"} {
		e.kernel(field, signature, e.flushing(func() {
			noise, velocity, force, u, z := e.base("e"), e.base("v"), e.base("force"), e.base("u"), e.base("z")
			step, jitter := e.base("step"), e.base("jitter")
			gain, keep, half := e.scalar("gain"), e.scalar("keep"), e.constant(0.5)
			e.eachRowOf("e", "step", []reg.Register{noise, velocity, force, u, z}, func(c cursor) {
				f := c.load(force)
				if field == "tanhLangevin" {
					f = e.tanhSlope(f, c.load(u))
					c.store(force, f)
				}
				pull := e.subProduct(c.load(noise), gain, f)
				w := e.subProduct(c.load(velocity), c.load(step), pull)
				v := e.addProduct(e.mul(keep, w), c.load(jitter), c.load(z))
				moved := e.addProduct(c.load(noise), half, e.add(w, v))
				c.store(velocity, v)
				c.store(noise, moved)
			})
		}))
	}
}

func (e *emitter) adam() {
	const signature = "func(w, m, v, grad, mask []float32, next int, " +
		"s struct{ GradScale, Ridge, Lasso, Rate, Beta1, Beta2, Unbias1, Unbias2, Epsilon float32 })"
	e.kernel("adam", signature, e.flushing(func() {
		s := func(field string) vector { return e.broadcast(e.address(e.Param("s").Field(field))) }
		weights, first, second := e.base("w"), e.base("m"), e.base("v")
		gradient, keep := e.base("grad"), e.base("mask")
		ahead := mapped([]reg.Register{weights, first, second}, e.copyOf)
		for _, p := range ahead {
			e.advance(p, "next")
		}
		rest1, rest2 := e.sub(e.constant(1), s("Beta1")), e.sub(e.constant(1), s("Beta2"))
		e.each(e.length("w"), func(c cursor) {
			for _, p := range ahead {
				e.PREFETCHT1(c.address(p))
			}
			w := c.load(weights)
			g := e.addProduct(e.mul(s("GradScale"), c.load(gradient)), s("Ridge"), w)
			m := e.addProduct(e.mul(s("Beta1"), c.load(first)), rest1, g)
			v := e.addProduct(e.mul(s("Beta2"), c.load(second)), e.mul(rest2, g), g)
			c.store(first, m)
			c.store(second, v)
			h := e.quotient(s("Rate"), e.add(e.sqrt(e.mul(v, s("Unbias2"))), s("Epsilon")))
			e.subProduct(w, h, e.mul(m, s("Unbias1")))
			threshold := e.mul(h, s("Lasso"))
			w = e.sub(w, e.atLeast(e.atMost(w, threshold), e.neg(threshold)))
			// Adding zero turns the -0 of a masked negative weight into 0.
			e.unlessZero(keep, func() { e.VFMADD132PS(c.load(keep), e.zero(), w) })
			c.store(weights, w)
		})
	}))
}
