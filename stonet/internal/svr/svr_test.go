package svr

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/internal/pyenv"
	"github.com/stonotes/stonotes/internal/testenv"
)

// problem is what testdata/svr.py reads.
type problem struct {
	X, New, Targets   [][]float64
	Weights           []float64
	Gamma, C, Epsilon float64
}

func newProblem(rows, inputs, units int) problem {
	random := rand.New(rand.NewPCG(1, 2))
	p := problem{Gamma: 1 / float64(inputs), C: 2, Epsilon: 0.1, Targets: make([][]float64, units)}
	for i := range rows + 50 {
		x := make([]float64, inputs)
		for k := range x {
			x[k] = random.NormFloat64()
		}
		if i >= rows {
			p.New = append(p.New, x)
			continue
		}
		p.X, p.Weights = append(p.X, x), append(p.Weights, 0.5+random.Float64())
		for unit := range units {
			p.Targets[unit] = append(p.Targets[unit], float64(unit)+math.Sin(x[0]*float64(unit+1))+0.2*random.NormFloat64())
		}
	}
	return p
}

func matrix(rows [][]float64) vec.Matrix {
	m := vec.NewMatrix(len(rows), len(rows[0]))
	for k, v := range slices.Concat(rows...) {
		m.Data[k] = float32(v)
	}
	return m
}

func widened(values []float32) (wide []float64) {
	for _, v := range values {
		wide = append(wide, float64(v))
	}
	return wide
}

func (p problem) solver(t *testing.T, storage Storage, workers, rounds int) *Solver {
	t.Helper()
	gram, err := NewGram(t.Context(), NewPoints(matrix(p.X), p.Gamma), storage, workers, nil)
	if err != nil {
		t.Fatal(err)
	}
	return NewSolver(gram, len(p.Targets), Settings{C: p.C, Epsilon: p.Epsilon, Weights: p.Weights, Tolerance: 1e-3, Rounds: rounds, Workers: workers})
}

func (p problem) solve(t *testing.T, s *Solver) (gap float64) {
	t.Helper()
	gap, err := s.Solve(t.Context(), matrix(p.Targets))
	if err != nil {
		t.Fatal(err)
	}
	return gap
}

// sums returns Kβ, in float64 and by the definition.
func (p problem) sums(beta []float64) []float64 {
	sums := make([]float64, len(beta))
	for i, a := range p.X {
		for j, b := range p.X[:i] {
			squared := 0.0
			for k, v := range a {
				squared += (v - b[k]) * (v - b[k])
			}
			k := math.Exp(-p.Gamma * squared)
			sums[i], sums[j] = sums[i]+k*beta[j], sums[j]+k*beta[i]
		}
		sums[i] += beta[i]
	}
	return sums
}

func (p problem) dual(unit int, beta []float64) float64 {
	return floats.Dot(beta, p.sums(beta))/2 - floats.Dot(p.Targets[unit], beta) + p.Epsilon*floats.Norm(beta, 1)
}

// certify checks a solution by weak duality: the primal and dual objectives of
// feasible points sum to zero only at the optimum.
func (p problem) certify(t *testing.T, s *Solver) {
	t.Helper()
	for unit, target := range p.Targets {
		beta := widened(s.Beta.Row(unit))
		sums := p.sums(beta)
		gap, size := floats.Dot(beta, sums), 0.0
		for i, y := range target {
			loss := p.C * p.Weights[i] * max(math.Abs(y-sums[i]-float64(s.Bias[unit]))-p.Epsilon, 0)
			gap, size = gap+loss-y*beta[i]+p.Epsilon*math.Abs(beta[i]), size+loss
			if math.Abs(beta[i]) > p.C*p.Weights[i]*(1+1e-6) {
				t.Fatalf("unit %d: coefficient %d is %v, beyond its bound", unit, i, beta[i])
			}
		}
		if math.Abs(gap) > 0.005*size || math.Abs(floats.Sum(beta)) > 1e-3 {
			t.Errorf("unit %d: duality gap %g beside a loss of %g, and Σβ = %g", unit, gap, size, floats.Sum(beta))
		}
	}
}

