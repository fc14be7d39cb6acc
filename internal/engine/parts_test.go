package engine

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stonotes/stonotes/internal/engine/vec"
)

// withTreatment has a treatment of so many units in its second hidden layer, and two indicators in its third.
func withTreatment(units int) (*Network, *Rows) {
	n, r, arms := randomNetwork(4, []int{4, 5, 4}, 1, Tanh), randomRows(21, 4, 1, false, 1), randomRows(21, 1, units, true, 2)
	n.Visible = []Visible{{Kind: Treatment, Layer: 1, Units: units, Weight: 0.7}, {Kind: Indicator, Layer: 2, Units: 2, Side: units, Weight: 1}}
	r.Side = vec.NewMatrix(r.Len(), units+2)
	for i := range r.Len() {
		copy(r.Side.Row(i), append(slices.Clone(arms.Y.Row(i)), float32(i%2), float32(i/2%2)))
	}
	return n, r
}

// visibleTerms writes out one row's losses in the output, the treatment and the
// indicators. noise gives that of a latent unit.
func visibleTerms(n *Network, r *Rows, row int, noise func(layer, unit int) float64) (output, treatment, indicators float64) {
	u, side, units := row64(r.X, row), row64(r.Side, row), n.Treatment().Units
	for i, l := range n.Layers {
		y := make([]float64, len(l.B))
		if l.apply(y, u); i == 1 {
			treatment = rowLoss(y[:units], side[:units], true)
		}
		for j := 0; j < len(y) && i < n.Depth(); j++ {
			switch {
			case i == 1 && j < units:
				y[j] = 2*side[j] - 1
			case i == 2 && j < 2:
				indicators, y[j] = indicators+rowLoss(y[j:j+1], side[units+j:][:1], true), 0
			default:
				y[j], _ = n.Activation.At(y[j] + noise(i, j))
			}
		}
		u = y
	}
	return rowLoss(u, row64(r.Y, row), false), treatment, indicators
}

func TestGradientWithATreatmentAndIndicators(t *testing.T) {
	for _, units := range []int{1, 3} {
		n, r := withTreatment(units)
		variances := NoiseRule{Output: 1, Ratio: 0.2}.at(0, n.Depth(), false)
		b, got := imputedGradient(n, r, DefaultSampler(), variances)
		want := numericGradient(n, func() (logLikelihood float64) {
			for row := range r.Len() {
				output, treatment, indicators := visibleTerms(n, r, row, func(i, j int) float64 { return float64(variances.sd[i] * b.layers[i].noise.Row(j)[row]) })
				logLikelihood -= output + 0.7*treatment + indicators
			}
			return logLikelihood
		})
		for k := range want {
			near(t, fmt.Sprintf("%d units, slope %d", units, k), float64(got[k]), want[k], 1e-4)
		}
	}
}

func TestThePartsOfANetworkComputeWhatItDoes(t *testing.T) {
	for _, units := range []int{1, 3} {
		n, r := withTreatment(units)
		outputs, err1 := Evaluate(t.Context(), n.Unexplained(Treatment, Indicator), r, 1)
		treatments, err2 := Evaluate(t.Context(), n.Propensity(), r.Treatments(units), 1)
		indicators, err3 := IndicatorLosses(t.Context(), n, r, 1)
		if err1 != nil || err2 != nil || err3 != nil {
			t.Fatal(err1, err2, err3)
		}
		for row := range r.Len() {
			output, treatment, indicator := visibleTerms(n, r, row, func(int, int) float64 { return 0 })
			near(t, "squared error", outputs[0][row], 2*output, 1e-4)
			near(t, "the treatment's loss", treatments[0][row], treatment, 1e-4)
			near(t, "the indicators' loss", indicators[row], indicator, 1e-4)
		}
	}
}

func TestCuttingANetworkWithATreatment(t *testing.T) {
	n, r := withTreatment(1)
	for k, cut := range n.Detached([]int{2}) {
		if slices.Contains(cut.Propensity().Inputs, 2) {
			t.Errorf("after cut %d the input still reaches the treatment", k)
		}
	}
	empty := n.Threshold(10)
	if err := empty.Check(4, 1); err != nil || len(empty.Inputs) != 0 || empty.Treatment().Units != 1 {
		t.Fatalf("without any weight the network is %v wide: %v", empty.Widths(), err)
	}
	run(t, Job{Start: empty, Rows: r, Sampler: DefaultSampler(), Noise: NoiseRule{Ratio: 0.01}, Steps: 3, Batch: 8, Rate: 0.01})
}
