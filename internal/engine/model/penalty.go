package model

import "github.com/stonotes/stonotes/internal/engine"

// Penalty is the underlying type of stonet.Penalty; see data.Handle. It holds no
// pointers, so that equal penalties compare as equal.
type Penalty struct {
	lambda float64
	lasso  bool
	prior  engine.Mixture
}

// NewPenalty returns the penalty of Settings with the given Lambda and Prior.
func NewPenalty(lambda *float64, prior *engine.Mixture) Penalty {
	switch {
	case prior != nil:
		return Penalty{prior: *prior}
	case lambda != nil:
		return Penalty{lambda: *lambda, lasso: true}
	}
	return Penalty{}
}

// Parts undoes NewPenalty.
func (p Penalty) Parts() (lambda *float64, prior *engine.Mixture) {
	switch {
	case p.lasso:
		return &p.lambda, nil
	case p.prior != engine.Mixture{}:
		return nil, &p.prior
	}
	return nil, nil
}
