package stonet

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/stonotes/stonotes/internal/engine/fit"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/number"
)

// Diagnosis says whether training converged, and how near the StoNet is to its
// noise-free network.
type Diagnosis struct {
	Converged bool   // the loss had settled, and the sampler is stable
	Verdict   string // the same in words
	Trace     Trace

	Chains []Chain // empty for a model that imputes nothing
	Sweeps int     // how far along the chains each imputation went in training

	// Variances holds each layer's σ², the output's last, for the standardized response.
	Variances []float64

	// Assumption holds, for each hidden layer k of the h, the quantity that
	// Assumption 1(v) needs to be small: h·d(h+1)·d(h)²···d(k+1)²·d(k)·σ(k)², with d the
	// widths. It is sufficient for Theorem 1 and far from necessary.
	Assumption []float64

	notes, warnings []string
}

// Chain follows one statistic of the sampler, averaged over up to 256 rows.
type Chain struct {
	Name   string
	Values []float64 // at the start, and after each sweep
}

// settled is the relative change in the loss, over the last third of the last
// run, up to which training counts as converged.
const settled = 0.03

func verdict(f *model.Model) string {
	switch {
	case f.Network.Depth() == 0:
		return "solved outright"
	case math.Abs(f.Drift) <= settled:
		return "the loss had settled"
	case f.Drift < 0:
		return fmt.Sprintf("the loss was still falling, by %.0f%% over the last third of the last run", -100*f.Drift)
	}
	return fmt.Sprintf("the loss was still rising, by %.0f%% over the last third of the last run", 100*f.Drift)
}

// Diagnose judges m's training. d should be the training rows: the sampler runs
// on them at the final weights, for far longer than it did in training, to show
// whether those few sweeps reach its equilibrium. A settled loss may still be a
// local optimum; compare seeds for that.
func (m *Model) Diagnose(ctx context.Context, d *Data) (*Diagnosis, error) {
	if _, err := m.match(d); err != nil {
		return nil, err
	}
	f := m.fitted()
	chains, sweeps, err := fit.Chains(ctx, f, d.set())
	if err != nil {
		return nil, wrap(err)
	}
	g := &Diagnosis{Converged: math.Abs(f.Drift) <= settled, Verdict: verdict(f), Trace: m.Trace(), Sweeps: sweeps}
	if !g.Converged {
		g.warnings = append(g.warnings, "Training had not converged. Raise Epochs; if the loss jumps about, lower Rate.")
	}
	if chains == nil {
		return g, nil
	}
	for i, values := range chains {
		name := "residual"
		if i < f.Network.Depth() {
			name = "layer " + strconv.Itoa(i+1) + " noise"
		}
		g.Chains = append(g.Chains, Chain{name, values})
	}
	g.judgeChains()
	g.judgeNoise(f)
	return g, nil
}

func (g *Diagnosis) judgeChains() {
	// A step that serves one sweep may be too long for a chain of many.
	whole := len(g.Chains[0].Values)
	stable := whole
	for _, c := range g.Chains {
		if at := slices.IndexFunc(c.Values, func(v float64) bool { return !(v < 1e4*max(c.Values[0], 1)) }); at >= 0 {
			stable = min(stable, at)
		}
	}
	arrived := stable == whole
	for i, c := range g.Chains {
		if g.Chains[i].Values = c.Values[:stable]; arrived {
			mean, sd := stat.MeanStdDev(c.Values[whole/2:], nil)
			arrived = math.Abs(c.Values[g.Sweeps]-mean) <= 4*sd+0.05*mean
		}
	}
	switch sweeps := number.Count(g.Sweeps, "sweep"); {
	case arrived:
		g.Verdict += "; the sampler reaches equilibrium in its " + sweeps
	case stable <= g.Sweeps:
		g.Converged, g.Verdict = false, g.Verdict+"; the sampler is unstable"
		g.warnings = append(g.warnings, "The latent chains blow up within the sweeps of one imputation. Lower StepSizes or Noise.")
	default:
		g.Verdict += "; the sampler is short of equilibrium after its " + sweeps
		g.notes = append(g.notes, "The imputed latents are not draws from their posterior, so training is nearer to back-propagation with noise. Raise Sweeps for exact imputation.")
		if stable < whole {
			g.notes = append(g.notes, "At these step sizes the chains blow up after "+number.Count(stable, "sweep")+", and are cut there.")
		}
	}
}

func (g *Diagnosis) judgeNoise(f *model.Model) {
	g.Variances = slices.Clone(f.Variances)
	widths, depth := f.Network.Widths()[1:], f.Network.Depth()
	for k := range depth {
		bound := float64(depth*widths[depth]*widths[k]) * f.Variances[k]
		for _, d := range widths[k+1 : depth] {
			bound *= float64(d * d)
		}
		g.Assumption = append(g.Assumption, bound)
	}
	if !slices.IsSorted(f.Variances) || slices.Max(g.Assumption) >= 1 {
		g.notes = append(g.notes, "Assumption 1(v), that the variances rise with depth and the last column is well below 1, does not hold. "+
			"It is only a sufficient condition, which the authors' own settings do not meet; a lower Noise comes nearer to it.")
	}
}

// Summary gives the verdict, and each hidden layer's noise beside Assumption 1(v).
func (g *Diagnosis) Summary() Summary {
	if g == nil {
		return Summary{}
	}
	s := Summary{Title: "Diagnosis", Notes: slices.Clone(g.notes), Warnings: slices.Clone(g.warnings), Facts: []Fact{
		{"Converged", map[bool]string{true: "yes", false: "no"}[g.Converged]}, {"Verdict", g.Verdict},
	}}
	if depth := len(g.Assumption); depth > 0 && len(g.Variances) == depth+1 {
		layers := make([]float64, depth)
		for k := range layers {
			layers[k] = float64(k + 1)
		}
		s.Facts = append(s.Facts, Fact{"Output variance", number.Format(g.Variances[depth])})
		s.Table = cloneTable([]Column{{Name: "hidden layer", Numbers: layers}, {Name: "variance", Numbers: g.Variances[:depth]}, {Name: "Assumption 1(v)", Numbers: g.Assumption}})
	}
	return s
}

func (g *Diagnosis) String() string { return g.Summary().String() }
