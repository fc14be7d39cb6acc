package datasets

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/stonet"
)

// ModularSimulation is a sample in which the inputs act on the response through
// a latent layer, together with the truth behind it.
type ModularSimulation struct {
	Data         *stonet.Data // its predictors are the inputs x1, x2, … and then Intermediate
	Intermediate []string     // z1 to z6, which measure the latent layer
	TrueInputs   []string     // the inputs that the latent layer depends on
	Latent       *mat.Dense   // the latent layer: a row for each row of Data, and six columns
	Mean         []float64    // the mean response given the inputs alone, for each row of Data
}

const (
	modularUnits = 6
	modularNoise = 0.5 // the standard deviation of the latent layer's noise, and of its measurement's
)

// SimulateModular draws from a system of the form of Liang (2024, Eq. 20), by
// default 200 rows of 200 inputs. The source gives no simulation, so the
// functions and sizes are our own. For j from 1 to 6,
//
//	uⱼ = 2 tanh(x₂ⱼ₋₁ − x₂ⱼ) + N(0, ¼)
//	zⱼ = uⱼ + N(0, ¼)
//	y  = u1 − u2 + 2 sin((u3 + u4)/2) + u5 u6 + N(0, 1)
//
// The inputs are those of a [Simulation], and the uⱼ are latent.
func SimulateModular(cfg SimulationConfig) (*ModularSimulation, error) {
	plain, err := simulate(cfg, process{rows: 200, inputs: 200, trueInputs: 2 * modularUnits, mean: func(x []float64) float64 {
		// Noise of variance v inside a sine damps its mean by exp(−v/2).
		return modularResponse(modularLayer(x), math.Exp(-modularNoise*modularNoise/4))
	}})
	if err != nil {
		return nil, err
	}
	x, y := plain.Data.X(), plain.Data.Y()
	s := &ModularSimulation{TrueInputs: plain.TrueInputs, Mean: plain.Mean, Latent: mat.NewDense(len(plain.Mean), modularUnits, nil)}
	z, random := mat.NewDense(len(s.Mean), modularUnits, nil), rand.New(rand.NewPCG(cfg.Seed, simulationStream+1))
	for i, mean := range s.Mean {
		u := modularLayer(x.RawRowView(i))
		for j := range u {
			u[j] += modularNoise * random.NormFloat64()
			z.Set(i, j, u[j]+modularNoise*random.NormFloat64())
		}
		s.Latent.SetRow(i, u[:])
		y.Set(i, 0, y.At(i, 0)-mean+modularResponse(u, 1))
	}
	for j := range modularUnits {
		s.Intermediate = append(s.Intermediate, "z"+strconv.Itoa(j+1))
	}
	var both mat.Dense
	both.Augment(x, z)
	s.Data, err = stonet.NewData(&both, y, stonet.DataConfig{Predictors: append(plain.Data.Predictors(), s.Intermediate...), Response: stonet.NumberResponse})
	if err != nil {
		return nil, err
	}
	return s, nil
}

func modularLayer(x []float64) (u [modularUnits]float64) {
	for j := range u {
		u[j] = 2 * math.Tanh(x[2*j]-x[2*j+1])
	}
	return u
}

func modularResponse(u [modularUnits]float64, damping float64) float64 {
	return u[0] - u[1] + 2*damping*math.Sin((u[2]+u[3])/2) + u[4]*u[5]
}

// Summary describes the simulation and its truth.
func (s *ModularSimulation) Summary() stonet.Summary {
	if s == nil || s.Data == nil {
		return stonet.Summary{Title: "Empty simulation"}
	}
	return stonet.Summary{Title: "Modular simulation", Facts: []stonet.Fact{
		{Name: "Latent layer", Value: "u1 = 2 tanh(x1 - x2) + N(0, 0.25), and so on to u6"},
		{Name: "Intermediate", Value: "z1 = u1 + N(0, 0.25), and so on to z6"},
		{Name: "Response", Value: "y = u1 - u2 + 2 sin((u3 + u4)/2) + u5 u6 + N(0, 1)"},
		{Name: "Rows", Value: strconv.Itoa(s.Data.Len())},
		{Name: "Inputs", Value: fmt.Sprintf("%d, standard normal with correlation 0.5", len(s.Data.Predictors())-len(s.Intermediate))},
		{Name: "True inputs", Value: strings.Join(s.TrueInputs, ", ")},
	}}
}

// String returns the summary as text.
func (s *ModularSimulation) String() string { return s.Summary().String() }
