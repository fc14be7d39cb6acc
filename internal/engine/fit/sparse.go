package fit

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/engine/parallel"
)

// scored is a refitted candidate with its extended BIC.
type scored struct {
	candidate
	ebic float64
}

func (s *session) sparseWidths() []int { return s.widths(8, 4) }
func (s *session) sparseSteps() int    { return s.steps(0.2, 600, 2000) }

// lassoThresholds are the sizes below which the weights of a Lasso fit are cut, in turn.
var lassoThresholds = []float64{0.025, 0.05, 0.1, 0.2}

// sparse searches for a small network. The Lasso alone leaves small weights on
// useless inputs, so its fits are thresholded, refitted without the penalty and
// compared by EBIC.
func (s *session) sparse(ctx context.Context) (candidate, error) {
	fits, thresholds, err := s.penalized(ctx)
	if err != nil {
		return candidate{}, err
	}
	return s.prune(ctx, fits, thresholds)
}

// prune cuts each fit at each threshold, and simplifies the best of them further.
func (s *session) prune(ctx context.Context, fits []candidate, thresholds []float64) (candidate, error) {
	var cuts []candidate
	for _, c := range fits {
		for _, t := range thresholds {
			cuts = addCut(cuts, c.with(c.net.Threshold(t)))
		}
	}
	best, err := s.bestRefit(ctx, "threshold", cuts)
	if err != nil {
		return candidate{}, err
	}
	if best, err = s.dropInputs(ctx, best); err != nil {
		return candidate{}, err
	}
	// Dropping one input at a time can stop short of dropping them all.
	constant, err := s.bestRefit(ctx, "constant", []candidate{best.with(best.net.Without(best.net.Inputs))})
	if constant.ebic <= best.ebic {
		best = constant
	}
	return best.candidate, err
}

// addCut appends cut unless one with its connections is there already.
func addCut(cuts []candidate, cut candidate) []candidate {
	if slices.ContainsFunc(cuts, func(other candidate) bool { return other.net.SameSupport(cut.net) }) {
		return cuts
	}
	return append(cuts, cut)
}

// penalized returns the Lasso fits to cut, and the thresholds to cut them at.
func (s *session) penalized(ctx context.Context) (fits []candidate, thresholds []float64, err error) {
	start := s.fresh("sparse", nil, s.sparseWidths())
	switch {
	case s.Linear:
		fits, err = s.walk(ctx, "sparse", start, s.rows, s.grid(0.2, 0.5, 1, 2), 1)
		return fits, []float64{0, 0.025, 0.05, 0.1}, err
	case s.Prior != nil:
		fits, err = s.mixtureFits(ctx)
		return fits, []float64{s.Prior.Threshold()}, err
	case s.Trainer != model.IRO:
		fits, err = s.lassoFits(ctx, start)
		return fits, lassoThresholds, err
	}
	lambdas := s.grid(0.025, 0.05, 0.1)
	if !s.ColdStart {
		if fits, err = s.walk(ctx, "sparse", start, s.rows, lambdas, s.sparseSteps()); err != nil {
			return nil, nil, err
		}
		start = fits[len(fits)-1]
	}
	// IRO's weights keep the noise of the imputation, and need higher thresholds.
	fit, err := s.run(ctx, "sparse/IRO", start, s.iroJob(s.rows, lambdas[len(lambdas)-1], s.ColdStart))
	return []candidate{fit}, []float64{0.05, 0.1, 0.2, 0.3}, err
}

// lassoWalk walks the penalty by adaptive SGHMC. The first fit only warms up, and is left out.
func (s *session) lassoWalk(ctx context.Context, start candidate) ([]candidate, error) {
	fits, err := s.walk(ctx, "sparse", start, s.rows, s.grid(0.025, 0.05, 0.1, 0.2), s.sparseSteps())
	if err != nil {
		return nil, err
	}
	if s.Lambda != nil {
		return fits[len(fits)-1:], nil
	}
	return fits[1:], nil
}

// lassoFits is lassoWalk, with lighter fits for a small table.
func (s *session) lassoFits(ctx context.Context, start candidate) ([]candidate, error) {
	fits, err := s.lassoWalk(ctx, start)
	if err != nil || s.Lambda != nil {
		return fits, err
	}
	// Those penalties are too heavy for a response with little noise. Many rows
	// would let a dense fit prove that; with few, lighter fits of narrow networks
	// compete by EBIC.
	const fewRows = 200
	if s.rows.Len() >= fewRows {
		return fits, nil
	}
	for _, units := range []int{2, 3, 5} {
		name := fmt.Sprint("light ", units)
		light, err := s.walk(ctx, name, s.fresh(name, nil, s.widths(units, 1)), s.rows, s.grid(0, 0.002), 2*s.sparseSteps())
		if err != nil {
			return nil, err
		}
		fits = append(fits, light[1])
	}
	return fits, nil
}

