package vec

import (
	"math"
	"slices"
	"testing"
)

// eachShape runs the test on matrices of a few rows and every width up to a few vectors.
func eachShape(t *testing.T, test func(t *testing.T, m, row []float32)) {
	eachSet(t, func(t *testing.T) {
		r := newRand()
		for cols := 1; cols < 70; cols++ {
			test(t, random(r, (1+cols%5)*cols), random(r, cols))
		}
	})
}

func TestColumnKernels(t *testing.T) {
	eachShape(t, func(t *testing.T, m, row []float32) {
		scaled, sums, want := slices.Clone(m), slices.Clone(row), slices.Clone(row)
		ScaleColumns(scaled, row)
		AddColumnSquares(sums, m, 0.5)
		for i, v := range m {
			if want[i%len(row)] += 0.5 * v * v; scaled[i] != v*row[i%len(row)] {
				t.Fatalf("%d columns: scaled element %d is %v", len(row), i, scaled[i])
			}
		}
		for j := range want {
			if !near(sums[j], float64(want[j]), 8*epsilon) {
				t.Fatalf("%d columns: sum %d is %v, want %v", len(row), j, sums[j], want[j])
			}
		}
	})
}

func TestSoftmaxOfLargeLogits(t *testing.T) {
	eachShape(t, func(t *testing.T, logits, row []float32) {
		p, totals := make([]float32, len(logits)), make([]float64, len(row))
		for i := range logits {
			logits[i] = 3*logits[i] + 200
			totals[i%len(row)] += math.Exp(float64(logits[i]))
		}
		Softmax(p, logits, row)
		for i, v := range logits {
			if want := math.Exp(float64(v)) / totals[i%len(row)]; !near(p[i], want, 4*epsilon) {
				t.Fatalf("%d columns: probability %d is %v, want %v", len(row), i, p[i], want)
			}
		}
	})
}

func TestLangevinTreatsAllRowsAlike(t *testing.T) {
	eachShape(t, func(t *testing.T, m, row []float32) {
		step := Langevin{Step: row, Jitter: row, Gain: 0.75, Keep: 0.5}
		e, v, wantE, wantV := slices.Clone(m), slices.Clone(m), slices.Clone(m), slices.Clone(m)
		step.Apply(e, v, m, m)
		for i := 0; i < len(m); i += len(row) {
			step.Apply(wantE[i:][:len(row)], wantV[i:], m[i:], m[i:])
		}
		if !sameBits(e, wantE) || !sameBits(v, wantV) {
			t.Fatalf("%d columns: the rows differ from single ones", len(row))
		}
	})
}
