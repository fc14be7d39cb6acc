package main

import "github.com/mmcloughlin/avo/reg"

// columns emits the kernels that join each row of a matrix m with one more row.
func (e *emitter) columns() {
	kernel := func(field string, body func(c cursor, m, row reg.Register)) {
		e.kernel(field, "func(m, row []float32, a float32)", e.flushing(func() {
			m, row := e.base("m"), e.base("row")
			e.eachRowOf("m", "row", []reg.Register{m}, func(c cursor) { body(c, m, row) })
		}))
	}
	kernel("scaleColumns", func(c cursor, m, row reg.Register) { c.store(m, e.mul(c.load(m), c.load(row))) })
	kernel("shiftColumns", func(c cursor, m, row reg.Register) {
		c.store(m, e.addProduct(c.load(m), e.scalar("a"), c.load(row)))
	})
	kernel("columnSums", func(c cursor, m, row reg.Register) { c.store(row, e.add(c.load(row), c.load(m))) })
	kernel("columnMaxima", func(c cursor, m, row reg.Register) { c.store(row, e.atLeast(c.load(row), c.load(m))) })
	kernel("columnSquares", func(c cursor, m, row reg.Register) {
		x := c.load(m)
		c.store(row, e.addProduct(c.load(row), e.mul(e.scalar("a"), x), x))
	})
}
