package datasets

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/stonet"
)

// SimulationConfig sizes a simulation. The zero value gives its published size.
type SimulationConfig struct {
	Rows   int    // 0 means the published number
	Inputs int    // the true inputs and the irrelevant ones; 0 means the published number
	Seed   uint64 // 0 is an ordinary seed; more Rows extend the same sample
}

// Simulation is a sample of y = f(x) + ε together with the truth behind it.
// The inputs x1, x2, … are standard normal with correlation 0.5 between any two,
// and ε is normal and independent of them.
type Simulation struct {
	Data          *stonet.Data
	TrueInputs    []string  // the inputs that f depends on
	Mean          []float64 // f(x) for each row of Data
	NoiseVariance float64   // the variance of ε, and so the least possible MSE

	formula string
}

// SimulateNetwork draws from a small tanh network in which five inputs matter
// (Liang, 2024, Eq. 13), by default 500 rows of 20 inputs:
//
//	y = tanh(2 tanh(2 x1 − x2)) + 2 tanh(2 tanh(x3 − 2 x4) − tanh(2 x5)) + N(0, 1)
func SimulateNetwork(cfg SimulationConfig) (*Simulation, error) {
	return simulate(cfg, process{
		rows: 500, inputs: 20, trueInputs: 5,
		formula: "y = tanh(2 tanh(2 x1 - x2)) + 2 tanh(2 tanh(x3 - 2 x4) - tanh(2 x5)) + N(0, 1)",
		mean: func(x []float64) float64 {
			return math.Tanh(2*math.Tanh(2*x[0]-x[1])) + 2*math.Tanh(2*math.Tanh(x[2]-2*x[3])-math.Tanh(2*x[4]))
		},
	})
}

// SimulateInteraction draws from a regression in which four of the five true
// inputs act in pairs (Liang, 2024, Figure 3), by default 10,000 rows of 2,000
// inputs, which take 160 MB:
//
//	y = 5 x2 / (1 + x1²) + 5 sin(x3 x4) + 2 x5 + N(0, 1)
func SimulateInteraction(cfg SimulationConfig) (*Simulation, error) {
	return simulate(cfg, process{
		rows: 10_000, inputs: 2000, trueInputs: 5,
		formula: "y = 5 x2 / (1 + x1^2) + 5 sin(x3 x4) + 2 x5 + N(0, 1)",
		mean: func(x []float64) float64 {
			return 5*x[1]/(1+x[0]*x[0]) + 5*math.Sin(x[2]*x[3]) + 2*x[4]
		},
	})
}

// SimulateNoise draws a standard normal response that depends on no input, by
// default with 500 rows of 20 inputs. A sound method selects nothing from it.
func SimulateNoise(cfg SimulationConfig) (*Simulation, error) {
	return simulate(cfg, process{
		rows: 500, inputs: 20,
		formula: "y = N(0, 1)",
		mean:    func([]float64) float64 { return 0 },
	})
}

// process is a regression function with its published size.
type process struct {
	rows, inputs, trueInputs int
	formula                  string
	mean                     func(x []float64) float64
}

// simulationStream keeps a sample apart from the draws of an estimator that is
// given the same seed.
const simulationStream = 0x73696d756c617465

func simulate(cfg SimulationConfig, p process) (*Simulation, error) {
	rows, inputs := cmp.Or(cfg.Rows, p.rows), cmp.Or(cfg.Inputs, p.inputs)
	if err := checkSimulationSize("SimulationConfig", rows, inputs, max(p.trueInputs, 1)); err != nil {
		return nil, err
	}

	s := &Simulation{TrueInputs: inputNames(p.trueInputs), Mean: make([]float64, rows), NoiseVariance: 1, formula: p.formula}
	x, y := mat.NewDense(rows, inputs, nil), mat.NewVecDense(rows, nil)
	random := rand.New(rand.NewPCG(cfg.Seed, simulationStream))
	for i := range rows {
		row, shared := x.RawRowView(i), random.NormFloat64()
		for j := range row {
			row[j] = (shared + random.NormFloat64()) / math.Sqrt2
		}
		s.Mean[i] = p.mean(row)
		y.SetVec(i, s.Mean[i]+random.NormFloat64())
	}
	var err error
	if s.Data, err = stonet.NewData(x, y, stonet.DataConfig{Response: stonet.NumberResponse}); err != nil {
		return nil, err
	}
	return s, nil
}

func checkSimulationSize(config string, rows, inputs, fewest int) error {
	switch {
	case rows < 0:
		return fail(fmt.Errorf("%s.Rows is %d; it must be positive", config, rows))
	case inputs < fewest:
		return fail(fmt.Errorf("%s.Inputs is %d; this simulation needs at least %d", config, inputs, fewest))
	}
	// The matrix, the copy in Data, and a few columns for the truth.
	if err := memory.Check(16*float64(rows)*(float64(inputs)+4), fmt.Sprintf("%d rows of %d inputs", rows, inputs)); err != nil {
		return fail(fmt.Errorf("%w; ask for fewer", err))
	}
	return nil
}

// ExcessMSE returns the mean squared distance of one prediction for each row
// from the true mean: the part of the error that is not the noise.
func (s *Simulation) ExcessMSE(predicted []float64) (float64, error) {
	if len(predicted) != len(s.Mean) {
		return 0, fail(fmt.Errorf("there are %d predictions for %d simulated rows; predict the whole of Simulation.Data", len(predicted), len(s.Mean)))
	}
	sum := 0.0
	for i, mean := range s.Mean {
		sum += (predicted[i] - mean) * (predicted[i] - mean)
	}
	return sum / float64(len(s.Mean)), nil
}

// Summary describes the simulation and its truth.
func (s *Simulation) Summary() stonet.Summary {
	if s == nil || s.Data == nil {
		return stonet.Summary{Title: "Empty simulation"}
	}
	return stonet.Summary{Title: "Simulation", Facts: []stonet.Fact{
		{Name: "Model", Value: s.formula},
		{Name: "Rows", Value: strconv.Itoa(s.Data.Len())},
		{Name: "Inputs", Value: fmt.Sprintf("%d, standard normal with correlation 0.5", len(s.Data.Predictors()))},
		{Name: "True inputs", Value: cmp.Or(strings.Join(s.TrueInputs, ", "), "none")},
	}}
}

// String returns the summary as text.
func (s *Simulation) String() string { return s.Summary().String() }
