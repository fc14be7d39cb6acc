package stonet

import (
	"cmp"
	"fmt"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/number"
)

// Penalty is a penalty on the weights. The zero Penalty leaves the choice to
// the estimator.
type Penalty model.Penalty

// Lasso adds λ‖w‖₁ to the mean loss: half the squared error of the standardized
// response, or the cross-entropy. Biases are free. Useful values lie near
// 0.1·√(ln p / n) for a network, and ten times that for a linear model.
func Lasso(lambda float64) Penalty { return Penalty(model.NewPenalty(&lambda, nil)) }

// NoPenalty leaves the weights free.
func NoPenalty() Penalty { return Lasso(0) }

// MixtureConfig describes the prior of Mixture. The zero value is its authors' default.
type MixtureConfig struct {
	Spike float64 // variance of the weights that are as good as zero; 0 means 0.001
	Slab  float64 // variance of the others; 0 means 0.1
	Share float64 // prior chance of the slab; 0 means 1e-6
}

// Mixture gives each weight the prior Share·N(0, Slab) + (1−Share)·N(0, Spike) of
// Sun, Song and Liang (2022), and prunes those likelier to come from the spike.
// Unlike the Lasso it hardly shrinks the large weights. It needs SGHMC or SGLD.
func Mixture(cfg MixtureConfig) Penalty {
	return Penalty(model.NewPenalty(nil, &engine.Mixture{Spike: cmp.Or(cfg.Spike, 1e-3), Slab: cmp.Or(cfg.Slab, 0.1), Share: cmp.Or(cfg.Share, 1e-6)}))
}

// Lambda returns the Lasso's λ, and false for any other Penalty.
func (p Penalty) Lambda() (lambda float64, ok bool) {
	if given, _ := model.Penalty(p).Parts(); given != nil {
		return *given, true
	}
	return 0, false
}

func (p Penalty) String() string {
	switch lambda, prior := model.Penalty(p).Parts(); {
	case prior != nil:
		return fmt.Sprintf("mixture prior (spike %s, slab %s, share %s), pruned below %s",
			number.Format(prior.Spike), number.Format(prior.Slab), number.Format(prior.Share), number.Format(prior.Threshold()))
	case lambda == nil:
		return "chosen from the data"
	case *lambda == 0:
		return "none"
	default:
		return "Lasso, λ = " + number.Format(*lambda)
	}
}
