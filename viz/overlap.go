package viz

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet/causal"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// Overlap draws the fitted propensities of the treated and of the controls, before
// clipping, each as shares of its arm. Where one arm has rows and the other has
// none, the estimate extrapolates. See also [Chart.Bins] and [Chart.Names].
func Overlap(effect *causal.Effect) *Chart {
	return &Chart{what: "the overlap", takes: []option{optNames, optBins}, build: func(o options) (*figure.Figure, error) {
		rows, cfg := effect.Rows(), effect.Config()
		if rows.Row == nil {
			return nil, errNoEffect
		}
		if rows.Propensity == nil {
			return nil, fmt.Errorf("%s fits no propensity; draw the overlap from another method", cfg.Method)
		}
		names, err := o.names.or([]string{"Treated: " + cfg.Treated, "Control: " + cfg.Control})
		if err != nil {
			return nil, err
		}
		f := &figure.Figure{
			Title: "Overlap of the arms", Subtitle: propensityRange(rows, cfg.Clip),
			X: figure.Axis{Label: "Fitted propensity"}, Y: figure.Axis{Label: "Per cent of the arm"},
		}
		if len(effect.Contrasts().Names) > 1 {
			f.Notes = append(f.Notes, fmt.Sprintf("These are the chances of %s alone. The effect's summary also covers those of %s.", cfg.Treated, cfg.Control))
		}
		edges := floats.Span(make([]float64, 1+cmp.Or(o.bins, 20)), 0, 1)
		for k, arm := range []string{cfg.Treated, cfg.Control} {
			shares := make([]float64, len(edges)-1)
			for i, p := range rows.Propensity {
				if rows.Arm[i] == arm {
					shares[binOf(edges, p)]++
				}
			}
			count := floats.Sum(shares)
			floats.Scale(100/count, shares)
			f.Add(fmt.Sprintf("%s (%s)", names[k], number.Count(int(count), "row")), figure.Bins{Edges: edges, Counts: shares, Color: figure.Palette[k], Overlaid: true})
		}
		return f, nil
	}}
}

var errNoEffect = errors.New("the effect is not estimated; check the error of the call that should have made it")

func propensityRange(rows *causal.Rows, clip float64) string {
	clipped := 0
	for i, p := range rows.Propensity {
		if math.Abs(p-rows.Clipped[i]) > 1e-15 {
			clipped++
		}
	}
	return fmt.Sprintf("Propensities run from %s to %s; %d of %d were clipped at %s",
		number.Format(slices.Min(rows.Propensity)), number.Format(slices.Max(rows.Propensity)), clipped, len(rows.Row), number.Format(clip))
}
