package datasets

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
)

// Streams of their own keep the rows the same, whatever else is drawn.
const (
	weightStream = simulationStream + 1 + iota
	measurementStream
)

// SimulateFullRank draws from a network whose weight matrices have full row rank
// (Liang, 2024, Eq. 19 and Figure 5), by default 2,000 rows of 1,000 inputs:
//
//	y = W₃ tanh(W₂ tanh(W₁x)) + N(0, 1)
//
// Both hidden layers have five units and no biases, and each weight is drawn from
// −2, −1, 1 and 2. Every Seed gives another network, so take training and test
// rows from one sample; the published example has 1,000 of each.
func SimulateFullRank(cfg SimulationConfig) (*Simulation, error) {
	const units = 5
	inputs := cmp.Or(cfg.Inputs, 1000)
	var layers []*mat.Dense
	return simulate(cfg, process{
		rows: 2000, inputs: inputs, trueInputs: max(inputs, units),
		formula: "y = W3 tanh(W2 tanh(W1 x)) + N(0, 1)",
		mean: func(x []float64) float64 {
			if layers == nil { // only now have the sizes been checked
				random := rand.New(rand.NewPCG(cfg.Seed, weightStream))
				layers = []*mat.Dense{fullRank(random, units, inputs), fullRank(random, units, units), fullRank(random, 1, units)}
			}
			for _, w := range layers[:2] {
				u := make([]float64, units)
				for j := range u {
					u[j] = math.Tanh(floats.Dot(w.RawRowView(j), x))
				}
				x = u
			}
			return floats.Dot(layers[2].RawRowView(0), x)
		},
	})
}

// fullRank draws weights until their rows are independent.
func fullRank(random *rand.Rand, rows, cols int) *mat.Dense {
	w := mat.NewDense(rows, cols, nil)
	for {
		w.Apply(func(int, int, float64) float64 { return []float64{-2, -1, 1, 2}[random.IntN(4)] }, w)
		var gram mat.Dense
		if gram.Mul(w, w.T()); mat.Det(&gram) > 0.5 { // a whole number
			return w
		}
	}
}

// SimulateMeasurementError draws from the regression of SimulateInteraction and
// then adds normal errors of standard deviation 0.5 to every input (Liang, 2024,
// Figures 6 and 7), by default for 500 rows of 5 inputs.
//
// Mean holds f at the true inputs, which no model sees: with five inputs the least
// possible MSE is about 7.9, not NoiseVariance.
func SimulateMeasurementError(cfg SimulationConfig) (*Simulation, error) {
	const sd = 0.5
	cfg.Rows, cfg.Inputs = cmp.Or(cfg.Rows, 500), cmp.Or(cfg.Inputs, 5)
	s, err := SimulateInteraction(cfg)
	if err != nil {
		return nil, err
	}
	x, random := s.Data.X(), rand.New(rand.NewPCG(cfg.Seed, measurementStream))
	x.Apply(func(_, _ int, v float64) float64 { return v + sd*random.NormFloat64() }, x)
	if s.Data, err = stonet.NewData(x, s.Data.Y(), stonet.DataConfig{Response: stonet.NumberResponse}); err != nil {
		return nil, err
	}
	s.formula += fmt.Sprintf("; each input is then observed with an error of standard deviation %v", sd)
	return s, nil
}
