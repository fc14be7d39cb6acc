package fit

import (
	"context"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/convex"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
)

// Chains runs the sampler that trained m on rows of set, for far longer than
// training did; see engine.Job.Chains. It also returns the sweeps that training
// used. A model that imputes nothing has no chains.
func Chains(ctx context.Context, m *model.Model, set *data.Set) (chains [][]float64, sweeps int, err error) {
	rows, err := engine.NewRows(ctx, m.Coding, set)
	if err != nil {
		return nil, 0, err
	}
	s := &session{Request: Request{Settings: m.Settings}}
	j := s.gradientJob(rows, 1, convex.Penalty{})
	if s.Trainer == model.IRO {
		j = s.iroJob(rows, 0, false)
	}
	if sweeps = j.Sampler.Sweeps; sweeps == 0 || m.Network.Depth() == 0 {
		return nil, 0, nil
	}
	j.Start, j.Seed, j.Noise, j.Sampler.Sweeps = m.Network, s.seed("chains"), engine.NoiseRule{Variances: m.Variances}, max(100, 4*sweeps)
	chains, err = j.Chains(ctx, 0)
	return chains, sweeps, err
}
