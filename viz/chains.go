package viz

import (
	"errors"
	"slices"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// Chains draws the latent chains of a diagnosis, sweep by sweep, and marks how
// far training ran them. Chains that have levelled off by the mark were in
// equilibrium. For the loss, pass the diagnosis to [MSEPath].
func Chains(d *stonet.Diagnosis) *Chart {
	return &Chart{what: "the chains", takes: []option{optNames, optLogX, optLogY}, build: func(o options) (*figure.Figure, error) {
		if d == nil {
			return nil, errNil
		}
		if len(d.Chains) == 0 {
			return nil, errors.New("there are none, since this model imputes no latent variables; diagnose a StoNet with a hidden layer")
		}
		var own []string
		var all []float64
		for _, c := range d.Chains {
			own, all = append(own, c.Name), append(all, c.Values...)
		}
		names, err := o.names.or(own)
		if err != nil {
			return nil, err
		}
		finite := finiteValues(all)
		if len(finite) == 0 {
			return nil, errors.New("every value is missing or infinite; the sampler may have diverged")
		}
		f := &figure.Figure{
			Title: "Latent chains", Subtitle: capitalize(d.Verdict),
			X: figure.Axis{Label: "Sweep", Scale: figure.Count}, Y: figure.Axis{Label: "Mean square", Zero: true},
		}
		if slices.Max(finite) > 1000 { // a chain that blows up would flatten the others
			f.Y = logAxis(f.Y)
		}
		curves := make([]curve, len(names))
		for k, c := range d.Chains {
			curves[k] = curve{name: names[k], y: c.Values, plain: true}
			for sweep := range c.Values {
				curves[k].x = append(curves[k].x, float64(sweep))
			}
		}
		addCurves(f, curves)
		if d.Sweeps > 0 {
			f.Mark("Training used "+number.Count(d.Sweeps, "sweep"), figure.Rule{At: float64(d.Sweeps), Upright: true})
		}
		noteGaps(f, len(all)-len(finite))
		return f, noteRefused(f)
	}}
}
