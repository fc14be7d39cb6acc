package datasets

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
)

// CausalConfig sizes a simulated observational study. The zero value gives its
// published size.
type CausalConfig struct {
	Rows     int    // 0 means the published number
	Inputs   int    // the covariates, true and irrelevant; 0 means the published number
	NoEffect bool   // true gives every row its untreated outcome, so that the raw difference is all confounding
	Seed     uint64 // 0 is an ordinary seed; more Rows extend the same sample
}

// CausalSimulation is a simulated observational study together with the truth
// behind it. The covariates are x1, x2, …, the treatment is A (0 or 1), and the
// outcome is y.
type CausalSimulation struct {
	Data     *stonet.Data
	Complete *stonet.Data // Data before any cell was hidden

	TreatmentInputs, OutcomeInputs []string // the covariates that each depends on

	Treated                  []bool    // A for each row
	Propensity               []float64 // P(A = 1 | x) for each row
	MeanControl, MeanTreated []float64 // E(y | x, A = 0) and E(y | x, A = 1) for each row

	SampleEffect     float64 // the mean of MeanTreated − MeanControl
	PopulationEffect float64 // its expectation, by numerical integration, to about 0.003

	// Oracle is the AIPW estimate from the true propensity and means, and OracleSE
	// its standard error. Its error is the noise of the sample, which fitting
	// cannot be expected to remove.
	Oracle, OracleSE float64

	facts []stonet.Fact
}

// SimulateTreatment draws the study of Liang (2024, Table 4), after Fang and
// Liang (2024), by default with 11,000 rows of 200 standard normal covariates of
// correlation 0.5. The population effect is 3.085.
//
//	a = tanh(2 x1 + x4)    b = tanh(−x1 − 2 x5)    c = tanh(2 x2 − 2 x3)    d = tanh(x5 − 2 x4)
//	P(A = 1) = logistic(b − c)
//	y = −4 tanh(tanh(c − 2a) − 2A) + 2 tanh(2 tanh(c − 2d) − A) + N(0, 1)
func SimulateTreatment(cfg CausalConfig) (*CausalSimulation, error) {
	return networkStudy(11_000, 200, equicorrelated).draw("CausalConfig", cfg)
}

// SimulateVaryingEffect draws the study of Fang and Liang (2024) in which the
// effect varies around 3 with x1 and x2, by default with 2,000 rows of 1,000
// standard normal covariates of correlation 0.5. The arms keep the sizes that the
// propensity gives them, where the authors make them equal.
//
//	P(A = 1) = (1 + F((Φ(x1) + Φ(x3) + Φ(x5))/3))/4, with F the Beta(2, 4) distribution function
//	y = 5 x3/(1 + x4²) + 2 x5 + (3 + f(x1) f(x2) − 0.714) A + N(0, 0.25²), with f(x) = 2 logistic(x − 0.5)
func SimulateVaryingEffect(cfg CausalConfig) (*CausalSimulation, error) {
	return study{
		rows: 2000, inputs: 1000, noise: 0.25, law: equicorrelated,
		treatmentInputs: []string{"x1", "x3", "x5"}, untreatedInputs: []string{"x3", "x4", "x5"},
		formula: "y = 5 x3 / (1 + x4^2) + 2 x5 + (3 + f(x1) f(x2) - 0.714) A + N(0, 0.25^2)",
		truth: func(x []float64) (propensity, mean0, mean1 float64) {
			phi := distuv.UnitNormal.CDF
			u := (phi(x[0]) + phi(x[2]) + phi(x[4])) / 3
			mean0 = 5*x[2]/(1+x[3]*x[3]) + 2*x[4]
			return (2 - math.Pow(1-u, 4)*(1+4*u)) / 4, mean0, mean0 + 3 + 4*logistic(x[0]-0.5)*logistic(x[1]-0.5) - 0.714
		},
	}.draw("CausalConfig", cfg)
}

// studyInputs is the number of covariates that matter in every study.
const studyInputs = 5

// study is a way to draw covariates, treatment and outcome, with its published size.
type study struct {
	rows, inputs                     int
	noise                            float64 // the outcome's standard deviation about its mean
	law                              covariateLaw
	treatmentInputs, untreatedInputs []string
	formula                          string
	truth                            func(x []float64) (propensity, mean0, mean1 float64)
}

func networkStudy(rows, inputs int, law covariateLaw) study {
	return study{
		rows: rows, inputs: inputs, noise: 1, law: law,
		treatmentInputs: []string{"x1", "x2", "x3", "x5"}, untreatedInputs: inputNames(studyInputs),
		formula: "y = -4 tanh(tanh(c - 2a) - 2A) + 2 tanh(2 tanh(c - 2d) - A) + N(0, 1)",
		truth: func(x []float64) (propensity, mean0, mean1 float64) {
			a, b := math.Tanh(2*x[0]+x[3]), math.Tanh(-x[0]-2*x[4])
			c, d := math.Tanh(2*x[1]-2*x[2]), math.Tanh(x[4]-2*x[3])
			u, v := math.Tanh(c-2*a), 2*math.Tanh(c-2*d)
			return logistic(b - c), -4*math.Tanh(u) + 2*math.Tanh(v), -4*math.Tanh(u-2) + 2*math.Tanh(v-1)
		},
	}
}

