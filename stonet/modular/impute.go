package modular

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// ImputeConfig controls Impute. The zero value is valid.
type ImputeConfig struct {
	IgnoreResponse bool // condition on X and Z alone, as Predict does
	Draws          int  // for each row that has its response; 0 means 200

	Seed    uint64 // 0 is an ordinary seed, never the clock
	Workers int    // 0 means all cores; does not affect the result
}

// Imputation is the posterior of the latent layer, in the units of Z. A row left
// out under DropMissing holds NaN.
type Imputation struct {
	names           []string
	mean, sd        [][]float64 // a column for each unit
	sampled, draws  int
	notes, warnings []string
}

// Impute returns the law of the latent layer given all that each row of d holds:
// X, the measured cells of Z, and the response, or all of several. It is a denoised
// Z with its gaps filled. Without the response the law is normal and exact; with it,
// the trainer's sampler draws from it. The weights and variances are taken as known.
//
// An imputation that has seen the response must not be used to predict it.
func (m *Model) Impute(ctx context.Context, d *stonet.Data, cfg ImputeConfig) (*Imputation, error) {
	if m.empty() {
		return nil, errNoModel
	}
	im, err := m.f.impute(ctx, system.Set(d), cfg)
	if err != nil {
		return nil, wrap(err)
	}
	return im, nil
}

func (f *fitted) impute(ctx context.Context, s *data.Set, cfg ImputeConfig) (*Imputation, error) {
	if cfg.Draws < 0 || cfg.Draws == 1 {
		return nil, fmt.Errorf("the Draws setting is %d; give at least 2, or 0 for the default", cfg.Draws)
	}
	rows, err := f.match(s, true)
	if err = cmp.Or(checkWorkers(cfg.Workers), err); err != nil {
		return nil, err
	}
	units := f.Z.units()
	columns, err := f.eachRow(ctx, rows, 2*units, workers(cfg.Workers), func(c *chain, to []float64) {
		copy(to, c.mean)
		copy(to[units:], c.sd)
	})
	if err != nil {
		return nil, err
	}
	im := &Imputation{mean: columns[:units], sd: columns[units:], draws: cmp.Or(cfg.Draws, 200), notes: rows.x.Notes, warnings: rows.x.Warnings}
	if _, none := rows.x.Labelled(); none == nil && !cfg.IgnoreResponse {
		if err := f.sample(ctx, im, s, cfg); err != nil {
			return nil, err
		}
	}
	im.restore(f.Z)
	return im, nil
}

// sample replaces the moments of the rows that have a response.
func (f *fitted) sample(ctx context.Context, im *Imputation, s *data.Set, cfg ImputeConfig) error {
	rows, at, err := labelledRows(ctx, f.Coding, f.Z, s)
	if err != nil {
		return err
	}
	ctx, task := progress.Start(ctx, "Imputing", int64(im.draws)*int64(len(at)))
	defer task.Finish()
	j := engine.Job{
		Start: f.Network, Rows: rows, Sampler: engine.DefaultSampler(), Noise: engine.NoiseRule{Variances: f.Design.variances()},
		Steps: im.draws, Seed: cfg.Seed, Workers: workers(cfg.Workers), Task: task,
	}
	j.Sampler.Sweeps = max(f.Settings.Sweeps, 20*f.Design.Noise.slowness(rows)) // no later step makes up for a chain that ends early
	mean, sd, err := j.Posterior(ctx, f.Network.Visible[0].Layer)
	if err != nil {
		return err
	}
	for unit := range mean {
		for k, i := range at {
			im.mean[unit][i], im.sd[unit][i] = mean[unit][k], sd[unit][k]
		}
	}
	im.sampled = len(at)
	return nil
}

// restore names the units, and undoes their standardizing.
func (im *Imputation) restore(z intermediate) {
	for _, v := range z.Measured {
		for k, center := range v.Center {
			unit, name := len(im.names), v.Name
			if v.Levels != nil {
				name += "=" + v.Levels[v.FirstLevel()+k]
			}
			floats.Scale(v.Scale[k], im.mean[unit])
			floats.AddConst(center, im.mean[unit])
			floats.Scale(v.Scale[k], im.sd[unit])
			im.names = append(im.names, name)
		}
	}
	im.names = append(im.names, z.Unmeasured...)
}

// Names returns the name of each latent unit: that of its column of Z, or for a
// category "column=level".
func (im *Imputation) Names() []string {
	if im == nil {
		return nil
	}
	return slices.Clone(im.names)
}

// Mean returns the posterior means, with a row for each observation and a column
// for each of Names.
func (im *Imputation) Mean() *mat.Dense {
	if im == nil {
		return nil
	}
	return matrix(im.mean)
}

// SD returns the posterior standard deviations, laid out as Mean is.
func (im *Imputation) SD() *mat.Dense {
	if im == nil {
		return nil
	}
	return matrix(im.sd)
}

func matrix(columns [][]float64) *mat.Dense {
	if len(columns) == 0 {
		return nil
	}
	m := mat.NewDense(len(columns[0]), len(columns), nil)
	for j, column := range columns {
		m.SetCol(j, column)
	}
	return m
}

// Summary tabulates the posterior means.
func (im *Imputation) Summary() stonet.Summary {
	if im == nil || im.names == nil {
		return stonet.Summary{}
	}
	s := stonet.Summary{
		Title: "Posterior mean of the latent layer", Facts: []stonet.Fact{{Name: "Rows", Value: strconv.Itoa(len(im.mean[0]))}},
		Notes: slices.Clone(im.notes), Warnings: slices.Clone(im.warnings),
	}
	if im.sampled > 0 {
		s.Facts = append(s.Facts, stonet.Fact{Name: "Given the response", Value: fmt.Sprintf("%s, from %d draws each", number.Count(im.sampled, "row"), im.draws)})
	}
	for unit, name := range im.names {
		s.Table = append(s.Table, stonet.Column{Name: name, Numbers: slices.Clone(im.mean[unit])})
	}
	return s
}

func (im *Imputation) String() string { return im.Summary().String() }
