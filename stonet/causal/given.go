package causal

import (
	"context"
	"fmt"
	"math"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/causal/internal/aipw"
)

// Nuisance holds three numbers for each row of a table with two arms.
type Nuisance struct {
	Propensity               []float64 // the probability of the treated arm
	MeanTreated, MeanControl []float64 // of the outcome under each arm; for classes, the probability of the one that ATE takes
}

// AIPW is ATE with the regressions given: the true ones of a simulation, or
// those of any other model. It fits nothing, so cfg must leave Method at zero.
func AIPW(ctx context.Context, d *stonet.Data, given Nuisance, cfg Config) (*Effect, error) {
	if cfg.Method != StoNet && cfg.Method != GivenValues {
		return seal(nil, fmt.Errorf("AIPW fits nothing, so it has no use for the Method %s; leave it out, or call ATE", cfg.Method))
	}
	cfg.Method = GivenValues
	r, s, err := begin(ctx, d, cfg, 1)
	if err != nil {
		return seal(nil, err)
	}
	if arms := len(s.Arms.Labels); arms > 2 {
		return seal(nil, fmt.Errorf("AIPW compares two arms, and %q has %d; keep the rows of two", s.Arms.Name, arms))
	}
	if err := given.check(d.Len(), s.Origin); err != nil {
		return seal(nil, err)
	}
	r.conclude(s, []aipw.Values{aipw.TwoArms(data.Pick(given.Propensity, s.Origin), data.Pick(given.MeanControl, s.Origin), data.Pick(given.MeanTreated, s.Origin))})
	return seal(r, nil)
}

// check judges the values of the rows that are used.
func (n Nuisance) check(total int, used []int) error {
	if len(n.Propensity) != total || len(n.MeanTreated) != total || len(n.MeanControl) != total {
		return fmt.Errorf("the Nuisance has %d propensities and %d and %d means for %d rows; give one of each for every row", len(n.Propensity), len(n.MeanTreated), len(n.MeanControl), total)
	}
	for _, i := range used {
		if p := n.Propensity[i]; !(p >= 0 && p <= 1) {
			return fmt.Errorf("row %d: the propensity is %v; give a probability", i+1, p)
		}
		if effect := n.MeanTreated[i] - n.MeanControl[i]; math.IsNaN(effect) || math.IsInf(effect, 0) {
			return fmt.Errorf("row %d: the mean outcomes are %v and %v; give finite numbers", i+1, n.MeanTreated[i], n.MeanControl[i])
		}
	}
	return nil
}
