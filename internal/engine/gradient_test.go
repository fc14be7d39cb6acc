package engine

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/stonotes/stonotes/internal/engine/data"
)

// eachModel covers every activation with every likelihood, at depths 1 to 3.
func eachModel(t *testing.T, test func(t *testing.T, n *Network, r *Rows)) {
	depths := [][]int{{5}, {5, 3}, {4, 5, 3}}
	for a, activation := range []Activation{Tanh, ReLU, Sigmoid, Softplus} {
		for k, kind := range []struct {
			outputs int
			class   bool
		}{{1, false}, {2, false}, {1, true}, {3, true}} {
			t.Run(fmt.Sprint(activation, kind), func(t *testing.T) {
				test(t, randomNetwork(4, depths[(a+k)%3], kind.outputs, activation), randomRows(21, 4, kind.outputs, kind.class, 1))
			})
		}
	}
}

// imputedGradient returns a block after one imputation, and the gradient that the trainer would use.
func imputedGradient(n *Network, r *Rows, s Sampler, variances noise) (*block, []float32) {
	b, g := newWholeBlock(n, newWeights(n), r), newWeights(n)
	clear(g.all)
	b.load(r, data.Indices(r.Len()))
	b.normals.Seed(1, 1)
	s.imputer().impute(b, variances)
	b.addGradient(g)
	return b, g.all
}

func TestGradientWithTheNoiseHeldFixed(t *testing.T) {
	eachModel(t, func(t *testing.T, n *Network, r *Rows) {
		variances := NoiseRule{Output: 1, Ratio: 0.2}.at(0, n.Depth(), r.Class)
		for _, sampler := range []Sampler{{}, DefaultSampler()} {
			b, got := imputedGradient(n, r, sampler, variances)
			want := numericGradient(n, func() (logLikelihood float64) {
				for row := range r.Len() {
					u := row64(r.X, row)
					for i, l := range n.Layers {
						y := make([]float64, len(l.B))
						l.apply(y, u)
						for j := 0; j < len(y) && i < n.Depth(); j++ {
							y[j], _ = n.Activation.At(y[j] + float64(variances.sd[i]*b.layers[i].noise.Row(j)[row]))
						}
						u = y
					}
					logLikelihood -= rowLoss(u, row64(r.Y, row), r.Class)
				}
				return logLikelihood
			})
			for k := range want {
				near(t, fmt.Sprintf("%d sweeps, slope %d", sampler.Sweeps, k), float64(got[k]), want[k], 1e-4)
			}
		}
	})
}

func TestLiteralGradientIsThatOfTheJointDensity(t *testing.T) {
	eachModel(t, func(t *testing.T, n *Network, r *Rows) {
		variances := NoiseRule{Output: 0.5, Ratio: 0.2}.at(0, n.Depth(), r.Class)
		b, got := imputedGradient(n, r, LiteralSampler(200), variances)
		want := numericGradient(n, func() (logJoint float64) {
			for row := range r.Len() {
				u := row64(r.X, row)
				for i, l := range n.Layers {
					mean := make([]float64, len(l.B))
					l.apply(mean, u)
					if i == n.Depth() {
						logJoint -= rowLoss(mean, row64(r.Y, row), r.Class) / variances.output()
						break
					}
					u = make([]float64, len(mean))
					for j := range mean {
						y := float64(b.layers[i].y.Row(j)[row])
						logJoint -= (y - mean[j]) * (y - mean[j]) / (2 * variances.variance[i])
						u[j], _ = n.Activation.At(y)
					}
				}
			}
			return logJoint
		})
		for k := range want {
			near(t, fmt.Sprint("slope ", k), float64(got[k]), variances.output()*want[k], 2e-3)
		}
	})
}

// The offsets are far below what float32 resolves in the latent values themselves.
func TestOneShortLiteralSweepIsBackPropagation(t *testing.T) {
	n, r := randomNetwork(4, []int{5, 3}, 1, Tanh), randomRows(21, 4, 1, false, 1)
	variances := newNoise([]float64{1e-22, 1e-22, 1e-20})
	_, want := imputedGradient(n, r, Sampler{}, variances)
	_, got := imputedGradient(n, r, Sampler{Literal: true, Sweeps: 1, Friction: 0.1, Step: 0.001}, variances)
	for k := range want {
		near(t, fmt.Sprint("slope ", k), float64(got[k]), float64(want[k]), 0.005)
	}
}

func TestLossesMatchTheirDefinition(t *testing.T) {
	eachModel(t, func(t *testing.T, n *Network, r *Rows) {
		losses, err := Evaluate(t.Context(), n, r, 2)
		if err != nil {
			t.Fatal(err)
		}
		for i, got := range losses.ByRow() {
			want := rowLoss(n.NewPass().Forward(row64(r.X, i)), row64(r.Y, i), r.Class)
			if !r.Class {
				want *= 2 / float64(r.Y.Cols)
			}
			near(t, "loss", got, want, 1e-5)
		}
	})
}

func TestInputGradient(t *testing.T) {
	eachModel(t, func(t *testing.T, n *Network, r *Rows) {
		r = randomRows(blockRows+30, r.X.Cols, r.Y.Cols, r.Class, 2)
		n = n.Without([]int{1})
		got, err := InputGradient(t.Context(), n, r, 2)
		if err != nil {
			t.Fatal(err)
		}
		output := func(x []float64, j int, shift float64, k int) float64 {
			moved := append([]float64(nil), x...)
			moved[j] += shift
			out := n.NewPass().Forward(moved)
			if r.Class && len(out) > 1 {
				return out[k] - stat.Mean(out, nil)
			}
			return out[k]
		}
		for j := range r.X.Cols {
			mean, square := 0.0, 0.0
			for i := range r.Len() {
				for k := range r.Y.Cols {
					slope := (output(row64(r.X, i), j, 1e-6, k) - output(row64(r.X, i), j, -1e-6, k)) / 2e-6
					if square += slope * slope / float64(r.Len()); k == 0 {
						mean += slope / float64(r.Len())
					}
				}
			}
			near(t, "RMS", got.RMS[j], math.Sqrt(square), 1e-5)
			near(t, "mean", got.Mean[j], mean, 1e-5)
		}
	})
}

func TestParameterGradient(t *testing.T) {
	eachModel(t, func(t *testing.T, n *Network, r *Rows) {
		x, output, pass := row64(r.X, 0), r.Y.Cols-1, n.NewPass()
		want := numericGradient(n, func() float64 { return pass.Forward(x)[output] })
		pass.Forward(x)
		got := pass.ParameterGradient(nil, output)
		slices.Sort(got) // the two order the parameters differently
		if slices.Sort(want); !floats.EqualApprox(got, want, 1e-7) {
			t.Errorf("slopes %v, want %v", got, want)
		}
	})
}

func TestMixtureSlope(t *testing.T) {
	m := Mixture{Spike: 1e-3, Slab: 0.1, Share: 1e-6}
	logDensity := func(w float64) float64 {
		return math.Log(m.Share*distuv.Normal{Sigma: math.Sqrt(m.Slab)}.Prob(w) + (1-m.Share)*distuv.Normal{Sigma: math.Sqrt(m.Spike)}.Prob(w))
	}
	w := []float32{0, 0.01, -0.17, 0.18, 0.19, 3}
	g := make([]float32, len(w))
	m.addSlope(g, w, make([]float32, len(w)), 1)
	for k, v := range w {
		near(t, fmt.Sprint("slope at ", v), float64(g[k]), fd.Derivative(logDensity, float64(v), &fd.Settings{Formula: fd.Central}), 2e-3)
	}
}
