package linalg

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const portablePanelWidth = 16

var portable = kernelSet{
	name:      "portable",
	tileWidth: 4,
	tiles:     []tileFunc{portableTile1, portableTile2},
	dots:      []dotsFunc{portableDots},
	dot:       floats.Dot,
	addScaled: func(dst, x []float64, a float64) { floats.AddScaled(dst, a, x) },
	mul:       func(dst, x, y []float64) { floats.MulTo(dst, x, y) },
	exp: func(x []float64) {
		for i, v := range x {
			x[i] = math.Exp(v)
		}
	},
	panelWidth: portablePanelWidth,
	rotate:     portableRotate,
}

func portableTile1(c, a, panel []float64, _, _, aDepthStep, depth int, scale float64) {
	var s0, s1, s2, s3 float64
	for k := range depth {
		x, b := a[k*aDepthStep], (*[4]float64)(panel[4*k:])
		s0, s1, s2, s3 = s0+x*b[0], s1+x*b[1], s2+x*b[2], s3+x*b[3]
	}
	addFour(c, scale, s0, s1, s2, s3)
}

func portableTile2(c, a, panel []float64, cStride, aRowStep, aDepthStep, depth int, scale float64) {
	var s0, s1, s2, s3, t0, t1, t2, t3 float64
	for k := range depth {
		x, y, b := a[k*aDepthStep], a[k*aDepthStep+aRowStep], (*[4]float64)(panel[4*k:])
		s0, s1, s2, s3 = s0+x*b[0], s1+x*b[1], s2+x*b[2], s3+x*b[3]
		t0, t1, t2, t3 = t0+y*b[0], t1+y*b[1], t2+y*b[2], t3+y*b[3]
	}
	addFour(c, scale, s0, s1, s2, s3)
	addFour(c[cStride:], scale, t0, t1, t2, t3)
}

func portableDots(c [][]float64, col int, a, b [][]float64, from, depth int) {
	var s0, s1, s2, s3 float64
	b0, b1, b2, b3 := b[0][from:][:depth], b[1][from:][:depth], b[2][from:][:depth], b[3][from:][:depth]
	for k, x := range a[0][from:][:depth] {
		s0, s1, s2, s3 = s0+x*b0[k], s1+x*b1[k], s2+x*b2[k], s3+x*b3[k]
	}
	addFour(c[0][col:], 1, s0, s1, s2, s3)
}

func addFour(c []float64, scale, s0, s1, s2, s3 float64) {
	c[0], c[1], c[2], c[3] = c[0]+scale*s0, c[1]+scale*s1, c[2]+scale*s2, c[3]+scale*s3
}

func portableRotate(panel []float64, rotations [][2]float64) {
	for _, r := range rotations {
		pair := (*[2 * portablePanelWidth]float64)(panel[len(panel)-2*portablePanelWidth:])
		for j := range portablePanelWidth {
			x, y := pair[j], pair[portablePanelWidth+j]
			pair[j], pair[portablePanelWidth+j] = r[0]*x+r[1]*y, r[0]*y-r[1]*x
		}
		panel = panel[:len(panel)-portablePanelWidth]
	}
}
