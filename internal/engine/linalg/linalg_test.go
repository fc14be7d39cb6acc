package linalg

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// random returns a matrix cut from a larger one, whose other cells are NaN.
func random(rows, cols int) *mat.Dense {
	source := rand.New(rand.NewPCG(uint64(rows), uint64(cols)))
	frame := mat.NewDense(rows+1, cols+3, slices.Repeat([]float64{math.NaN()}, (rows+1)*(cols+3)))
	m := frame.Slice(0, rows, 1, cols+1).(*mat.Dense)
	for i := range rows {
		for j := range cols {
			m.Set(i, j, source.NormFloat64())
		}
	}
	return m
}

// upperOnly wipes the triangle that gonum never reads.
func upperOnly(s *mat.SymDense) *mat.SymDense {
	raw := s.RawSymmetric()
	for i := range raw.N {
		for j := range i {
			raw.Data[i*raw.Stride+j] = math.NaN()
		}
	}
	return s
}

func times(a, b mat.Matrix) *mat.Dense {
	var c mat.Dense
	c.Mul(a, b)
	return &c
}

func checkNear(t *testing.T, what string, got, want mat.Matrix, tolerance float64) {
	t.Helper()
	if !mat.EqualApprox(got, want, tolerance) {
		rows, cols := want.Dims()
		t.Errorf("%s (%d×%d) is off by more than %g", what, rows, cols, tolerance)
	}
}

func TestKernelsFollowPackageVec(t *testing.T) {
	if active.name != vec.KernelSet() {
		t.Errorf("linalg runs on %s and vec on %s", active.name, vec.KernelSet())
	}
}

func TestVectorsOfEveryLength(t *testing.T) {
	for n := 1; n < 75; n++ {
		m := random(3, n)
		x, y, z := m.RawRowView(0), m.RawRowView(1), m.RawRowView(2)
		if got, want := Dot(x, y), floats.Dot(x, y); !(math.Abs(got-want) < 1e-13) {
			t.Errorf("length %d: Dot = %v, want %v", n, got, want)
		}
		if !slices.Equal(MulTo(z, x, y), floats.MulTo(make([]float64, n), x, y)) {
			t.Errorf("length %d: MulTo is wrong", n)
		}
		want := floats.AddScaledTo(make([]float64, n), x, 3, y)
		if AddScaled(x, 3, y); !floats.EqualApprox(x, want, 1e-14) {
			t.Errorf("length %d: AddScaled is wrong", n)
		}
		if Exp(x); !math.IsNaN(m.RawMatrix().Data[n]) {
			t.Errorf("length %d: a kernel wrote past the end", n)
		}
	}
}

func TestExp(t *testing.T) {
	x := append(floats.Span(make([]float64, 5001), -706, 709), 0, 1e-300, 800, math.Inf(1), -800, math.Inf(-1), math.NaN())
	got := slices.Clone(x)
	Exp(got)
	for i, v := range x {
		if want := math.Exp(v); !floats.Same(got[i:i+1], []float64{want}) && !(math.Abs(got[i]/want-1) < 1e-15) {
			t.Errorf("exp(%v) = %v, want %v", v, got[i], want)
		}
	}
}

func TestProductsAgreeWithGonum(t *testing.T) {
	shapes := [][3]int{{1, 1, 1}, {9, 300, 1}, {13, 520, 50}, {20, 7, 200}, {1550, 3, 5}}
	for rows := 1; rows <= 9; rows++ {
		shapes = append(shapes, [3]int{rows, 5, 20 + rows})
	}
	for _, s := range shapes {
		for _, a := range []mat.Matrix{random(s[0], s[1]), random(s[1], s[0]).T()} {
			for _, b := range []mat.Matrix{random(s[1], s[2]), random(s[2], s[1]).T()} {
				want := times(a, b)
				checkNear(t, "Mul", must(Mul(t.Context(), a, b, 1)), want, 1e-12)
				checkNear(t, "MulVec", mat.NewVecDense(s[0], MulVec(a, mat.Col(nil, 0, b))), want.ColView(0), 1e-12)
				gram := must(Gram(t.Context(), b, 1))
				checkNear(t, "Gram", mat.NewDense(s[2], s[2], gram.RawSymmetric().Data), times(b.T(), b), 1e-12)
			}
		}
	}
}

func TestSymmetricFactorsAreReadFromTheirUpperTriangle(t *testing.T) {
	x, b := random(5, 37), random(37, 2)
	s, want := upperOnly(must(Gram(t.Context(), x, 1))), times(x.T(), times(x, b))
	checkNear(t, "Mul", must(Mul(t.Context(), s, b, 1)), want, 1e-12)
	checkNear(t, "MulVec", mat.NewVecDense(37, MulVec(s, mat.Col(nil, 0, b))), want.ColView(0), 1e-12)
}

