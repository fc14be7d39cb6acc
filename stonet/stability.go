package stonet

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/fit"
)

// StabilityConfig controls Stability. The zero value is valid.
type StabilityConfig struct {
	Resamples int     // 0 means 50
	Share     float64 // of the rows in each, drawn without replacement; 0 means 0.5
	Fit       Config  // for each fit; its Seed and Workers are not used

	Seed    uint64
	Workers int
}

// Frequencies are how often each input was selected.
type Frequencies struct {
	Inputs    []string
	Share     []float64 // of the resamples that selected each input, falling
	Resamples int

	notes []string
}

// Stability repeats the selection of Fit on random subsamples, without the dense
// challenge (Meinshausen and Bühlmann, 2010). An input that is nearly always
// selected does not owe that to a few rows or to the seed. Half of the rows detect
// less than all, and correlated inputs share their selections, so a low frequency
// does not show that an input is irrelevant.
func Stability(ctx context.Context, d *Data, cfg StabilityConfig) (*Frequencies, error) {
	cfg.Fit.Seed, cfg.Fit.Workers = cfg.Seed, cfg.Workers
	resamples := cmp.Or(cfg.Resamples, 50)
	s, err := fit.Stability(ctx, cfg.Fit.request(d), resamples, cmp.Or(cfg.Share, 0.5))
	if err != nil {
		return nil, wrap(err)
	}
	order := data.Indices(len(s.Inputs))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.Counts[b], s.Counts[a]) })
	f := &Frequencies{Inputs: data.Pick(s.Inputs, order), Resamples: resamples, notes: s.Notes}
	for _, j := range order {
		f.Share = append(f.Share, float64(s.Counts[j])/float64(resamples))
	}
	return f, nil
}

// Summary tabulates the frequencies.
func (f *Frequencies) Summary() Summary {
	if f == nil {
		return Summary{}
	}
	return Summary{
		Title: "Selection frequencies", Facts: []Fact{{"Resamples", strconv.Itoa(f.Resamples)}}, Notes: slices.Clone(f.notes),
		Table: cloneTable([]Column{{Name: "input", Text: f.Inputs}, {Name: "share selected", Numbers: f.Share}}),
	}
}

func (f *Frequencies) String() string { return f.Summary().String() }
