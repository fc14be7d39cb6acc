package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/progress"
)

// CausalRequest asks for the two regressions that a treatment effect rests on.
type CausalRequest struct {
	Coding *data.Coding

	// Rows holds in Side the treatment, in one 0/1 column or one for each of
	// several levels, and then any indicators of missing cells that are to be modelled.
	Rows           *engine.Rows
	TreatmentUnits int

	Hidden   []int // the latent units of at least two layers, or of three with indicators
	Epochs   int   // of each run; 0 chooses
	Separate bool  // give the treatment a network of its own

	// Impute, if not nil, draws the missing cells of Rows.X anew, given the networks so far.
	Impute func(context.Context, Networks) error

	Seed    uint64
	Workers int            // at least 1
	Task    *progress.Task // gains about CausalSteps; may be nil
}

// Networks are the fitted regressions. Files of effects store the fields.
type Networks struct {
	Outcome    *engine.Network `json:"outcome"`    // reads the treatment, and explains any indicators
	Propensity *engine.Network `json:"propensity"` // nil only early in a separate fit
	Variance   float64         `json:"variance"`   // of the standardized outcome about its mean; Causal leaves the final one to its caller

	// The selected variables, as indices into Coding.Inputs.
	OfOutcome   []int `json:"ofOutcome"`
	OfTreatment []int `json:"ofTreatment"`
}

// treatmentLayer is the hidden layer that holds the treatment, counted from 0.
const treatmentLayer = 1

// CausalSteps estimates the work of Causal on the rows, for the progress line.
func CausalSteps(rows *engine.Rows, epochs int) int {
	s := session{rows: rows}
	s.Epochs = epochs
	return 14 * s.sparseSteps()
}

// Causal fits the Causal-StoNet of Fang and Liang (2024) by the search for a
// sparse network.
//
// The outcome's network is the one of least EBIC. The propensity's is the last
// Lasso fit, uncut: a confounder too weak to be selected still biases the effect.
func Causal(ctx context.Context, r CausalRequest) (Networks, error) {
	s := &session{
		Request: Request{Workers: r.Workers, Settings: model.Settings{Hidden: r.Hidden, Epochs: r.Epochs, Activation: engine.Tanh, Trainer: model.SGHMC, Seed: r.Seed}},
		coding:  &data.Learned{Coding: r.Coding}, rows: r.Rows, task: r.Task, slots: make(chan struct{}, r.Workers),
	}
	if err := s.checkSize(); err != nil {
		return Networks{}, err
	}
	c := causal{s, r}
	fit := c.joint
	if r.Separate {
		fit = c.separate
	}
	nets, err := fit(ctx)
	if errors.Is(err, engine.ErrDiverged) {
		err = fmt.Errorf("%w; look for extreme values in the outcome and the covariates, or try another Seed", err)
	}
	return nets, err
}

// causal is a CausalRequest under way.
type causal struct {
	*session
	request CausalRequest
}

func (c causal) joint(ctx context.Context) (Networks, error) {
	split := func(n *engine.Network) Networks {
		return Networks{Outcome: outcomePart(n), Propensity: n.Propensity()}
	}
	fits, err := c.imputing(split).propensityWalk(ctx, c.start(1), (*engine.Network).Propensity)
	if err != nil {
		return Networks{}, err
	}
	best, err := c.prune(ctx, fits, lassoThresholds)
	if err != nil {
		return Networks{}, err
	}
	return c.conclude(ctx, best, fits[len(fits)-1].net.Propensity(), best.net.Propensity())
}

