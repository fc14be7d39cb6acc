package viz

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/viz/internal/figure"
)

// Frequencies draws how often each input was selected over resamples, for the
// twenty most frequent. A note says how often the others were. Add a threshold
// with [Chart.MarkX], as a share such as 0.6.
func Frequencies(fr *stonet.Frequencies) *Chart {
	return &Chart{what: "the selection frequencies", takes: []option{optNames}, build: func(o options) (*figure.Figure, error) {
		if err := checkFrequencies(fr); err != nil {
			return nil, err
		}
		names, err := o.names.or(fr.Inputs)
		if err != nil {
			return nil, err
		}
		f := &figure.Figure{Title: "Selection frequencies", X: figure.Axis{Label: "Resamples in which the input was selected", Scale: figure.Percent}}
		if fr.Resamples > 0 {
			f.Subtitle = "Over " + number.Count(fr.Resamples, "resample")
		}
		order := indices(len(names))
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(fr.Share[b], fr.Share[a]) })
		if rest := order[min(len(order), mostBars):]; len(rest) > 0 {
			f.Notes = append(f.Notes, fmt.Sprintf("Not drawn: %s, selected in at most %s of the resamples.", number.Count(len(rest), "more input"), number.Percent(fr.Share[rest[0]])))
			order = order[:mostBars]
		}
		for _, j := range order {
			f.Rows = append(f.Rows, names[j])
		}
		f.Add("", figure.Bars{X: pick(fr.Share, order), Y: rowHeights(len(order)), Color: figure.PaleBlue}, figure.Rule{Upright: true}, figure.Rule{At: 1, Upright: true})
		f.Height = heightForRows(len(order))
		return f, nil
	}}
}

func checkFrequencies(fr *stonet.Frequencies) error {
	if fr == nil {
		return errNil
	}
	if len(fr.Inputs) == 0 {
		return errors.New("there are no inputs; make them with stonet.Stability")
	}
	if j := slices.IndexFunc(fr.Share, func(share float64) bool { return !(share >= 0 && share <= 1) }); j >= 0 {
		return fmt.Errorf("its Share[%d] is %v; give a share from 0 to 1", j, fr.Share[j])
	}
	return sameLength("Share", len(fr.Share), "Inputs", len(fr.Inputs))
}
