package linalg

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// leadingByKrylov finds a few eigenpairs of a large matrix by the block Lanczos
// method with full orthogonalization (Golub and Underwood, 1977). A block is as
// wide as k, so no copy of a repeated eigenvalue is missed. It returns nil once
// the direct method would be about as fast.
func leadingByKrylov(ctx context.Context, a view, k, workers int) (*eigenpairs, error) {
	const leastBlocks = 6
	width, most := blocks(k, dotWidth)*dotWidth, a.rows/4
	if leastBlocks*max(width, 16) > most {
		return nil, nil
	}
	s := krylov{a: a.rowList(), random: rand.New(rand.NewPCG(1, 2))}
	block := newView(width, a.rows).rowList()
	for check := leastBlocks * width; len(s.basis)+width <= most; {
		if err := s.extend(ctx, block, workers); err != nil {
			return nil, err
		}
		block = s.images[len(s.images)-width:]
		if len(s.basis) < check {
			continue
		}
		if pairs, err := s.converged(ctx, k, workers); pairs != nil || err != nil {
			return pairs, err
		}
		check += check / 3
	}
	return nil, nil
}

// krylov is an orthonormal basis and its products with a.
type krylov struct {
	a, basis, images [][]float64
	projection       [][]float64 // the lower triangle of a in the basis
	random           *rand.Rand
}

func (s *krylov) extend(ctx context.Context, block [][]float64, workers int) error {
	old, n := len(s.basis), len(s.a)
	for _, x := range block {
		s.basis = append(s.basis, s.orthonormal(slices.Clone(x)))
	}
	images := newView(len(block), n)
	err := share(ctx, workers, blocks(n, dotBlockCols), float64(n)*float64(len(images.data)), func(part int) error {
		from := part * dotBlockCols
		columns := images.colRange(from, from+dotBlockCols)
		AddDots(columns.rowList(), s.basis[old:], s.a[from:][:columns.cols])
		return ctx.Err()
	})
	s.images = append(s.images, images.rowList()...)
	s.projection = append(s.projection, newView(len(block), len(s.basis)).rowList()...)
	AddDots(s.projection[old:], s.images[old:], s.basis)
	return err
}

// orthonormal removes the basis from x until little more goes. Where nothing is
// left of x, it takes a random direction instead.
func (s *krylov) orthonormal(x []float64) []float64 {
	for length := math.Sqrt(Dot(x, x)); ; {
		for _, q := range s.basis {
			AddScaled(x, -Dot(q, x), q)
		}
		left := math.Sqrt(Dot(x, x))
		if left < negligible {
			for i := range x {
				x[i] = s.random.NormFloat64()
			}
			return s.orthonormal(x)
		}
		if left > length/2 {
			floats.Scale(1/left, x)
			return x
		}
		length = left
	}
}

// converged returns the best k pairs within the basis, if they are pairs of a.
func (s *krylov) converged(ctx context.Context, k, workers int) (*eigenpairs, error) {
	small, size := newView(len(s.basis), len(s.basis)), 0.0
	for i, row := range s.projection {
		copy(small.row(i), row)
		size = max(size, floats.Norm(row, math.Inf(1)))
	}
	small.t().mirror()
	inner, err := leadingByQR(ctx, small, k, workers)
	if err != nil {
		return nil, err
	}
	const tolerance = 1e-12
	pairs, residual := &eigenpairs{inner.values, newView(k, len(s.a))}, make([]float64, len(s.a))
	for j, value := range slices.Backward(inner.values) {
		clear(residual)
		for i, weight := range inner.vectors.row(j) {
			AddScaled(pairs.vectors.row(j), weight, s.basis[i])
			AddScaled(residual, weight, s.images[i])
		}
		AddScaled(residual, -value, pairs.vectors.row(j))
		if math.Sqrt(Dot(residual, residual)) > tolerance*size {
			return nil, nil
		}
	}
	return pairs, nil
}
