package kernelnet

import (
	"cmp"
	"context"
	"fmt"

	"github.com/stonotes/stonotes/internal/engine"
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/fit"
	"github.com/stonotes/stonotes/internal/engine/linalg"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/engine/vec"
	"github.com/stonotes/stonotes/internal/memory"
	"github.com/stonotes/stonotes/internal/number"
	"github.com/stonotes/stonotes/internal/progress"
)

// Network is baseline.KernelNetwork.
func Network(ctx context.Context, r Request) (*Model, error) {
	outer := ctx // the DNN reports the progress
	return solve(progress.With(ctx, nil), r, "", func(p *problem, _ context.Context) (*Model, error) { return p.network(outer) })
}

// network trains the plain DNN on a table of kernel values, and folds its first
// layer into kernel expansions.
func (p *problem) network(ctx context.Context) (*Model, error) {
	rows := p.rows.Len()
	if p.monitor != nil {
		rows += p.monitor.Len()
	}
	if err := memory.Check(24*float64(rows)*float64(p.rows.Len()), "the kernel values of "+number.Count(rows, "row")); err != nil {
		return nil, fmt.Errorf("%w; use fewer rows, or kstonet.Fit", err)
	}
	p.Scaling, p.Gamma, p.Hidden = p.scalings()[0], cmp.Or(p.Gamma, usualGamma(p.rows.X)), p.widths(p.rows.Y.Cols)
	r := fit.Request{Workers: p.Workers, Settings: model.Settings{
		Hidden: p.Hidden, Activation: p.Activation, Missing: data.Refuse, Lambda: p.Lambda, Epochs: p.Epochs, Batch: p.Batch, Rate: p.Rate, Seed: p.Seed,
	}}
	if r.Rate == 0 { // so many inputs that move together need short steps
		r.Rate = min(0.02, 1/float64(p.rows.Len()))
	}
	var err error
	if r.Data, err = p.kernelValues(ctx, p.groupCopies(p.coding.Set), p.rows); err != nil {
		return nil, err
	}
	if p.monitor != nil {
		if r.Monitor, err = p.kernelValues(ctx, p.Monitor, p.monitor); err != nil {
			return nil, err
		}
	}
	dnn, err := fit.DNN(ctx, r)
	if err != nil {
		return nil, err
	}
	p.coding.Outputs, p.Lambda, p.Rate = dnn.Coding.Outputs, dnn.Settings.Lambda, r.Rate
	m := p.model("Kernel neural network", dnn.Training, p.folded(dnn))
	m.Trace, m.Choice = dnn.Trace, dnn.Choice
	if !dnn.Residual.HeldOut {
		return m, nil
	}
	for k, variance := range dnn.Residual.Variance {
		m.Calibration = append(m.Calibration, variance/max(dnn.Loss[k], leastVariance))
	}
	return m, nil
}

// kernelValues returns the rows of set that were coded, with the kernel at each
// training row for their predictors.
func (p *problem) kernelValues(ctx context.Context, set *data.Set, coded *engine.Rows) (*data.Set, error) {
	matched, err := p.coding.Match(set)
	if err != nil {
		return nil, err
	}
	rows, err := matched.Labelled()
	if err != nil {
		return nil, err
	}
	k, err := linalg.RBF(ctx, widen(p.rows.X), widen(coded.X), p.Gamma, p.Workers)
	if err != nil {
		return nil, err
	}
	values := set.Subset(rows)
	values.Predictors, values.Treatment = nil, nil
	for center := range p.rows.Len() {
		values.Predictors = append(values.Predictors, data.Column{Name: centerName(center), Values: k.RawRowView(center)})
	}
	return values, nil
}

func centerName(row int) string { return fmt.Sprintf("kernel at row %d", row+1) }

// folded turns a DNN on standardized kernel values into a Net.
func (p *problem) folded(dnn *model.Model) *Net {
	centers := map[string]int{}
	for row := range p.rows.Len() {
		centers[centerName(row)] = row
	}
	net, first := dnn.Network.Clone(), dnn.Network.Layers[0]
	units := len(first.B)
	coefficients := vec.NewMatrix(units, p.rows.Len())
	net.Inputs, net.Layers[0] = data.Indices(units), engine.IdentityLayer(units)
	for unit, bias := range first.B {
		for k, w := range first.Row(unit) {
			v := dnn.Coding.Inputs[dnn.Network.Inputs[k]]
			coefficients.Row(unit)[centers[v.Name]] = float32(w / v.Scale[0])
			bias -= w * v.Center[0] / v.Scale[0]
		}
		net.Layers[0].B[unit] = bias
	}
	return &Net{Gamma: p.Gamma, Centers: Table(p.rows.X), Coefficients: Table(coefficients), Network: net, Rows: p.rows.Len(), Loss: dnn.Loss}
}
