// Package system converts between the types of package stonet and the engine's,
// for the published systems and the baselines.
package system

import (
	"github.com/stonotes/stonotes/internal/engine/data"
	"github.com/stonotes/stonotes/internal/engine/model"
	"github.com/stonotes/stonotes/internal/engine/outcome"
	"github.com/stonotes/stonotes/stonet"
)

// Set returns the rows of d.
func Set(d *stonet.Data) *data.Set { return data.Open((*data.Handle)(d)) }

// Data undoes Set.
func Data(s *data.Set) *stonet.Data { return (*stonet.Data)(data.Seal(s)) }

// Fitted returns the content of m, or nil if it is not fitted.
func Fitted(m *stonet.Model) *model.Model { return model.Open((*model.Handle)(m)) }

// Model undoes Fitted.
func Model(m *model.Model) *stonet.Model { return (*stonet.Model)(model.Seal(m)) }

// Penalty returns the content of p.
func Penalty(p stonet.Penalty) model.Penalty { return model.Penalty(p) }

// Prediction wraps the predictions for rows: a column for each response, in the
// user's units, or one of probabilities for each class.
func Prediction(c *data.Coding, rows *data.Matched, columns [][]float64) *stonet.Prediction {
	return (*stonet.Prediction)(outcome.Seal(outcome.Predictions{Coding: c, Columns: columns, Observed: rows.Observed, Notes: rows.Notes, Warnings: rows.Warnings}))
}

// Predictions undoes Prediction.
func Predictions(p *stonet.Prediction) outcome.Predictions { return outcome.Open((*outcome.Handle)(p)) }

// Intervals returns those of the first response of s, from which For reaches the others.
func Intervals(kind string, level float64, s outcome.Spreads) (*stonet.Intervals, error) {
	iv := &stonet.Intervals{Kind: kind, Response: s.Responses[0].Response}
	*outcome.Carried(iv) = s
	return iv.AtLevel(level)
}
