package linalg

import (
	"context"

	"gonum.org/v1/gonum/mat"
)

// RBF returns exp(−γ‖xᵢ − yⱼ‖²) for the rows of x and y. If they are the same
// matrix, the result is exactly symmetric and has ones on its diagonal.
func RBF(ctx context.Context, x, y *mat.Dense, gamma float64, workers int) (*mat.Dense, error) {
	// Distances come from dot products, which lose less to rounding near the origin.
	center := columnMeans(viewOf(y))
	right, rightSquares := centered(viewOf(y), center)
	left, leftSquares := right, rightSquares
	if x != y {
		left, leftSquares = centered(viewOf(x), center)
	}
	k := newView(left.rows, right.rows)
	if err := (product{c: k, a: left, b: right.t(), scale: -2, upper: x == y}).add(ctx, workers); err != nil {
		return nil, err
	}
	const expCost = 32 // multiplications
	err := share(ctx, workers, k.rows, expCost*float64(len(k.data)), func(i int) error {
		row, squares := k.row(i), rightSquares
		if x == y {
			row[i] = 1
			row, squares = row[i+1:], squares[i+1:]
		}
		for j, square := range squares {
			if row[j] = -gamma * (row[j] + leftSquares[i] + square); row[j] > 0 {
				row[j] = 0
			}
		}
		Exp(row)
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	if x == y {
		k.mirror()
	}
	return k.dense(), nil
}

func columnMeans(v view) []float64 {
	means := make([]float64, v.cols)
	for i := range v.rows {
		AddScaled(means, 1/float64(v.rows), v.row(i))
	}
	return means
}

// centered returns v's rows less center, and their squared lengths.
func centered(v view, center []float64) (moved view, squares []float64) {
	moved, squares = v.clone(), make([]float64, v.rows)
	for i := range squares {
		AddScaled(moved.row(i), -1, center)
		squares[i] = Dot(moved.row(i), moved.row(i))
	}
	return moved, squares
}
