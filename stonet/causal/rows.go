package causal

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/progress"
	"github.com/stonotes/stonotes/stonet"
	"github.com/stonotes/stonotes/stonet/causal/internal/aipw"
	"github.com/stonotes/stonotes/stonet/causal/internal/sample"
	"github.com/stonotes/stonotes/stonet/internal/system"
)

// Rows holds what an estimate says of each row. A column that the method or the rows lack is nil.
type Rows struct {
	Row     []int    // its place in the data, counted from 0
	Arm     []string // the arm that it was in
	Treated []bool   // whether that is the treated arm
	Outcome []float64

	Propensity []float64 // the fitted probability of the treated arm
	Clipped    []float64 // the same as the estimate used it

	MeanTreated, MeanControl []float64 // the fitted outcome under each arm

	// Effect is their difference. It is a plug-in figure: not doubly robust,
	// pulled toward a constant, and its mean need not be the estimate.
	Effect []float64

	// Score is the row's term of the estimate, which is their weighted mean. With
	// missing covariates it is averaged over their imputations, as the fitted values are.
	Score []float64

	notes, warnings []string
}

// Rows returns the values of the rows that e was estimated from.
func (e *Effect) Rows() *Rows {
	r := e.fitted()
	if r == nil {
		return &Rows{}
	}
	t := r.Table
	rows := fittedRows(t, t.Values)
	rows.Row, rows.Arm, rows.Outcome = slices.Clone(t.Origin), data.Pick(r.Design.Arms.Labels, t.Arm), slices.Clone(t.Y)
	for _, arm := range t.Arm {
		rows.Treated = append(rows.Treated, arm == sample.Treated)
	}
	if t.Scores != nil {
		rows.Score = slices.Clone(t.Scores[0])
		floats.Scale(1/t.Share(sample.Treated), rows.Score)
	}
	return rows
}

// Predict returns a StoNet's propensities, mean outcomes and plug-in effects for
// rows that need no treatment or outcome. A missing covariate stands at its mean given the others.
func (e *Effect) Predict(ctx context.Context, d *stonet.Data) (*Rows, error) {
	ctx, task := progress.Start(ctx, "Predicting", 0)
	defer task.Finish()
	r := e.fitted()
	if r == nil {
		return nil, errNoEffect
	}
	if r.Model == nil {
		return nil, wrap(fmt.Errorf("%s does not predict for new rows; use a StoNet, or On for rows with a treatment and an outcome", r.Config.Method))
	}
	s, err := r.Design.ReadCovariates(ctx, system.Set(d))
	if err != nil {
		return nil, wrap(err)
	}
	values, err := r.Model.Predict(ctx, s, r.Config.workers())
	if err != nil {
		return nil, wrap(err)
	}
	rows := fittedRows(r.Table, values)
	rows.Row, rows.notes, rows.warnings = s.Origin, slices.Concat(s.Notes, r.gapNotes(s, "set to their means given the other covariates")), s.Warnings
	return rows, nil
}

// fittedRows clips as t does.
func fittedRows(t *aipw.Table, v aipw.Values) *Rows {
	rows := &Rows{}
	if v.Propensity != nil {
		rows.Propensity = slices.Clone(v.Propensity[sample.Treated])
		for i := range rows.Propensity {
			rows.Clipped = append(rows.Clipped, t.Clipped(v, sample.Treated, i))
		}
	}
	if v.Mean != nil {
		rows.MeanTreated, rows.MeanControl = slices.Clone(v.Mean[sample.Treated]), slices.Clone(v.Mean[sample.Control])
		rows.Effect = floats.SubTo(make([]float64, len(rows.MeanTreated)), rows.MeanTreated, rows.MeanControl)
	}
	return rows
}

// Summary tabulates the columns, with the rows counted from 1.
func (r *Rows) Summary() stonet.Summary {
	s := stonet.Summary{Title: "Effects by row"}
	if r == nil || r.Row == nil {
		return s
	}
	place := stonet.Column{Name: "row"}
	for _, i := range r.Row {
		place.Numbers = append(place.Numbers, float64(i+1))
	}
	s.Table = present(place, stonet.Column{Name: "arm", Text: slices.Clone(r.Arm)},
		numbers("outcome", r.Outcome), numbers("propensity", r.Propensity), numbers("clipped propensity", r.Clipped),
		numbers("mean if treated", r.MeanTreated), numbers("mean if control", r.MeanControl), numbers("plug-in effect", r.Effect), numbers("score", r.Score))
	s.Notes, s.Warnings = slices.Clone(r.notes), slices.Clone(r.warnings)
	if r.Effect != nil {
		s.Notes = append(s.Notes, "A plug-in effect is the difference of two fitted means. It is not doubly robust and has no interval; Subgroups gives effects that do.")
	}
	return s
}

func (r *Rows) String() string { return r.Summary().String() }

func numbers(name string, values []float64) stonet.Column {
	return stonet.Column{Name: name, Numbers: slices.Clone(values)}
}

// present leaves out the columns that hold nothing.
func present(columns ...stonet.Column) []stonet.Column {
	return slices.DeleteFunc(columns, func(c stonet.Column) bool { return c.Numbers == nil && c.Text == nil })
}
