package vec

import (
	"fmt"
	"slices"
	"testing"
)

// BenchmarkProducts times the products of a training step on a batch of 128
// rows, layer by layer.
func BenchmarkProducts(b *testing.B) {
	run := func(f method, s shape) {
		b.Run(f.name+"/"+s.String(), func(b *testing.B) {
			r := newRand()
			c, x, y := f.operands(s, func(rows, cols int) Matrix { return randomMatrix(r, rows, cols, 0) })
			var m Multiplier
			for b.Loop() {
				f.add(&m, c, x, y)
			}
			b.ReportMetric(2*float64(s.rows*s.depth*s.cols)*float64(b.N)/b.Elapsed().Seconds()/1e9, "GFLOP/s")
		})
	}
	const batch = 128
	for _, sizes := range [][]int{{3, 2, 1}, {20, 8, 4, 1}, {100, 32, 16, 1}, {2000, 500, 100, 1}} {
		run(methodNT, shape{sizes[1], sizes[0], batch})
		run(methodNN, shape{sizes[1], batch, sizes[0]})
		for i := 2; i < len(sizes); i++ {
			in, out := sizes[i-1], sizes[i]
			run(methodNN, shape{out, in, batch})
			run(methodTN, shape{in, out, batch})
			run(methodNT, shape{out, batch, in})
		}
	}
}

func BenchmarkElementwise(b *testing.B) {
	var normals Normals
	for _, op := range slices.Concat(operations(), steps(), []operation{
		{name: "Sum", count: 1, apply: func(s [][]float32) { Sum(s[0]) }},
		{name: "Normals", count: 1, apply: func(s [][]float32) { normals.Seed(1, 2); normals.Fill(s[0]) }},
	}) {
		for _, n := range []int{128, 1024} {
			b.Run(fmt.Sprintf("%s/%d", op.name, n), func(b *testing.B) {
				r, s := newRand(), make([][]float32, op.count)
				for i := range s {
					s[i] = random(r, n)
					Mul(s[i], s[i], s[i])
				}
				for b.Loop() {
					op.apply(s)
				}
			})
		}
	}
}
