package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/memory"
)

// Moments are what one layer's regressions saw in the training rows, with the
// latents imputed: all that prediction intervals need. Model files store its fields.
type Moments struct {
	Mean       []float64 `json:"mean"`       // of the layer's inputs
	Covariance []float64 `json:"covariance"` // of the same, divisor n; the lower triangle, row by row
	Residual   []float64 `json:"residual"`   // variance of each unit about its mean; empty for the output

	Most int `json:"most,omitempty"` // if positive, a unit counts only this many of its largest weights

	Ridged bool `json:"ridged,omitempty"` // Covariance includes a ridge, so a unit may count more inputs than there are rows
}

// slabRows is the most rows whose latents Moments holds at a time.
const slabRows = 16 * blockRows

// Moments imputes j's rows once at the weights j.Start, whose training loss is
// given, and summarizes each layer.
func (j *Job) Moments(ctx context.Context, loss float64) ([]Moments, error) {
	if err := j.checkMomentsFit(); err != nil {
		return nil, err
	}
	n, slab := j.Noise.at(loss, j.Start.Depth(), j.Rows.Class), *j
	var total []Moments
	rows, weight := 0, 0.0
	for picked := range slices.Chunk(data.Indices(j.Rows.Len()), slabRows) {
		slab.Rows = j.Rows.View(picked)
		moments, err := slab.momentsAt(ctx, n, rows/slabRows)
		if err != nil {
			return nil, err
		}
		own := 0.0
		for _, i := range picked {
			own += j.Rows.weight(i)
		}
		if rows, weight = rows+len(picked), weight+own; total == nil {
			total = moments
			continue
		}
		for i := range total {
			total[i].merge(moments[i], own/weight, float64(len(picked))/float64(rows))
		}
		memory.Tidy()
	}
	return total, nil
}

func (j *Job) checkMomentsFit() error {
	widths, cells := j.Start.Widths()[:len(j.Start.Layers)], 0.0
	slabs, rows := 1.0, float64(min(j.Rows.Len(), slabRows))
	if j.Rows.Len() > slabRows {
		slabs = 2 // the total, and the one that is added to it
	}
	for _, width := range widths {
		cells += float64(width) * (slabs*float64(width+1)/2 + 2*rows)
	}
	if err := memory.Check(8*cells, "their covariances, which intervals need,"); err != nil {
		return fmt.Errorf("a layer kept %d inputs: %w; raise the penalty, or use Fit with Sparse", slices.Max(widths), err)
	}
	return nil
}

// momentsAt summarizes one imputation of all of j's rows.
func (j *Job) momentsAt(ctx context.Context, n noise, step int) ([]Moments, error) {
	latent, err := newImputation(j).draw(ctx, j.Start, n, step)
	if err != nil {
		return nil, err
	}
	moments, inputs := make([]Moments, len(j.Start.Layers)), j.Rows.inputColumns(j.Start)
	for i := range moments {
		design := j.Rows.design(inputs)
		moments[i].Mean = design.Means()
		if moments[i].Covariance, err = design.Triangle(ctx); err != nil {
			return nil, err
		}
		if i < len(latent) {
			for _, energy := range latent[i].energy {
				moments[i].Residual = append(moments[i].Residual, floats.Sum(energy)/float64(j.Rows.Len()))
			}
			inputs = latent[i].u
		}
	}
	return moments, nil
}

// merge takes in the moments of further rows, given their share of the weight
// and of the number of all rows.
func (m *Moments) merge(more Moments, share, rowShare float64) {
	gap := floats.SubTo(make([]float64, len(m.Mean)), more.Mean, m.Mean)
	floats.AddScaled(m.Mean, share, gap)
	floats.Scale(1-share, m.Covariance)
	floats.AddScaled(m.Covariance, share, more.Covariance)
	for k, g := range gap {
		floats.AddScaled(lowerRow(m.Covariance, k), share*(1-share)*g, gap[:k+1])
	}
	floats.Scale(1-rowShare, m.Residual)
	floats.AddScaled(m.Residual, rowShare, more.Residual)
}

// lowerRow returns row k of a lower triangle that is stored row by row.
func lowerRow(lower []float64, k int) []float64 { return lower[k*(k+1)/2:][:k+1] }

// CheckMoments reports whether moments read from a file fit n.
func (n *Network) CheckMoments(moments []Moments) error {
	if len(moments) != len(n.Layers) {
		return errors.New("the moments do not match the layers")
	}
	for i, l := range n.Layers {
		m := moments[i]
		if len(m.Mean) != l.In || len(m.Covariance) != l.In*(l.In+1)/2 || i < n.Depth() && len(m.Residual) != len(l.B) {
			return fmt.Errorf("the moments of layer %d have the wrong size", i+1)
		}
	}
	return nil
}
