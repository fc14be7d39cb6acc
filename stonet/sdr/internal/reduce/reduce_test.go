package reduce

import (
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/vec"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// threeClasses has correlated predictors whose means and spreads differ by class.
func threeClasses(n, columns int) *Problem {
	random := rand.New(rand.NewPCG(1, 2))
	r := &engine.Rows{X: vec.NewMatrix(n, columns), Y: vec.NewMatrix(n, 3), Class: true}
	for i := range n {
		class, shared := min(i%4, 2), random.NormFloat64()
		r.Y.Row(i)[class] = 1
		for j := range columns {
			r.X.Row(i)[j] = float32(shared/2 + random.NormFloat64()*float64(1+class*j%2) + float64((class+j)%3))
		}
	}
	return &Problem{Rows: r, Settings: Settings{Workers: 1}}
}

func product(factors ...mat.Matrix) *mat.Dense {
	var m mat.Dense
	m.Product(factors...)
	return &m
}

// centering returns I − 11ᵀ/n.
func centering(n int) *mat.Dense {
	q := identity(n)
	q.Apply(func(_, _ int, v float64) float64 { return v - 1/float64(n) }, q)
	return q
}

func gaussianGram(x *mat.Dense, gamma float64) *mat.Dense {
	k := identity(height(x))
	k.Apply(func(i, j int, _ float64) float64 {
		return math.Exp(-gamma * math.Pow(floats.Distance(x.RawRowView(i), x.RawRowView(j), 2), 2))
	}, k)
	return k
}

// spectral applies f to the eigenvalues of s, and also returns its eigenvectors, largest first.
func spectral(s *mat.Dense, f func(value, largest float64) float64) (fs, vectors *mat.Dense) {
	var svd mat.SVD
	svd.Factorize(s, mat.SVDFull)
	values, vectors := svd.Values(nil), new(mat.Dense)
	svd.UTo(vectors)
	diagonal := mat.NewDiagDense(len(values), nil)
	for k, v := range values {
		diagonal.SetDiag(k, f(v, values[0]))
	}
	return product(vectors, diagonal, vectors.T()), vectors
}

func eigenvectors(s *mat.Dense) *mat.Dense {
	_, vectors := spectral(s, math.Max)
	return vectors
}

// wantFeatures checks that each of a method's two features adds to the earlier
// ones just what the same column of want does.
func wantFeatures(t *testing.T, method Method, p *Problem, want *mat.Dense) {
	t.Helper()
	got := must(must(method(t.Context(), p, []int{2}))[0].Apply(t.Context(), widen(p.Rows.X), 1))
	for k := 1; k <= 2; k++ {
		var cc stat.CC
		if err := cc.CanonicalCorrelations(leading(got, k), leading(want, k), nil); err != nil {
			t.Fatal(err)
		}
		if least := floats.Min(cc.CorrsTo(nil)); !(least > 1-1e-6) {
			t.Errorf("the first %d features have a canonical correlation of %v with the formula's", k, least)
		}
	}
}

// slicedKernels returns the matrices of SIR and SAVE for centered rows z, by their definitions.
func slicedKernels(z, y *mat.Dense) (sir, save *mat.Dense) {
	n := float64(height(z))
	sir, save = mat.NewDense(width(z), width(z), nil), mat.NewDense(width(z), width(z), nil)
	for class := range width(y) {
		rows := must(floats.Find(nil, func(v float64) bool { return v == 1 }, mat.Col(nil, class, y), -1))
		own, size := pick(z, rows), float64(len(rows))
		mean := mat.NewVecDense(width(z), columnMeans(own))
		sir.RankOne(sir, size/n, mean, mean)
		gap := scaled(1/size, product(own.T(), centering(len(rows)), own))
		gap.Sub(scaled(1/n, product(z.T(), z)), gap)
		save.Add(save, scaled(size/n, product(gap, gap)))
	}
	return sir, save
}

func TestLinearMethodsMatchTheirDefinitions(t *testing.T) {
	t.Parallel()
	p := threeClasses(60, 4)
	x := product(centering(60), widen(p.Rows.X))
	root, _ := spectral(product(x.T(), x), func(v, _ float64) float64 { return 1 / math.Sqrt(v) })
	z := product(x, root)
	sir, save := slicedKernels(z, p.responses())
	wantFeatures(t, SIR, p, product(z, eigenvectors(sir)))
	wantFeatures(t, SAVE, p, product(z, eigenvectors(save)))

	for _, p := range []*Problem{p, threeClasses(10, 25)} {
		var pc stat.PC
		var axes mat.Dense
		pc.PrincipalComponents(widen(p.Rows.X), nil)
		pc.VectorsTo(&axes)
		wantFeatures(t, PCA, p, product(widen(p.Rows.X), &axes))
	}
}

func TestKernelMethodsMatchTheirFullSizeFormulas(t *testing.T) {
	t.Parallel()
	p := threeClasses(40, 4)
	p.Width, p.Ridge = 0.5, 0.1
	x, y, q := widen(p.Rows.X), p.responses(), centering(40)
	g := product(q, gaussianGram(x, gammaFor(x, p.Width)), q)

	smoother, _ := spectral(g, func(v, largest float64) float64 { return v / (v + p.Ridge*largest) })
	wantFeatures(t, GSIR, p, product(smoother, eigenvectors(product(smoother, y, y.T(), smoother))))

	z, _ := spectral(g, func(v, largest float64) float64 { return math.Sqrt(v / (v + p.Ridge*largest)) })
	_, save := slicedKernels(z, y)
	wantFeatures(t, GSAVE, p, product(z, eigenvectors(save)))
}

func TestKDRIsTheTraceOfTheConditionalCovariance(t *testing.T) {
	t.Parallel()
	const n, ridge = 30, 0.01
	p := threeClasses(n, 2)
	a, k, q, y := p.algebra(t.Context()), gaussianGram(widen(p.Rows.X), 1), centering(n), p.responses()
	got, _ := newKDR(a, p, Fold{Train: data.Indices(n)}, n, 0).at(a, k, ridge)
	inverse, _ := spectral(product(q, k, q), func(v, _ float64) float64 { return 1 / (v + n*ridge) })
	if want := ridge * mat.Trace(product(q, y, y.T(), q, inverse)); math.Abs(got-want) > 1e-5 {
		t.Errorf("the criterion is %v, want %v", got, want)
	}
}

// When a feature tells the class, the density ratio is 1/P(class) or 0, and the
// squared-loss mutual information is (classes − 1)/2.
func TestLSMIEEstimatesAKnownInformation(t *testing.T) {
	t.Parallel()
	p := threeClasses(80, 2)
	a := p.algebra(t.Context())
	k := leading(gaussianGram(p.responses(), 10), 8)
	if got, _ := newLSMIE(a, p, Fold{Train: data.Indices(80)}, 8, 0).at(a, k, 1e-8); math.Abs(-got-1) > 1e-5 {
		t.Errorf("the information is %v, want 1", -got)
	}
}

func TestGradientsMatchFiniteDifferences(t *testing.T) {
	t.Parallel()
	for name, m := range map[string]pursuit{"KDR": {criterion: newKDR}, "LSMIE": {criterion: newLSMIE}} {
		for _, class := range []bool{true, false} {
			p := threeClasses(30, 3)
			p.Landmarks, p.Rows.Class = 8, class
			free := []float64{1, 0.5, -0.3, 2, 0.7, 0.1}
			l := m.landscape(p.algebra(t.Context()), p, widen(p.Rows.X), Fold{Train: data.Indices(30)}, leading(identity(3), 2), 0.5)
			_, got := l.evaluate(mat.NewDense(3, 2, free), 0.01)
			want := fd.Gradient(nil, func(free []float64) float64 {
				value, _ := l.evaluate(mat.NewDense(3, 2, free), 0.01)
				return value
			}, free, &fd.Settings{Formula: fd.Central, Step: 1e-5})
			if l.err != nil || floats.Norm(want, 2) < 1e-3 || !floats.EqualApprox(got.RawMatrix().Data, want, 1e-7) {
				t.Errorf("%s: the gradient is %v, want %v (error %v)", name, got.RawMatrix().Data, want, l.err)
			}
		}
	}
}

func TestSlicesKeepTiesTogether(t *testing.T) {
	t.Parallel()
	got := runs(data.Indices(10), []float64{9, 1, 5, 5, 5, 5, 6, 7, 8, 10}, 3)
	if want := [][]int{{1}, {2, 3, 4, 5}, {6, 7, 8}, {0, 9}}; !reflect.DeepEqual(got, want) {
		t.Errorf("the slices are %v, want %v", got, want)
	}
}

func TestTheStoNetImputes(t *testing.T) {
	t.Parallel()
	p, lambda := threeClasses(40, 3), 0.0
	p.Hidden, p.Lambda, p.Epochs = []int{4}, &lambda, 5
	imputed := must(StoNet(t.Context(), p, []int{2}))[0].Layers[0].W
	plain := must(p.narrowAt(t.Context(), p.Hidden, 2, nil, engine.Sampler{})).Layers[0].W
	if gap := floats.Distance(imputed, plain, math.Inf(1)); gap < 1e-4 || gap > 0.2 {
		t.Errorf("the weights differ by %v from back-propagation's; small noise should move them a little", gap)
	}
}

func TestFeaturesThatWereCutOffShowTheLayerBelow(t *testing.T) {
	t.Parallel()
	net := &engine.Network{Inputs: []int{0}, Layers: []engine.Layer{
		{In: 1, W: []float64{1, 0, 2}, B: []float64{0, 0, 0}},
		{In: 3, W: []float64{0, 4, 0, 1, 0, 1}, B: []float64{7, 8}}, // the first unit reads only a constant
		{In: 2, W: []float64{1, 1}, B: []float64{0}},
	}}
	got, used := features(net, 1)
	if want := (engine.Layer{In: 3, W: []float64{1, 0, 1, 0, 0, 1}, B: []float64{8, 0}}); used != 1 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v with %d in use, want %v with 1", got, used, want)
	}
}
