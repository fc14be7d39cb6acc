package post_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet/post"
)

func column(values ...float64) *mat.Dense { return mat.NewDense(len(values), 1, values) }

func TestConfidenceOneSharesTheTopBin(t *testing.T) {
	c := must(post.MeasureMatrix(column(0.92, 0.92, 1), []int{1, 1, 0}, post.MeasureConfig{Bins: 10}))
	near(t, "the ECE", c.ECE, 0.28, 1e-12)
	says(t, c.String(), "The NLL is infinite")
}

func TestTheTwoBinaryECEsDifferAndAreNamed(t *testing.T) {
	for definition, want := range map[post.Definition]float64{post.TopLabel: 0.25, post.PositiveClass: 0.5} {
		c := must(post.MeasureMatrix(column(0.25, 0.75), []int{1, 1}, post.MeasureConfig{Bins: 10, Definition: definition}))
		near(t, definition.String(), c.ECE, want, 1e-12)
		says(t, c.String(), "("+definition.String()+", 10 bins")
	}
}

func TestMeasuresByHand(t *testing.T) {
	p := mat.NewDense(3, 3, []float64{0.7, 0.2, 0.1, 0.1, 0.6, 0.3, 0.25, 0.25, 0.5})
	c := must(post.MeasureMatrix(p, []int{0, 2, 2}, post.MeasureConfig{Bins: 2}))
	near(t, "the accuracy", c.Accuracy, 2.0/3, 1e-12)
	near(t, "the NLL", c.NLL, -math.Log(0.7*0.3*0.5)/3, 1e-12)
	near(t, "the Brier score", c.Brier, (0.14+0.86+0.375)/3, 1e-12)
	near(t, "the ECE, with 0.5 in the lower bin", c.ECE, (0.5+2*0.15)/3, 1e-12)
}

func TestChanceECEIsThatOfExactProbabilities(t *testing.T) {
	const rows, repeats = 600, 100
	random, ratio := rand.New(rand.NewPCG(1, 0)), 0.0
	for range repeats {
		p, classes := make([]float64, rows), make([]int, rows)
		for i := range p {
			if p[i] = random.Float64(); random.Float64() < p[i] {
				classes[i] = 1
			}
		}
		c := must(post.MeasureMatrix(column(p...), classes, post.MeasureConfig{}))
		ratio += c.ECE / c.ChanceECE / repeats
	}
	near(t, "the ECE over that by chance", ratio, 1, 0.1)
}

func TestMeasureRefuses(t *testing.T) {
	three, none := mat.NewDense(1, 3, []float64{0.2, 0.3, 0.5}), post.MeasureConfig{}
	numbers := skewed(20, 2, 1)
	for want, err := range map[string]error{
		"not logits":          errorOf(post.MeasureMatrix(mat.NewDense(1, 2, []float64{2, -1}), []int{0}, none)),
		"adds up to NaN":      errorOf(post.MeasureMatrix(column(math.NaN()), []int{0}, none)),
		"count the 3 classes": errorOf(post.MeasureMatrix(three, []int{3}, none)),
		"2 observed classes":  errorOf(post.MeasureMatrix(three, []int{0, 1}, none)),
		"0 rows":              errorOf(post.MeasureMatrix((*mat.Dense)(nil), nil, none)),
		"for two classes":     errorOf(post.MeasureMatrix(three, []int{0}, post.MeasureConfig{Definition: post.PositiveClass})),
		"Bins setting is -1":  errorOf(post.MeasureMatrix(three, []int{0}, post.MeasureConfig{Bins: -1})),
		"from no model":       errorOf(post.Measure(nil, none)),
		"is a number":         errorOf(post.Measure(must(must(post.Fit(t.Context(), numbers, quick)).Predict(t.Context(), numbers)), none)),
	} {
		refused(t, err, want)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil {
		t.Errorf("no error, want %q", want)
		return
	}
	says(t, err.Error(), want)
}
