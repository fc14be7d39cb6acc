package modular

import (
	"context"
	"fmt"
	"slices"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/internal/spell"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Fit trains a modular StoNet on d. With the columns standardized, and s₁, s₂ and
// s₃ the variances of the three noises, it minimizes
//
//	−(1/n) Σ log p(y, z | x) + λ₁‖w₁‖₁/(s₁ + s₃) + λ₂‖w₂‖₁/s₂
//
// by adaptive SGHMC, imputing the latent layer for every mini-batch. A missing
// cell of Z drops its term. For a class, p has a softmax and s₂ is 1.
//
// The sizes, penalties and variances that cfg leaves open are chosen by a local
// search on held-out rows; the model is then trained afresh on all rows. X is
// taken to act on the response through the latent layer alone, and nothing checks
// that. If ctx is canceled, Fit returns promptly with an error wrapping ctx.Err().
func Fit(ctx context.Context, d *stonet.Data, cfg Config) (*Model, error) {
	ctx, task := progress.Start(ctx, "Fitting the modular StoNet", 0)
	defer task.Finish()
	s, err := begin(ctx, system.Set(d), cfg, task)
	if err != nil {
		return nil, wrap(err)
	}
	f, err := s.fit(ctx, nil)
	if err != nil {
		return nil, wrap(err)
	}
	return &Model{f}, nil
}

// fit tunes and trains. watch, which may be nil, sees the network at every mark of the trace.
func (s *session) fit(ctx context.Context, watch func(*engine.Network, Variances) error) (*fitted, error) {
	d, err := s.tune(ctx)
	if err != nil {
		return nil, err
	}
	f := &fitted{
		Settings: s.settings(), Listed: slices.Clone(s.Intermediate), Screen: s.Screen, Design: d,
		Coding: s.coding.Coding, Z: s.z, Rows: s.rows.Len(), Choice: s.choice(),
	}
	s.task.Stage(s.label+"training", int64(s.steps()))
	traced := few(s.rows)
	f.Network, err = run(ctx, s.modularJob(d, s.rows), func(epoch float64, n *engine.Network) error {
		m, err := assess(ctx, n, d.Noise, traced)
		f.Trace = append(f.Trace, mark{epoch, m.fromX / m.rows, m.fromBoth / m.rows})
		if err == nil && watch != nil {
			err = watch(n, d.Noise)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	pruned := f.Network.Threshold(0)
	if !slices.Contains(pruned.Widths(), 0) { // the engine cannot run a layer of no units
		f.Network = pruned
	}
	f.Cells, f.Notes = s.cells(), s.notes()
	f.Warnings = append(s.warnings(pruned), f.rarelyMeasured()...)
	f.Gradient, err = engine.InputGradient(ctx, f.Network, s.rows, s.Workers)
	return f, err
}

// cells counts the rows in which each column of Z was measured.
func (s *session) cells() []int {
	owners := s.z.owners()
	cells := make([]int, len(s.z.names()))
	for unit, j := range owners {
		cells[j] = 0 // a category's indicators are missing together
		for i := range s.rows.Len() {
			if !isGap(s.rows.Side.Row(i)[unit]) {
				cells[j]++
			}
		}
	}
	return cells
}

// rarelyMeasured warns of columns whose few cells cannot tie them to their latent
// units. Nor can tuning see the harm, since the held-out rows lack them too.
func (f *fitted) rarelyMeasured() []string {
	const enough = 20
	var rare []string
	for j, v := range f.Z.Measured {
		if f.Cells[j] < min(enough, f.Rows/2) {
			rare = append(rare, v.Name)
		}
	}
	if rare == nil {
		return nil
	}
	return []string{fmt.Sprintf("Measured in fewer than %d training rows: %s. Predictions that use them can be worse than those from X alone. "+
		"Measure them in more rows, or use PredictFromX.", enough, spell.List(rare))}
}

func (s *session) choice() string {
	switch {
	case !s.open():
		return "the config"
	case len(s.parts) == 0:
		return "fixed defaults"
	case len(s.parts) == 1:
		return fmt.Sprintf("the errors on %d held-out rows", s.parts[0].held.Len())
	}
	return fmt.Sprintf("%d-fold cross-validation", len(s.parts))
}

func (s *session) notes() []string {
	notes := slices.Clone(s.coding.Notes)
	if kept, all := len(s.z.names()), len(s.all.names()); kept < all {
		notes = append(notes, fmt.Sprintf("Kept the %d of %d intermediate columns that are most clearly correlated with the response in the training rows.", kept, all))
	}
	return notes
}

func (s *session) warnings(n *engine.Network) []string {
	var warnings []string
	if s.z.Unmeasured != nil {
		warnings = append(warnings, fmt.Sprintf("Empty, constant or an identifier in the training rows: %s. Their latent units were learned from the response alone, "+
			"and their cells are ignored in prediction. Measure them in some training rows, or leave them out.", spell.List(s.z.Unmeasured)))
	}
	if len(s.parts) == 0 && s.open() {
		warnings = append(warnings, "There are too few rows or groups to hold any out, so nothing was tuned. Add rows, or set the penalties and variances.")
	}
	if _, second := modules(n); !slices.ContainsFunc(second.Layers[0].W, func(w float64) bool { return w != 0 }) {
		warnings = append(warnings, "The penalty erased the second module, so every prediction is a constant. If it was tuned, Z says too little about the response; otherwise lower it.")
	} else if len(n.Inputs) == 0 {
		warnings = append(warnings, "The penalty erased every input, so predictions from X alone are a constant. If it was tuned, X says too little about Z; otherwise lower it.")
	}
	return warnings
}
