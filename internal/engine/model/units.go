package model

import (
	"math"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
)

// outputUnit is one standardized unit of the response in the user's units. With
// several responses there is no common unit, and results stay standardized.
func outputUnit(c *data.Coding) float64 {
	if len(c.Outputs) > 1 {
		return 1
	}
	return c.Outputs[0].Scale[0]
}

// LossUnit names the loss as users see it, and gives the factor that takes a
// standardized loss there.
func LossUnit(c *data.Coding) (name string, factor float64) {
	switch unit := outputUnit(c); {
	case c.Class():
		return "cross-entropy", 1
	case len(c.Outputs) > 1:
		return "standardized MSE", 1
	default:
		return "MSE", unit * unit
	}
}

// Importance gathers the gradient of the coded columns into that of the user's
// inputs, as stonet.Importance describes.
func Importance(g engine.Gradient, c *data.Coding) (rms, mean []float64) {
	rms, mean = make([]float64, len(c.Inputs)), make([]float64, len(c.Inputs))
	unit, leading := outputUnit(c), make([]float64, len(c.Inputs))
	for column, j := range c.Owners() {
		rms[j] = math.Hypot(rms[j], unit*g.RMS[column])
		if g.RMS[column] > leading[j] {
			leading[j], mean[j] = g.RMS[column], unit*g.Mean[column]
		}
	}
	return rms, mean
}
