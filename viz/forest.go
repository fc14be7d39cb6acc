package viz

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet/causal"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// Forest draws treatment effects one below another, each with its confidence
// interval: the methods of [causal.Compare], or an effect's Contrasts or
// Subgroups. Zero is marked if it is near. [Chart.MarkX] adds a known effect.
func Forest(effects *causal.Contrasts) *Chart {
	return &Chart{what: "the forest plot", takes: []option{optNames}, build: func(o options) (*figure.Figure, error) {
		if err := checkContrasts(effects); err != nil {
			return nil, err
		}
		names, err := o.names.or(effects.Names)
		if err != nil {
			return nil, err
		}
		f := &figure.Figure{
			Title: effects.Summary().Title, Rows: names, Height: heightForRows(max(len(names), 3)),
			X: figure.Axis{Label: fmt.Sprintf("Effect, with its %s interval", number.Percent(effects.Level))},
		}
		values := finiteValues(slices.Concat(effects.Estimate, effects.Lower, effects.Upper))
		if low, high := slices.Min(values), slices.Max(values); math.Abs(low+high)/2 <= 1.5*(high-low) {
			f.Add("", figure.Rule{Upright: true})
		}
		heights, bare := rowHeights(len(names)), 0
		for k, y := range heights {
			ends := []float64{effects.Lower[k], effects.Upper[k]}
			if countFinite(ends) == 2 {
				f.Add("", figure.Line{X: ends, Y: []float64{y, y}, Color: figure.Blue, Width: 1.4})
			} else if figure.Finite(effects.Estimate[k]) {
				bare++
			}
		}
		f.Add("", figure.Points{X: effects.Estimate, Y: heights, Color: figure.Blue, Shape: figure.Square, Radius: 3})
		if noteGaps(f, len(names)-countFinite(effects.Estimate)); bare > 0 {
			f.Notes = append(f.Notes, "An estimate without a line has no standard error.")
		}
		return f, nil
	}}
}

func checkContrasts(c *causal.Contrasts) error {
	const most = 80 // their names fill the tallest chart
	switch {
	case c == nil:
		return errNil
	case countFinite(c.Estimate) == 0:
		return errors.New("it has no estimate; give the result of causal.Compare, Contrasts or Subgroups")
	case len(c.Names) > most:
		return fmt.Errorf("%d effects cannot be read on one chart; give at most %d, or show their table", len(c.Names), most)
	case !isLevel(c.Level):
		return fmt.Errorf("its Level is %v; give a share between 0 and 1, such as 0.95", c.Level)
	}
	n := len(c.Names)
	return cmp.Or(sameLength("Estimate", len(c.Estimate), "Names", n), sameLength("Lower", len(c.Lower), "Names", n), sameLength("Upper", len(c.Upper), "Names", n))
}