// draw names the caller's config type in its errors.
func (p study) draw(config string, cfg CausalConfig) (*CausalSimulation, error) {
	rows, inputs := cmp.Or(cfg.Rows, p.rows), cmp.Or(cfg.Inputs, p.inputs)
	if err := checkSimulationSize(config, rows, inputs, studyInputs); err != nil {
		return nil, err
	}
	s := &CausalSimulation{TreatmentInputs: p.treatmentInputs, OutcomeInputs: inputNames(studyInputs)}
	x, y := mat.NewDense(rows, inputs+1, nil), make([]float64, rows)
	random, z, covariates := rand.New(rand.NewPCG(cfg.Seed, simulationStream)), make([]float64, inputs+1), p.law.sampler(inputs)
	for i := range rows {
		for j := range z {
			z[j] = random.NormFloat64()
		}
		row := x.RawRowView(i)
		covariates(row[:inputs], z)
		propensity, mean0, mean1 := p.truth(row)
		if cfg.NoEffect {
			mean1 = mean0
		}
		if y[i] = mean0; random.Float64() < propensity {
			row[inputs], y[i] = 1, mean1
		}
		y[i] += p.noise * random.NormFloat64()
		s.Treated, s.Propensity = append(s.Treated, row[inputs] == 1), append(s.Propensity, propensity)
		s.MeanControl, s.MeanTreated = append(s.MeanControl, mean0), append(s.MeanTreated, mean1)
	}
	if cfg.NoEffect {
		s.OutcomeInputs, p.formula = p.untreatedInputs, p.formula+", with A set to 0"
	} else {
		s.PopulationEffect = p.populationEffect(covariates)
	}
	s.consultOracle(y)
	s.facts = []stonet.Fact{{Name: "Model", Value: p.formula}, {Name: "Covariates", Value: fmt.Sprintf("%d, %s", inputs, p.law.name)}}
	var err error
	if s.Data, err = studyData(x, mat.NewVecDense(rows, y)); err != nil {
		return nil, err
	}
	s.Complete = s.Data
	return s, nil
}

// studyData takes the last column of x as the treatment.
func studyData(x *mat.Dense, y mat.Matrix) (*stonet.Data, error) {
	_, columns := x.Dims()
	return stonet.NewData(x, y, stonet.DataConfig{
		Predictors: append(inputNames(columns-1), "A"), Treatment: "A", Response: stonet.NumberResponse,
	})
}

// populationEffect integrates over Halton's sequence, which fills the cube far
// more evenly than random points do.
func (p study) populationEffect(covariates func(x, z []float64)) float64 {
	const points = 1 << 15
	x, z, sum := make([]float64, studyInputs), make([]float64, studyInputs+1), 0.0
	for i := range points {
		for j, prime := range [...]uint32{2, 3, 5, 7, 11, 13} {
			u, place := 0.0, 1.0
			for digits := uint32(i + 1); digits > 0; digits /= prime {
				place /= float64(prime)
				u += place * float64(digits%prime)
			}
			z[j] = distuv.UnitNormal.Quantile(u)
		}
		covariates(x, z)
		_, mean0, mean1 := p.truth(x)
		sum += mean1 - mean0
	}
	return sum / points
}

func (s *CausalSimulation) consultOracle(y []float64) {
	scores := make([]float64, len(y))
	for i, treated := range s.Treated {
		if scores[i] = s.MeanTreated[i] - s.MeanControl[i]; treated {
			scores[i] += (y[i] - s.MeanTreated[i]) / s.Propensity[i]
		} else {
			scores[i] -= (y[i] - s.MeanControl[i]) / (1 - s.Propensity[i])
		}
	}
	s.SampleEffect = stat.Mean(s.MeanTreated, nil) - stat.Mean(s.MeanControl, nil)
	s.Oracle, s.OracleSE = stat.Mean(scores, nil), stat.StdErr(stat.StdDev(scores, nil), float64(len(y)))
}

func logistic(v float64) float64 { return 1 / (1 + math.Exp(-v)) }

// Summary describes the study and its truth.
func (s *CausalSimulation) Summary() stonet.Summary {
	if s == nil || s.Data == nil {
		return stonet.Summary{Title: "Empty simulation"}
	}
	facts := append([]stonet.Fact{{Name: "Rows", Value: strconv.Itoa(s.Data.Len())}}, s.facts...)
	return stonet.Summary{Title: "Simulated observational study", Facts: append(facts,
		stonet.Fact{Name: "Treatment depends on", Value: strings.Join(s.TreatmentInputs, ", ")},
		stonet.Fact{Name: "Outcome depends on", Value: strings.Join(s.OutcomeInputs, ", ")},
		stonet.Fact{Name: "Population effect", Value: number.Format(s.PopulationEffect)},
		stonet.Fact{Name: "Sample effect", Value: number.Format(s.SampleEffect)},
		stonet.Fact{Name: "Oracle's estimate", Value: fmt.Sprintf("%s (SE %s)", number.Format(s.Oracle), number.Format(s.OracleSE))},
	)}
}

// String returns the summary as text.
func (s *CausalSimulation) String() string { return s.Summary().String() }
