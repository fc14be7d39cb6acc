package engine

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/convex"
)

// iro is imputation-regularized optimization (Liang, Jia, Xue, Li and Luo,
// 2018): stochastic EM with a Lasso for each unit.
type iro struct {
	*Job
	current    *Network
	imputation *imputation
	inputs     *convex.Design
	responses  [][]float64
	sum        []float64 // of the iterates that are averaged
}

// step is one iteration.
func (t *iro) step(ctx context.Context, k int, n noise) error {
	// Impute: draw every row's latent layers given its response.
	latent, err := t.imputation.draw(ctx, t.current, n, k)
	if err != nil {
		return err
	}

	// Refit: with those filled in, each layer is a regression on the one below.
	next, below := t.current.Clone(), t.inputs
	for i, layer := range next.Layers {
		// Eq. 5 weighs a layer's squared error by its precision.
		fit := regression{below, t.layerPenalty(i, n.variance[i]/n.output(), k), t.stop(n.variance[i]), t.Workers}
		switch {
		case i == 0 && t.First != nil:
			err = t.First.Refit(ctx, latent[0].y)
		case i < next.Depth():
			_, err = fit.refit(ctx, layer, latent[i].y, false)
		default:
			err = t.refitOutput(ctx, fit, layer)
		}
		if err != nil {
			return err
		}
		if i < next.Depth() {
			below = t.Rows.design(latent[i].u)
		}
	}
	t.current = next
	t.average(k)
	return nil
}

// refitOutput regresses the responses on the last hidden layer. Imputed latents
// often separate classes, and then only a penalty bounds the weights. So a ridge
// makes up what the Lasso lacks of 1/n, the weight of a standard normal prior.
func (t *iro) refitOutput(ctx context.Context, fit regression, output Layer) error {
	if t.Rows.Class {
		fit.stop.Iterations = 2 // Newton steps; the next refit goes on from here
		// K-StoNet's published settings have a Lasso alone, however light.
		if t.First == nil || t.Penalty.Lasso == 0 {
			fit.penalty.Ridge = max(fit.penalty.Ridge, 1/float64(t.Rows.Len())-t.Penalty.Lasso)
		}
	}
	_, err := fit.refit(ctx, output, t.responses, t.Rows.Class)
	return err
}

func (t *iro) layerPenalty(layer int, share float64, k int) convex.Penalty {
	p := t.Penalty
	if layer == 0 {
		p = t.firstPenalty()
	}
	if t.First != nil { // the authors of K-StoNet give every layer the same
		share = 1
	}
	p.Lasso, p.Ridge = share*t.lasso(k), share*p.Ridge
	return p
}

// stop ends a layer's refit at a hundredth of the sampling error in its covariances,
// which the next imputation draws anew.
func (t *iro) stop(variance float64) convex.Stop {
	return convex.Stop{Tolerance: 0.01 * math.Sqrt(min(variance, 1)/float64(t.Rows.Len())), Iterations: 200}
}

// average ends the run on the mean of its last iterates, which otherwise keep
// fluctuating as a Markov chain does. A FirstLayer has only its last one.
func (t *iro) average(k int) {
	count := min((t.Steps+1)/2, 100)
	if k < t.Steps-count || t.First != nil {
		return
	}
	rest := t.sum
	for _, part := range t.current.parts() {
		floats.Add(rest[:len(part)], part)
		if k == t.Steps-1 {
			floats.ScaleTo(part, 1/float64(count), rest[:len(part)])
		}
		rest = rest[len(part):]
	}
}

func newIRO(j *Job, from State) (*iro, error) {
	t := &iro{
		Job: j, current: from.Network, imputation: newImputation(j), sum: make([]float64, j.Start.Parameters()),
		inputs: j.Rows.design(j.Rows.inputColumns(j.Start)), responses: j.Rows.responseColumns(),
	}
	if len(from.Memory) != 0 && len(from.Memory) != len(t.sum) {
		return nil, ErrBadState
	}
	copy(t.sum, from.Memory)
	return t, nil
}

func (t *iro) network() *Network { return t.current }
func (t *iro) memory() []float64 { return slices.Clone(t.sum) }
