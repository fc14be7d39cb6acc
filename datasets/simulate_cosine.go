package datasets

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
)

// CosineConfig controls SimulateCosine. The zero value is valid.
type CosineConfig struct {
	Rows          int     // 0 means 100
	Inputs        int     // at least 6; 0 means 20
	NoiseVariance float64 // 0 means 0.25
	PureNoise     bool    // leave the cosine out, so that y depends on nothing
	Seed          uint64  // 0 is an ordinary seed; more Rows extend the same sample
}

// CosineSimulation is a sample whose response depends on one linear combination
// of the inputs, together with the truth behind it.
type CosineSimulation struct {
	Data          *stonet.Data
	Direction     []float64 // b, of length 1; zeros for pure noise
	Mean          []float64 // cos(bᵀx) for each row of Data; zeros for pure noise
	NoiseVariance float64
}

// SimulateCosine draws the validating example for sufficient dimension reduction
// (Liang, 2024):
//
//	y = cos(bᵀx) + ε
//
// The source leaves out b and the law of x. Here b = (1, 1, 1, 1, 1, 1, 0, …)/√6,
// and the inputs are standard normal with correlation 0.5^|j−k|. The noise is
// generalized normal of shape 0.5, whose tails are very heavy.
func SimulateCosine(cfg CosineConfig) (*CosineSimulation, error) {
	const trueInputs = 6
	rows, inputs := cmp.Or(cfg.Rows, 100), cmp.Or(cfg.Inputs, 20)
	if err := checkSimulationSize("CosineConfig", rows, inputs, trueInputs); err != nil {
		return nil, err
	}
	if !(cfg.NoiseVariance >= 0) || math.IsInf(cfg.NoiseVariance, 0) {
		return nil, fail(fmt.Errorf("CosineConfig.NoiseVariance is %v; give a positive number, or 0 for the default", cfg.NoiseVariance))
	}
	s := &CosineSimulation{Direction: make([]float64, inputs), Mean: make([]float64, rows), NoiseVariance: cmp.Or(cfg.NoiseVariance, 0.25)}
	if !cfg.PureNoise {
		floats.AddConst(1/math.Sqrt(trueInputs), s.Direction[:trueInputs])
	}
	x, y := mat.NewDense(rows, inputs, nil), mat.NewVecDense(rows, nil)
	random := rand.New(rand.NewPCG(cfg.Seed, simulationStream))
	for i := range rows {
		row := x.RawRowView(i)
		row[0] = random.NormFloat64()
		for j := 1; j < inputs; j++ {
			row[j] = 0.5*row[j-1] + math.Sqrt(0.75)*random.NormFloat64()
		}
		if !cfg.PureNoise {
			s.Mean[i] = math.Cos(floats.Dot(s.Direction, row))
		}
		// The root of the noise's size is Gamma(2), whose fourth moment is 120.
		root := random.ExpFloat64() + random.ExpFloat64()
		y.SetVec(i, s.Mean[i]+math.Copysign(root*root*math.Sqrt(s.NoiseVariance/120), random.NormFloat64()))
	}
	var err error
	if s.Data, err = stonet.NewData(x, y, stonet.DataConfig{Response: stonet.NumberResponse}); err != nil {
		return nil, err
	}
	return s, nil
}

// Summary describes the simulation and its truth.
func (s *CosineSimulation) Summary() stonet.Summary {
	if s == nil || s.Data == nil {
		return stonet.Summary{Title: "Empty simulation"}
	}
	formula := "y = cos((x1 + … + x6) / √6) + noise"
	if floats.Norm(s.Direction, 1) == 0 {
		formula = "y = noise"
	}
	return stonet.Summary{Title: "Simulation", Facts: []stonet.Fact{
		{Name: "Model", Value: formula},
		{Name: "Noise", Value: "generalized normal of shape 0.5 and variance " + number.Format(s.NoiseVariance)},
		{Name: "Rows", Value: fmt.Sprint(s.Data.Len())},
		{Name: "Inputs", Value: fmt.Sprintf("%d, standard normal with correlation 0.5^|j-k|", len(s.Data.Predictors()))},
	}}
}

// String returns the summary as text.
func (s *CosineSimulation) String() string { return s.Summary().String() }
