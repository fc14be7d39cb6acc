package engine

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

// measuredModel is a linear chain 2-4-3-2-1 whose layer of three units is
// measured, with one row that lacks the last cell of Z.
type measuredModel struct {
	*Network
	row        *Rows
	s1, s2, s3 float64
}

func eachMeasuredModel(t *testing.T, test func(t *testing.T, m measuredModel)) {
	for _, s := range [][3]float64{{0.3, 0.5, 0.3}, {0.9, 0.4, 0.1}, {0.05, 0.1, 0.9}} {
		t.Run(fmt.Sprint(s), func(t *testing.T) {
			m := measuredModel{randomNetwork(2, []int{4, 3, 2}, 1, Identity), randomRows(1, 2, 1, false, 4), s[0], s[1], s[2]}
			floats.Scale(4, m.Layers[2].W)
			m.Visible = []Visible{{Kind: Measured, Layer: 1, Units: 3, Weight: m.s2 / m.s3}}
			m.row.Side = vec.NewMatrix(1, 3)
			copy(m.row.Side.Data, []float32{1.5, -0.5, float32(math.NaN())})
			test(t, m)
		})
	}
}

func (m measuredModel) variances() []float64 { return []float64{0, m.s1, 0, m.s2} }

// sweeps lets the missing cell settle, which takes longer the more precise Z is.
func (m measuredModel) sweeps() int { return 20 + int(8*m.s1/m.s3) }

// observed returns z₁, z₂ and y.
func (m measuredModel) observed() []float64 {
	return append(row64(m.row.Side, 0)[:2], float64(m.row.Y.Data[0]))
}

// joint is the normal law of the three latent units, z₁, z₂ and y, given x.
func (m measuredModel) joint() *distmv.Normal {
	through := func(u []float64, layers ...Layer) []float64 {
		for _, l := range layers {
			y := make([]float64, len(l.B))
			l.apply(y, u)
			u = y
		}
		return u
	}
	latent := through(row64(m.row.X, 0), m.Layers[:2]...)
	var slope mat.Dense
	slope.Mul(mat.NewDense(1, 2, m.Layers[3].W), mat.NewDense(2, 3, m.Layers[2].W))
	loadings := mat.NewDense(6, 3, append([]float64{1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0}, slope.RawRowView(0)...))
	var covariance mat.SymDense
	covariance.SymOuterK(m.s1, loadings)
	for k, s := range []float64{m.s3, m.s3, m.s2} {
		covariance.SetSym(3+k, 3+k, covariance.At(3+k, 3+k)+s)
	}
	law, _ := distmv.NewNormal(slices.Concat(latent, latent[:2], through(latent, m.Layers[2:]...)), &covariance, nil)
	return law
}

func TestAMeasuredLayerMatchesItsGaussianPosterior(t *testing.T) {
	eachMeasuredModel(t, func(t *testing.T, m measuredModel) {
		const draws = 40
		rows, sampler := m.row.Subset(make([]int, 500)), DefaultSampler()
		sampler.Sweeps = m.sweeps()
		j := Job{Start: m.Network, Rows: rows, Sampler: sampler, Noise: NoiseRule{Variances: m.variances()}, Steps: draws, Workers: 2}
		mean, sd, err := j.Posterior(t.Context(), 1)
		if err != nil {
			t.Fatal(err)
		}
		exact, _ := m.joint().ConditionNormal([]int{3, 4, 5}, m.observed(), nil)
		for unit := range mean {
			want := exact.MarginalNormalSingle(unit, nil)
			near(t, "mean", floats.Sum(mean[unit])/500, want.Mu, 4*want.Sigma/math.Sqrt(500*draws))
			near(t, "variance", floats.Dot(sd[unit], sd[unit])/500, want.Variance(), 0.04*want.Variance())
		}
	})
}

// By Fisher's identity, the mean gradient over the imputations is that of log p(y, z | x).
func TestAMeasuredLayerGivesTheMarginalLikelihoodsGradient(t *testing.T) {
	eachMeasuredModel(t, func(t *testing.T, m measuredModel) {
		const blocks = 80
		rows, sampler := m.row.Subset(make([]int, blockRows)), DefaultSampler()
		sampler.Sweeps = m.sweeps()
		b, got := newWholeBlock(m.Network, newWeights(m.Network), rows), newWeights(m.Network)
		clear(got.all)
		for k := range blocks {
			b.load(rows, make([]int, blockRows))
			b.normals.Seed(1, uint64(k))
			sampler.imputer().impute(b, newNoise(m.variances()))
			b.addGradient(got)
		}
		want := numericGradient(m.Network, func() float64 {
			marginal, _ := m.joint().MarginalNormal([]int{3, 4, 5}, nil)
			return m.s2 * marginal.LogProb(m.observed())
		})
		for k := range want {
			near(t, fmt.Sprint("slope ", k), float64(got.all[k])/(blocks*blockRows), want[k], 0.015*floats.Norm(want, math.Inf(1)))
		}
	})
}
