package fit

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/model"
)

// outcomePart is what leads to the output without passing the treatment.
func outcomePart(n *engine.Network) *engine.Network {
	return n.Unexplained(engine.Treatment, engine.Indicator)
}

// used returns the variables that n reads.
func (s *session) used(n *engine.Network) []int { return model.Used(n, s.coding.Coding) }

// visibleEBIC is what the visible units add to the EBIC of n: their deviance, and
// the second price of each input that both the treatment and the outcome use.
func (s *session) visibleEBIC(ctx context.Context, n *engine.Network) (float64, error) {
	if n.Visible == nil {
		return 0, nil
	}
	propensity, rows := n.Propensity(), s.rows.EffectiveLen()
	treatments, err := engine.Evaluate(ctx, propensity, s.rows.Treatments(n.Treatment().Units), s.Workers)
	if err != nil {
		return 0, err
	}
	indicators, err := engine.IndicatorLosses(ctx, n, s.rows, s.Workers)
	if err != nil {
		return 0, err
	}
	ofOutcome := s.used(outcomePart(n))
	shared := slices.DeleteFunc(s.used(propensity), func(j int) bool { return !slices.Contains(ofOutcome, j) })
	loss := n.Treatment().Weight*treatments.Mean() + stat.Mean(indicators, nil)
	return 2*rows*loss + 2*float64(len(shared))*math.Log(float64(len(s.coding.Inputs))), nil
}

// causalCuts returns c without its least important input, and with the least
// important of the treatment's inputs detached from the treatment alone.
func (s *session) causalCuts(ctx context.Context, c candidate) ([]candidate, error) {
	propensity := c.net.Propensity()
	toOutcome, err := s.importance(ctx, c.net, s.rows)
	if err != nil {
		return nil, err
	}
	toLogit, err := s.importance(ctx, propensity, s.rows.Treatments(c.net.Treatment().Units))
	if err != nil {
		return nil, err
	}
	// Each squared slope counts by the information that a row holds on what it moves.
	const ofLogit = 0.25
	information := ofLogit
	if !s.rows.Class {
		information = 1 / max(c.trace[len(c.trace)-1].Train, 1e-12)
	}
	both := make([]float64, len(toOutcome))
	for j := range both {
		both[j] = information*toOutcome[j]*toOutcome[j] + ofLogit*toLogit[j]*toLogit[j]
	}
	cuts := []candidate{c.with(c.net.Without(s.weakest(s.used(c.net), both)))}
	if len(propensity.Inputs) > 0 {
		for _, cut := range c.net.Detached(s.weakest(s.used(propensity), toLogit)) {
			cuts = addCut(cuts, c.with(cut))
		}
	}
	return cuts, nil
}