func TestDotsDoNotDependOnTheirCompany(t *testing.T) {
	for _, s := range [][3]int{{7, 1030, 70}, {5, 3, 2}, {2, 9, 4}} {
		a, b, c := random(s[0], s[1]), random(s[2], s[1]), newView(s[0], s[2])
		AddDots(c.rowList(), viewOf(a).rowList(), viewOf(b).rowList())
		checkNear(t, "AddDots", c.dense(), times(a, b.T()), 1e-12)
		for i := range s[0] {
			alone := []float64{0}
			if AddDots([][]float64{alone}, [][]float64{b.RawRowView(1)}, [][]float64{a.RawRowView(i)}); alone[0] != c.at(i, 1) {
				t.Errorf("%v: a product is %v alone and %v among others", s, alone[0], c.at(i, 1))
			}
		}
	}
}

func TestRBFFarFromTheOrigin(t *testing.T) {
	x, y := random(31, 5), random(200, 5)
	for _, m := range []*mat.Dense{x, y} {
		m.Apply(func(_, _ int, v float64) float64 { return v + 1e6 }, m)
	}
	for _, x := range []*mat.Dense{x, y} {
		got := must(RBF(t.Context(), x, y, 0.3, 1))
		var want mat.Dense
		want.Apply(func(i, j int, _ float64) float64 {
			d := floats.Distance(x.RawRowView(i), y.RawRowView(j), 2)
			return math.Exp(-0.3 * d * d)
		}, got)
		checkNear(t, "RBF", got, &want, 1e-13)
		if x == y && (!mat.Equal(got, got.T()) || mat.Trace(got) != 200) {
			t.Error("a kernel matrix is not symmetric with ones on its diagonal")
		}
	}
}

func TestCholesky(t *testing.T) {
	for _, n := range []int{1, 17, 49, 203} {
		a, b := upperOnly(must(Gram(t.Context(), random(n/2+1, n), 1))), random(3, n).T()
		c := must(NewCholesky(t.Context(), a, 2, 1))
		for i := range n {
			a.SetSym(i, i, a.At(i, i)+2)
		}
		x, white := must(c.Solve(t.Context(), b, 1)), must(c.Whiten(t.Context(), b, 1))
		checkNear(t, "A·Solve", times(a, x), b, 1e-11)
		checkNear(t, "SolveVec", mat.NewVecDense(n, c.SolveVec(mat.Col(nil, 0, b))), x.ColView(0), 1e-11)
		checkNear(t, "Whiten's squares", times(white.T(), white), times(b.T(), x), 1e-11)
		checkNear(t, "Inverse·b", times(must(c.Inverse(t.Context(), 1)), b), x, 1e-11)
		if want, _ := mat.LogDet(a); !(math.Abs(c.LogDet()-want) < 1e-9) {
			t.Errorf("LogDet = %v, want %v", c.LogDet(), want)
		}
		for j := range n {
			a.SetSym(n/3, j, 0)
		}
		a.SetSym(n/3, n/3, 1)
		c.Isolate(n / 3)
		checkNear(t, "A·Solve after Isolate", times(a, must(c.Solve(t.Context(), b, 1))), b, 1e-11)
		for _, bad := range []float64{-1, math.NaN(), math.Inf(1)} {
			a.SetSym(n-1, n-1, bad)
			if _, err := NewCholesky(t.Context(), a, 0, 1); !errors.Is(err, ErrNotPositive) {
				t.Errorf("with %v on the diagonal, err = %v", bad, err)
			}
		}
	}
}

// everything runs each operation that takes workers, at a size that is shared out.
func everything(ctx context.Context, a *mat.SymDense, workers int) (results []mat.Matrix, errs []error) {
	add := func(m mat.Matrix, err error) { results, errs = append(results, m), append(errs, err) }
	x, c := random(a.SymmetricDim(), 100), must(NewCholesky(context.Background(), a, 1, workers))
	add(Mul(ctx, x, x.T(), workers))
	add(Gram(ctx, x.T(), workers))
	add(RBF(ctx, x, x, 0.01, workers))
	add(c.Inverse(ctx, workers))
	_, vectors, err := EigenSym(ctx, a, 100, workers)
	add(vectors, err)
	_, err = NewCholesky(ctx, a, 1, workers)
	return results, append(errs, err)
}

func TestWorkersAndCancellation(t *testing.T) {
	a := must(Gram(t.Context(), random(20, 210), 1))
	one, errs := everything(t.Context(), a, 1)
	three, _ := everything(t.Context(), a, 3)
	if err := errors.Join(errs...); err != nil || !slices.EqualFunc(one, three, mat.Equal) {
		t.Errorf("three workers give other results than one; err = %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, errs = everything(ctx, a, 3)
	for i, err := range errs {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("canceled operation %d returned %v", i, err)
		}
	}
}