func TestAgreesWithScikitLearn(t *testing.T) {
	t.Parallel()
	python, err := pyenv.Spec{Name: "scikit-learn", Packages: []string{"scikit-learn"}}.Provide(t.Context(), t.Output())
	if err != nil {
		testenv.Missing(t, err.Error())
	}
	p := newProblem(300, 4, 3)
	input, err := json.Marshal(p)
	if err != nil {
		t.Fatal(err)
	}
	peer := python.Command(t.Context(), filepath.Join("testdata", "svr.py"))
	peer.Env, peer.Stdin, peer.Stderr = append(peer.Environ(), "OMP_NUM_THREADS=1", "OPENBLAS_NUM_THREADS=1"), bytes.NewReader(input), t.Output()
	output, err := peer.Output()
	var theirs []struct{ Beta, Predicted []float64 }
	if err := errors.Join(err, json.Unmarshal(output, &theirs)); err != nil || len(theirs) != len(p.Targets) {
		t.Fatalf("%d solutions, error %v", len(theirs), err)
	}

	s, predicted := p.solver(t, Plan(300, 1e9), 1, 100), vec.NewMatrix(len(theirs), len(p.New))
	p.solve(t, s)
	if err := AddExpansion(t.Context(), new(vec.Multiplier), predicted, s.Beta, s.gram.points, NewPoints(matrix(p.New), p.Gamma)); err != nil {
		t.Fatal(err)
	}
	for unit, want := range theirs {
		ours := widened(predicted.Row(unit))
		floats.AddConst(float64(s.Bias[unit]), ours)
		distance, excess := floats.Distance(ours, want.Predicted, math.Inf(1)), 1-p.dual(unit, widened(s.Beta.Row(unit)))/p.dual(unit, want.Beta)
		t.Logf("unit %d: predictions differ by at most %.2g, and the objective by %.2g of itself", unit, distance, excess)
		if distance > 3e-3 || math.Abs(excess) > 1e-5 {
			t.Error("want at most 0.003 and 1e-5")
		}
	}
}

func TestWarmStartsReachTheOptimumOverManyWorkingSets(t *testing.T) {
	t.Parallel()
	p := newProblem(WorkingSet+300, 3, 2)
	s := p.solver(t, Plan(len(p.X), 1e9), 2, 200)
	p.solve(t, s)
	slices.Reverse(p.Targets)
	if gap := p.solve(t, s); gap > 1e-3 {
		t.Errorf("the gap is %v", gap)
	}
	p.certify(t, s)
}

func TestCoincidingPointsAndFlatTargets(t *testing.T) {
	t.Parallel()
	p := newProblem(60, 2, 2)
	copy(p.X[30:], p.X[:30])
	s := p.solver(t, Plan(60, 1e9), 1, 20)
	p.solve(t, s)
	p.certify(t, s)

	p.Targets = [][]float64{slices.Repeat([]float64{3}, 60)}
	s = p.solver(t, Plan(60, 1e9), 1, 20)
	if p.solve(t, s); math.Abs(float64(s.Bias[0])-3) > 1e-6 || floats.Norm(widened(s.Beta.Data), 1) != 0 || s.Margin(0) != nil {
		t.Errorf("a constant target gave the bias %v and the coefficients %v", s.Bias, s.Beta.Data)
	}
}

func TestNeitherBudgetNorWorkersChangeABit(t *testing.T) {
	t.Parallel()
	p := newProblem(WorkingSet+70, 12, 3)
	var sums [][]float64
	for _, compact := range []bool{false, true} {
		whole := p.solver(t, Storage{len(p.X), len(p.X), compact}, 1, 2)
		p.solve(t, whole)
		for _, kept := range []int{0, 333} {
			cached := p.solver(t, Storage{len(p.X), kept, compact}, 3, 2)
			if p.solve(t, cached); !slices.Equal(cached.Sums.Data, whole.Sums.Data) || !slices.Equal(cached.Beta.Data, whole.Beta.Data) {
				t.Errorf("keeping %d rows (compact: %v) changes the solution", kept, compact)
			}
		}
		sums = append(sums, widened(whole.Sums.Row(0)), p.sums(widened(whole.Beta.Row(0))))
	}
	for k, tolerance := range []float64{1e-4, 1e-3} {
		if miss := floats.Distance(sums[2*k], sums[2*k+1], math.Inf(1)); miss > tolerance {
			t.Errorf("Kβ is off by %v, want at most %v", miss, tolerance)
		}
	}
}

func TestPlanStaysWithinTheBudget(t *testing.T) {
	for _, c := range []struct {
		budget float64
		want   Storage
	}{{8e9, Storage{1000, 1000, false}}, {1e6, Storage{1000, 250, false}}, {8e9, Storage{60000, 60000, true}}, {1.2e9, Storage{60000, 10000, true}}} {
		if got := Plan(c.want.Rows, c.budget); got != c.want || got.Bytes() > c.budget {
			t.Errorf("a budget of %v gives %+v, want %+v", c.budget, got, c.want)
		}
	}
}

func TestSolveStopsWhenCanceled(t *testing.T) {
	p := newProblem(50, 2, 1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := p.solver(t, Plan(50, 1e9), 1, 10).Solve(ctx, matrix(p.Targets)); !errors.Is(err, context.Canceled) {
		t.Errorf("the error is %v", err)
	}
}
