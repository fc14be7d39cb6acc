package datasets

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/stonet"
)

// MissingConfig sizes a study with missing covariates. The zero value gives the
// published design, with cells missing at random.
type MissingConfig struct {
	Rows        int      // 0 means 11,000
	Inputs      int      // the covariates, true and irrelevant; 0 means 100
	Incomplete  []string // the covariates that lose cells; nil means x1 and x4
	Share       float64  // the share of each that is expected to be missing; 0 means 0.1
	NotAtRandom bool     // false hides every cell with the same chance
	Seed        uint64   // 0 is an ordinary seed; the complete rows do not depend on how cells are hidden
}

// SimulateMissing draws the treatment and outcome of [SimulateTreatment], and then
// hides cells of some covariates (Fang and Liang, 2024). The covariates are normal,
// and their precision matrix has 1 on the diagonal, 0.5 beside it and 0.25 beside
// that, so that each can be predicted from its four neighbours.
//
// Not at random, a cell is seen with probability logistic(α − 2A + β′x). β repeats
// (0.1, 0, −0.1, 0) for x1, x3, … and (0, −0.1, 0, 0.1) for x2, x4, …, so the
// chance depends on the hidden value itself. α gives the share; the authors fix it at 4.
func SimulateMissing(cfg MissingConfig) (*CausalSimulation, error) {
	share, incomplete := cmp.Or(cfg.Share, 0.1), cfg.Incomplete
	if !(share > 0 && share < 1) {
		return nil, fail(fmt.Errorf("MissingConfig.Share is %v; give a share between 0 and 1, such as 0.3", share))
	}
	if len(incomplete) == 0 {
		incomplete = []string{"x1", "x4"}
	}
	s, err := networkStudy(11_000, 100, banded).draw("MissingConfig", CausalConfig{Rows: cfg.Rows, Inputs: cfg.Inputs, Seed: cfg.Seed})
	if err != nil {
		return nil, err
	}
	names, complete, treatment := s.Data.Predictors(), s.Data.X(), make([]float64, len(s.Treated))
	for i, treated := range s.Treated {
		if treated {
			treatment[i] = 1
		}
	}
	var x mat.Dense
	x.Augment(complete, mat.NewVecDense(len(treatment), treatment))
	for _, name := range incomplete {
		j := slices.Index(names, name)
		if j < 0 {
			return nil, fail(fmt.Errorf("MissingConfig.Incomplete: there is no covariate %q; %s", name, spell.Hint(name, names)))
		}
		risk := make([]float64, len(treatment))
		if cfg.NotAtRandom {
			risk = riskOfHiding(complete, treatment, j)
		}
		random, offset := rand.New(rand.NewPCG(cfg.Seed, simulationStream+1+uint64(j))), offsetFor(risk, share)
		for i, r := range risk {
			if random.Float64() < logistic(offset+r) {
				x.Set(i, j, math.NaN())
			}
		}
	}
	how := "at random"
	if cfg.NotAtRandom {
		how = "not at random"
	}
	s.facts = append(s.facts, stonet.Fact{Name: "Missing", Value: fmt.Sprintf("about %.3g%% of %s, %s", 100*share, strings.Join(incomplete, ", "), how)})
	if s.Data, err = studyData(&x, s.Data.Y()); err != nil {
		return nil, err
	}
	return s, nil
}

// riskOfHiding returns 2A − β′x: up to a constant, the log odds that a cell of the
// given column is missing.
func riskOfHiding(x *mat.Dense, treatment []float64, column int) []float64 {
	beta := [2][4]float64{{0.1, 0, -0.1, 0}, {0, -0.1, 0, 0.1}}[column%2]
	risk := make([]float64, len(treatment))
	for i, a := range treatment {
		risk[i] = 2 * a
		for j, v := range x.RawRowView(i) {
			risk[i] -= beta[j%4] * v
		}
	}
	return risk
}

// offsetFor finds by bisection the constant that, added to the log odds, makes
// the mean probability the given share.
func offsetFor(logOdds []float64, share float64) float64 {
	centre := math.Log(share / (1 - share))
	low, high := centre-slices.Max(logOdds), centre-slices.Min(logOdds)
	for high-low > 1e-6 {
		middle, sum := (low+high)/2, 0.0
		for _, v := range logOdds {
			sum += logistic(middle + v)
		}
		if sum < share*float64(len(logOdds)) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
