package gaps

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// incomplete has x1 = 0.6·x2 + 0.8·noise, a category that follows x3, and y = x1 + noise.
// Every other row lacks x1 and the category.
func incomplete(t *testing.T) (*sample.Sample, Model) {
	const n = 6000
	columns := make([]data.Column, 6)
	for j, name := range []string{"x1", "x2", "x3", "kind", "y", "A"} {
		columns[j] = data.Column{Name: name, Values: make([]float64, n)}
	}
	columns[3].Levels = []string{"a", "b", "c"}
	random := rand.New(rand.NewPCG(1, 1))
	for i := range n {
		x2, x3 := random.NormFloat64(), float64(random.IntN(2))
		x1, kind := 0.6*x2+0.8*random.NormFloat64(), 2*x3
		if random.Float64() < 0.3 {
			kind = 1
		}
		y := x1 + random.NormFloat64()
		if i%2 == 0 {
			x1, kind = math.NaN(), math.NaN()
		}
		for j, v := range []float64{x1, x2, x3, kind, y, float64(random.IntN(2))} {
			columns[j].Values[i] = v
		}
	}
	s, err := sample.Learn(t.Context(), &data.Set{Rows: n, Predictors: columns[:4], Responses: columns[4:5], Treatment: &columns[5]}, data.Impute, "", "")
	if err != nil {
		t.Fatal(err)
	}
	m, err := Learn(t.Context(), s, s.Incomplete(), 1)
	if err != nil {
		t.Fatal(err)
	}
	return s, m
}

func decoded(v data.Variable, coded float32) float64 { return v.Center[0] + v.Scale[0]*float64(coded) }

func TestTheChainReachesTheNormalPosterior(t *testing.T) {
	t.Parallel()
	s, m := incomplete(t)
	if !slices.Equal(m[0].Neighbors, []int{1}) || !slices.Equal(m[1].Neighbors, []int{2}) {
		t.Fatalf("the neighbors are %v and %v", m[0].Neighbors, m[1].Neighbors)
	}
	inputs := s.Coding.Inputs
	energy := func(_ context.Context, r *engine.Rows) ([]float64, error) {
		e := make([]float64, r.Len())
		for i := range e {
			miss := decoded(s.Coding.Outputs[0], r.Y.Row(i)[0]) - decoded(inputs[0], r.X.Row(i)[0])
			e[i] = miss * miss / 2
		}
		return e, nil
	}
	if err := NewChain(m, s, 1).Advance(t.Context(), energy, 20); err != nil {
		t.Fatal(err)
	}
	const variance = 1 / (1/0.64 + 1)
	var misses, ys []float64
	for _, i := range s.Gaps[0] {
		x := s.Rows.X.Row(i)
		mean := variance * (0.6*decoded(inputs[1], x[1])/0.64 + s.Y[i])
		misses, ys = append(misses, decoded(inputs[0], x[0])-mean), append(ys, s.Y[i])
	}
	if mean, v := stat.MeanVariance(misses, nil); math.Abs(mean) > 0.04 || math.Abs(v-variance) > 0.04 || math.Abs(stat.Correlation(misses, ys, nil)) > 0.06 {
		t.Errorf("about the posterior mean the draws have mean %v, variance %v (want %v) and correlation %v with y", mean, v, variance, stat.Correlation(misses, ys, nil))
	}
}

func TestCategoriesAreDrawnWithTheirChances(t *testing.T) {
	t.Parallel()
	s, m := incomplete(t)
	NewChain(m, s, 1)
	var shares [2][3]float64 // by x3 and level
	for _, i := range s.Gaps[3] {
		x := s.Rows.X.Row(i)
		level := slices.IndexFunc(x[3:], func(v float32) bool { return v > 0 })
		shares[int(math.Round(decoded(s.Coding.Inputs[2], x[2])))][level] += 2 / float64(len(s.Gaps[3]))
	}
	for x3, want := range [2][3]float64{{0.7, 0.3, 0}, {0, 0.3, 0.7}} {
		for level := range want {
			if math.Abs(shares[x3][level]-want[level]) > 0.06 {
				t.Errorf("with x3 = %d the shares are %.2f, want %v", x3, shares[x3], want)
			}
		}
	}
}
