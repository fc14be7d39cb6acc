package vec

// addPortably computes the product without assembly, in tiles of two rows by
// four columns. A tile at the edge is computed whole and stored in part, so that
// every element is summed by the same code.
func (p *product) addPortably() {
	var panel portablePanel
	for k := 0; k < p.depth; k += len(panel) {
		b := panel[:min(len(panel), p.depth-k)]
		for j := 0; j < p.cols; j += portableCols {
			cols := min(portableCols, p.cols-j)
			for col := range cols {
				from := p.b[k*p.bDepthStep+(j+col)*p.bColStep:]
				for d := range b {
					b[d][col] = from[d*p.bDepthStep]
				}
			}
			for i := 0; i < p.rows; i += 2 {
				rows := min(2, p.rows-i)
				var sums [2][portableCols]float32
				portableTile(&sums, p.a[i*p.aRowStep+k*p.aDepthStep:], (rows-1)*p.aRowStep, p.aDepthStep, b)
				for row := range rows {
					c := p.c[(i+row)*p.cStride+j:][:cols]
					for col := range c {
						c[col] += sums[row][col]
					}
				}
			}
		}
	}
}

const portableCols = 4

type portablePanel [256][portableCols]float32

func portableTile(sums *[2][portableCols]float32, a []float32, rowStep, depthStep int, b [][portableCols]float32) {
	var s00, s01, s02, s03, s10, s11, s12, s13 float32
	at := 0
	for d := range b {
		row := &b[d]
		a0 := a[at]
		s00 += a0 * row[0]
		s01 += a0 * row[1]
		s02 += a0 * row[2]
		s03 += a0 * row[3]
		a1 := a[at+rowStep]
		s10 += a1 * row[0]
		s11 += a1 * row[1]
		s12 += a1 * row[2]
		s13 += a1 * row[3]
		at += depthStep
	}
	*sums = [2][portableCols]float32{{s00, s01, s02, s03}, {s10, s11, s12, s13}}
}
