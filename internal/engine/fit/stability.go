package fit

import (
	"context"
	"fmt"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/engine/parallel"
)

// Selections are how often each input was selected.
type Selections struct {
	Inputs []string
	Counts []int
	Notes  []string
}

// Stability repeats Select's search for a sparse network on random subsamples,
// each with the given share of the rows.
func Stability(ctx context.Context, r Request, resamples int, share float64) (*Selections, error) {
	if resamples < 1 || resamples > 1e6 || !(share > 0 && share < 1) {
		return nil, fmt.Errorf("the settings Resamples and Share are %d and %v; give a positive count up to a million, and a share between 0 and 1", resamples, share)
	}
	r.arguments = fmt.Sprint(" a share of ", share)
	return within(ctx, r, "Resampling", func(s *session, ctx context.Context) (*Selections, error) {
		if err := s.checkLoad(load{runs: resamples, each: searchLoad.networks, copies: true}); err != nil {
			return nil, err
		}
		s.task.Stage("", int64(resamples))
		used := make([][]int, resamples)
		err := parallel.For(ctx, s.Workers, resamples, func(ctx context.Context, _, i int) (err error) {
			used[i], err = s.selectOnSubsample(ctx, fmt.Sprint("resample ", i), share)
			s.task.Add(1)
			return err
		})
		result := &Selections{Inputs: data.Names(s.coding.Set.Predictors), Counts: make([]int, len(s.coding.Inputs)), Notes: s.coding.Notes}
		for _, inputs := range used {
			for _, j := range inputs {
				result.Counts[j]++
			}
		}
		return result, err
	})
}

func (s *session) selectOnSubsample(ctx context.Context, name string, share float64) ([]int, error) {
	in, out := s.coding.Set.Split(1-share, data.Partition{Seed: s.seed(name)})
	if len(in) < 2 {
		return nil, fmt.Errorf("a share of %v leaves %d of the %d rows to fit; raise Share", share, len(in), s.rows.Len())
	}
	rows, _, err := s.part(ctx, out)
	if err != nil {
		return nil, err
	}
	sub := s.on(name, rows)
	sub.task = nil // progress counts whole resamples
	c, err := sub.sparse(ctx)
	if err != nil {
		return nil, err
	}
	return model.Used(c.net, s.coding.Coding), nil
}
