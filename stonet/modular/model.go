package modular

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Model is a fitted modular StoNet. It never changes, and is safe for concurrent use.
type Model struct{ f *fitted }

var errNoModel = errors.New("modular: the model is not fitted; get one from Fit or Load")

func (m *Model) empty() bool { return m == nil || m.f == nil }

// Config returns the settings that m was fitted with, with all that was tuned
// filled in. Fitting the same rows with it gives the same network in a single run.
func (m *Model) Config() Config {
	if m.empty() {
		return Config{}
	}
	s, d := system.Model(&model.Model{Settings: m.f.Settings}).Config(), m.f.Design
	return Config{
		Intermediate: slices.Clone(m.f.Listed), Screen: m.f.Screen,
		First: d.First.module(), Second: d.Second.module(), Variances: d.Noise,
		Activation: s.Activation, Missing: s.Missing, Epochs: s.Epochs, Batch: s.Batch, Sweeps: s.Sweeps, Rate: s.Rate, Seed: s.Seed,
	}
}

func (s shape) module() Module {
	return Module{Hidden: append([]int(nil), s.Hidden...), Linear: len(s.Hidden) == 0, Penalty: stonet.Lasso(s.Lambda)}
}

// Intermediate returns the columns of Z that m has latent units for: all, or
// those that Screen kept.
func (m *Model) Intermediate() []string {
	if m.empty() {
		return nil
	}
	return m.f.Z.names()
}

// Importance returns that of every column of X, the most important first. It is
// the gradient of μ₂(μ₁(x)), so it follows an input through both modules.
func (m *Model) Importance() []stonet.Importance {
	if m.empty() {
		return nil
	}
	rms, mean := model.Importance(m.f.Gradient, m.f.Coding)
	ranked := make([]stonet.Importance, len(rms))
	for j, v := range m.f.Coding.Inputs {
		ranked[j] = stonet.Importance{Input: v.Name, RMS: rms[j], Mean: mean[j]}
	}
	slices.SortStableFunc(ranked, func(a, b stonet.Importance) int { return cmp.Compare(b.RMS, a.RMS) })
	return ranked
}

// Trace returns the error of Predict during training, on the training rows or on
// 500 of them. [Compare] gives that on test rows too.
func (m *Model) Trace() stonet.Trace {
	if m.empty() {
		return stonet.Trace{}
	}
	name, factor := model.LossUnit(m.f.Coding)
	t := stonet.Trace{Loss: name}
	for _, at := range m.f.Trace {
		t.Epoch, t.Train = append(t.Epoch, at.Epoch), append(t.Train, factor*at.FromBoth)
	}
	return t
}

// Summary describes the two modules and how they were chosen, and tabulates the
// columns of Z.
func (m *Model) Summary() stonet.Summary {
	if m.empty() {
		return stonet.Summary{Title: "A modular model that is not fitted"}
	}
	f, last := m.f, m.f.Trace[len(m.f.Trace)-1]
	pruned := f.Network.Threshold(0)
	first, second := modules(pruned)
	name, factor := model.LossUnit(f.Coding)
	cells := make([]float64, len(f.Cells))
	for j, count := range f.Cells {
		cells[j] = float64(count)
	}
	return stonet.Summary{
		Title: "Modular StoNet", Notes: slices.Clone(f.Notes), Warnings: slices.Clone(f.Warnings),
		Facts: []stonet.Fact{
			{Name: "Response", Value: responses(f.Coding)},
			{Name: "Rows", Value: strconv.Itoa(f.Rows)},
			{Name: "Inputs used", Value: fmt.Sprintf("%d of %d", len(model.Used(pruned, f.Coding)), len(f.Coding.Inputs))},
			{Name: "First module", Value: describe(first, f.Design.First)},
			{Name: "Second module", Value: describe(second, f.Design.Second)},
			{Name: "Standardized variances", Value: f.Design.Noise.describe()},
			{Name: "Chosen by", Value: f.Choice},
			{Name: "Trained by", Value: "adaptive SGHMC"},
			{Name: "Training " + name, Value: fmt.Sprintf("%s from X, %s from X and Z", number.Format(factor*last.FromX), number.Format(factor*last.FromBoth))},
			{Name: "Seed", Value: strconv.FormatUint(f.Settings.Seed, 10)},
		},
		Table: []stonet.Column{{Name: "intermediate", Text: f.Z.names()}, {Name: "rows measured", Numbers: cells}},
	}
}

func (m *Model) String() string { return m.Summary().String() }

func responses(c *data.Coding) string {
	var names []string
	for _, v := range c.Outputs {
		names = append(names, v.Name)
	}
	if c.Class() {
		return fmt.Sprintf("%s (%d classes)", names[0], len(c.Classes))
	}
	return strings.Join(names, ", ")
}

// describe gives a network's widths, less the units that the penalty erased.
func describe(n *engine.Network, s shape) string {
	var widths []string
	for _, w := range n.Widths() {
		widths = append(widths, strconv.Itoa(w))
	}
	kind := string(n.Activation)
	if n.Depth() == 0 {
		kind = "linear"
	}
	return fmt.Sprintf("%s, %s; penalty: %v", strings.Join(widths, "-"), kind, stonet.Lasso(s.Lambda))
}

func (v Variances) describe() string {
	text := fmt.Sprintf("latent %s, measurement %s", number.Format(v.Latent), number.Format(v.Measurement))
	if v.Response > 0 {
		text += ", response " + number.Format(v.Response)
	}
	return text
}