// separate fits the outcome by a network that reads the treatment without
// explaining it, and the treatment by an ordinary classifier.
func (c causal) separate(ctx context.Context) (Networks, error) {
	fits, err := c.imputing(func(n *engine.Network) Networks { return Networks{Outcome: outcomePart(n)} }).lassoWalk(ctx, c.start(0))
	if err != nil {
		return Networks{}, err
	}
	treatments := causal{c.on("treatment", c.rows.Treatments(c.request.TreatmentUnits)), c.request}
	outcome := fits[len(fits)-1]
	classifiers, err := treatments.imputing(func(n *engine.Network) Networks {
		return Networks{Outcome: outcomePart(outcome.net), Propensity: n, Variance: outcome.trace[len(outcome.trace)-1].Train}
	}).propensityWalk(ctx, treatments.fresh("sparse", nil, c.Hidden[:2]), compacted)
	if err != nil {
		return Networks{}, err
	}
	selected, err := treatments.prune(ctx, classifiers, lassoThresholds)
	if err != nil {
		return Networks{}, err
	}
	best, err := c.prune(ctx, fits, lassoThresholds)
	if err != nil {
		return Networks{}, err
	}
	return c.conclude(ctx, best, compacted(classifiers[len(classifiers)-1].net), selected.net)
}

func compacted(n *engine.Network) *engine.Network { return n.Threshold(0) }

// propensityWalk is lassoWalk, carried on while the propensity's part of the
// network has so many parameters that it could learn the arms by heart.
func (s *session) propensityWalk(ctx context.Context, start candidate, part func(*engine.Network) *engine.Network) ([]candidate, error) {
	const rowsPerParameter, rise, mostFits = 3, 1.4, 8
	fits, err := s.lassoWalk(ctx, start)
	for err == nil && len(fits) < mostFits {
		last := fits[len(fits)-1]
		if rowsPerParameter*part(last.net).Size() <= s.rows.Len() {
			break
		}
		var next []candidate
		next, err = s.walk(ctx, fmt.Sprint("heavier ", len(fits)), last, s.rows, []float64{rise * last.lambda}, s.sparseSteps()/2)
		fits = append(fits, next...)
	}
	return fits, err
}

// start returns an untrained network in which the treatment's cross-entropy has the given weight.
func (c causal) start(weight float64) candidate {
	units := c.request.TreatmentUnits
	visible := []engine.Visible{{Kind: engine.Treatment, Layer: treatmentLayer, Units: units, Weight: weight}}
	if indicators := c.rows.Side.Cols - units; indicators > 0 {
		visible = append(visible, engine.Visible{Kind: engine.Indicator, Layer: treatmentLayer + 1, Units: indicators, Side: units, Weight: 1})
	}
	hidden := slices.Clone(c.Hidden)
	for _, v := range visible {
		hidden[v.Layer] += v.Units
	}
	start := c.fresh("causal", nil, hidden)
	if start.net.Visible = visible; weight == 0 {
		start.net = start.net.Unexplained(engine.Treatment)
	}
	return start
}

// imputing returns a session whose runs impute the missing cells as they go,
// under the networks that the one in training stands for. It must make one run at a time.
func (c causal) imputing(networks func(*engine.Network) Networks) *session {
	sub := *c.session
	if c.request.Impute != nil {
		sub.refresh = func(ctx context.Context, n *engine.Network, variances []float64, _ int) error {
			nets := networks(n)
			nets.Variance = cmp.Or(nets.Variance, variances[len(variances)-1])
			return c.request.Impute(ctx, nets)
		}
	}
	return &sub
}

// conclude gathers the result. The candidates were compared on one completion of
// the rows, so the winner first trains on with the imputation under way again.
//
// Only now do the indicators have a say in it. A wide network would drive the
// imputed values to wherever it can tell them from the observed ones.
func (c causal) conclude(ctx context.Context, best candidate, propensity, selected *engine.Network) (Networks, error) {
	with := func(n *engine.Network) Networks {
		return Networks{Outcome: n.Unexplained(engine.Treatment), Propensity: propensity}
	}
	if c.request.Impute != nil {
		var err error
		if best, err = c.imputing(with).refit(ctx, "imputing", best, c.rows); err != nil {
			return Networks{}, err
		}
	}
	nets := with(best.net)
	nets.OfOutcome, nets.OfTreatment = c.used(outcomePart(best.net)), c.used(selected)
	return nets, nil
}
