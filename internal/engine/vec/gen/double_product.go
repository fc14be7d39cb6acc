package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// dotWidth is the number of columns in a tile of dot products.
const dotWidth = 4

func (e doubles) products() {
	vectors, dotRows := 3, 6
	if e.isa == avx2 { // half as many registers
		vectors, dotRows = 2, 2
	}
	fmt.Fprintf(&e.table, "tileWidth: %d,\ntiles: []tileFunc{", vectors*e.lanes/2)
	for rows := 1; rows <= e.accumulators/vectors; rows++ {
		fmt.Fprintf(&e.table, "%s, ", e.tile(rows, vectors))
	}
	e.table.WriteString("},\ndots: []dotsFunc{")
	for rows := 1; rows <= dotRows; rows++ {
		fmt.Fprintf(&e.table, "%s, ", e.dots(rows))
	}
	e.table.WriteString("},\n")
}

func (e doubles) tile(rows, vectors int) string {
	const signature = "func(c, a, panel []float64, cStride, aRowStep, aDepthStep, depth int, scale float64)"
	return e.function(fmt.Sprintf("tile%d", rows), signature, e.flushing(func() {
		eachVector := func(f func(i, j int, c operand.Mem)) {
			row, stride := e.base("c"), e.byteStep("cStride")
			for i := range rows {
				for j := range vectors {
					f(i, j, at(row, j*e.lanes))
				}
				e.ADDQ(stride, row)
			}
		}
		eachVector(func(_, j int, c operand.Mem) {
			if j*e.lanes*floatSize%cacheLine == 0 {
				e.PREFETCHT0(c)
			}
		})
		sums, scale := e.tileSums(rows, vectors), e.scalar("scale")
		eachVector(func(i, j int, c operand.Mem) { e.store(c, e.addProduct(e.load(c, nil), scale, sums[i][j]), nil) })
	}))
}

// tileSums adds up outer products of a column of a and a row of the panel.
func (e doubles) tileSums(rows, vectors int) [][]vector {
	a, panel, step := e.base("a"), e.base("panel"), e.byteStep("aDepthStep")
	aRows, sums := e.strided(e.byteStep("aRowStep"), rows), e.zeros(rows, vectors)
	e.repeat(e.integer("depth"), func() {
		right := make([]vector, vectors)
		for j := range right {
			right[j] = e.load(at(panel, j*e.lanes), nil)
		}
		for i := range sums {
			factor := e.broadcast(aRows.row(a, i))
			for j, sum := range sums[i] {
				e.addProduct(sum, right[j], factor)
			}
		}
		e.ADDQ(step, a)
		e.ADDQ(operand.U32(vectors*e.lanes*floatSize), panel)
	})
	return sums
}

func (e doubles) dots(rows int) string {
	const signature = "func(c [][]float64, col int, a, b [][]float64, from, depth int)"
	return e.function(fmt.Sprintf("dots%d", rows), signature, e.flushing(func() {
		a, b := e.rowsFrom("a", rows, "from"), e.rowsFrom("b", dotWidth, "from")
		sums, depth := e.zeros(rows, dotWidth), e.integer("depth")
		e.ADDQ(depth, depth)
		e.each(depth, func(c cursor) {
			left := mapped(a, c.load)
			for j := range b {
				right := c.load(b[j])
				for i := range a {
					e.addProduct(sums[i][j], left[i], right)
				}
			}
		})
		for i, row := range e.rowsFrom("c", rows, "col") {
			for j := 0; j < dotWidth; j += 2 {
				pair := e.totals(sums[i][j], sums[i][j+1])
				e.VADDPD(at(row, 2*j), pair, pair)
				e.VMOVUPS(pair, at(row, 2*j))
			}
		}
	}))
}

// rowsFrom returns pointers into the first rows of a slice of slices, at the
// index that another argument gives.
func (e doubles) rowsFrom(slice string, count int, index string) []reg.Register {
	const headerSize = 24
	headers, offset := e.base(slice), e.byteStep(index)
	rows := make([]reg.Register, count)
	for i := range rows {
		rows[i] = e.GP64()
		e.MOVQ(operand.Mem{Base: headers, Disp: i * headerSize}, rows[i])
		e.ADDQ(offset, rows[i])
	}
	return rows
}