// mixtureFits trains a few networks under the mixture prior, whose posterior has
// many modes. Each starts from a light Lasso fit, since random weights start inside the spike.
func (s *session) mixtureFits(ctx context.Context) ([]candidate, error) {
	fits := make([]candidate, 4)
	return fits, parallel.For(ctx, s.Workers, len(fits), func(ctx context.Context, _, i int) error {
		name := fmt.Sprint("mixture ", i)
		warm, err := s.walk(ctx, name, s.fresh(name, nil, s.sparseWidths()), s.rows, s.grid(0.025), s.sparseSteps())
		if err != nil {
			return err
		}
		j := s.gradientJob(s.rows, 2*s.sparseSteps(), convex.Penalty{})
		j.Prior = s.Prior
		fits[i], err = s.run(ctx, name, warm[0], j)
		return err
	})
}

// refit trains the connections that c has left, free of the Lasso's shrinkage.
func (s *session) refit(ctx context.Context, name string, c candidate, rows *engine.Rows) (candidate, error) {
	// A slight ridge keeps saturated units and separated classes from drifting. It
	// is a prior on the weights, so it counts for less where the noise is small.
	p := convex.Penalty{KeepZeros: true, Ridge: 0.1 / float64(rows.Len())}
	switch {
	case rows.Class:
	case c.net.Depth() == 0:
		p.Ridge = 0
	default:
		p.Ridge *= min(4*c.trace[len(c.trace)-1].Train, 1)
	}
	return s.run(ctx, name, c, s.gradientJob(rows, s.sparseSteps()/2, p))
}

// bestRefit refits the cuts and returns the one of least EBIC.
func (s *session) bestRefit(ctx context.Context, name string, cuts []candidate) (scored, error) {
	results := make([]scored, len(cuts))
	err := parallel.For(ctx, s.Workers, len(cuts), func(ctx context.Context, _, i int) error {
		whole := cuts[i].with(cuts[i].net.Reconnect(s.keep, len(cuts[i].hidden)))
		c, err := s.refit(ctx, fmt.Sprint(name, "/", i), whole, s.rows)
		if err != nil {
			return err
		}
		losses, err := s.evaluate(ctx, c, s.rows)
		if err != nil {
			return err
		}
		visible, err := s.visibleEBIC(ctx, c.net)
		results[i] = scored{c, s.ebic(c.net, losses) + visible}
		return err
	})
	return slices.MinFunc(results, func(a, b scored) int { return cmp.Compare(a.ebic, b.ebic) }), err
}

// ebic is the extended BIC of Chen and Chen (2008): the deviance, ln n for each
// parameter and 2 ln p for each input. The parameters' price rises as they use
// up the rows, or a network that interpolates a small sample would always win.
func (s *session) ebic(n *engine.Network, losses engine.Losses) float64 {
	rows, deviance := s.rows.EffectiveLen(), 0.0
	for _, loss := range losses.ByResponse() {
		if s.rows.Class {
			deviance += 2 * rows * loss
		} else {
			deviance += rows * math.Log(max(loss, 1e-12)) // float32 resolves no less
		}
	}
	size, inputs := float64(n.Size()), float64(len(model.Used(n, s.coding.Coding)))
	observations := rows * float64(s.rows.Y.Cols)
	if size >= observations {
		return math.Inf(1)
	}
	return deviance + size*math.Log(rows)*observations/(observations-size) + 2*inputs*math.Log(float64(len(s.coding.Inputs)))
}

// dropInputs removes the least important input and refits, while EBIC falls.
func (s *session) dropInputs(ctx context.Context, best scored) (scored, error) {
	for round := 0; len(best.net.Inputs) > len(s.keep); round++ {
		cuts, err := s.smaller(ctx, best.candidate)
		if err != nil {
			return scored{}, err
		}
		smaller, err := s.bestRefit(ctx, fmt.Sprint("drop/", round), cuts)
		if err != nil || smaller.ebic > best.ebic {
			return best, err
		}
		best = smaller
	}
	return best, nil
}

// smaller returns the cuts of c to try next.
func (s *session) smaller(ctx context.Context, c candidate) ([]candidate, error) {
	if c.net.Visible != nil {
		return s.causalCuts(ctx, c)
	}
	importance, err := s.importance(ctx, c.net, s.rows)
	if err != nil {
		return nil, err
	}
	free := slices.DeleteFunc(s.used(c.net), func(j int) bool { return slices.Contains(s.Keep, s.coding.Inputs[j].Name) })
	return []candidate{c.with(c.net.Without(s.weakest(free, importance)))}, nil
}

// importance returns the root mean square of n's slope in each variable.
func (s *session) importance(ctx context.Context, n *engine.Network, rows *engine.Rows) ([]float64, error) {
	gradient, err := engine.InputGradient(ctx, n, rows, s.Workers)
	if err != nil {
		return nil, err
	}
	rms := make([]float64, len(s.coding.Inputs))
	for column, j := range s.coding.Owners() {
		rms[j] = math.Hypot(rms[j], gradient.RMS[column])
	}
	return rms, nil
}

// weakest returns the coded columns of the least important of the variables.
func (s *session) weakest(variables []int, importance []float64) []int {
	return s.columnsOf([]int{slices.MinFunc(variables, func(a, b int) int { return cmp.Compare(importance[a], importance[b]) })})
}
