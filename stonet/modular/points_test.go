package modular

import (
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
)

// For a standard normal e, We has covariance WWᵀ.
func TestNormalPointsHaveTheRightCovarianceWhereItCounts(t *testing.T) {
	t.Parallel()
	for _, size := range [][2]int{{1, 1}, {2, 16}, {16, 3}, {96, 1}, {96, 16}, {20, 40}} {
		l := engine.NewNetwork(data.Indices(size[0]), []int{size[1]}, 1, engine.Tanh, 1).Layers[0]
		points, w := normalPoints(l), mat.NewDense(size[1], l.In, l.W)
		got, want := mat.NewSymDense(size[1], nil), mat.NewSymDense(size[1], nil)
		want.SymOuterK(1, w)
		for _, e := range points {
			var y mat.VecDense
			y.MulVec(w, mat.NewVecDense(l.In, e))
			got.SymRankOne(got, 1/float64(len(points)), &y)
		}
		if !mat.EqualApprox(got, want, 1e-9) {
			t.Errorf("the covariance is wrong for a layer of size %v", size)
		}
	}
}
