package stonet

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/spell"
)

// TTest compares the means of two measures of a Study. Both p-values are two-sided.
//
// Replicates that split one table again and again share its rows, so a small
// p-value says that the difference would last over further splits of that table,
// not that it would hold on new data.
type TTest struct {
	First, Second string
	Replicates    int     // that gave both measures
	Lower         int     // in how many of them the first was lower
	Difference    float64 // of the means, the first less the second
	P             float64 // of Student's two-sample test with pooled variance, as in Liang's (2024) tables
	PairedP       float64 // of the paired test, which uses that each replicate gave both
}

// SD returns a measure's standard deviation over the replicates, or NaN if fewer than two gave it.
func (s *Study) SD(name string) float64 {
	if s == nil {
		return math.NaN()
	}
	if values := s.present(slices.Index(s.Names, name)); len(values) > 1 {
		return stat.StdDev(values, nil)
	}
	return math.NaN()
}

// TTest tests whether two measures have the same mean.
func (s *Study) TTest(first, second string) (TTest, error) {
	a, b, err := s.pairs(first, second)
	if err != nil {
		return TTest{}, wrap(err)
	}
	n, differences := float64(len(a)), floats.SubTo(make([]float64, len(a)), a, b)
	mean, variance := stat.MeanVariance(differences, nil)
	if math.IsNaN(variance) || math.IsInf(variance, 0) {
		return TTest{}, fmt.Errorf("stonet: %q or %q is infinite in some replicate; compare measures that are finite", first, second)
	}
	return TTest{
		First: first, Second: second, Replicates: len(a), Difference: mean,
		Lower:   floats.Count(func(d float64) bool { return d < 0 }, differences),
		P:       twoSided(mean, (stat.Variance(a, nil)+stat.Variance(b, nil))/n, 2*n-2),
		PairedP: twoSided(mean, variance/n, n-1),
	}, nil
}

// pairs returns two measures in the replicates that gave both.
func (s *Study) pairs(first, second string) (a, b []float64, err error) {
	if s == nil {
		return nil, nil, errors.New("the study is empty; make it with Replicate")
	}
	var both [2][]float64
	for side, name := range []string{first, second} {
		k := slices.Index(s.Names, name)
		if k < 0 || k >= len(s.Values) {
			return nil, nil, fmt.Errorf("the study has no measure %q; %s", name, spell.Hint(name, s.Names))
		}
		both[side] = s.Values[k]
	}
	for i := range min(len(both[0]), len(both[1])) {
		if !math.IsNaN(both[0][i]) && !math.IsNaN(both[1][i]) {
			a, b = append(a, both[0][i]), append(b, both[1][i])
		}
	}
	if len(a) < 2 {
		return nil, nil, fmt.Errorf("%s gave both %q and %q, and a t-test needs two; raise ReplicateConfig.Count", number.Count(len(a), "replicate"), first, second)
	}
	return a, b, nil
}

func twoSided(estimate, variance, freedom float64) float64 {
	switch {
	case estimate == 0:
		return 1
	case variance == 0:
		return 0
	}
	return 2 * distuv.StudentsT{Sigma: 1, Nu: freedom}.CDF(-math.Abs(estimate)/math.Sqrt(variance))
}

// Summary gives the difference and both tests.
func (t TTest) Summary() Summary {
	if t.Replicates == 0 {
		return Summary{}
	}
	return Summary{Title: fmt.Sprintf("%q against %q", t.First, t.Second), Facts: []Fact{
		{"Mean difference", number.Format(t.Difference)},
		{"First is lower in", strconv.Itoa(t.Lower) + " of " + number.Count(t.Replicates, "replicate")},
		{"p, two-sample t-test", number.Format(t.P)},
		{"p, paired t-test", number.Format(t.PairedP)},
	}}
}

func (t TTest) String() string { return t.Summary().String() }
