package nuisance

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/linalg"
	"github.com/stonotes/stonotes/stonet/causal/internal/aipw"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
)

// corrector is a Correction with what it was fitted to.
type corrector struct {
	*Correction
	sample    *sample.Sample
	table     *aipw.Table
	values    aipw.Values // only the propensities
	equations *linalg.Cholesky
	residuals []float64 // on the scale of the Weights
	kept      float64   // the share of the noise's variance that is left in them
}

// correct fits m's Correction to the rows as they are completed now.
func (m *Model) correct(ctx context.Context, s *sample.Sample, cfg Settings) (*corrector, error) {
	m.Correction = nil
	propensity, err := m.propensities(ctx, s.Rows, cfg.Workers)
	if err != nil {
		return nil, err
	}
	residuals, err := m.means(ctx, s.Rows, propensity, cfg.Workers)
	if err != nil {
		return nil, err
	}
	for i, mean := range residuals {
		residuals[i] = float64(s.Rows.Y.Row(i)[0]) - mean
	}
	correction, selected := newCorrection(s, m.OfOutcome, m.OfTreatment)
	c := &corrector{Correction: correction, sample: s, table: aipw.NewTable(s, cfg.Clip, cfg.OnTreated), values: aipw.Values{Propensity: propensity}, residuals: residuals}
	if err := c.fit(ctx, selected, m.Outcome.Size()-len(m.Outcome.Inputs), cfg.Workers); err != nil {
		return nil, err
	}
	squares := 0.0
	for i, r := range c.residuals {
		squares += c.table.Weight(i) * r * r
	}
	m.Correction, m.Variance = correction, max(squares/float64(s.Len())/c.kept, 1e-6)
	return c, nil
}

func (c *corrector) row(z []float64, i, arm int) []float64 {
	return c.regressors(z, c.sample.Rows.X.Row(i), c.values.Propensity, i, arm)
}

// fit regresses the residuals, of which the network has spent so many degrees of freedom.
func (c *corrector) fit(ctx context.Context, selected, spent, workers int) error {
	s := c.sample
	slight := slices.Repeat([]float64{1}, c.width()) // worth one row: enough for collinear columns
	clear(slight[selected:len(c.Columns)])
	for arm := range c.Arms {
		slight[c.intercept(arm)] = 1e-6
	}
	regression, err := newRidge(ctx, s.Len(), slight, workers, func(z []float64, i int) (y, weight float64) {
		c.row(z, i, s.Arm[i])
		return c.residuals[i], c.table.Weight(i)
	})
	if err != nil {
		return err
	}
	var freedom float64
	if c.equations, freedom, err = regression.solve(ctx); err != nil {
		return err
	}
	const leastKept = 0.25
	c.Weights, c.kept = c.equations.SolveVec(regression.cross), max(1-(freedom+float64(spent))/float64(s.Len()), leastKept)

	// Each arm's intercept then takes up its weighted mean residual, which is the
	// same as scaling its weights to the right total.
	z, sums, totals := make([]float64, c.width()), make([]float64, c.Arms), make([]float64, c.Arms)
	for i, arm := range s.Arm {
		c.residuals[i] -= floats.Dot(c.Weights, c.row(z, i, arm))
		weight := c.table.Weight(i) * c.table.Inverse(c.values, max(arm, sample.Treated), i)
		sums[arm], totals[arm] = sums[arm]+weight*c.residuals[i], totals[arm]+weight
	}
	for arm, total := range totals {
		sums[arm] /= max(total, math.SmallestNonzeroFloat64)
		c.Weights[c.intercept(arm)] += sums[arm]
	}
	for i, arm := range s.Arm {
		c.residuals[i] -= sums[arm]
	}
	return nil
}

// influence returns the weight of each row's outcome in the effect of an arm: by
// its own residual, and by the Correction that it helped to fit.
func (c *corrector) influence(arm int) []float64 {
	t, z := c.table, make([]float64, c.width())
	direct, totals := make([]float64, len(t.Y)), make([]float64, c.Arms)
	for i, own := range t.Arm {
		if own == arm || own == sample.Control {
			direct[i] = t.Weight(i) * t.Inverse(c.values, arm, i)
			totals[own] += direct[i]
		}
	}
	totals[sample.Control] *= -1

	// What the weights leave unbalanced, the regression has to make up for.
	unbalanced, counted := make([]float64, c.width()), t.Share(arm)*float64(len(t.Y))
	for i, own := range t.Arm {
		if share := t.Weight(i) * t.Counted(arm, i) / counted; share > 0 {
			floats.AddScaled(unbalanced, share, c.row(z, i, arm))
			floats.AddScaled(unbalanced, -share, c.row(z, i, sample.Control))
		}
		if direct[i] != 0 {
			direct[i] /= totals[own]
			floats.AddScaled(unbalanced, -direct[i], c.row(z, i, own))
		}
	}
	slopes := c.equations.SolveVec(unbalanced)
	for i, own := range t.Arm {
		direct[i] += t.Weight(i) * floats.Dot(slopes, c.row(z, i, own))
	}
	return direct
}

// widening returns, for each arm after the control, the factor by which the
// scores of the training rows understate the standard error. Their residuals are
// too small, and their propensities too close to the arms that they were in.
func (c *corrector) widening(values aipw.Values) []float64 {
	t, scale := c.table, c.sample.Coding.Outputs[0].Scale[0]/math.Sqrt(c.kept)
	t.Fill([]aipw.Values{values})
	var factors []float64
	for arm := sample.Treated; arm < c.Arms; arm++ {
		plain, counted := t.Estimate(arm, t.All()).SE, t.Share(arm)*float64(len(t.Y))
		for i, influence := range c.influence(arm) {
			t.Scores[arm-1][i] = t.Counted(arm, i)*(t.Mean[arm][i]-t.Mean[sample.Control][i]) + counted/t.Weight(i)*influence*scale*c.residuals[i]
		}
		factor := t.Estimate(arm, t.All()).SE / plain
		if !(factor > 1) || math.IsInf(factor, 0) {
			factor = 1
		}
		factors = append(factors, factor)
	}
	return factors
}
